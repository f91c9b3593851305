#include "host/plugin.h"

#include "host/locate.h"
#include "support/hash.h"

#include <dlfcn.h>
#include <errno.h>
#include <puzzle/heuristic.h>
#include <puzzle/strategy.h>
#include <stdio.h>
#include <unistd.h>

static void *open_object(const char *path, int scope, const char *kind, pz_error *error)
{
    /* Bound at once: a missing function would otherwise kill the process at its first call. */
    errno = 0;
    void *handle = dlopen(path, RTLD_NOW | scope);
    if (handle)
        return handle;
    bool no_memory = errno == ENOMEM;
    const char *cause = dlerror();
    cause = cause ? cause : "out of memory";
    if (strncmp(cause, path, strlen(path)) == 0)
        cause += strlen(path) + strspn(cause + strlen(path), ": ");

    static const char undefined[] = "undefined symbol: ";
    if (access(path, F_OK) != 0)
        pz_error_set(error, PZ_ERROR_PLUGIN, "%s %s: there is no such file", kind, path);
    else if (strncmp(cause, undefined, strlen(undefined)) == 0)
        pz_error_set(error, PZ_ERROR_PLUGIN,
                     "%s %s: unresolved symbol %s; is a source file or library left out?", kind,
                     path, cause + strlen(undefined));
    else
        pz_error_set(error, no_memory ? PZ_ERROR_LIMIT : PZ_ERROR_PLUGIN,
                     "%s %s cannot be loaded: %s", kind, path, cause);
    return NULL;
}

static const struct {
    const char *symbol, *macro, *name, *setting;
} kinds[] = {
    [PZ_PLUGIN_GAME] = { PZ_GAME_SYMBOL, "PZ_GAME", "game", "--game" },
    [PZ_PLUGIN_STRATEGY] = { PZ_STRATEGY_SYMBOL, "PZ_STRATEGY", "strategy", "--strategy" },
    [PZ_PLUGIN_HEURISTIC] = { PZ_HEURISTIC_SYMBOL, "PZ_HEURISTIC", "heuristic",
                              "search.heuristic" },
};

/* PZ_PLUGIN_KINDS if it exports no entry symbol. */
static pz_plugin_kind kind_of(void *handle)
{
    pz_plugin_kind kind = PZ_PLUGIN_GAME;
    while (kind < PZ_PLUGIN_KINDS && !dlsym(handle, kinds[kind].symbol))
        kind++;
    return kind;
}

pz_plugin_kind pz_plugin_kind_of(const char *path)
{
    void *handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        return PZ_PLUGIN_GAME;
    pz_plugin_kind kind = kind_of(handle);
    dlclose(handle);
    return kind < PZ_PLUGIN_KINDS ? kind : PZ_PLUGIN_GAME;
}

static const void *find_entry(void *handle, const char *path, const char *symbol, pz_error *error)
{
    const void *entry = dlsym(handle, symbol);
    if (entry)
        return entry;
    pz_plugin_kind wanted = PZ_PLUGIN_GAME, found = kind_of(handle);
    while (strcmp(kinds[wanted].symbol, symbol) != 0)
        wanted++;
    if (found != PZ_PLUGIN_KINDS)
        pz_error_set(error, PZ_ERROR_INPUT, "plugin %s is a %s, not a %s; give it to %s", path,
                     kinds[found].name, kinds[wanted].name, kinds[found].setting);
    else
        pz_error_set(error, PZ_ERROR_PLUGIN, "plugin %s has no entry symbol %s; define it with %s",
                     path, symbol, kinds[wanted].macro);
    return NULL;
}

static uint64_t add_file(uint64_t sum, const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return sum;
    unsigned char block[BUFSIZ];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        sum = pz_checksum(sum, block, size);
    fclose(file);
    return sum;
}

/* Taken once: a file that is rebuilt during the run is not the code that runs. */
static uint64_t fingerprint(const pz_game *game, const char *path)
{
    uint64_t sum = pz_checksum(0, game->name, strlen(game->name));
    return game->rules_version ? pz_checksum(sum, &game->rules_version, sizeof game->rules_version)
                               : add_file(sum, path);
}

/* A game that was built for an earlier interface ends sooner, and the rest counts as zeros. */
static bool adopt(pz_plugin *plugin, const pz_game *game, pz_error *error)
{
    plugin->table = (pz_game){ 0 };
    memcpy(&plugin->table, game,
           game->version < 2 ? offsetof(pz_game, rules_version) : sizeof *game);
    if (!pz_game_validate(&plugin->table, plugin->path, error))
        return false;
    plugin->game = &plugin->table;
    plugin->fingerprint = fingerprint(plugin->game, plugin->path);
    return true;
}

bool pz_plugin_link(pz_plugin *plugin, const pz_game *game, pz_error *error)
{
    *plugin = (pz_plugin){ .path = "<linked>" };
    return adopt(plugin, game, error);
}

bool pz_plugin_load(pz_plugin *plugin, const char *path, pz_error *error)
{
    if (path != plugin->path)
        snprintf(plugin->path, sizeof plugin->path, "%s", path);
    plugin->game = NULL;
    plugin->handle = open_object(path, RTLD_LOCAL, "plugin", error);
    if (!plugin->handle)
        return false;
    const pz_game *game = find_entry(plugin->handle, path, PZ_GAME_SYMBOL, error);
    if (game)
        adopt(plugin, game, error);
    if (!plugin->game)
        pz_plugin_unload(plugin);
    return plugin->game;
}

void pz_plugin_unload(pz_plugin *plugin)
{
    if (plugin->handle)
        dlclose(plugin->handle);
    plugin->handle = NULL;
    plugin->game = NULL;
}

const void *pz_entry_load(const char *path, const char *symbol, pz_error *error)
{
    void *handle = open_object(path, RTLD_LOCAL, "plugin", error);
    const void *entry = handle ? find_entry(handle, path, symbol, error) : NULL;
    if (handle && !entry)
        dlclose(handle);
    return entry;
}

const void *pz_module_load(const char *name, const char *symbol, pz_error *error)
{
    char folder[PATH_MAX], path[PATH_MAX + NAME_MAX];
    pz_locate_folder(PZ_FOLDER_MODULES, folder);
    snprintf(path, sizeof path, "%s/%s.so", folder, name);
    /* Global, since a library may load parts of its own that expect to see it. */
    void *handle = open_object(path, RTLD_GLOBAL, "module", error);
    const void *exported = handle ? dlsym(handle, symbol) : NULL;
    if (handle && !exported)
        pz_error_set(error, PZ_ERROR_PLUGIN, "module %s has no symbol %s", path, symbol);
    return exported;
}
