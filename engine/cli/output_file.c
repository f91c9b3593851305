#include "cli/output_file.h"

#include "config/option.h"
#include "host/locate.h"
#include "output/console.h"
#include "search/plugins/loaded.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool names(const char *path, const struct stat *file)
{
    struct stat status;
    return stat(path, &status) == 0 && pz_is_same_file(&status, file);
}

static bool any_names(char *const *paths, const struct stat *file)
{
    while (paths && *paths && !names(*paths, file))
        paths++;
    return paths && *paths;
}

/* The value may be a list, and any text may hold the path of a plugin. */
static bool option_reads(const pz_option *option, const void *values, const struct stat *file)
{
    if (!pz_option_is_text(option) || option->kind == PZ_OPTION_OUTPUT_FILE)
        return false;
    const char *text = pz_option_text(option, values);
    bool is_file = option->kind == PZ_OPTION_INPUT_FILE;
    bool found = (is_file || pz_is_plugin_path(text)) && names(text, file);
    for (size_t length; *text && !found; text += length + (text[length] != '\0')) {
        char path[PATH_MAX];
        length = strcspn(text, ",=\n");
        snprintf(path, sizeof path, "%.*s", (int)length, text);
        found = (is_file || pz_is_plugin_path(path)) && names(path, file);
    }
    return found;
}

/* A table of options, and its values. */
typedef struct option_set {
    const pz_option *table;
    const void *values;
} option_set;

enum { MOST_SETS = 2 + PZ_SECTION_COUNT };

typedef struct run_files {
    const pz_engine *engine;
    const pz_arguments *arguments;
    option_set sets[MOST_SETS];
} run_files;

static bool is_config(const run_files *run, const struct stat *file)
{
    for (const pz_flag_use *use = run->arguments->uses; use->flag; use++)
        if (use->flag->action == PZ_FLAG_CONFIG && names(use->value, file))
            return true;
    for (const pz_assignment *each = run->engine->config->first; each; each = each->next)
        if (each->line && names(each->origin, file))
            return true;
    return false;
}

static bool is_input(const run_files *run, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return false;
    for (const option_set *set = run->sets; set < run->sets + MOST_SETS; set++)
        for (const pz_option *option = set->table; option && option->name; option++)
            if (option_reads(option, set->values, &file))
                return true;
    const pz_search_settings *search = &run->engine->settings.search;
    return pz_is_open_as(STDIN_FILENO, &file) || names(run->engine->plugin.path, &file) ||
           (search->loaded_strategy && names(search->loaded_strategy->path, &file)) ||
           (search->loaded_heuristic && names(search->loaded_heuristic->path, &file)) ||
           any_names(run->arguments->operands, &file) ||
           any_names(run->arguments->program, &file) || is_config(run, &file);
}

bool pz_outputs_check(const pz_engine *engine, const pz_arguments *arguments, pz_error *error)
{
    run_files run = { engine, arguments, { { arguments->command->flags, arguments->flags } } };
    option_set *last = run.sets;
    for (const pz_section *section = pz_sections; section->name; section++)
        *++last =
            (option_set){ section->options, (const char *)&engine->settings + section->offset };
    if (engine->setup)
        *++last = (option_set){ engine->plugin.game->options, engine->setup->options };

    for (const option_set *set = run.sets; set <= last; set++)
        for (const pz_option *option = set->table; option && option->name; option++)
            if (option->kind == PZ_OPTION_OUTPUT_FILE &&
                is_input(&run, pz_option_text(option, set->values)))
                return pz_error_set(error, PZ_ERROR_INPUT,
                                    "cannot write %s: it is also an input of this run",
                                    pz_option_text(option, set->values));
    return true;
}

pz_exit pz_output_finish(pz_draft *draft, pz_exit code)
{
    /* A verdict against the user's moves or program is a result, and what the file is wanted for.
     */
    bool succeeded = code == PZ_EXIT_OK || code == PZ_EXIT_FAULT;
    if (!succeeded && !draft->failure && pz_draft_would_replace(draft)) {
        pz_console_notice("the run did not finish, so %s is left as it was", draft->path);
        pz_draft_discard(draft);
        return code;
    }
    pz_error error;
    return pz_draft_commit(draft, &error) ? code : pz_exit_worst(code, pz_console_report(&error));
}

bool pz_output_open(pz_output *output, const char *path, pz_error *error)
{
    output->is_file = *path && strcmp(path, "-") != 0;
    output->has_content = false;
    return !output->is_file || pz_draft_open(&output->draft, path, error);
}

pz_exit pz_output_write(pz_output *output, const pz_text *text)
{
    pz_error error;
    if (!output->is_file)
        return pz_console_print(text);
    if (text->failed) {
        pz_error_no_memory(&error);
        return pz_console_report(&error);
    }
    pz_draft_write(&output->draft, text->data, text->length);
    output->has_content = true;
    return PZ_EXIT_OK;
}

pz_exit pz_output_close(pz_output *output, pz_exit code)
{
    if (output->has_content)
        return pz_output_finish(&output->draft, code);
    if (output->is_file)
        pz_draft_discard(&output->draft);
    return code;
}
