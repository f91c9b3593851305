/* Where the engine's files are: in the build tree, the install folder, or the user's own. The
 * working directory is never one of them. */
#ifndef PZ_HOST_LOCATE_H
#define PZ_HOST_LOCATE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum pz_folder {
    PZ_FOLDER_PLUGINS,
    PZ_FOLDER_MODULES,
    PZ_FOLDER_CONFIG,
    PZ_FOLDER_MACHINE_CONFIG,
    PZ_FOLDER_PKG_CONFIG
} pz_folder;

/* The folder that goes with the running program or library, even if its whole prefix has moved. */
void pz_locate_folder(pz_folder folder, char path[PATH_MAX]);

/* The config file for all users of the machine, which may not exist. */
bool pz_locate_machine_config(char path[PATH_MAX]);

/* The user's config file, which may not exist. False if the user has no home. */
bool pz_locate_user_config(char path[PATH_MAX]);

/* `name` is a plugin's name, or a path. `plugin_path` lists further folders, between colons, which
 * come first. */
bool pz_locate_plugin(const char *name, const char *plugin_path, char path[PATH_MAX]);

/* Whether a plugin may be called so: with a-z, 0-9, '_' and '-'. */
bool pz_is_plugin_name(const char *name);

/* Whether `name` is a path, and so is not looked for in the plugin folders. */
bool pz_is_plugin_path(const char *name);

#define PZ_PLUGIN_NAME_SIZE 48
#define PZ_MOST_PLUGINS 256

typedef struct pz_plugin_names {
    size_t count;
    char names[PZ_MOST_PLUGINS][PZ_PLUGIN_NAME_SIZE];
} pz_plugin_names;

/* Every name that pz_locate_plugin would find, in alphabetical order. */
void pz_list_plugins(const char *plugin_path, pz_plugin_names *plugins);

#endif
