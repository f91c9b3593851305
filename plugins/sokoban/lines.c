/* Tells rows from titles, notes and stored solutions. */
#include "lines.h"

#include <puzzle/read.h>

enum { MAX_COMMENT_LINES = 1000 };

#define SPACE " \t"
#define DIGITS "0123456789"
#define FLOOR "-_" SPACE
#define RUN_MARKS "()|" DIGITS
#define ROW_MARKS "#@+$*.pPbB" FLOOR RUN_MARKS
#define MOVE_MARKS "lurdLURD()[]{}*" DIGITS SPACE

static const char *const properties[] = { "author",   "collection", "comment", "copyright",
                                          "date",     "e-mail",     "email",   "homepage",
                                          "solution", "solver",     "url",     "web" };

static bool is_one_of(char symbol, const char *symbols)
{
    return symbol && strchr(symbols, symbol);
}

static bool is_space(char symbol)
{
    return symbol == ' ' || symbol == '\t';
}

static bool is_letter(char symbol)
{
    return (symbol | ' ') >= 'a' && (symbol | ' ') <= 'z';
}

static size_t count_of(pz_span text, const char *symbols)
{
    size_t count = 0;
    for (; *symbols; symbols++)
        for (size_t i = 0; i < text.length; i++)
            count += text.text[i] == *symbols;
    return count;
}

/* Most lines fail at once, and strspn would first build a table. */
static bool holds_only(pz_span text, const char *symbols)
{
    return !text.length ||
           (is_one_of(*text.text, symbols) && strspn(text.text, symbols) >= text.length);
}

static bool holds_a_word(pz_span text)
{
    for (size_t i = 1; i < text.length; i++)
        if (is_letter(text.text[i - 1]) && is_letter(text.text[i]))
            return true;
    return false;
}

bool starts_with(pz_span text, const char *prefix)
{
    size_t i = 0;
    while (prefix[i] && i < text.length &&
           (is_letter(text.text[i]) ? text.text[i] | ' ' : text.text[i]) == prefix[i])
        i++;
    return !prefix[i];
}

pz_span trimmed(pz_span text, const char *unwanted_start)
{
    while (text.length && is_one_of(text.text[0], unwanted_start))
        text = (pz_span){ text.text + 1, text.length - 1 };
    while (text.length && is_space(text.text[text.length - 1]))
        text.length--;
    return text;
}

static line_kind classify_as_row(pz_span row)
{
    size_t walls = count_of(row, "#");
    if (walls < 2 && count_of(row, "|") && count_of(row, "@+") && holds_only(row, ROW_MARKS))
        return LINE_ROW; /* a whole board, even if boxes are all its wall */
    if (walls == 0)
        return row.length && holds_only(row, "*" FLOOR) ? LINE_WALLLESS : LINE_TEXT;

    pz_span body = trimmed(row, FLOOR RUN_MARKS), after_walls = trimmed(row, "#" SPACE);
    if (after_walls.length && holds_only(after_walls, DIGITS))
        return LINE_TEXT; /* a heading such as "## 12" */
    if (holds_only(row, ROW_MARKS) && (walls > 1 || body.text[0] == '#'))
        return LINE_ROW;
    bool starts_walled = body.text[0] == '#', ends_walled = body.text[body.length - 1] == '#';
    if (!holds_a_word(row))
        return ends_walled || (starts_walled && walls > 1) ? LINE_ROW : LINE_TEXT;
    return starts_walled && ends_walled ? LINE_WALLED : LINE_TEXT;
}

static bool is_property(pz_span text)
{
    if (!memchr(text.text, ':', text.length))
        return false;
    for (size_t i = 0; i < sizeof properties / sizeof *properties; i++)
        if (starts_with(text, properties[i]))
            return true;
    return false;
}

static line_kind classify_as_text(pz_span *text)
{
    if (starts_with(*text, "::"))
        return LINE_BREAK;
    *text = trimmed(*text, ";/#" SPACE);
    if (holds_only(*text, "=~`*#" FLOOR))
        return LINE_BREAK;
    if (starts_with(*text, "title:")) {
        size_t key = strlen("title:");
        *text = trimmed((pz_span){ text->text + key, text->length - key }, SPACE);
        return text->length ? LINE_TITLE_KEY : LINE_PROPERTY;
    }
    if (is_property(*text))
        return LINE_PROPERTY;
    if (holds_only(*text, MOVE_MARKS) && count_of(*text, "lurdLURD"))
        return LINE_MOVES;
    return LINE_TEXT;
}

/* With no end in sight, "Comment:" was only an empty property. */
static void skip_comment_block(pz_host *host)
{
    const char *start = host->cursor;
    for (int count = 0; count < MAX_COMMENT_LINES; count++) {
        pz_span text = trimmed(pz_read_line(host), SPACE);
        if (starts_with(text, "comment-end") || starts_with(text, "comment_end"))
            return;
        if (!text.text || starts_with(text, "comment:"))
            break;
    }
    host->cursor = start;
}

line read_line(pz_host *host)
{
    line next = { .start = host->cursor };
    pz_span whole = pz_read_line(host);
    next.text = trimmed(whole, SPACE);
    if (!next.text.length) {
        next.kind = whole.text ? LINE_BLANK : LINE_END;
        return next;
    }

    const char *comment = memchr(whole.text, ';', whole.length);
    next.row =
        comment ? trimmed((pz_span){ whole.text, (size_t)(comment - whole.text) }, "") : whole;
    next.kind = starts_with(next.text, "//") ? LINE_TEXT : classify_as_row(next.row);
    if (next.kind == LINE_TEXT)
        next.kind = classify_as_text(&next.text);
    if (next.kind == LINE_WALLED)
        classify_as_text(&next.text);
    if (next.text.length == strlen("comment:") && starts_with(next.text, "comment:"))
        skip_comment_block(host);
    return next;
}
