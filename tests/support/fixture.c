#include "support/fixture.h"

#include "api/engine.h"
#include "host/input/reader.h"
#include "patterns/tables.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

const pz_game *fixture_game(const char *name)
{
    const char *build = getenv("PZ_BUILD");
    ck_assert_msg(build, "PZ_BUILD must name the build folder");
    char path[PATH_MAX];
    snprintf(path, sizeof path, strchr(name, '/') ? "%s/%s" : "%s/plugins/.libs/%s.so", build,
             name);
    /* A test may ask for its game once for each of a thousand levels. */
    enum { MOST_PLUGINS = 64 };
    static pz_plugin plugins[MOST_PLUGINS];
    static char paths[MOST_PLUGINS][PATH_MAX];
    static size_t count;
    for (size_t index = 0; index < count; index++)
        if (strcmp(paths[index], path) == 0)
            return plugins[index].game;
    ck_assert_uint_lt(count, MOST_PLUGINS);
    memcpy(paths[count], path, sizeof path);
    pz_plugin *plugin = &plugins[count++];
    pz_error error;
    ck_assert_msg(pz_plugin_load(plugin, path, &error), "%s", error.message);
    return plugin->game;
}

static void configure(fixture *test, const pz_game *game, const char *settings)
{
    pz_error error;
    char list[1024];
    snprintf(list, sizeof list, "engine.threads=1 %s", settings ? settings : "");
    test->config = pz_config_new();
    char *rest = list;
    for (char *setting; (setting = strtok_r(rest, " ", &rest));)
        ck_assert_msg(pz_config_set(test->config, setting, setting, &error), "%s", error.message);
    ck_assert_msg(pz_settings_read(&test->settings, test->config, game, &error), "%s",
                  error.message);
}

static void start_budget(fixture *test)
{
    const pz_search_settings *limits = &test->settings.search;
    pz_budget_init(&test->budget, &test->memory, &test->cores, NULL, limits->time_limit,
                   (uint64_t)limits->node_limit);
    test->error.kind = PZ_ERROR_NONE;
    ck_assert_msg(pz_case_prepare(fixture_query(test)), "%s", test->error.message);
}

void fixture_open(fixture *test, const pz_game *game, const char *text, const char *settings)
{
    *test = (fixture){ 0 };
    configure(test, game, settings);
    int64_t memory_limit = test->settings.search.memory_limit;
    test->memory.limit = memory_limit ? (size_t)memory_limit : (size_t)1 << 30;
    pz_cores_init(&test->cores, (unsigned)test->settings.engine.threads, pz_thread_start);
    pz_error error;
    ck_assert(pz_engine_make_setup(&(pz_engine){ .plugin.game = game }, &test->settings,
                                   test->config, &test->setup, &error));
    test->setup.memory = &test->memory;
    test->tables = pz_tables_new(&test->memory);
    test->puzzle = pz_case_from_text(&test->setup, text, &error);
    ck_assert_msg(test->puzzle, "%s\n%s", error.message, error.excerpt);
    start_budget(test);
}

pz_result fixture_solve(fixture *test)
{
    start_budget(test);
    pz_request request = { .space = pz_space_core(fixture_query(test)),
                           .settings = &test->settings.search,
                           .tables = test->tables };
    pz_result result;
    pz_solve(&request, &result);
    return result;
}

void fixture_close(fixture *test)
{
    pz_case_free(test->puzzle);
    pz_tables_free(test->tables);
    pz_config_free(test->config);
    ck_assert_uint_eq(test->memory.used, 0);
}

bool fixture_has_sanitizer(const char *name)
{
    const char *list = getenv("PZ_SANITIZER");
    return list && *list && (!name || strstr(list, name));
}

const char *fixture_scratch_folder(void)
{
    static char path[64];
    snprintf(path, sizeof path, P_tmpdir "/puzzle-engine-test-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(path));
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void fixture_remove_folder(const char *path)
{
    enum { OPEN_FOLDERS = 8 };
    ck_assert_int_eq(nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS), 0);
}
