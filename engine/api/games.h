/* Finding a game, and making it ready for use, whether it has callbacks or declared rules. */
#ifndef PZ_API_GAMES_H
#define PZ_API_GAMES_H

#include "host/locate.h"
#include "host/plugin.h"

/* `name` and `plugin_path` are as for pz_locate_plugin. An unknown name is an error that lists the
 * games. */
bool pz_game_locate(const char *name, const char *plugin_path, char path[PATH_MAX],
                    pz_error *error);

/* From a file, or from a game that is part of the program. A failure leaves the plugin closed. */
bool pz_game_open(pz_plugin *plugin, const char *path, pz_error *error);
bool pz_game_open_linked(pz_plugin *plugin, const pz_game *game, pz_error *error);

/* After its last case is freed, and while their memory account still exists. It is safe on a
 * plugin that is zeroed or closed. */
void pz_game_close(pz_plugin *plugin);

/* Appends "; the games are ..." to the message. */
void pz_error_list_games(pz_error *error, const char *plugin_path);

#endif
