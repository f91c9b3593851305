/* Reading a board: a grid that ends at a blank line, or one line that holds all of it. */
#include "tiles.h"

#include <puzzle/read.h>
#include <stdio.h>

#define OPENING "[({"
#define CLOSING "])}"
#define SEPARATORS " \t,;" OPENING CLOSING
#define DIGITS "0123456789"
#define BLANK_SIGNS "_-xX"

/* The fewest cells on a line that is too long to be a row, and so must be a whole board. */
enum { LONG_LINE = MAX_SIDE + 1, SMALLEST_SQUARE = 4 };

/* A board whose size is not known yet. */
typedef struct draft {
    int rows, cols, cells;
    uint8_t tiles[MAX_CELLS];
    const char *places[MAX_CELLS];
} draft;

static bool is_one_of(char character, const char *set)
{
    return character != '\0' && strchr(set, character);
}

static void drop(pz_span *text, size_t length)
{
    text->text += length;
    text->length -= length;
}

/* Takes the next word off `line`. It is empty if there is none. */
static pz_span take_word(pz_span *line)
{
    while (line->length && is_one_of(*line->text, SEPARATORS))
        drop(line, 1);
    pz_span word = { line->text, 0 };
    for (; line->length && !is_one_of(*line->text, SEPARATORS); drop(line, 1))
        word.length++;
    return word;
}

/* Takes what comes before the next closing bracket off `line`. */
static pz_span take_row(pz_span *line)
{
    pz_span row = { line->text, 0 };
    while (row.length < line->length && !is_one_of(row.text[row.length], CLOSING))
        row.length++;
    drop(line, row.length + (row.length < line->length));
    return row;
}

static int count_words(pz_span line)
{
    int count = 0;
    while (take_word(&line).length)
        count++;
    return count;
}

/* Commas or semicolons alone are a spreadsheet's empty row. */
static bool is_blank_line(pz_span line)
{
    while (line.length && is_one_of(*line.text, " \t,;"))
        drop(&line, 1);
    return line.length == 0;
}

static void check_exact_format(pz_host *host, pz_span line)
{
    for (const char *place = line.text; place < line.text + line.length; place++) {
        bool starts_word = place == line.text || place[-1] == ' ';
        if (*place == ' ' ? starts_word : is_one_of(*place, SEPARATORS))
            pz_fail(host, place, "--strict wants one space between tiles, and nothing else");
        if (starts_word && place[0] == '0' && is_one_of(place[1], DIGITS))
            pz_fail(host, place, "--strict allows no leading zero");
    }
}

/* Among tiles of two digits the sign is often doubled, to keep the columns straight. */
static bool is_blank_sign(pz_span word)
{
    return (word.length == 1 || (word.length == 2 && word.text[0] == word.text[1])) &&
           is_one_of(*word.text, BLANK_SIGNS);
}

static void add_tile(pz_host *host, draft *grid, pz_span word)
{
    int tile =
        is_blank_sign(word) ? BLANK : (int)pz_parse_integer(host, word, "a tile", 0, MAX_CELLS - 1);
    for (int cell = 0; cell < grid->cells; cell++) {
        if (grid->tiles[cell] != tile)
            continue;
        unsigned long long line = pz_line_of(host, grid->places[cell]);
        const char *cure = grid->cells == grid->rows * grid->cols && grid->rows > 1
                               ? " (boards need a blank line between them)"
                               : "";
        if (tile == BLANK)
            pz_fail(host, word.text, "a second blank; the first is on line %llu%s", line, cure);
        pz_fail(host, word.text, "a second tile %d; the first is on line %llu%s", tile, line, cure);
    }
    /* There is room, since no two tiles are the same. */
    grid->places[grid->cells] = word.text;
    grid->tiles[grid->cells++] = (uint8_t)tile;
}

static void add_row(pz_host *host, draft *grid, pz_span row)
{
    int first = grid->cells;
    const char *end = NULL;
    for (pz_span word = take_word(&row); word.length; word = take_word(&row)) {
        if (grid->rows == MAX_SIDE)
            pz_fail(host, word.text, "a board has at most %d rows", MAX_SIDE);
        if (grid->rows && grid->cells - first == grid->cols)
            pz_fail(host, word.text, "this row is longer than the first, which has %d cell%s",
                    grid->cols, grid->cols == 1 ? "" : "s");
        add_tile(host, grid, word);
        end = word.text + word.length;
    }
    int length = grid->cells - first;
    if (length == 0)
        return;
    if (length < grid->cols)
        pz_fail(host, end, "this row ends after %d of its %d cells", length, grid->cols);
    grid->cols = length;
    grid->rows++;
}

static void add_line(pz_host *host, draft *grid, pz_span line)
{
    if (host->strict)
        check_exact_format(host, line);
    while (line.length)
        add_row(host, grid, take_row(&line));
}

static bool holds_blank(pz_span line)
{
    for (pz_span word = take_word(&line); word.length; word = take_word(&line))
        if (is_blank_sign(word) || strspn(word.text, "0") == word.length)
            return true;
    return false;
}

/* Four cells may be a whole board or a first row: "0 1 2 3" is both. A second row would start with
 * a number, and hold no other blank. */
static bool is_smallest_square(pz_host *host, const draft *grid)
{
    if (grid->cells != SMALLEST_SQUARE)
        return false;
    for (int cell = 0; cell < grid->cells; cell++)
        if (grid->tiles[cell] >= SMALLEST_SQUARE)
            return false;

    const char *next_line = host->cursor;
    pz_span line = pz_read_line(host), rest = line, first = take_word(&rest);
    host->cursor = next_line;
    return !first.length || !is_one_of(*first.text, DIGITS) || holds_blank(line);
}

static void fold_into_square(pz_host *host, draft *grid)
{
    int side = 1;
    while (side * side < grid->cells)
        side++;
    if (side * side != grid->cells)
        pz_fail(host, grid->places[0],
                "%d cells are too many for a row, which has at most %d, and make no square board",
                grid->cells, MAX_SIDE);
    grid->rows = grid->cols = side;
}

/* Returns the blank line that ended the grid, or NULL at the end of the input. */
static const char *add_other_rows(pz_host *host, draft *grid)
{
    pz_span line = pz_read_line(host);
    for (; !is_blank_line(line); line = pz_read_line(host))
        add_line(host, grid, line);
    return line.text;
}

/* No two tiles are the same, so if none is too large then all are there. */
static void check_complete(pz_host *host, const draft *grid, const char *blank_line)
{
    if (grid->cols > MAX_SIDE)
        pz_fail(host, grid->places[MAX_SIDE], "a row has at most %d cells", MAX_SIDE);
    if (grid->cells == 1)
        pz_fail(host, grid->places[0], "a board needs a blank and at least one tile");
    char cause[64] = "";
    if (blank_line && *pz_peek(host))
        snprintf(cause, sizeof cause, " (the blank line %llu ends the board)",
                 (unsigned long long)pz_line_of(host, blank_line));
    if (!memchr(grid->tiles, BLANK, (size_t)grid->cells))
        pz_fail(host, grid->places[0], "this %dx%d board has no blank: 0, _, - or x%s", grid->rows,
                grid->cols, cause);
    for (int cell = 0; cell < grid->cells; cell++)
        if (grid->tiles[cell] >= grid->cells)
            pz_fail(host, grid->places[cell], "a %dx%d board has tiles up to %d, not %d%s",
                    grid->rows, grid->cols, grid->cells - 1, grid->tiles[cell], cause);
}

/* The next line that holds a word. Its `text` is NULL if there is none. */
static pz_span find_board(pz_host *host)
{
    pz_span line = pz_read_line(host);
    for (; line.text && count_words(line) == 0; line = pz_read_line(host))
        if (host->strict)
            check_exact_format(host, line);
    return line;
}

pz_level *tiles_read(pz_host *host)
{
    pz_span line = find_board(host);
    if (!line.text)
        return NULL;

    draft grid = { 0 };
    const char *blank_line = NULL;
    add_line(host, &grid, line);
    if (grid.rows == 1) {
        if (grid.cells >= LONG_LINE || is_smallest_square(host, &grid))
            fold_into_square(host, &grid);
        else
            blank_line = add_other_rows(host, &grid);
    }
    check_complete(host, &grid, blank_line);
    if (grid.rows == 1)
        pz_warn(host, grid.places[0], "%d cells make no square, so this board is a single row",
                grid.cells);

    const tiles_options *options = host->options;
    pz_level *level = pz_alloc(host, 1, sizeof *level);
    level->start.rows = grid.rows;
    level->start.cols = grid.cols;
    memcpy(level->start.tiles, grid.tiles, sizeof grid.tiles);
    level->cells = grid.cells;
    level->goal = (enum goal)options->goal;
    return level;
}

/* A board of one line needs no blank line on either side. */
bool tiles_skip_level(pz_host *host)
{
    pz_span line = pz_read_line(host);
    while (line.text && count_words(line) == 0)
        line = pz_read_line(host);
    if (!line.text || count_words(line) >= LONG_LINE)
        return true;

    const char *second_line = host->cursor;
    line = pz_read_line(host);
    if (count_words(line) >= LONG_LINE && holds_blank(line)) {
        host->cursor = second_line;
        return true;
    }
    while (!is_blank_line(line))
        line = pz_read_line(host);
    return true;
}
