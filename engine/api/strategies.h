/* The strategies and heuristics that settings may name: those for searching, those for playing with
 * dice, and plugins. */
#ifndef PZ_API_STRATEGIES_H
#define PZ_API_STRATEGIES_H

#include "config/config.h"
#include "search/settings.h"

#include <puzzle/game.h>

/* The built-in strategies of every kind: false past the last. */
bool pz_any_strategy_describe(size_t index, const char **name, const char **summary);

/* Whether the value names a strategy. It loads none, since another assignment may be the one that
 * counts. */
bool pz_strategy_check_name(const pz_assignment *assignment, const char *plugin_path,
                            pz_error *error);

/* Loads the plugins that `search` names, and checks that its choices suit `game`, which may be
 * NULL. */
bool pz_strategy_choose(pz_search_settings *search, const char *plugin_path, pz_config *config,
                        const pz_game *game, pz_error *error);

/* Whether it is an option of any strategy or heuristic plugin. */
bool pz_setting_is_for_plugin(const pz_assignment *assignment);

/* The same, of one that `search` has loaded. */
bool pz_setting_reaches_plugin(const pz_assignment *assignment, const pz_search_settings *search);

#endif
