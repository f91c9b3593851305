#include "cli/unheeded.h"

#include "chance/dice.h"
#include "config/option.h"
#include "search/explore.h"
#include "search/plugins/loaded.h"

static bool any_strategy_heeds(const char *key)
{
    const char *name, *summary;
    for (size_t i = 0; pz_strategy_describe(i, &name, &summary); i++)
        if (pz_solve_heeds(name, key))
            return true;
    return false;
}

/* Whatever leaves a key of [search] without effect, as the end of a sentence; or NULL. */
static const char *who_ignores_search_key(const pz_engine *engine, const pz_command *command,
                                          const char *key)
{
    if (pz_name_is_among(key, PZ_NAMES("time_limit", "node_limit", "memory_limit")))
        return NULL;
    const char *strategy = engine->settings.search.strategy;
    bool is_strategy = strcmp(key, "strategy") == 0;
    switch (command->searches) {
    case PZ_SEARCHES_NOT:
        return command->name;
    case PZ_SEARCHES_TO_TEST:
        return strcmp(key, "heuristic") == 0 || engine->settings.search.loaded_strategy
                   ? NULL
                   : command->name;
    case PZ_SEARCHES_LAYERS:
        return (is_strategy ? pz_name_is_among(strategy, PZ_NAMES("bfs", "mpi"))
                            : pz_explore_heeds(key))
                   ? NULL
                   : command->name;
    case PZ_SEARCHES_MANY_WAYS:
        return any_strategy_heeds(key) ? NULL : command->name;
    case PZ_SEARCHES_BY_STRATEGY:
        break;
    }
    if (pz_chance_of(engine->plugin.game))
        return is_strategy || !command->plays_dice ? NULL : "a game with dice";
    return pz_solve_heeds(strategy, key) ? NULL
           : any_strategy_heeds(key)     ? strategy
                                         : command->name;
}

static const char *who_ignores(const pz_engine *engine, const pz_command *command,
                               const char *section, const char *key)
{
    if (pz_name_is_among(key, command->ignores))
        return command->name;
    if (strcmp(section, "search") == 0)
        return who_ignores_search_key(engine, command, key);
    bool is_for_dice =
        strcmp(section, "chance") == 0 || (strcmp(key, "seed") == 0 && !command->is_random);
    return is_for_dice && !pz_chance_of(engine->plugin.game) ? "a game without dice" : NULL;
}

static void warn(pz_engine *engine, const pz_assignment *given, const char *ignorer)
{
    pz_assignment_warn(given, &engine->warnings, "%s.%s has no effect with %s", given->section,
                       given->key, ignorer);
}

static bool is_default(const pz_assignment *given, const pz_option *option)
{
    return pz_names_match(given->value, option->fallback ? option->fallback : "");
}

/* Each row of a comparison may load plugins of its own. */
static void warn_of_absent_plugin(pz_engine *engine, const pz_command *command,
                                  const pz_assignment *flag)
{
    const pz_search_settings *search = &engine->settings.search;
    if (command->searches == PZ_SEARCHES_MANY_WAYS || !pz_setting_is_for_plugin(flag) ||
        strcmp(flag->section, engine->plugin.game->name) == 0 ||
        pz_setting_reaches_plugin(flag, search))
        return;
    warn(engine, flag,
         pz_assignment_is_in(flag, PZ_STRATEGY_SECTION) ? search->strategy
         : search->loaded_heuristic                     ? search->loaded_heuristic->plugin->name
                                                        : "the game's own heuristic");
}

void pz_warn_of_unheeded(pz_engine *engine, const pz_command *command)
{
    const pz_game *game = engine->plugin.game;
    if (!game || command->game_is_optional)
        return;
    for (const pz_section *section = pz_sections; section->name; section++)
        for (const pz_option *option = section->options; option->name; option++) {
            const pz_assignment *given =
                pz_config_find(engine->config, section->name, game->name, option->name);
            const char *ignorer = given && !given->unasked && !is_default(given, option)
                                      ? who_ignores(engine, command, section->name, option->name)
                                      : NULL;
            if (ignorer)
                warn(engine, given, ignorer);
        }
    /* A file may serve several games, but a flag is meant for this run. */
    for (const pz_assignment *each = engine->config->first; each; each = each->next)
        if (each->line == 0 && !pz_setting_concerns(each, game))
            warn(engine, each, game->name);
        else if (each->line == 0)
            warn_of_absent_plugin(engine, command, each);
}
