/* Loading a game's shared object, and checking what it exports. */
#ifndef PZ_HOST_PLUGIN_H
#define PZ_HOST_PLUGIN_H

#include "support/error.h"

#include <limits.h>
#include <puzzle/game.h>

typedef struct pz_plugin {
    const pz_game *game;
    void *handle;
    char path[PATH_MAX];
} pz_plugin;

bool pz_plugin_load(pz_plugin *plugin, const char *path, pz_error *error);

/* Safe on a zeroed plugin. */
void pz_plugin_unload(pz_plugin *plugin);

/* Whether the vtable and each known extension have all that they must, so that no caller tests a
 * required slot. `path` is for the message. */
bool pz_game_validate(const pz_game *game, const char *path, pz_error *error);

bool pz_extension_is_known(const char *name);

/* The entry called `name`, not prepared for any level, or NULL. `list` may be NULL. */
const pz_extension *pz_extension_find(const pz_extension *list, const char *name);

/* Its functions, or NULL. */
const void *pz_extension_functions(const pz_extension *list, const char *name);

/* Loads a part of the engine that needs a heavy library, and returns the struct that it exports as
 * `symbol`. It stays loaded. NULL on failure. */
const void *pz_module_load(const char *name, const char *symbol, pz_error *error);

#endif
