#include "cli/lookalike.h"

#include "config/option.h"
#include "host/locate.h"
#include "host/reader.h"
#include "support/crash.h"

#include <stdlib.h>

/* A refusal has to stay quick and small, so only the start of a file is tried. */
enum { SAMPLE_SIZE = 256 << 10, SAMPLE_MEMORY = 16 << 20 };

typedef enum likeness { UNLIKE, READS_WITH_WARNINGS, READS } likeness;

static likeness try_reading(const pz_setup *setup, pz_span sample)
{
    pz_error error;
    pz_source *source = pz_source_from_text("", sample, PZ_CLEAN_ALL, setup->memory, &error);
    pz_reader reader = pz_reader_start(setup, source);
    pz_case *puzzle = NULL;
    likeness found = UNLIKE;
    if (source && pz_reader_next(&reader, &puzzle, &error) == PZ_READ_LEVEL)
        found = puzzle->warnings.length ? READS_WITH_WARNINGS : READS;
    pz_case_free(puzzle);
    pz_source_close(source);
    return found;
}

static likeness try_game(const char *path, pz_span sample)
{
    pz_error error;
    pz_plugin plugin;
    if (!pz_plugin_load(&plugin, path, &error))
        return UNLIKE;
    const pz_game *game = plugin.game;
    pz_memory memory = { .limit = SAMPLE_MEMORY };
    void *options = calloc(1, game->options_size + 1);
    likeness found = UNLIKE;
    if (options && pz_options_validate(game->options, game->options_size, &error) &&
        pz_options_reset(game->options, options, &error))
        found =
            try_reading(&(pz_setup){ .game = game, .options = options, .memory = &memory }, sample);
    free(options);
    pz_plugin_unload(&plugin);
    return found;
}

static pz_span take_sample(pz_source *source)
{
    while (!source->may_block && !source->ended && source->end - source->start < SAMPLE_SIZE &&
           !source->decoder.refusal && pz_source_extend(source))
        continue;
    size_t length = (size_t)(source->end - source->start);
    return (pz_span){ source->start, length < SAMPLE_SIZE ? length : SAMPLE_SIZE };
}

bool pz_name_lookalike(const pz_session *session, pz_source *source, pz_error *error)
{
    const char *plugin_path = session->settings.engine.plugin_path;
    pz_span sample = take_sample(source);
    pz_game_names games;
    pz_list_games(plugin_path, &games);

    const char *best = NULL;
    likeness best_likeness = UNLIKE;
    for (size_t i = 0; i < games.count && best_likeness != READS; i++) {
        char path[PATH_MAX];
        pz_error ignored;
        if (strcmp(games.names[i], session->setup.game->name) == 0 ||
            !pz_locate_game(games.names[i], plugin_path, path, &ignored))
            continue;
        const char *blamed = pz_crash_blame(path);
        likeness found = try_game(path, sample);
        pz_crash_blame(blamed);
        if (found > best_likeness) {
            best = games.names[i];
            best_likeness = found;
        }
    }
    if (best)
        pz_error_append(error, "; this looks like %s: try --game=%s", best, best);
    return best;
}
