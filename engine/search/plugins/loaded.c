#include "search/plugins/loaded.h"

#include "config/option.h"
#include "host/locate.h"
#include "host/plugin.h"
#include "search/closed/store.h"
#include "search/heuristics/evaluator.h"
#include "search/plugins/strategy_host.h"

/* What both kinds of plugin say of themselves. */
typedef struct description {
    const char *kind; /* also the section with its options */
    const char *path;
    uint32_t version;
    const char *name;
    const pz_option *options;
    size_t options_size;
    const char *missing; /* a callback that it must have, or NULL */
} description;

static bool refuse(const description *plugin, const char *fault, pz_error *error)
{
    return pz_error_set(error, PZ_ERROR_PLUGIN, "%s %s: %s", plugin->kind, plugin->path, fault);
}

static bool validate(const description *plugin, pz_error *error)
{
    const char *name = plugin->name;
    if (plugin->version > PZ_INTERFACE_VERSION)
        return refuse(plugin, "it was built for a newer engine; upgrade, or rebuild it", error);
    if (plugin->version == 0)
        return refuse(plugin, "set .version = PZ_INTERFACE_VERSION", error);
    if (!name || !pz_is_plugin_name(name))
        return refuse(plugin, "it needs a name, of a-z, 0-9, '_' and '-'", error);
    if (plugin->missing)
        return pz_error_set(error, PZ_ERROR_PLUGIN, "%s %s is missing `%s`", plugin->kind,
                            plugin->path, plugin->missing);
    return pz_options_validate(plugin->options, plugin->options_size, error) ||
           refuse(plugin, error->message, error);
}

bool pz_is_option_of(const pz_assignment *assignment, const char *section, const char *name)
{
    const char *dot = strchr(assignment->section, '.');
    return pz_assignment_is_in(assignment, section) && (!dot || strcmp(dot + 1, name) == 0);
}

static const void *read_options(const description *plugin, pz_config *config, pz_error *error)
{
    for (const pz_assignment *each = config->first; each; each = each->next)
        if (pz_is_option_of(each, plugin->kind, plugin->name) &&
            !pz_assignment_check(each, plugin->options, error))
            return NULL;
    void *values = pz_config_alloc(config, plugin->options_size);
    bool read =
        values ? pz_config_apply(config, plugin->kind, plugin->name, plugin->options, values, error)
               : pz_error_no_memory(error);
    return read ? values : NULL;
}

/* A copy of `size` bytes that is freed with the config. */
static const void *keep(pz_config *config, const void *bytes, size_t size, pz_error *error)
{
    void *copy = pz_config_alloc(config, size);
    if (!copy)
        pz_error_no_memory(error);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

static pz_status run_loaded(pz_search *search)
{
    const pz_loaded_strategy *loaded = search->settings->loaded_strategy;
    return pz_strategy_host_run(search, loaded->plugin, loaded->options,
                                search->first_path && !search->cost_only);
}

const pz_loaded_strategy *pz_strategy_load(const char *path, pz_config *config, pz_error *error)
{
    static const char *const heeds[] = { "store", "dominance", PZ_EVALUATOR_KEYS, NULL };
    const pz_strategy_plugin *plugin = pz_entry_load(path, PZ_STRATEGY_SYMBOL, error);
    if (!plugin)
        return NULL;
    const description about = { PZ_STRATEGY_SECTION,       path,
                                plugin->version,           plugin->name,
                                plugin->options,           plugin->options_size,
                                plugin->run ? NULL : "run" };
    if (!validate(&about, error))
        return NULL;
    pz_loaded_strategy loaded = { .strategy = { .name = plugin->name,
                                                .summary = plugin->summary,
                                                .heeds = heeds,
                                                .lacks = pz_store_lacks,
                                                .run = run_loaded },
                                  .plugin = plugin };
    bool ready = (loaded.options = read_options(&about, config, error)) &&
                 (loaded.path = keep(config, path, strlen(path) + 1, error));
    return ready ? keep(config, &loaded, sizeof loaded, error) : NULL;
}

const pz_loaded_heuristic *pz_heuristic_load(const char *path, pz_config *config, pz_error *error)
{
    const pz_heuristic_plugin *plugin = pz_entry_load(path, PZ_HEURISTIC_SYMBOL, error);
    if (!plugin)
        return NULL;
    const description about = { PZ_HEURISTIC_SECTION,
                                path,
                                plugin->version,
                                plugin->name,
                                plugin->options,
                                plugin->options_size,
                                plugin->estimate ? NULL : "estimate" };
    pz_loaded_heuristic loaded = { plugin };
    bool ready = validate(&about, error) &&
                 ((unsigned)plugin->sees <= PZ_SEES_VARIABLES ||
                  refuse(&about, "it sees neither cells nor variables", error)) &&
                 (loaded.options = read_options(&about, config, error)) &&
                 (loaded.path = keep(config, path, strlen(path) + 1, error));
    return ready ? keep(config, &loaded, sizeof loaded, error) : NULL;
}
