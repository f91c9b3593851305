#include "api/strategies.h"

#include "chance/dice.h"
#include "chance/settings.h"
#include "config/option.h"
#include "host/locate.h"
#include "search/maximise/score.h"
#include "search/plugins/loaded.h"
#include "support/spelling.h"

bool pz_any_strategy_describe(size_t index, const char **name, const char **summary)
{
    size_t plain = 0;
    while (pz_strategy_describe(plain, name, summary))
        if (plain++ == index)
            return true;
    return pz_chance_strategy_describe(index - plain, name, summary);
}

/* The table's own spelling of a strategy's name, or NULL. */
static const char *find_strategy(const char *typed)
{
    const char *name, *summary;
    for (size_t i = 0; pz_any_strategy_describe(i, &name, &summary); i++)
        if (pz_names_match(name, typed))
            return name;
    return NULL;
}

bool pz_strategy_check_name(const pz_assignment *assignment, const char *plugin_path,
                            pz_error *error)
{
    char path[PATH_MAX];
    if (find_strategy(assignment->value) || pz_locate_plugin(assignment->value, plugin_path, path))
        return true;
    pz_spelling spelling = pz_spelling_of(assignment->value);
    const char *name, *summary;
    pz_error_set(error, PZ_ERROR_INPUT, "unknown strategy \"%.100s\": expected one of",
                 assignment->value);
    for (size_t i = 0; pz_any_strategy_describe(i, &name, &summary); i++) {
        pz_spelling_consider(&spelling, name);
        pz_error_append(error, "%s %s", i ? "," : "", name);
    }
    pz_error_append(error, ", or a plugin");
    pz_spelling_suggest(&spelling, error);
    return pz_assignment_blame(assignment, error);
}

static bool is_for_dice(const char *strategy)
{
    const char *name, *summary;
    for (size_t i = 0; pz_chance_strategy_describe(i, &name, &summary); i++)
        if (strcmp(name, strategy) == 0)
            return true;
    return false;
}

static bool check_kind_of_strategy(const pz_game *game, const char *strategy, pz_error *error)
{
    bool has_dice = game && pz_chance_of(game);
    if (!game || strcmp(strategy, PZ_AUTO) == 0 || has_dice == is_for_dice(strategy))
        return true;
    if (!has_dice)
        return pz_error_set(error, PZ_ERROR_INPUT,
                            "strategy %s is for games with dice, and %s lacks the chance extension",
                            strategy, game->name);
    pz_error_set(error, PZ_ERROR_INPUT,
                 "strategy %s is for games without chance, and %s has dice; use one of auto",
                 strategy, game->name);
    const char *name, *summary;
    for (size_t i = 0; pz_chance_strategy_describe(i, &name, &summary); i++)
        pz_error_append(error, ", %s", name);
    return false;
}

static bool load_strategy(pz_search_settings *search, const char *plugin_path, pz_config *config,
                          pz_error *error)
{
    const char *built_in = find_strategy(search->strategy);
    if (built_in) {
        search->strategy = built_in;
        return true;
    }
    char path[PATH_MAX];
    if (!pz_locate_plugin(search->strategy, plugin_path, path))
        return pz_error_set(error, PZ_ERROR_INPUT, "unknown strategy \"%.100s\"", search->strategy);
    if (!(search->loaded_strategy = pz_strategy_load(path, config, error)))
        return false;
    search->strategy = search->loaded_strategy->strategy.name;
    return !find_strategy(search->strategy) ||
           pz_error_set(error, PZ_ERROR_PLUGIN,
                        "strategy %s: the name %s is that of a built-in strategy; choose another",
                        path, search->strategy);
}

static bool check_heuristic_suits(const pz_heuristic_plugin *heuristic, const pz_game *game,
                                  pz_error *error)
{
    if (heuristic->game && strcmp(heuristic->game, game->name) != 0)
        return pz_error_set(error, PZ_ERROR_INPUT,
                            "heuristic %s is for the game %.100s, not for %s", heuristic->name,
                            heuristic->game, game->name);
    return !(pz_chance_of(game) || pz_scoring_of(game)) ||
           pz_error_set(error, PZ_ERROR_INPUT,
                        "heuristic %s bounds the cost of a path, which is not what counts in %s",
                        heuristic->name, game->name);
}

static bool load_heuristic(pz_search_settings *search, const char *plugin_path, pz_config *config,
                           const pz_game *game, pz_error *error)
{
    if (!*search->heuristic || !game)
        return true;
    if (!search->extensions) {
        pz_text_add(&config->warnings,
                    "warning: search.heuristic has no effect with search.extensions=off\n");
        return true;
    }
    const pz_assignment *naming = pz_config_find(config, "search", game->name, "heuristic");
    char path[PATH_MAX];
    if (!pz_locate_plugin(search->heuristic, plugin_path, path)) {
        pz_error_set(
            error, PZ_ERROR_INPUT,
            "unknown heuristic \"%.100s\": expected a plugin, by its path or a name on the "
            "plugin path",
            search->heuristic);
        return pz_assignment_blame(naming, error);
    }
    return (search->loaded_heuristic = pz_heuristic_load(path, config, error)) &&
           (check_heuristic_suits(search->loaded_heuristic->plugin, game, error) ||
            pz_assignment_blame(naming, error));
}

bool pz_strategy_choose(pz_search_settings *search, const char *plugin_path, pz_config *config,
                        const pz_game *game, pz_error *error)
{
    return load_strategy(search, plugin_path, config, error) &&
           load_heuristic(search, plugin_path, config, game, error) &&
           check_kind_of_strategy(game, search->strategy, error);
}

bool pz_setting_is_for_plugin(const pz_assignment *assignment)
{
    return pz_assignment_is_in(assignment, PZ_STRATEGY_SECTION) ||
           pz_assignment_is_in(assignment, PZ_HEURISTIC_SECTION);
}

bool pz_setting_reaches_plugin(const pz_assignment *assignment, const pz_search_settings *search)
{
    const pz_loaded_strategy *strategy = search->loaded_strategy;
    const pz_loaded_heuristic *heuristic = search->loaded_heuristic;
    return (strategy && pz_is_option_of(assignment, PZ_STRATEGY_SECTION, strategy->plugin->name)) ||
           (heuristic &&
            pz_is_option_of(assignment, PZ_HEURISTIC_SECTION, heuristic->plugin->name));
}
