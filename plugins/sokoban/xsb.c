/* Finds boards and their titles in XSB and SOK text. */
#include "collection.h"
#include "lines.h"

#include <puzzle/read.h>

/* Why a line might be the title. In one paragraph, the strongest claim wins. */
typedef enum claim { CLAIM_NONE, CLAIM_TEXT, CLAIM_NUMBER, CLAIM_KEY } claim;

typedef struct paragraph {
    pz_span title;
    claim claim;
    bool has_moves;
    const char *last_line;
    bool may_end_in_title;
    line next; /* the line that ended it */
    /* The first of the lines right above `next` that could be a top wall of boxes, or NULL. */
    const char *boxes_above;
} paragraph;

static claim claim_of(const line *text, bool is_note)
{
    if (text->kind == LINE_TITLE_KEY)
        return CLAIM_KEY;
    if (text->kind == LINE_PAIR)
        return is_note ? CLAIM_NONE : CLAIM_TEXT;
    if (text->kind != LINE_TEXT && text->kind != LINE_WALLED && text->kind != LINE_MAYBE_ROW)
        return CLAIM_NONE;
    bool numbered = text->text.text[0] >= '0' && text->text.text[0] <= '9';
    return numbered || starts_with(text->text, "level") ? CLAIM_NUMBER : CLAIM_TEXT;
}

static line peek_line(pz_host *host)
{
    line next = read_line(host);
    host->cursor = next.start;
    return next;
}

/* Reads text up to a blank line, a board or the end; or up to `end`, unless that is NULL. */
static paragraph read_paragraph(pz_host *host, bool is_below_board, const char *end)
{
    const char *start = host->cursor;
    paragraph text = { .last_line = start };
    bool after_break = false;
    for (;;) {
        text.next = read_line_below(host, &text.next);
        if (text.next.start == end)
            text.next.kind = LINE_ROW;
        /* Alone above a board, "Lull" is its title. */
        if (text.next.kind == LINE_MOVES && text.next.start == start && !is_below_board &&
            peek_line(host).kind == LINE_ROW)
            text.next.kind = LINE_TEXT;
        line_kind kind = text.next.kind;
        if (kind == LINE_BLANK || kind == LINE_ROW || kind == LINE_END)
            return text;

        bool may_be_row = kind == LINE_WALLLESS || kind == LINE_MAYBE_ROW;
        if (!may_be_row || !text.boxes_above)
            text.boxes_above = may_be_row ? text.next.start : NULL;
        text.last_line = text.next.start;
        text.has_moves |= kind == LINE_MOVES;
        after_break |= kind == LINE_BREAK;
        if (kind == LINE_MOVES && text.claim != CLAIM_KEY)
            text.claim = CLAIM_NONE; /* that was the name of the solution */
        claim offered = claim_of(&text.next, is_below_board || text.has_moves);
        text.may_end_in_title = offered != CLAIM_NONE;
        if (offered > text.claim || (offered && after_break && text.claim != CLAIM_KEY)) {
            text.title = text.next.text;
            text.claim = offered;
        }
        after_break &= !offered;
    }
}

/* Reads up to the next board, or to `end`, and keeps the last title on the way in `heading`. */
static void read_heading(pz_host *host, paragraph *heading, const char *end)
{
    do {
        paragraph text = read_paragraph(host, false, end);
        if (text.claim || text.has_moves)
            *heading = text;
        heading->next = text.next;
        heading->boxes_above = text.boxes_above;
        pz_poll(host);
    } while (heading->next.kind == LINE_BLANK);
    host->cursor = heading->next.start;
}

static bool is_closed(pz_host *host, const draft *found)
{
    const char *top;
    return draft_examine(host, found, &top) == DRAFT_CLOSED;
}

/* Whether its first line, with bars between the rows, is the whole board. */
static bool is_one_line_board(pz_host *host, const draft *found)
{
    return found->count == 1 && count_of(found->rows[0].text, "|") && is_closed(host, found);
}

static bool has_bars_and_player(pz_span text)
{
    return count_of(text, "|") && count_of(text, "@+");
}

/* Adds the rows that stand at the cursor with no break. False if there are none. */
static bool read_block(pz_host *host, draft *found)
{
    const char *start = host->cursor, *end = start;
    int count = found->count;
    while (!is_one_line_board(host, found)) {
        line next = read_line(host);
        /* A board of one line that has a mistake in it must not take in the next. */
        if (found->count == 1 && has_bars_and_player(found->rows[0].text) &&
            has_bars_and_player(next.row))
            break;
        bool is_row =
            next.kind == LINE_ROW ||
            (next.kind == LINE_MAYBE_ROW && found->count <= MAX_SIDE && !is_closed(host, found));
        if (!is_row && next.kind != LINE_WALLLESS && next.kind != LINE_WALLED)
            break;
        draft_add(found, next.row, next.row.text);
        if (is_row || memchr(next.row.text, '*', next.row.length)) {
            count = found->count;
            end = host->cursor;
        }
    }
    found->count = count;
    host->cursor = end;
    return end != start;
}

static bool read_block_after_blank_lines(pz_host *host, draft *found)
{
    if (pz_input_pauses(host))
        return false;
    line next = read_line(host);
    while (next.kind == LINE_BLANK)
        next = read_line(host);
    host->cursor = next.start;
    return next.kind == LINE_ROW && read_block(host, found);
}

/* A blank line ends a board, unless the board needs the rows below to close its wall. */
static void read_board(pz_host *host, draft *found)
{
    read_block(host, found);
    const char *end = host->cursor, *top = NULL;
    int count = found->count;
    draft_state state = host->strict ? DRAFT_BROKEN : draft_examine(host, found, &top);
    while (state == DRAFT_OPEN && found->count <= MAX_SIDE &&
           read_block_after_blank_lines(host, found))
        state = draft_examine(host, found, &top);
    if (state != DRAFT_CLOSED || top >= end) {
        found->count = count;
        host->cursor = end;
    }
}

static bool holds_a_goal(const line *text)
{
    return count_of(text->row, ".*+");
}

/* Words between walls, and not a row with wrong letters in it. Words with what could be a goal
 * among them, as in "No. 1", must stand clear of the wall. */
static bool is_caption(const line *text)
{
    size_t visible = text->row.length - count_of(text->row, "# ");
    pz_span inner = trimmed(trimmed(text->row, " \t"), "#");
    return text->kind == LINE_WALLED && !count_of(text->row, "@$") &&
           2 * count_of(text->row, "pPbB.*+") < visible &&
           (!holds_a_goal(text) || starts_with(inner, " "));
}

/* Reads a frame of walls around a title, if one is at the cursor. */
static bool read_banner(pz_host *host, paragraph *heading)
{
    const char *start = host->cursor;
    line caption = { .kind = LINE_END }, next = read_line(host);
    if (holds_only(next.row, "#") && next.row.length > 1)
        for (next = read_line(host); next.kind == LINE_WALLED || next.kind == LINE_ROW;
             next = read_line(host)) {
            if (is_caption(&next))
                caption = caption.kind == LINE_WALLED ? caption : next;
            else if (holds_only(next.row, "#") || !holds_only(next.row, "# "))
                break;
        }
    if (caption.kind != LINE_WALLED || next.kind != LINE_ROW || !holds_only(next.row, "#")) {
        host->cursor = start;
        return false;
    }
    if (holds_a_goal(&caption))
        pz_warn(host, caption.start, "this is read as a title in a frame, not as a row of a level");
    heading->title = caption.text;
    while (heading->title.length && strchr("# \t", heading->title.text[heading->title.length - 1]))
        heading->title.length--;
    heading->claim = claim_of(&caption, false);
    return true;
}

/* Too few rows for a room, and nothing on them: it only sets levels apart. */
static bool is_rule(const draft *found)
{
    enum { MOST_ROWS = 2 };
    for (int index = 0; index < found->count; index++)
        if (index == MOST_ROWS || !holds_only(found->rows[index].text, "#*=~-_ \t"))
            return false;
    return true;
}

/* Reads the paragraph that touches the board above, unless it is the next board's heading. A title
 * in it replaces `heading` if it has the stronger claim. Returns whether a blank line follows. */
static bool read_attached_notes(pz_host *host, paragraph *heading)
{
    const char *start = host->cursor;
    paragraph notes = read_paragraph(host, true, NULL);
    bool touches_next = notes.next.kind == LINE_ROW;
    if (touches_next && heading->claim && !notes.has_moves &&
        (heading->claim == CLAIM_KEY || notes.claim != CLAIM_KEY)) {
        host->cursor = start;
        return false;
    }
    bool ends_in_title = heading->claim && (notes.has_moves ? notes.may_end_in_title
                                                            : notes.title.text < notes.last_line);
    host->cursor = touches_next && ends_in_title ? notes.last_line : notes.next.start;
    if (notes.claim == CLAIM_KEY || (notes.claim && !heading->claim))
        *heading = notes;
    return notes.next.kind == LINE_BLANK;
}

/* Reads the later paragraphs that belong to the board above: those up to its last solution or its
 * "Title:". After a blank line, a pause in the input ends the level. */
static void read_later_notes(pz_host *host, paragraph *heading)
{
    const char *resume = host->cursor;
    bool passed_a_title = false;
    for (line_kind ending = LINE_BLANK; ending == LINE_BLANK && !pz_input_pauses(host);) {
        paragraph notes = read_paragraph(host, false, NULL);
        ending = notes.next.kind;
        bool touches_next = ending == LINE_ROW;
        bool is_ours = notes.claim == CLAIM_KEY && heading->claim != CLAIM_KEY && !touches_next;
        if (is_ours)
            *heading = notes;
        passed_a_title = !is_ours && (notes.claim || (passed_a_title && !notes.has_moves));
        if (notes.has_moves)
            resume = touches_next && notes.may_end_in_title ? notes.last_line : notes.next.start;
        else if (ending == LINE_END || (!passed_a_title && !touches_next))
            resume = notes.next.start;
        pz_poll(host);
    }
    host->cursor = resume;
}

/* Reads the text above the next board into `heading`, and then the board; or a banner, which leaves
 * no rows. False if the input ends first. */
static bool read_up_to_notes(pz_host *host, draft *found, paragraph *heading)
{
    const paragraph before = *heading;
    const char *start = host->cursor;
    found->count = 0;
    read_heading(host, heading, NULL);
    if (heading->next.kind == LINE_END)
        return false;
    if (!host->strict && read_banner(host, heading))
        return true;
    read_board(host, found);

    /* Boxes above a board are a rule or a title, unless it needs them as its top wall. */
    const char *top = heading->boxes_above;
    if (top && !is_closed(host, found)) {
        *heading = before;
        host->cursor = start;
        found->count = 0;
        read_heading(host, heading, top);
        read_board(host, found);
    }
    return true;
}

bool xsb_find_level(pz_host *host, draft *found)
{
    paragraph heading = { 0 };
    do
        if (!read_up_to_notes(host, found, &heading))
            return false;
    while (!host->strict && is_rule(found));

    found->notes = host->cursor;
    bool is_whole = is_one_line_board(host, found) && pz_input_pauses(host);
    if (!is_whole && read_attached_notes(host, &heading))
        read_later_notes(host, &heading);
    if (heading.claim)
        found->title = heading.title;
    return true;
}
