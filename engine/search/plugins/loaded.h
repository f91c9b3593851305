/* Strategies and heuristics from shared objects. Each lives as long as the config that names it,
 * and its code stays loaded until the process ends. */
#ifndef PZ_SEARCH_PLUGINS_LOADED_H
#define PZ_SEARCH_PLUGINS_LOADED_H

#include "config/config.h"
#include "search/strategy.h"

#include <puzzle/heuristic.h>
#include <puzzle/strategy.h>

/* The sections of a config that hold their options. */
#define PZ_STRATEGY_SECTION "strategy"
#define PZ_HEURISTIC_SECTION "heuristic"

typedef struct pz_loaded_strategy {
    pz_strategy strategy;
    const pz_strategy_plugin *plugin;
    const void *options;
    const char *path;
} pz_loaded_strategy;

typedef struct pz_loaded_heuristic {
    const pz_heuristic_plugin *plugin;
    const void *options;
    const char *path;
} pz_loaded_heuristic;

/* Both check the plugin, and its options in the config. NULL on failure. */
const pz_loaded_strategy *pz_strategy_load(const char *path, pz_config *config, pz_error *error);
const pz_loaded_heuristic *pz_heuristic_load(const char *path, pz_config *config, pz_error *error);

/* Whether the assignment is in `section`, or in its variant for the plugin `name`. */
bool pz_is_option_of(const pz_assignment *assignment, const char *section, const char *name);

#endif
