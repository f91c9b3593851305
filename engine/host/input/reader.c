#include "host/input/reader.h"

#include "host/extension.h"
#include "host/input/title.h"
#include "host/rules.h"
#include "host/services.h"

#include <inttypes.h>
#include <puzzle/ext/notation.h>
#include <sys/stat.h>

enum { MOST_TITLE_LINES = 32 };

static unsigned cleaning_for(const pz_setup *setup)
{
    if (!setup->strict)
        return pz_lenient_cleaning(setup->game);
    return setup->game->traits & PZ_FREE_LAYOUT ? PZ_CLEAN_LINE_ENDS : 0;
}

bool pz_reader_open_text(pz_reader *reader, const pz_setup *setup, const char *name, pz_span text,
                         pz_error *error)
{
    *reader = (pz_reader){ .setup = setup };
    reader->source = pz_source_from_text(name, text, cleaning_for(setup), setup->memory, error);
    return reader->source;
}

static void read_folder(pz_host *host, void *context)
{
    const pz_case *blank = context;
    blank->setup->game->read_folder(host, blank->file);
}

static bool open_folder(pz_reader *reader, const pz_setup *setup, const char *path, pz_error *error)
{
    pz_case *blank = pz_case_blank(setup);
    if (!blank)
        return pz_error_no_memory(error);
    blank->file = path;
    pz_text text = { 0 };
    bool opened =
        pz_case_call((pz_query){ blank, NULL, error }, read_folder, blank, &text) &&
        pz_reader_open_text(reader, setup, path, (pz_span){ text.data, text.length }, error);
    reader->folder_text = text;
    if (opened)
        reader->source->is_made_up = true;
    pz_case_free(blank);
    return opened;
}

bool pz_reader_open(pz_reader *reader, const pz_setup *setup, const char *path, pz_error *error)
{
    *reader = (pz_reader){ .setup = setup };
    struct stat status;
    if (setup->game->read_folder && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return open_folder(reader, setup, path, error);
    reader->source = pz_source_open(path, cleaning_for(setup), setup->memory, error);
    if (reader->source)
        reader->source->cancelled = setup->cancelled;
    return reader->source;
}

void pz_reader_close(pz_reader *reader)
{
    pz_source_close(reader->source);
    pz_rules_release(reader->rules);
    pz_text_free(&reader->folder_text);
    pz_text_free(&reader->refusal_notes);
    *reader = (pz_reader){ .ended = true };
}

bool pz_case_call_reading(pz_query query, pz_source *source,
                          void (*call)(pz_host *host, void *context), void *context,
                          pz_text *output)
{
    pz_source_forget(source);
    return pz_services_call(query, source, call, context, output);
}

/* Moves to the start of the line that holds `text`, unless that is the cursor's own. */
static void skip_blank_lines(pz_source *source, const char *text)
{
    const char *newline = memrchr(source->cursor, '\n', (size_t)(text - source->cursor));
    if (newline)
        source->cursor = newline + 1;
}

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
        skip_blank_lines(source, line.text);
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

/* After the game has refused a level, sees whether that began with a title, or with stray text. If
 * one of those lines could as well be damaged data, the first error stands. */
static pz_reading read_below_text(pz_reader *reader, pz_case *puzzle, pz_error *error)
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

static void skip_level(pz_host *host, void *context)
{
    const pz_extension *extensions = pz_services_of(host)->query.puzzle->setup->game->extensions;
    const pz_notation *notation = pz_extension_functions(extensions, PZ_EXT_NOTATION);
    *(bool *)context = notation && notation->skip_level && notation->skip_level(host);
}

static bool find_next_level(pz_case *puzzle, pz_source *source)
{
    const char *bad_level = pz_source_skip_space(source, source->cursor);
    bool found = false;
    pz_error ignored;
    return !source->failure.kind &&
           pz_services_call((pz_query){ puzzle, NULL, &ignored }, source, skip_level, &found,
                            NULL) &&
           found && source->cursor > bad_level;
}

static pz_reading refuse_file(pz_reader *reader)
{
    reader->ended = true;
    return PZ_READ_BAD_FILE;
}

static pz_reading reach_end(pz_reader *reader, pz_error *error)
{
    pz_source *source = reader->source;
    const pz_setup *setup = reader->setup;
    const char *last = source->end;
    while (last > source->start && pz_is_space(last[-1]))
        last--;
    bool exact = setup->strict && !(setup->game->traits & (PZ_FREE_LAYOUT | PZ_INDENT_MATTERS));

    reader->ended = true;
    if (source->failure.kind)
        *error = source->failure;
    else if (reader->announced_on_line && reader->cases < reader->announced)
        pz_source_error(source, last, error,
                        "line %" PRIu64 " announces %" PRIu64
                        " cases, but the input ends after %" PRIu64,
                        reader->announced_on_line, reader->announced, reader->cases);
    else if (reader->cases == 0 && !reader->announced_on_line)
        pz_source_error(source, source->start, error, "%s",
                        last == source->start ? "the input is empty" : "the input holds no level");
    else if (exact && source->cursor != source->end && *source->cursor == '\n' &&
             source->cursor[-1] == '\n')
        pz_source_error(source, source->cursor, error, "--strict allows no blank line at the end");
    else if (exact && source->cursor != source->end && *source->cursor != '\n')
        pz_source_error(source, source->cursor, error,
                        "--strict allows nothing after the last level");
    else
        return PZ_READ_END;
    return PZ_READ_BAD_FILE;
}

static bool keep_origin(pz_reader *reader, pz_case *puzzle, pz_error *error)
{
    pz_source *source = reader->source;
    const char *text = puzzle->origin.text.text, *first = text + strspn(text, " \t\n");
    if (source->cursor <= first)
        return pz_error_set(error, PZ_ERROR_PLUGIN, "plugin %s made a level but read nothing",
                            reader->setup->game->name);
    puzzle->line = pz_source_line_of(source, first);
    if (pz_decoder_guessed(&source->decoder, puzzle->title))
        pz_text_printf(&puzzle->warnings,
                       "%s:%" PRIu64
                       ":1: warning: the title is not UTF-8, and is read as Latin-1\n",
                       source->name, puzzle->line);
    if (pz_case_keep_text(puzzle, (pz_span){ text, (size_t)(source->cursor - text) }, error))
        return true;
    source->cursor = text;
    return false;
}

static pz_reading read_case(pz_reader *reader, pz_case *puzzle, pz_error *error)
{
    pz_source *source = reader->source;
    puzzle->file = source->name;
    puzzle->origin = (pz_origin){ .text.text = source->cursor, .number = reader->cases + 1 };
    memcpy(puzzle->origin.notes, reader->notes, sizeof reader->notes);

    bool may_have_title =
        !reader->setup->strict && !(reader->setup->game->traits & PZ_INDENT_MATTERS);
    pz_reading reading = pz_case_read(puzzle, source, error) ? PZ_READ_LEVEL
                         : may_have_title ? read_below_text(reader, puzzle, error)
                                          : PZ_READ_BAD_LEVEL;

    const pz_services *services = puzzle->services;
    if (services->announced_at) {
        reader->announced = services->announced;
        reader->announced_on_line = pz_source_line_of(source, services->announced_at);
    }
    if (reading != PZ_READ_LEVEL)
        return reading;
    if (!puzzle->level)
        return PZ_READ_END;
    return keep_origin(reader, puzzle, error) ? PZ_READ_LEVEL : PZ_READ_BAD_LEVEL;
}

static pz_reading read_case_with_room(pz_reader *reader, pz_case *puzzle, pz_error *error)
{
    pz_reading reading = read_case(reader, puzzle, error);
    if (reading != PZ_READ_BAD_LEVEL || error->kind != PZ_ERROR_LIMIT || !reader->make_room ||
        !reader->make_room(reader->context))
        return reading;
    pz_case_unload(puzzle);
    pz_text_clear(&puzzle->warnings);
    return read_case(reader, puzzle, error);
}

static pz_reading take_case(pz_reader *reader, pz_case *puzzle, pz_error *error)
{
    pz_source *source = reader->source;
    pz_reading reading = read_case_with_room(reader, puzzle, error);
    if (reading == PZ_READ_END)
        return reach_end(reader, error);
    if (reading == PZ_READ_BAD_FILE)
        return reading;
    if (reading == PZ_READ_LEVEL && reader->announced_on_line && reader->announced == 0) {
        pz_source_error(source, source->cursor, error,
                        "line %" PRIu64 " announces no cases, but there is one",
                        reader->announced_on_line);
        return refuse_file(reader);
    }

    reader->cases++;
    if (reading == PZ_READ_BAD_LEVEL)
        reader->ended = error->kind == PZ_ERROR_PLUGIN || !find_next_level(puzzle, source);
    memcpy(reader->notes, puzzle->services->host.notes, sizeof reader->notes);
    return reading;
}

static bool read_rules_above(pz_reader *reader, pz_error *error)
{
    const pz_setup *setup = reader->setup;
    if (!(setup->game->traits & PZ_RULES_ABOVE_LEVELS))
        return pz_error_set(error, PZ_ERROR_INPUT, "%s needs a file of rules; give --rules=FILE",
                            setup->game->name);
    reader->rules = pz_rules_read(setup, reader->source, error);
    if (reader->rules)
        reader->setup = &reader->rules->setup;
    return reader->rules;
}

pz_reading pz_reader_next(pz_reader *reader, pz_case **puzzle, pz_error *error)
{
    pz_source *source = reader->source;
    *puzzle = NULL;
    pz_text_clear(&reader->refusal_notes);
    if (reader->ended)
        return PZ_READ_END;
    if (reader->setup->game->read_rules && !reader->setup->rules &&
        !read_rules_above(reader, error))
        return refuse_file(reader);
    pz_source_forget(source);

    const char *text = pz_source_skip_space(source, source->cursor);
    if (*text == '\0')
        return reach_end(reader, error);
    if (reader->announced_on_line && reader->cases >= reader->announced) {
        pz_source_error(
            source, text, error, "line %" PRIu64 " announces %" PRIu64 " case%s, but there is more",
            reader->announced_on_line, reader->announced, reader->announced == 1 ? "" : "s");
        return refuse_file(reader);
    }
    if (!reader->setup->strict)
        skip_blank_lines(source, text);

    pz_case *next = pz_case_blank(reader->setup);
    if (!next) {
        pz_error_no_memory(error);
        return refuse_file(reader);
    }
    pz_reading reading = take_case(reader, next, error);
    if (reading != PZ_READ_LEVEL) {
        pz_text_add_text(&reader->refusal_notes, &next->warnings);
        pz_case_free(next);
        return reading;
    }
    if (reader->rules && reader->cases == 1)
        pz_text_add_text(&next->warnings, &reader->rules->owner->warnings);
    *puzzle = next;
    return reading;
}

pz_case *pz_case_from_text(const pz_setup *setup, const char *text, pz_error *error)
{
    pz_reader reader;
    pz_case *puzzle = NULL;
    if (pz_reader_open_text(&reader, setup, "<text>", (pz_span){ text, strlen(text) }, error) &&
        pz_reader_next(&reader, &puzzle, error) == PZ_READ_END)
        pz_error_set(error, PZ_ERROR_INPUT, "the text holds no level");
    pz_reader_close(&reader);
    return puzzle;
}
