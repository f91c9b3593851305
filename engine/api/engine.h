/* The inside of a pz_engine: settings, a game, and the resources that its searches share. The
 * program's commands use it beside the public calls of puzzle/engine.h. */
#ifndef PZ_API_ENGINE_H
#define PZ_API_ENGINE_H

#include "api/settings.h"
#include "host/plugin.h"
#include "search/solve.h"

#include <puzzle/engine.h>

/* The game as some settings have set it up. Levels borrow from it, so it stays when they change. */
typedef struct pz_kept_setup {
    struct pz_kept_setup *earlier;
    pz_config *config;      /* holds the game's options */
    pz_setup base;          /* without the rules */
    struct pz_rules *rules; /* that engine.rules names, or NULL */
} pz_kept_setup;

struct pz_engine {
    pz_config *config;
    pz_settings settings; /* made from `config` by pz_engine_apply */
    pz_plugin plugin;     /* its `game` is NULL until one is named */

    const pz_setup *setup; /* for the next levels; NULL until pz_engine_set_up, and once outdated */
    pz_kept_setup *kept;   /* the latest */

    pz_memory memory;
    size_t default_memory_limit; /* 0 until it is needed */
    pz_cores cores;
    struct pz_tables *tables;
    pz_text warnings; /* about the settings and the rules, in whole lines */

    /* A program may replace these two before pz_engine_apply. */
    pz_thread_starter *start_thread;
    const atomic_bool *cancelled;

    atomic_bool cancel_flag;
    pz_progress_callback *on_progress;
    void *progress_context;
};

/* Loads the game that the config names, unless one is loaded, and puts the settings into effect. */
bool pz_engine_apply(pz_engine *engine, pz_error *error);

/* Brings `setup` up to date with the settings, and reads any rules. There must be a game. */
bool pz_engine_set_up(pz_engine *engine, pz_error *error);

/* Makes a setup with no rules, from settings and the config that they were read from. It borrows
 * from that config. */
bool pz_engine_make_setup(pz_engine *engine, const pz_settings *settings, pz_config *config,
                          pz_setup *setup, pz_error *error);

/* The files of the game and of any strategy or heuristic in `search`, as "A or B", for a message.
 * It lasts until the engine's settings change. */
const char *pz_engine_plugin_paths(const pz_engine *engine, const pz_search_settings *search);

/* Starts a budget with the limits of one question. */
void pz_engine_start_budget(pz_engine *engine, pz_budget *budget);

/* A request to solve a prepared case from its initial state, with the engine's settings. */
pz_request pz_engine_request(const pz_engine *engine, pz_query query);

#endif
