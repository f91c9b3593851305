#include "api/games.h"

#include "config/option.h"
#include "model/adapter.h"
#include "support/spelling.h"

#include <stdio.h>
#include <unistd.h>

static void list_games(const char *plugin_path, pz_plugin_names *games)
{
    pz_list_plugins(plugin_path, games);
    size_t kept = 0;
    for (size_t i = 0; i < games->count; i++) {
        char path[PATH_MAX];
        if (pz_locate_plugin(games->names[i], plugin_path, path) &&
            pz_plugin_kind_of(path) == PZ_PLUGIN_GAME)
            memmove(games->names[kept++], games->names[i], sizeof *games->names);
    }
    games->count = kept;
}

static void append_games(pz_error *error, const pz_plugin_names *games, bool after_question)
{
    pz_error_append(error, "%s%s", after_question ? " The" : "; the",
                    games->count ? " games are" : " plugin folders hold no game");
    for (size_t i = 0; i < games->count; i++)
        pz_error_append(error, "%s %s", i ? "," : "", games->names[i]);
}

void pz_error_list_games(pz_error *error, const char *plugin_path)
{
    pz_plugin_names games;
    list_games(plugin_path, &games);
    append_games(error, &games, false);
}

static bool refuse_name(const char *name, const char *plugin_path, pz_error *error)
{
    pz_plugin_names games;
    list_games(plugin_path, &games);
    pz_spelling spelling = pz_spelling_of(name);
    for (size_t i = 0; i < games.count; i++)
        pz_spelling_consider(&spelling, games.names[i]);

    pz_error_set(error, PZ_ERROR_INPUT, "unknown game \"%.100s\"", name);
    char here[PATH_MAX];
    snprintf(here, sizeof here, "./%s.so", name);
    bool is_here = access(here, F_OK) == 0;
    if (is_here)
        pz_error_append(error, "; to load the file in this folder, give --game=%.110s", here);
    append_games(error, &games, !is_here && pz_spelling_suggest(&spelling, error));
    return false;
}

bool pz_game_locate(const char *name, const char *plugin_path, char path[PATH_MAX], pz_error *error)
{
    if (pz_locate_plugin(name, plugin_path, path))
        return true;
    return pz_is_plugin_path(name)
               ? pz_error_set(error, PZ_ERROR_INPUT, "the path of the game is too long")
               : refuse_name(name, plugin_path, error);
}

static bool finish_opening(pz_plugin *plugin, pz_error *error)
{
    const pz_game *game = plugin->game;
    if (pz_options_validate(game->options, game->options_size, error))
        return pz_adapter_install(plugin, error);
    pz_error_set(error, PZ_ERROR_PLUGIN, "plugin %s: %s", game->name, error->message);
    pz_plugin_unload(plugin);
    return false;
}

bool pz_game_open(pz_plugin *plugin, const char *path, pz_error *error)
{
    return pz_plugin_load(plugin, path, error) && finish_opening(plugin, error);
}

bool pz_game_open_linked(pz_plugin *plugin, const pz_game *game, pz_error *error)
{
    return pz_plugin_link(plugin, game, error) && finish_opening(plugin, error);
}

void pz_game_close(pz_plugin *plugin)
{
    pz_adapter_remove(plugin);
    pz_plugin_unload(plugin);
}
