#include "host/input/reader.h"

#include "host/extension.h"
#include "host/input/leading_text.h"
#include "host/rules.h"
#include "host/services.h"

#include <inttypes.h>
#include <puzzle/ext/notation.h>
#include <sys/stat.h>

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
    bool opened = pz_case_call((pz_query){ blank, NULL, error }, read_folder, blank, &text) &&
                  pz_reader_open_text(reader, setup, path, pz_text_span(&text), error);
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
    uint64_t ahead = pz_source_bytes_ahead(source);
    puzzle->cases_ahead = ahead == UINT64_MAX ? ahead : ahead / (uint64_t)(source->cursor - text);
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
                         : may_have_title ? pz_read_below_text(reader, puzzle, error)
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
        pz_source_move_to_line(source, text);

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
    if (pz_reader_open_text(&reader, setup, "<text>", pz_span_of(text), error) &&
        pz_reader_next(&reader, &puzzle, error) == PZ_READ_END)
        pz_error_set(error, PZ_ERROR_INPUT, "the text holds no level");
    pz_reader_close(&reader);
    return puzzle;
}
