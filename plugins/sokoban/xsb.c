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
    line next; /* the line that ended it */
} paragraph;

static claim claim_of(const line *text)
{
    if (text->kind == LINE_TITLE_KEY)
        return CLAIM_KEY;
    if (text->kind != LINE_TEXT && text->kind != LINE_WALLED)
        return CLAIM_NONE;
    bool numbered = text->text.text[0] >= '0' && text->text.text[0] <= '9';
    return numbered || starts_with(text->text, "level") ? CLAIM_NUMBER : CLAIM_TEXT;
}

/* Reads text up to a blank line, a board or the end. */
static paragraph read_paragraph(pz_host *host)
{
    paragraph text = { .last_line = host->cursor };
    bool after_break = false;
    for (;;) {
        text.next = read_line(host);
        line_kind kind = text.next.kind;
        if (kind == LINE_BLANK || kind == LINE_ROW || kind == LINE_END)
            return text;
        text.last_line = text.next.start;
        text.has_moves |= kind == LINE_MOVES;
        after_break |= kind == LINE_BREAK;
        if (kind == LINE_MOVES && text.claim != CLAIM_KEY)
            text.claim = CLAIM_NONE; /* that was the name of the solution */
        claim offered = claim_of(&text.next);
        if (offered > text.claim || (offered && after_break && text.claim != CLAIM_KEY)) {
            text.title = text.next.text;
            text.claim = offered;
        }
        after_break &= !offered;
    }
}

/* Reads up to the next board, and returns the last title on the way. */
static paragraph read_heading(pz_host *host)
{
    paragraph heading = { 0 };
    do {
        paragraph text = read_paragraph(host);
        if (text.claim || text.has_moves)
            heading = text;
        heading.next = text.next;
        pz_poll(host);
    } while (heading.next.kind == LINE_BLANK);
    return heading;
}

/* Adds the rows that stand at the cursor with no break. False if there are none. */
static bool read_block(pz_host *host, draft *found)
{
    const char *start = host->cursor, *end = start;
    int count = found->count;
    for (;;) {
        line next = read_line(host);
        if (next.kind != LINE_ROW && next.kind != LINE_WALLLESS && next.kind != LINE_WALLED)
            break;
        draft_add(found, next.row, next.row.text);
        if (next.kind == LINE_ROW || memchr(next.row.text, '*', next.row.length)) {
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

/* Reads the notes that belong to the board above, and leaves the next board its heading. A title
 * among them replaces `heading` if it has the stronger claim. */
static void read_notes(pz_host *host, paragraph *heading)
{
    const char *resume = host->cursor;
    paragraph notes = read_paragraph(host);
    bool touches_next = notes.next.kind == LINE_ROW;
    if (touches_next && heading->claim &&
        (heading->claim == CLAIM_KEY || notes.claim != CLAIM_KEY)) {
        host->cursor = resume;
        return;
    }
    resume = touches_next && heading->claim && notes.title.text < notes.last_line
                 ? notes.last_line
                 : notes.next.start;
    if (notes.claim == CLAIM_KEY || (notes.claim && !heading->claim))
        *heading = notes;

    while (notes.next.kind == LINE_BLANK && heading->claim != CLAIM_KEY) {
        notes = read_paragraph(host);
        if (notes.claim == CLAIM_KEY && notes.next.kind != LINE_ROW) {
            *heading = notes;
            resume = notes.next.start;
        }
    }
    host->cursor = resume;
}

bool xsb_find_level(pz_host *host, draft *found)
{
    paragraph heading = read_heading(host);
    if (heading.next.kind == LINE_END)
        return false;
    host->cursor = heading.next.start;
    read_board(host, found);
    read_notes(host, &heading);
    if (heading.claim)
        found->title = heading.title;
    return true;
}
