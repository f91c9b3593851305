#include "host/input/leading_text.h"

#include "host/input/title.h"
#include "host/services.h"

#include <inttypes.h>

enum { MOST_TITLE_LINES = 32 };

/* The first line with text at or after `place`, without the white space round it. */
static pz_span line_at(pz_source *source, const char *place)
{
    const char *start = pz_source_skip_space(source, place);
    const char *end = pz_source_line_end(source, start);
    while (end > start && pz_is_space(end[-1]))
        end--;
    return (pz_span){ start, (size_t)(end - start) };
}

static pz_span line_below(pz_source *source, pz_span line)
{
    return line_at(source, line.text + line.length);
}

static bool follows_blank_line(const pz_source *source, const char *place)
{
    int newlines = 0;
    for (; place > source->start && pz_is_space(place[-1]); place--)
        newlines += place[-1] == '\n';
    return newlines > 1;
}

/* Whether the game has just refused this line, and it may be part of a title. */
static bool is_refused_text(const pz_case *puzzle, pz_source *source, pz_span line, bool is_top)
{
    const char *failed_at = puzzle->services->failed_at;
    return failed_at && failed_at <= line.text + line.length && !source->failure.kind &&
           (pz_line_reads_as_text(line, failed_at) || (!is_top && pz_line_is_underline(line)));
}

static bool any_resembles(pz_source *source, pz_span top, pz_span data, const char *symbols)
{
    for (pz_span line = top; line.text < data.text; line = line_below(source, line))
        if (!(pz_line_is_underline(line) && !(symbols && strchr(symbols, *line.text))) &&
            pz_line_resembles(line, data, symbols))
            return true;
    return false;
}

static void take_title(pz_reader *reader, pz_case *puzzle, pz_span line)
{
    if (!reader->has_titles && !pz_line_is_comment(line))
        pz_text_printf(&puzzle->warnings, "%s:%" PRIu64 ":1: note: taken as a title, not as data\n",
                       reader->source->name, pz_source_line_of(reader->source, line.text));
    reader->has_titles = true;
    pz_case_set_heading(puzzle, pz_line_as_title(line));
}

/* Text that stands right after a level may be a stray part of that one, so it is no title. */
static bool trails_a_level(const pz_reader *reader, pz_span line)
{
    const pz_source *source = reader->source;
    if (reader->cases == 0 || pz_line_is_comment(line))
        return false;
    const char *line_start = pz_source_line_start(source, line.text);
    return line_start + strspn(line_start, " \t") != line.text ||
           (!reader->has_titles && !follows_blank_line(source, line.text));
}

/* Reads again below each leading line that the game refuses, for as long as those read as text.
 * Returns the first line that was not passed over, which is empty at the end of the file. */
static pz_span pass_over_text(pz_source *source, pz_case *puzzle, bool *read, pz_error *error)
{
    pz_span line = line_at(source, source->cursor);
    *read = false;
    for (int count = 0; !*read && count < MOST_TITLE_LINES && line.length > 0 &&
                        is_refused_text(puzzle, source, line, count == 0);
         count++) {
        line = line_below(source, line);
        pz_source_move_to_line(source, line.text);
        puzzle->origin.text.text = source->cursor;
        pz_case_unload(puzzle);
        puzzle->title.length = 0;
        pz_text_clear(&puzzle->warnings);
        *read = line.length > 0 && pz_case_read(puzzle, source, error);
    }
    return line;
}

static bool are_all_comments(pz_source *source, pz_span line)
{
    while (line.length > 0 && pz_line_is_comment(line))
        line = line_below(source, line);
    return line.length == 0;
}

/* Whether the level that starts on `first_line` has text below it, before `end`. */
static bool spans_lines(pz_span first_line, const char *end)
{
    const char *rest = first_line.text + first_line.length;
    return rest + strspn(rest, " \t\n") < end;
}

pz_reading pz_read_below_text(pz_reader *reader, pz_case *puzzle, pz_error *error)
{
    pz_source *source = reader->source;
    const char *const start = source->cursor;
    const pz_span top = line_at(source, start);
    const pz_error first_error = *error;
    bool read;
    pz_span data = pass_over_text(source, puzzle, &read, error);
    if (data.length == 0 && are_all_comments(source, top))
        return PZ_READ_END;

    bool is_text =
        data.length > 0 && !any_resembles(source, top, data, puzzle->services->grid_symbols);
    if (is_text && !trails_a_level(reader, top)) {
        if (read)
            take_title(reader, puzzle, top);
        return read ? PZ_READ_LEVEL : PZ_READ_BAD_LEVEL;
    }
    /* Where a level is one line, any line may be a level, and keeps its number. */
    if (is_text && read && spans_lines(data, source->cursor)) {
        source->cursor = puzzle->origin.text.text;
        pz_source_error(source, top.text, error, "unexpected text after case %" PRIu64,
                        reader->cases);
        pz_text_clear(&puzzle->warnings);
        return PZ_READ_BAD_FILE;
    }
    pz_case_unload(puzzle);
    source->cursor = start;
    *error = first_error;
    return PZ_READ_BAD_LEVEL;
}
