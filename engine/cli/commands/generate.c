/* engine generate: new levels, in the game's own format. */
#include "cli/batch.h"
#include "cli/case_iterator.h"
#include "cli/output_file.h"
#include "output/console.h"
#include "output/generation_report.h"
#include "support/json.h"
#include "workbench/subsearch.h"

#include <ctype.h>
#include <puzzle/read.h>
#include <stdlib.h>

#define DEFAULT_SECONDS 60
/* Violations are measured in doubles, which are exact up to here. */
#define MOST_EXACT ((int64_t)1 << 53)

enum { MOST_LEVELS = 100000, MOST_FACTOR = 1000000, DECIMAL = 10 };

typedef struct generate_flags {
    const char *size;
    int64_t count;
    const char *parts;
    const char *from;
    pz_constraints constraints;
    const char *output;
} generate_flags;

#define FLAG(field) .name = #field, .offset = offsetof(generate_flags, field)
#define CONSTRAINT(field) .name = #field, .offset = offsetof(generate_flags, constraints.field)

static const pz_option flags[] = {
    { FLAG(size), .kind = PZ_OPTION_TEXT,
      .help = "rows and columns, as 12x20, or 12 for a square; each may be a range, as 2-50" },
    { FLAG(count), .kind = PZ_OPTION_INTEGER, .fallback = "1", .min = 1, .max = MOST_LEVELS,
      .help = "how many levels to make" },
    { FLAG(parts), .kind = PZ_OPTION_TEXT,
      .help = "monsters, boxes or the like in a level, as 4 or 2-6; by default the game chooses" },
    { FLAG(from), .kind = PZ_OPTION_INPUT_FILE,
      .help = "start from the levels of this file, and change them" },
    { CONSTRAINT(min_cost), .kind = PZ_OPTION_INTEGER, .max = MOST_EXACT,
      .help = "the best solution costs at least this" },
    { CONSTRAINT(max_cost), .kind = PZ_OPTION_INTEGER, .max = MOST_EXACT,
      .help = "the best solution costs at most this" },
    { CONSTRAINT(min_factor), .kind = PZ_OPTION_REAL, .max = MOST_FACTOR,
      .help = "the parts multiply the cost by at least this" },
    { CONSTRAINT(min_nodes), .kind = PZ_OPTION_INTEGER, .max = MOST_EXACT,
      .help = "solving the level on its own expands at least this many states" },
    { CONSTRAINT(unique), .kind = PZ_OPTION_SWITCH, .help = "there is only one optimal solution" },
    { CONSTRAINT(no_useless), .kind = PZ_OPTION_SWITCH,
      .help = "taking away any one part changes the answer" },
    { CONSTRAINT(unsolvable), .kind = PZ_OPTION_SWITCH, .help = "there is no solution" },
    { CONSTRAINT(no_search), .kind = PZ_OPTION_SWITCH,
      .help = "take levels as the game draws them, however hard, and prove nothing" },
    { FLAG(output), .kind = PZ_OPTION_OUTPUT_FILE, .help = "write to this file" },
    { 0 },
};

static bool take_sign(const char **text, const char *sign)
{
    bool found = strncmp(*text, sign, strlen(sign)) == 0;
    *text += found ? strlen(sign) : 0;
    return found;
}

static bool take_number(const char **text, pz_int_range allowed, int *number)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *rest;
    long long value = strtoll(*text, &rest, DECIMAL);
    *text = rest;
    *number = (int)value;
    return value >= allowed.least && value <= allowed.most;
}

/* "12", or "2-50". */
static bool take_range(const char **text, pz_int_range allowed, pz_int_range *range)
{
    if (!take_number(text, allowed, &range->least))
        return false;
    range->most = allowed.least = range->least;
    return !(take_sign(text, "-") || take_sign(text, "–")) ||
           take_number(text, allowed, &range->most);
}

static bool parse_size(const char *size, pz_recipe_ranges *recipes, pz_error *error)
{
    const pz_int_range sides = { 1, PZ_GRID_MAX_SIDE };
    const char *rest = size;
    bool good = *size == '\0' || take_range(&rest, sides, &recipes->rows);
    recipes->square = !(take_sign(&rest, "x") || take_sign(&rest, "X") || take_sign(&rest, "×"));
    return (good && (recipes->square || take_range(&rest, sides, &recipes->cols)) && !*rest) ||
           pz_error_set(error, PZ_ERROR_INPUT,
                        "--size takes ROWSxCOLUMNS, each a number from 1 to %d or a range such as "
                        "2-50, not \"%s\"",
                        PZ_GRID_MAX_SIDE, size);
}

/* -1 lets the game choose. */
static bool parse_parts(const char *parts, pz_int_range *range, pz_error *error)
{
    *range = (pz_int_range){ -1, -1 };
    const char *rest = parts;
    return *parts == '\0' || strcmp(parts, "-1") == 0 ||
           (take_range(&rest, (pz_int_range){ 0, INT32_MAX }, range) && !*rest) ||
           pz_error_set(error, PZ_ERROR_INPUT,
                        "--parts takes a number, or a range such as 2-6, not \"%s\"", parts);
}

static bool read_starts(pz_session *session, pz_level_file *starts, pz_error *error)
{
    const generate_flags *asked = session->flags;
    if (*asked->size || *asked->parts)
        return pz_error_set(error, PZ_ERROR_INPUT,
                            "a level from --from keeps its size and its number of parts, so --size "
                            "and --parts cannot go with it");
    return pz_collect_cases((pz_case_iterator){ session, .only_file = asked->from }, starts, error);
}

/* Each level has been read on its own, and a line at a time needs no memory for the whole. */
static pz_exit print_json(const pz_generation *generation, const pz_generation_task *task,
                          const char *warnings, pz_output *output)
{
    pz_exit code = PZ_EXIT_OK;
    pz_text line = { 0 };
    for (size_t i = 0; code == PZ_EXIT_OK && i < generation->count; i++) {
        pz_text_clear(&line);
        pz_json_open_object(&line, NULL);
        pz_generation_write_json(generation, task, i, &line);
        if (*warnings) {
            pz_json_open_array(&line, "warnings");
            pz_write_warning_lines(warnings, &line);
            pz_json_close_array(&line);
        }
        pz_json_end_line(&line);
        code = pz_output_write(output, &line);
    }
    pz_text_free(&line);
    return code;
}

static pz_exit print_file(pz_generation *generation, const pz_generation_task *task,
                          pz_output *output)
{
    pz_text file = { 0 };
    pz_error error;
    pz_exit code = pz_generation_write(generation, task->setup, &file, &error)
                       ? pz_output_write(output, &file)
                       : pz_console_report(&error);
    pz_text_free(&file);
    return code;
}

static pz_exit generate(const pz_engine *engine, const pz_generation_task *task, pz_output *output)
{
    const pz_engine_settings *settings = &engine->settings.engine;
    pz_generation generation;
    pz_error error;
    bool done = pz_generate(task, &generation, &error);
    bool at_limit = !done && error.kind == PZ_ERROR_LIMIT;
    pz_exit code = PZ_EXIT_OK;
    if (generation.count > 0 && (done || at_limit)) {
        code = settings->format == PZ_FORMAT_JSON
                   ? print_json(&generation, task, pz_engine_warnings(engine), output)
                   : print_file(&generation, task, output);
        pz_text notes = { 0 };
        pz_generation_write_notes(&generation, task, settings->stats, &notes);
        pz_console_note(&notes);
        pz_text_free(&notes);
    }
    if (done && generation.repeats)
        pz_console_notice("no other levels turned up, so %zu of the %zu are repeats",
                          generation.repeats, task->count);
    if (at_limit && generation.count < task->count)
        pz_error_append(&error, "; for %zu of the %zu levels, nothing was proved",
                        task->count - generation.count, task->count);
    if (!done)
        code = pz_exit_worst(code, pz_console_report(&error));
    pz_generation_free(&generation);
    return code;
}

static pz_exit run(pz_session *session)
{
    const generate_flags *asked = session->flags;
    pz_engine *engine = session->engine;
    if (session->operands[0]) {
        pz_console_notice("generate takes no operand; to write \"%s\", use -o, and to start from "
                          "its levels, --from",
                          session->operands[0]);
        return PZ_EXIT_USAGE;
    }
    if (!*asked->from && *engine->settings.engine.cases)
        pz_console_notice("warning: engine.case has no effect with generate, but for --from");
    pz_search_settings *search = &engine->settings.search;
    pz_subsearch_configure(search, engine->config, engine->plugin.game, DEFAULT_SECONDS);
    pz_budget budget;
    pz_level_file starts = { engine->setup };
    pz_generation_task task = { .setup = engine->setup,
                                .settings = search,
                                .count = (size_t)asked->count,
                                .seed = (uint64_t)engine->settings.engine.seed,
                                .starts = *asked->from ? &starts : NULL,
                                .constraints = asked->constraints,
                                .budget = &budget };
    pz_output output;
    pz_error error;
    bool ready = parse_size(asked->size, &task.recipes, &error) &&
                 parse_parts(asked->parts, &task.recipes.parts, &error) &&
                 (!task.starts || read_starts(session, &starts, &error)) &&
                 pz_generation_task_check(&task, &error) &&
                 pz_output_open(&output, asked->output, &error);
    double seconds = search->time_limit;
    pz_budget_init(&budget, &engine->memory, &engine->cores, engine->cancelled, seconds, 0);
    pz_exit code = ready ? pz_output_close(&output, generate(engine, &task, &output))
                         : pz_console_report(&error);
    pz_level_file_free(&starts);
    return code;
}

const pz_command pz_generate_command = {
    .name = "generate",
    .operands = "",
    .summary = "make levels that are proved to meet your demands",
    .details = "The same --seed gives the same levels. The time limit is for the whole file, "
               "and is 60 seconds unless it is given. At a limit, the nearest levels are written, "
               "with a message for each, and the exit code is 3; but they do not replace a file "
               "that -o names. A game may have options for how it draws a level, such as "
               "GAME.shuffle=uniform for uniformly random boards; `engine list options` shows "
               "them. Add --no-search for a sample that does not lean to easy levels.",
    .flags = flags,
    .flags_size = sizeof(generate_flags),
    .ignores = PZ_NAMES("checkpoint"),
    .is_random = true,
    .run = run,
};
