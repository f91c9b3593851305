#include "host/locate.h"

#include "config.h"

#include <dirent.h>
#include <dlfcn.h>
#include <link.h>
#include <puzzle/host.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/auxv.h>
#include <unistd.h>

#define SUFFIX ".so"

static const struct {
    const char *built;     /* under the top of the build tree */
    const char *installed; /* as configured */
} folders[] = {
    [PZ_FOLDER_PLUGINS] = { "plugins/.libs", PZ_PLUGINDIR },
    [PZ_FOLDER_MODULES] = { "modules/.libs", PZ_PLUGINDIR "/modules" },
    [PZ_FOLDER_CONFIG] = { "config", PZ_CONFIGDIR },
    [PZ_FOLDER_MACHINE_CONFIG] = { "etc", PZ_SYSCONFDIR "/" PACKAGE },
    [PZ_FOLDER_PKG_CONFIG] = { ".", PZ_PKGCONFIGDIR },
};

PZ_PRINTF(2, 3) static bool make_path(char path[PATH_MAX], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, PATH_MAX, format, arguments);
    va_end(arguments);
    return length > 0 && length < PATH_MAX;
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static bool ends_with(const char *text, const char *ending)
{
    size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && strcmp(text + length - ending_length, ending) == 0;
}

/* The folder of the file that holds this code: the shared library, or a program that has it linked
 * in. `*configured` is where such a file was meant to be installed. */
static bool own_folder(char path[PATH_MAX], const char **configured)
{
    Dl_info symbol;
    struct link_map *object;
    if (!dladdr1(folders, &symbol, (void **)&object, RTLD_DL_LINKMAP))
        return false;
    bool in_program = *object->l_name == '\0';
    *configured = in_program ? PZ_BINDIR : PZ_LIBDIR;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const char *file = in_program ? (const char *)getauxval(AT_EXECFN) : object->l_name;
    if (!file || !realpath(file, path))
        return false;
    *strrchr(path, '/') = '\0';
    return true;
}

/* Finds `installed` from `own` the way it lies from `configured`. */
static bool relocate(const char *own, const char *configured, const char *installed,
                     char path[PATH_MAX])
{
    size_t prefix = 0;
    for (size_t i = 0; configured[i] && configured[i] == installed[i]; i++)
        prefix = configured[i] == '/' ? i : prefix;
    return ends_with(own, configured + prefix) &&
           make_path(path, "%.*s%s", (int)(strlen(own) - strlen(configured + prefix)), own,
                     installed + prefix);
}

void pz_locate_folder(pz_folder folder, char path[PATH_MAX])
{
    char own[PATH_MAX];
    const char *configured;
    if (own_folder(own, &configured)) {
        const char *slash = strrchr(own, '/');
        int top = slash ? (int)(slash - own) : 0;
        if (make_path(path, "%.*s/libprogram.a", top, own) && exists(path) &&
            make_path(path, "%.*s/%s", top, own, folders[folder].built))
            return;
        if (relocate(own, configured, folders[folder].installed, path) && exists(path))
            return;
    }
    make_path(path, "%s", folders[folder].installed);
}

bool pz_locate_machine_config(char path[PATH_MAX])
{
    char folder[PATH_MAX];
    pz_locate_folder(PZ_FOLDER_MACHINE_CONFIG, folder);
    return make_path(path, "%s/config.ini", folder);
}

/* A relative one would be a way into the working directory. */
static const char *absolute_variable(const char *name)
{
    const char *value = getenv(name);
    return value && value[0] == '/' ? value : NULL;
}

bool pz_locate_user_config(char path[PATH_MAX])
{
    const char *base = absolute_variable("XDG_CONFIG_HOME"), *home = absolute_variable("HOME");
    if (base)
        return make_path(path, "%s/" PACKAGE "/config.ini", base);
    return home && make_path(path, "%s/.config/" PACKAGE "/config.ini", home);
}

typedef struct folder_walk {
    const char *listed; /* what is left of plugin_path */
    enum { USERS_FOLDER, OWN_FOLDER, INSTALL_FOLDER, NO_MORE } next;
} folder_walk;

static bool next_plugin_folder(folder_walk *walk, char folder[PATH_MAX])
{
    while (*(walk->listed += strspn(walk->listed, ":"))) {
        const char *name = walk->listed;
        walk->listed += strcspn(name, ":");
        if (make_path(folder, "%.*s", (int)(walk->listed - name), name))
            return true;
    }
    const char *home = absolute_variable("HOME");
    if (walk->next == USERS_FOLDER && !(home && make_path(folder, "%s/.local/lib/" PACKAGE, home)))
        walk->next++;
    if (walk->next == OWN_FOLDER)
        pz_locate_folder(PZ_FOLDER_PLUGINS, folder);
    if (walk->next == INSTALL_FOLDER)
        make_path(folder, "%s", PZ_PLUGINDIR);
    return walk->next++ < NO_MORE;
}

static void add_plugin(pz_plugin_names *plugins, const char *file)
{
    size_t length = strlen(file) - strlen(SUFFIX);
    if (!ends_with(file, SUFFIX) || length == 0 || length >= PZ_PLUGIN_NAME_SIZE ||
        plugins->count == PZ_MOST_PLUGINS)
        return;
    char name[PZ_PLUGIN_NAME_SIZE] = { 0 };
    memcpy(name, file, length);
    size_t at = 0;
    while (at < plugins->count && strcmp(plugins->names[at], name) < 0)
        at++;
    if (at < plugins->count && strcmp(plugins->names[at], name) == 0)
        return;
    memmove(plugins->names + at + 1, plugins->names + at, (plugins->count++ - at) * sizeof name);
    memcpy(plugins->names[at], name, sizeof name);
}

void pz_list_plugins(const char *plugin_path, pz_plugin_names *plugins)
{
    plugins->count = 0;
    char folder[PATH_MAX];
    for (folder_walk walk = { plugin_path }; next_plugin_folder(&walk, folder);) {
        DIR *entries = opendir(folder);
        if (!entries)
            continue;
        for (const struct dirent *entry; (entry = readdir(entries));)
            add_plugin(plugins, entry->d_name);
        closedir(entries);
    }
}

static bool find_plugin(const char *name, const char *plugin_path, char path[PATH_MAX])
{
    char folder[PATH_MAX];
    for (folder_walk walk = { plugin_path }; next_plugin_folder(&walk, folder);)
        if (make_path(path, "%s/%s" SUFFIX, folder, name) && exists(path))
            return true;
    return false;
}

static bool find_plugin_in_any_case(const char *name, const char *plugin_path, char path[PATH_MAX])
{
    pz_plugin_names plugins;
    pz_list_plugins(plugin_path, &plugins);
    for (size_t i = 0; i < plugins.count; i++)
        if (strcasecmp(plugins.names[i], name) == 0)
            return find_plugin(plugins.names[i], plugin_path, path);
    return false;
}

bool pz_is_plugin_name(const char *name)
{
    return *name && name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-")] == '\0';
}

bool pz_is_plugin_path(const char *name)
{
    return strchr(name, '/') || ends_with(name, SUFFIX);
}

bool pz_locate_plugin(const char *name, const char *plugin_path, char path[PATH_MAX])
{
    /* Without a slash, dlopen would look on the library path. */
    if (pz_is_plugin_path(name))
        return make_path(path, "%s%s", strchr(name, '/') ? "" : "./", name);
    return find_plugin(name, plugin_path, path) || find_plugin_in_any_case(name, plugin_path, path);
}
