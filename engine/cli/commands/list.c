/* engine list: the games, strategies and options that there are. */
#include "api/games.h"
#include "cli/command.h"
#include "cli/help.h"
#include "config/option.h"
#include "output/console.h"
#include "process/crash.h"
#include "search/plugins/loaded.h"
#include "support/json.h"

#include <stdio.h>

typedef struct listing {
    const pz_session *session;
    pz_text out;
    bool json;
} listing;

typedef struct row {
    const char *name, *summary;
    const char *label, *detail; /* optional: one more fact, and its name */
} row;

static void write_row(listing *list, const char *kind, row entry)
{
    pz_text *out = &list->out;
    if (list->json) {
        pz_json_open_object(out, NULL);
        pz_json_string(out, "kind", kind);
        pz_json_string(out, "name", entry.name);
        pz_json_string(out, "summary", entry.summary ? entry.summary : "");
        if (entry.label)
            pz_json_string(out, entry.label, entry.detail);
        pz_json_end_line(out);
        return;
    }
    pz_text_printf(out, "  %s", entry.name);
    pz_help_end_row(entry.summary, out);
    if (entry.label && *entry.detail) {
        pz_text line = { 0 };
        pz_text_printf(&line, "(%s: %s)", entry.label, entry.detail);
        pz_help_end_row(pz_text_string(&line), out);
        out->failed |= line.failed;
        pz_text_free(&line);
    }
}

/* What is listed of a plugin of any kind. */
typedef struct plugin_facts {
    const char *name, *summary;
    const char *section; /* of its options */
    const pz_option *options;
    const pz_extension *extensions;
} plugin_facts;

typedef void plugin_lister(listing *list, const plugin_facts *plugin);

static void visit_game(listing *list, const char *name, const pz_game *game, plugin_lister *visit)
{
    visit(list,
          &(plugin_facts){ name, game->summary, game->name, game->options, game->extensions });
}

static bool visit_file(listing *list, pz_plugin_kind kind, const char *name, const char *path,
                       plugin_lister *visit, pz_error *error)
{
    pz_config *config = list->session->engine->config;
    char section[sizeof PZ_HEURISTIC_SECTION "." + PZ_PLUGIN_NAME_SIZE];
    if (kind == PZ_PLUGIN_STRATEGY) {
        const pz_loaded_strategy *loaded = pz_strategy_load(path, config, error);
        if (!loaded)
            return false;
        snprintf(section, sizeof section, PZ_STRATEGY_SECTION ".%s", loaded->plugin->name);
        visit(list,
              &(plugin_facts){ name, loaded->plugin->summary, section, loaded->plugin->options });
    } else if (kind == PZ_PLUGIN_HEURISTIC) {
        const pz_loaded_heuristic *loaded = pz_heuristic_load(path, config, error);
        if (!loaded)
            return false;
        snprintf(section, sizeof section, PZ_HEURISTIC_SECTION ".%s", loaded->plugin->name);
        visit(list,
              &(plugin_facts){ name, loaded->plugin->summary, section, loaded->plugin->options });
    } else {
        pz_plugin plugin;
        if (!pz_game_open(&plugin, path, error))
            return false;
        visit_game(list, name, plugin.game, visit);
        pz_game_close(&plugin);
    }
    return true;
}

/* Of games, only the one that was named, if one was. A plugin that does not load is reported, and
 * left out. */
static void for_each_plugin(listing *list, pz_plugin_kind kind, plugin_lister *visit)
{
    const pz_engine *engine = list->session->engine;
    if (kind == PZ_PLUGIN_GAME && engine->plugin.game) {
        visit_game(list, engine->plugin.game->name, engine->plugin.game, visit);
        return;
    }
    pz_plugin_names plugins;
    pz_list_plugins(engine->settings.engine.plugin_path, &plugins);
    for (size_t i = 0; i < plugins.count; i++) {
        char path[PATH_MAX];
        pz_error error;
        if (!pz_locate_plugin(plugins.names[i], engine->settings.engine.plugin_path, path))
            continue;
        pz_crash_blame(path);
        if (pz_plugin_kind_of(path) == kind &&
            !visit_file(list, kind, plugins.names[i], path, visit, &error))
            pz_console_notice("warning: %s is left out: %s", plugins.names[i], error.message);
        pz_crash_blame(NULL);
    }
}

static void list_game(listing *list, const plugin_facts *game)
{
    pz_text names = { 0 };
    for (const pz_extension *each = game->extensions; each && each->name; each++)
        pz_text_printf(&names, "%s%.*s", names.length ? ", " : "", (int)strcspn(each->name, "/"),
                       each->name);
    write_row(list, "game",
              (row){ game->name, game->summary, "extensions", pz_text_string(&names) });
    list->out.failed |= names.failed;
    pz_text_free(&names);
}

static void list_games(listing *list)
{
    for_each_plugin(list, PZ_PLUGIN_GAME, list_game);
}

static void list_strategy(listing *list, const plugin_facts *strategy)
{
    write_row(list, "strategy", (row){ strategy->name, strategy->summary });
}

static void list_strategies(listing *list)
{
    plugin_facts built_in = { 0 };
    for (size_t i = 0; pz_any_strategy_describe(i, &built_in.name, &built_in.summary); i++)
        list_strategy(list, &built_in);
    for_each_plugin(list, PZ_PLUGIN_STRATEGY, list_strategy);
}

static void list_heuristic(listing *list, const plugin_facts *heuristic)
{
    write_row(list, "heuristic", (row){ heuristic->name, heuristic->summary });
}

static void list_heuristics(listing *list)
{
    for_each_plugin(list, PZ_PLUGIN_HEURISTIC, list_heuristic);
}

static void list_section(listing *list, const char *section, const pz_option *table)
{
    for (const pz_option *option = table; option && option->name; option++) {
        pz_text name = { 0 };
        pz_text_printf(&name, "%s.%s", section, option->name);
        if (!list->json) {
            pz_text_add_char(&name, '=');
            pz_option_write_form(option, &name);
        }
        write_row(list, "option",
                  (row){ pz_text_string(&name), option->help, "default",
                         option->fallback ? option->fallback : "" });
        list->out.failed |= name.failed;
        pz_text_free(&name);
    }
}

static void list_plugin_options(listing *list, const plugin_facts *plugin)
{
    list_section(list, plugin->section, plugin->options);
}

static void list_options(listing *list)
{
    for (const pz_section *section = pz_sections; section->name; section++)
        list_section(list, section->name, section->options);
    for (pz_plugin_kind kind = 0; kind < PZ_PLUGIN_KINDS; kind++)
        for_each_plugin(list, kind, list_plugin_options);
}

static const struct {
    const char *name, *heading;
    void (*write)(listing *list);
} topics[] = {
    { "games", "Games", list_games },
    { "strategies", "Strategies", list_strategies },
    { "heuristics", "Heuristics", list_heuristics },
    { "options", "Options", list_options },
};

static pz_exit run(pz_session *session)
{
    const char *wanted = session->operands[0];
    listing list = { .session = session,
                     .json = session->engine->settings.engine.format == PZ_FORMAT_JSON };
    bool found = false;
    for (size_t i = 0; i < sizeof topics / sizeof topics[0]; i++) {
        if (wanted && (strcmp(wanted, topics[i].name) != 0 || session->operands[1]))
            continue;
        size_t above = list.out.length;
        if (!list.json)
            pz_text_printf(&list.out, "%s%s:\n", above ? "\n" : "", topics[i].heading);
        size_t below = list.out.length;
        topics[i].write(&list);
        if (!wanted && list.out.length == below)
            pz_text_truncate(&list.out, above);
        found = true;
    }
    if (!found)
        pz_console_notice(
            "list takes one of games, strategies, heuristics and options, or nothing");
    pz_exit code = found ? pz_console_print(&list.out) : PZ_EXIT_USAGE;
    pz_text_free(&list.out);
    return code;
}

const pz_command pz_list_command = {
    .name = "list",
    .operands = "[games|strategies|heuristics|options]",
    .summary = "show the games, strategies and options",
    .game_is_optional = true,
    .run = run,
};
