/* Loading a plugin's shared object, and checking what a game exports. */
#ifndef PZ_HOST_PLUGIN_H
#define PZ_HOST_PLUGIN_H

#include "host/extension.h"
#include "support/error.h"

#include <limits.h>
#include <puzzle/game.h>

typedef enum pz_plugin_kind {
    PZ_PLUGIN_GAME,
    PZ_PLUGIN_STRATEGY,
    PZ_PLUGIN_HEURISTIC,
    PZ_PLUGIN_KINDS
} pz_plugin_kind;

/* It opens the file to see. One that is broken counts as a game, and loading that will say why. */
pz_plugin_kind pz_plugin_kind_of(const char *path);

/* A game. It must stay in place while it is loaded. */
typedef struct pz_plugin {
    const pz_game *game; /* NULL until it is loaded */
    pz_game table;
    uint64_t fingerprint; /* of its stated rules_version, or else of its file as it was loaded */
    void *handle;
    char path[PATH_MAX];
} pz_plugin;

bool pz_plugin_load(pz_plugin *plugin, const char *path, pz_error *error);

/* Takes a game that is part of the program. */
bool pz_plugin_link(pz_plugin *plugin, const pz_game *game, pz_error *error);

/* Safe on a zeroed plugin. */
void pz_plugin_unload(pz_plugin *plugin);

/* Loads a strategy or a heuristic, and returns the struct that it exports as `symbol`. It stays
 * loaded. NULL on failure. */
const void *pz_entry_load(const char *path, const char *symbol, pz_error *error);

/* Loads a part of the engine that needs a heavy library, and returns the struct that it exports as
 * `symbol`. It stays loaded. NULL on failure. */
const void *pz_module_load(const char *name, const char *symbol, pz_error *error);

#endif
