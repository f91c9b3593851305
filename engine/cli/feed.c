#include "cli/feed.h"

#include "cli/lookalike.h"
#include "cli/selection.h"

#include <inttypes.h>

static const char *next_path(pz_feed *feed)
{
    char **operands = feed->session->operands;
    const char *path = operands[0] ? operands[feed->files_opened] : feed->files_opened ? NULL : "-";
    feed->files_opened += path != NULL;
    return path;
}

static bool open_file(pz_feed *feed, const char *path, pz_error *error)
{
    const pz_setup *setup = &feed->session->setup;
    feed->reader = pz_reader_start(
        setup, pz_source_open(path, pz_setup_cleaning(setup), setup->memory, error));
    feed->reader.make_room = feed->make_room;
    feed->reader.context = feed->context;
    return feed->reader.source;
}

void pz_feed_close(pz_feed *feed)
{
    pz_source_close(feed->reader.source);
    feed->reader.source = NULL;
}

static pz_reading wrap_bad_level(pz_feed *feed, pz_case **puzzle, const pz_error *error)
{
    *puzzle = pz_case_blank(feed->reader.setup);
    if (!*puzzle)
        return PZ_READ_BAD_FILE;
    (*puzzle)->file = feed->reader.source->name;
    (*puzzle)->origin.number = feed->reader.cases;
    (*puzzle)->error = *error;
    return PZ_READ_BAD_LEVEL;
}

static pz_reading check_all_were_found(const pz_reader *reader, const char *selection,
                                       pz_error *error)
{
    uint64_t wanted = pz_selection_highest(selection);
    if (wanted <= reader->cases)
        return PZ_READ_END;
    pz_error_set(error, PZ_EXIT_USAGE, "%s has no case %" PRIu64 ": it ends after %" PRIu64,
                 reader->source->name, wanted, reader->cases);
    return PZ_READ_BAD_FILE;
}

static pz_reading next_in_file(pz_feed *feed, pz_case **puzzle, pz_error *error)
{
    pz_reader *reader = &feed->reader;
    const char *selection = feed->session->settings.engine.cases;
    while (!reader->ended && pz_selection_goes_past(selection, reader->cases)) {
        bool is_first = reader->cases == 0;
        pz_reading reading = pz_reader_next(reader, puzzle, error);
        if (reading == PZ_READ_END)
            return check_all_were_found(reader, selection, error);
        if (reading != PZ_READ_LEVEL && is_first && error->code == PZ_EXIT_USAGE &&
            pz_name_lookalike(feed->session, reader->source, error))
            reader->ended = true;

        bool chosen = pz_selection_has(selection, reader->cases);
        if (reading == PZ_READ_BAD_LEVEL && chosen)
            return wrap_bad_level(feed, puzzle, error);
        if (reading == PZ_READ_LEVEL && chosen)
            return reading;
        if (reading != PZ_READ_LEVEL && reader->ended)
            return PZ_READ_BAD_FILE;
        pz_case_free(*puzzle);
        *puzzle = NULL;
    }
    return PZ_READ_END;
}

pz_reading pz_feed_next(pz_feed *feed, pz_case **puzzle, pz_error *error)
{
    *puzzle = NULL;
    for (;;) {
        if (!feed->reader.source) {
            const char *path = next_path(feed);
            if (!path)
                return PZ_READ_END;
            if (!open_file(feed, path, error))
                return PZ_READ_BAD_FILE;
        }
        pz_reading reading = next_in_file(feed, puzzle, error);
        if (reading != PZ_READ_END)
            return reading;
        pz_feed_close(feed);
    }
}
