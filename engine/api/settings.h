/* Every section of the configuration, parsed. */
#ifndef PZ_API_SETTINGS_H
#define PZ_API_SETTINGS_H

#include "api/strategies.h"
#include "chance/settings.h"
#include "config/config.h"
#include "search/settings.h"

#include <puzzle/game.h>

enum pz_format { PZ_FORMAT_TEXT, PZ_FORMAT_JSON, PZ_FORMAT_CSV };

typedef struct pz_engine_settings {
    const char *game;
    const char *rules;
    const char *plugin_path;
    const char *cases;
    int format;
    int64_t threads;
    int64_t seed;
    bool stats;
    bool strict;
    bool vectors;
} pz_engine_settings;

/* Its strings and plugins belong to the config that it was made from. */
typedef struct pz_settings {
    pz_engine_settings engine;
    pz_search_settings search;
    pz_chance_settings chance;
} pz_settings;

typedef struct pz_section {
    const char *name;
    const pz_option *options;
    size_t offset; /* in pz_settings */
} pz_section;

#define PZ_SECTION_COUNT 3

/* The engine's own sections; ends with a zeroed row. */
extern const pz_section pz_sections[PZ_SECTION_COUNT + 1];

/* The [engine] section alone, which says what game to load. */
bool pz_settings_read_engine(pz_engine_settings *engine, const pz_config *config, pz_error *error);

/* Checks every assignment in the config, and applies those that concern `game`, which may be NULL.
 */
bool pz_settings_read(pz_settings *settings, pz_config *config, const pz_game *game,
                      pz_error *error);

/* The game's own options, from a config that pz_settings_read has passed. They belong to the
 * config. NULL on failure. */
const void *pz_game_options_read(pz_config *config, const pz_game *game, pz_error *error);

/* Whether `changed`, a config with more layers than `old`, names no other game than the one that
 * is loaded. `game` may be NULL. */
bool pz_settings_keep_game(const pz_config *changed, const pz_config *old, const pz_game *game,
                           pz_error *error);

/* Whether it is for this game, or for every game. */
bool pz_setting_concerns(const pz_assignment *assignment, const pz_game *game);

/* Whether the setting steers a search, and has no say in how levels are read and prepared. */
bool pz_setting_is_per_question(const pz_assignment *assignment);

#endif
