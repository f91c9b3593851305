#include "cli/case_iterator.h"

#include "api/selection.h"
#include "output/console.h"
#include "process/interrupt.h"

#include <inttypes.h>

static const char *next_path(pz_case_iterator *iterator)
{
    char **operands = iterator->session->operands;
    const char *only = iterator->only_file ? iterator->only_file : operands[0] ? NULL : "-";
    const char *path = !only                    ? operands[iterator->files_opened]
                       : iterator->files_opened ? NULL
                                                : only;
    iterator->files_opened += path != NULL;
    return path;
}

static bool open_file(pz_case_iterator *iterator, const char *path, pz_error *error)
{
    bool opened = pz_reader_open(&iterator->reader, iterator->session->engine->setup, path, error);
    iterator->reader.make_room = iterator->make_room;
    iterator->reader.context = iterator->context;
    if (!opened)
        pz_reader_close(&iterator->reader);
    return opened;
}

void pz_case_iterator_close(pz_case_iterator *iterator)
{
    pz_reader_close(&iterator->reader);
}

static pz_reading wrap_bad_level(pz_case_iterator *iterator, pz_case **puzzle)
{
    *puzzle = pz_case_blank(iterator->reader.setup);
    if (!*puzzle)
        return PZ_READ_BAD_FILE;
    (*puzzle)->file = iterator->reader.source->name;
    (*puzzle)->origin.number = iterator->reader.cases;
    pz_text_add_text(&(*puzzle)->warnings, &iterator->reader.refusal_notes);
    return PZ_READ_BAD_LEVEL;
}

static pz_reading check_all_were_found(const pz_reader *reader, const char *selection,
                                       pz_error *error)
{
    uint64_t wanted = pz_selection_highest(selection);
    if (wanted <= reader->cases)
        return PZ_READ_END;
    pz_error_set(error, PZ_ERROR_INPUT, "%s has no case %" PRIu64 ": it ends after %" PRIu64,
                 reader->source->name, wanted, reader->cases);
    return PZ_READ_BAD_FILE;
}

static pz_reading next_in_file(pz_case_iterator *iterator, pz_case **puzzle, pz_error *error)
{
    pz_reader *reader = &iterator->reader;
    const char *selection = iterator->session->engine->settings.engine.cases;
    while (!reader->ended && pz_selection_goes_past(selection, reader->cases)) {
        pz_reading reading = pz_reader_next(reader, puzzle, error);
        if (reading == PZ_READ_END)
            return check_all_were_found(reader, selection, error);

        bool chosen = pz_selection_has(selection, reader->cases);
        if (reading == PZ_READ_BAD_LEVEL && chosen)
            return wrap_bad_level(iterator, puzzle);
        if (reading == PZ_READ_LEVEL && chosen)
            return reading;
        if (reading == PZ_READ_BAD_FILE || (reading == PZ_READ_BAD_LEVEL && reader->ended))
            return PZ_READ_BAD_FILE;
        pz_case_free(*puzzle);
        *puzzle = NULL;
    }
    return PZ_READ_END;
}

pz_reading pz_case_iterator_next(pz_case_iterator *iterator, pz_case **puzzle, pz_error *error)
{
    *puzzle = NULL;
    for (;;) {
        if (!iterator->reader.source) {
            const char *path = next_path(iterator);
            if (!path)
                return PZ_READ_END;
            if (!open_file(iterator, path, error))
                return PZ_READ_BAD_FILE;
        }
        pz_reading reading = next_in_file(iterator, puzzle, error);
        if (reading != PZ_READ_END)
            return reading;
        pz_case_iterator_close(iterator);
    }
}

bool pz_collect_cases(pz_case_iterator iterator, pz_level_file *file, pz_error *error)
{
    pz_case *puzzle;
    bool good = true;
    for (pz_reading reading;
         good && (reading = pz_case_iterator_next(&iterator, &puzzle, error)) != PZ_READ_END;) {
        if (puzzle) {
            pz_console_note(&puzzle->warnings);
            /* What is made of the collection has no such cases, so these concern the run. */
            pz_text_add_text(&iterator.session->engine->warnings, &puzzle->warnings);
        }
        good = reading == PZ_READ_LEVEL && pz_level_file_add_case(file, puzzle, error) &&
               (!pz_interrupted() || pz_error_set(error, PZ_ERROR_LIMIT, "interrupted"));
        pz_case_free(puzzle);
    }
    pz_case_iterator_close(&iterator);
    return good;
}
