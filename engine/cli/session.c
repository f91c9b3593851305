#include "cli/session.h"

#include "api/config_files.h"
#include "api/games.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/output_file.h"
#include "cli/unheeded.h"
#include "output/console.h"
#include "process/crash.h"
#include "process/interrupt.h"
#include "search/strategy.h"

#include <stdio.h>

#define NO_CSV "the format csv serves solve and compare, not %s"

enum { FLAG_NAME_SIZE = 32 };

void pz_session_budget(pz_session *session, pz_budget *budget)
{
    pz_engine_start_budget(session->engine, budget);
    if (session->cluster.network) {
        budget->cluster = &session->cluster;
        budget->cluster->bytes_sent = 0;
    }
}

static bool add_flag(pz_config *config, const char *section, const char *name, const char *value,
                     pz_error *error)
{
    char origin[FLAG_NAME_SIZE];
    snprintf(origin, sizeof origin, "--%s", name);
    pz_config_begin_layer(config);
    return pz_config_add(
        config,
        &(pz_assignment){ .section = section, .key = name, .value = value, .origin = origin },
        error);
}

static bool gather_config(pz_config *config, const pz_flag_use *uses, pz_error *error)
{
    bool good = pz_config_read_standing(config, error);
    for (const pz_flag_use *use = uses; good && use->flag; use++)
        if (use->flag->action == PZ_FLAG_CONFIG)
            good = pz_config_read_named(config, use->value, error);
    for (const pz_flag_use *use = uses; good && use->flag; use++)
        if (use->flag->action == PZ_FLAG_SET)
            good = pz_config_set(config, use->value, "--set", error);
        else if (use->flag->action == PZ_FLAG_KEY)
            good = add_flag(config, use->flag->section, use->flag->name, use->value, error);
    return good;
}

/* A script that asks for CSV must not get text. A config file, though, serves every command. */
static bool check_format(pz_engine *engine, const pz_command *command, pz_error *error)
{
    if (engine->settings.engine.format != PZ_FORMAT_CSV || command->writes_csv)
        return true;
    const pz_assignment *given = pz_config_find(engine->config, "engine", NULL, "format");
    if (!given->line)
        return pz_error_set(error, PZ_ERROR_INPUT, NO_CSV, command->name);
    pz_assignment_warn(given, &engine->warnings, NO_CSV, command->name);
    engine->settings.engine.format = PZ_FORMAT_TEXT;
    return true;
}

static bool start_engine(pz_engine *engine, const pz_arguments *arguments, pz_error *error)
{
    engine->start_thread = pz_crash_start_thread;
    engine->cancelled = pz_interrupt_flag();
    if (!gather_config(engine->config, arguments->uses, error))
        return false;
    if (pz_config_find(engine->config, "engine", NULL, "game"))
        pz_crash_blame(engine->plugin.path);
    pz_crash_set_scene((pz_crash_scene){ .loading = true });
    bool applied = pz_engine_apply(engine, error);
    pz_crash_set_scene((pz_crash_scene){ 0 });
    if (!applied || !check_format(engine, arguments->command, error))
        return false;
    pz_warn_of_unheeded(engine, arguments->command);
    if (engine->plugin.game) {
        pz_crash_blame(pz_engine_plugin_paths(engine, &engine->settings.search));
        return pz_engine_set_up(engine, error);
    }
    if (arguments->command->game_is_optional)
        return true;
    pz_error_set(error, PZ_ERROR_INPUT, "name a game with --game=NAME, or see --help");
    pz_error_list_games(error, engine->settings.engine.plugin_path);
    return false;
}

static pz_exit run_on_cluster(pz_session *session, const pz_command *command)
{
    pz_cluster *cluster = &session->cluster;
    pz_error error;
    pz_exit code = PZ_EXIT_OK;
    bool joined = pz_cluster_join(cluster, session->engine->setup, &error);
    if (cluster->network)
        pz_cores_init(&session->engine->cores, 1, pz_crash_start_thread);
    if (cluster->rank == 0)
        code = joined ? command->run(session) : pz_console_report(&error);
    else if (joined)
        pz_cluster_follow(cluster, &session->engine->kept->base, &session->engine->settings.search,
                          &session->engine->cores);
    pz_cluster_leave(cluster);
    return code;
}

static pz_exit run_command(const pz_arguments *arguments, pz_engine *engine)
{
    pz_session session = { .engine = engine,
                           .flags = arguments->flags,
                           .operands = arguments->operands,
                           .program = arguments->program };
    pz_error error;
    const pz_command *command = arguments->command;
    bool started = start_engine(engine, arguments, &error);
    pz_console_note(&engine->config->warnings);
    pz_console_note(&engine->warnings);
    if (!started || !pz_outputs_check(engine, arguments, &error))
        return pz_console_report(&error);
    if (command->uses_cluster &&
        strcmp(engine->settings.search.strategy, pz_mpi_strategy.name) == 0)
        return run_on_cluster(&session, command);
    if (pz_cluster_launched() > 1)
        pz_console_notice("warning: this is one of %u processes, and each does all of the work; "
                          "solve and explore share it with --strategy=mpi",
                          pz_cluster_launched());
    return command->run(&session);
}

static pz_exit print_help(const pz_arguments *arguments)
{
    pz_text out = { 0 };
    if (arguments->version)
        pz_version_write(&out);
    else
        pz_help_write(arguments->names_command ? arguments->command : NULL, &out);
    pz_exit code = pz_console_print(&out);
    pz_text_free(&out);
    return code;
}

pz_exit pz_run(int argc, char **argv)
{
    pz_error error;
    pz_arguments arguments;
    pz_engine *engine = pz_engine_new(&error);
    pz_exit code;
    if (!engine) {
        code = pz_console_report(&error);
    } else if (!pz_arguments_parse(&arguments, argc, argv, engine->config, &error)) {
        code = pz_console_report(&error);
        pz_console_notice("try `engine --help`");
    } else {
        code = arguments.help || arguments.version ? print_help(&arguments)
                                                   : run_command(&arguments, engine);
    }
    pz_crash_blame(NULL);
    pz_engine_free(engine);
    return code;
}
