/* engine new: starts a game, a strategy or a heuristic of the user's own. */
#include "cli/command.h"
#include "config/option.h"
#include "host/locate.h"
#include "output/console.h"
#include "scaffold/scaffold.h"
#include "support/json.h"

typedef struct flags {
    int kind;
} flags;

static const pz_option flag_table[] = {
    { "kind", PZ_OPTION_CHOICE, offsetof(flags, kind), .choices = pz_starter_names,
      .help = "a game, by callbacks (the default) or declared; or a strategy or heuristic" },
    { 0 },
};

/* Once installed, the new game would hide the other one, or share its section of a config. */
static bool check_name_is_free(const char *name, const pz_session *session, pz_error *error)
{
    for (const pz_section *section = pz_sections; section->name; section++)
        if (pz_names_match(section->name, name))
            return pz_error_set(error, PZ_ERROR_INPUT,
                                "[%s] is a section of the engine's settings; choose another name",
                                section->name);
    pz_plugin_names games;
    pz_list_plugins(session->engine->settings.engine.plugin_path, &games);
    for (size_t i = 0; i < games.count; i++)
        if (pz_names_match(games.names[i], name))
            return pz_error_set(error, PZ_ERROR_INPUT,
                                "there is already a plugin called %s; choose another name",
                                games.names[i]);
    return true;
}

static bool check_strategy_name(const char *name, pz_error *error)
{
    const char *built_in, *summary;
    for (size_t i = 0; pz_any_strategy_describe(i, &built_in, &summary); i++)
        if (pz_names_match(built_in, name))
            return pz_error_set(error, PZ_ERROR_INPUT,
                                "there is already a strategy called %s; choose another name",
                                built_in);
    return true;
}

static pz_exit announce(pz_starter kind, const char *name, const pz_session *session)
{
    pz_text out = { 0 };
    if (session->engine->settings.engine.format == PZ_FORMAT_JSON) {
        pz_json_open_object(&out, NULL);
        pz_json_string(&out, "folder", name);
        pz_json_end_line(&out);
    } else if (kind >= PZ_STARTER_STRATEGY) {
        pz_text_printf(&out, "The %s is in %s/%s.c. To build it, and test it on a game:\n",
                       pz_starter_names[kind], name, name);
        pz_text_printf(&out, "  cd %s && make check GAME=NAME\n", name);
    } else {
        pz_text_printf(&out, "The rules are in %s/%s.c. To build and test them:\n", name, name);
        pz_text_printf(&out, "  cd %s && make check\n", name);
    }
    pz_exit code = pz_console_print(&out);
    pz_text_free(&out);
    return code;
}

static pz_exit run(pz_session *session)
{
    const char *name = session->operands[0];
    if (!name || session->operands[1]) {
        pz_console_notice("new takes one name, as in `engine new mygame`");
        return PZ_EXIT_USAGE;
    }
    pz_starter kind = (pz_starter)((const flags *)session->flags)->kind;
    pz_error error;
    if (!check_name_is_free(name, session, &error) ||
        (kind == PZ_STARTER_STRATEGY && !check_strategy_name(name, &error)) ||
        !pz_scaffold_write(kind, name, &error))
        return pz_console_report(&error);
    return announce(kind, name, session);
}

const pz_command pz_new_command = {
    .name = "new",
    .operands = "NAME",
    .summary = "start a game or another plugin, in a new folder",
    .details =
        "The folder NAME gets a small working game, levels, their answers and a "
        "Makefile. There, `make check` tests the game, and `make install` puts it where "
        "--game=NAME finds it, without root. Nothing is ever overwritten. A declared game lists "
        "variables and operators, from which the engine works out how to search; callbacks can "
        "play any rules. A strategy starts out as A*, and a heuristic as the Manhattan distance.",
    .flags = flag_table,
    .flags_size = sizeof(flags),
    .game_is_optional = true,
    .run = run,
};
