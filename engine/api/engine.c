#include "api/engine.h"

#include "api/config_files.h"
#include "api/games.h"
#include "host/rules.h"
#include "patterns/tables.h"
#include "search/plugins/loaded.h"
#include "support/cpu.h"

#include <stdlib.h>

pz_engine *pz_engine_new(pz_error *error)
{
    pz_engine *engine = calloc(1, sizeof *engine);
    if (engine && (engine->config = pz_config_new())) {
        engine->start_thread = pz_thread_start;
        engine->cancelled = &engine->cancel_flag;
        return engine;
    }
    free(engine);
    pz_error_no_memory(error);
    return NULL;
}

void pz_engine_free(pz_engine *engine)
{
    if (!engine)
        return;
    pz_tables_free(engine->tables);
    for (pz_kept_setup *earlier, *kept = engine->kept; kept; kept = earlier) {
        earlier = kept->earlier;
        pz_rules_release(kept->rules);
        pz_config_free(kept->config);
    }
    pz_game_close(&engine->plugin);
    pz_config_free(engine->config);
    pz_text_free(&engine->warnings);
    free(engine);
}

static bool load_named_game(pz_engine *engine, pz_error *error)
{
    pz_engine_settings named;
    if (!pz_settings_read_engine(&named, engine->config, error))
        return false;
    if (!*named.game)
        return true;
    if (pz_game_locate(named.game, named.plugin_path, engine->plugin.path, error))
        return pz_game_open(&engine->plugin, engine->plugin.path, error);
    const pz_assignment *naming = pz_config_find(engine->config, "engine", NULL, "game");
    return naming->line && pz_assignment_blame(naming, error);
}

static bool allot_resources(pz_engine *engine, const pz_settings *settings, pz_error *error)
{
    int64_t limit = settings->search.memory_limit, threads = settings->engine.threads;
    if (!limit && !engine->default_memory_limit)
        engine->default_memory_limit = pz_memory_default_limit();
    engine->memory.limit = limit ? (size_t)limit : engine->default_memory_limit;
    pz_cores_init(&engine->cores, threads ? (unsigned)threads : pz_cores_at_hand(),
                  engine->start_thread);
    if (!engine->tables)
        engine->tables = pz_tables_new(&engine->memory);
    return engine->tables ||
           pz_error_set(error, PZ_ERROR_LIMIT, "out of memory; is the memory limit too low?");
}

bool pz_engine_apply(pz_engine *engine, pz_error *error)
{
    pz_settings settings;
    bool applied = (engine->plugin.game || load_named_game(engine, error)) &&
                   pz_settings_read(&settings, engine->config, engine->plugin.game, error) &&
                   allot_resources(engine, &settings, error);
    if (applied)
        engine->settings = settings;
    pz_text_add_text(&engine->warnings, &engine->config->warnings);
    pz_text_clear(&engine->config->warnings);
    return applied;
}

bool pz_engine_make_setup(pz_engine *engine, const pz_settings *settings, pz_config *config,
                          pz_setup *setup, pz_error *error)
{
    *setup = (pz_setup){ .game = engine->plugin.game,
                         .game_fingerprint = engine->plugin.fingerprint,
                         .options = pz_game_options_read(config, engine->plugin.game, error),
                         .memory = &engine->memory,
                         .cancelled = engine->cancelled,
                         .cpu = settings->engine.vectors ? pz_cpu_features() : 0,
                         .strict = settings->engine.strict,
                         .core_only = !settings->search.extensions };
    return setup->options;
}

static bool read_named_rules(pz_engine *engine, pz_kept_setup *kept, pz_error *error)
{
    const char *path = engine->settings.engine.rules;
    const pz_game *game = kept->base.game;
    if (!*path)
        return true;
    if (!game->read_rules)
        return pz_error_set(error, PZ_ERROR_INPUT,
                            "%s has its rules built in, and reads no --rules", game->name);
    if ((kept->rules = pz_rules_from_file(&kept->base, path, error)))
        pz_text_add_text(&engine->warnings, &kept->rules->owner->warnings);
    return kept->rules;
}

bool pz_engine_set_up(pz_engine *engine, pz_error *error)
{
    if (engine->setup)
        return true;
    pz_config *config = pz_config_copy(engine->config);
    pz_kept_setup *kept = config ? pz_config_alloc(config, sizeof *kept) : NULL;
    if (!kept)
        pz_error_no_memory(error);
    if (!kept || !pz_engine_make_setup(engine, &engine->settings, config, &kept->base, error) ||
        !read_named_rules(engine, kept, error)) {
        pz_config_free(config);
        return false;
    }
    kept->earlier = engine->kept;
    kept->config = config;
    engine->kept = kept;
    engine->setup = kept->rules ? &kept->rules->setup : &kept->base;
    return true;
}

/* Whether the assignments above `layer` change how levels are read and prepared. */
static bool concern_levels(const pz_config *config, int layer)
{
    for (const pz_assignment *each = config->first; each; each = each->next)
        if (each->layer > layer && !pz_setting_is_per_question(each))
            return true;
    return false;
}

/* Puts `changed`, a copy of the config with more layers, in its place. If that fails or is not
 * `complete`, the engine stays as it was. */
static bool adopt_config(pz_engine *engine, pz_config *changed, bool complete, pz_error *error)
{
    pz_config *old = engine->config;
    const pz_game *old_game = engine->plugin.game;
    engine->config = changed;
    if (!complete || !pz_settings_keep_game(changed, old, old_game, error) ||
        !pz_engine_apply(engine, error)) {
        engine->config = old;
        pz_config_free(changed);
        if (!old_game)
            pz_game_close(&engine->plugin);
        return false;
    }
    if (concern_levels(changed, old->layer))
        engine->setup = NULL;
    pz_config_drop_overridden(changed);
    pz_config_free(old);
    return true;
}

bool pz_engine_configure(pz_engine *engine, const char *file, pz_error *error)
{
    pz_config *changed = pz_config_copy(engine->config);
    return changed
               ? adopt_config(engine, changed, pz_config_read_named(changed, file, error), error)
               : pz_error_no_memory(error);
}

bool pz_engine_set(pz_engine *engine, const char *key, const char *value, pz_error *error)
{
    pz_config *changed = pz_config_copy(engine->config);
    return changed ? adopt_config(engine, changed,
                                  pz_config_assign(changed, key, value, key, error), error)
                   : pz_error_no_memory(error);
}

bool pz_engine_load_game(pz_engine *engine, const char *name, pz_error *error)
{
    return pz_engine_set(engine, "engine.game", name, error);
}

bool pz_engine_link_game(pz_engine *engine, const pz_game *game, pz_error *error)
{
    if (engine->plugin.game)
        return pz_error_set(error, PZ_ERROR_INPUT, "this engine has its game already");
    if (pz_game_open_linked(&engine->plugin, game, error) && pz_engine_apply(engine, error))
        return true;
    pz_game_close(&engine->plugin);
    return false;
}

const char *pz_engine_plugin_paths(const pz_engine *engine, const pz_search_settings *search)
{
    pz_text paths = { 0 };
    pz_text_add(&paths, engine->plugin.path);
    if (search->loaded_strategy)
        pz_text_printf(&paths, " or %s", search->loaded_strategy->path);
    if (search->loaded_heuristic)
        pz_text_printf(&paths, " or %s", search->loaded_heuristic->path);
    const char *kept =
        paths.failed ? NULL : pz_config_keep(engine->config, paths.data, paths.length);
    pz_text_free(&paths);
    return kept ? kept : engine->plugin.path;
}

const char *pz_engine_warnings(const pz_engine *engine)
{
    return pz_text_string(&engine->warnings);
}

void pz_engine_on_progress(pz_engine *engine, pz_progress_callback *callback, void *context)
{
    engine->on_progress = callback;
    engine->progress_context = context;
}

void pz_engine_cancel(pz_engine *engine)
{
    engine->cancel_flag = true;
}

static void report_progress(const pz_budget *budget, void *context)
{
    const pz_engine *engine = context;
    const pz_progress_report report = {
        .seconds = pz_now() - budget->started,
        .expanded = budget->nodes,
        .lower_bound = budget->lower_bound,
        .memory = engine->memory.used,
        .best_score = budget->maximises ? budget->best_score : PZ_NO_SCORE,
        .upper_bound = budget->maximises ? budget->upper_bound : PZ_UNBOUNDED
    };
    engine->on_progress(&report, engine->progress_context);
}

void pz_engine_start_budget(pz_engine *engine, pz_budget *budget)
{
    const pz_search_settings *limits = &engine->settings.search;
    pz_budget_init(budget, &engine->memory, &engine->cores, engine->cancelled, limits->time_limit,
                   (uint64_t)limits->node_limit);
    budget->on_progress = engine->on_progress ? report_progress : NULL;
    budget->progress_context = engine;
}

pz_request pz_engine_request(const pz_engine *engine, pz_query query)
{
    return (pz_request){ .space = pz_space_core(query),
                         .settings = &engine->settings.search,
                         .tables = engine->tables };
}
