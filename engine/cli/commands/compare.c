/* engine compare: several ways of searching on the same levels, side by side. */
#include "cli/batch.h"
#include "cli/case_iterator.h"
#include "cli/commands/compare_rows.h"
#include "cli/ordered_output.h"
#include "cli/output_file.h"
#include "output/comparison_report.h"
#include "output/console.h"
#include "output/csv.h"
#include "output/plot.h"
#include "process/crash.h"
#include "process/interrupt.h"
#include "support/json.h"

#include <inttypes.h>
#include <strings.h>

enum {
    MOST_REPEATS = 1000,
    UNLOADED_CASE_BYTES = 1024 /* roughly; a case does not count itself against the limit */
};

typedef struct compare_flags {
    pz_row_flags rows;
    int64_t repeats;
    bool summary;
    const char *plot;
} compare_flags;

#define FLAG(field) .name = #field, .offset = offsetof(compare_flags, field)
#define ROW_FLAG(field) .name = #field, .offset = offsetof(compare_flags, rows.field)

static const pz_option flags[] = {
    { ROW_FLAG(strategies), .kind = PZ_OPTION_TEXT,
      .help = "strategies to run, with commas between them" },
    { ROW_FLAG(configs), .kind = PZ_OPTION_INPUT_FILE,
      .help = "config files or presets to run, with commas between them" },
    { ROW_FLAG(vary), .kind = PZ_OPTION_TEXT,
      .help = "a setting and its values, as search.weight=1,1.5,2; may be repeated" },
    { FLAG(repeats), .kind = PZ_OPTION_INTEGER, .fallback = "1", .min = 1, .max = MOST_REPEATS,
      .help = "run each row this many times, and show the median" },
    { FLAG(summary), .kind = PZ_OPTION_SWITCH, .help = "print only the summary, in any format" },
    { FLAG(plot), .kind = PZ_OPTION_OUTPUT_FILE,
      .help = "draw levels solved against time, and row against row, in this SVG file" },
    { 0 },
};

/* The report on a level or a file that could not be read, which waits for its place. */
typedef struct bad_input {
    size_t levels_before;
    pz_case_output output;
} bad_input;

typedef struct compare_run {
    pz_session *session;
    const compare_flags *flags;
    pz_comparison comparison;
    pz_text columns; /* empty unless the format is CSV */

    pz_case **levels;
    size_t level_capacity;
    bad_input *bad;
    size_t bad_count, bad_capacity, bad_printed;

    pz_ordered_output output;
    pthread_mutex_t progress_lock;
    uint64_t case_number; /* of the run in progress */
} compare_run;

static int format_of(const compare_run *self)
{
    return self->session->engine->settings.engine.format;
}

static void begin_job(const compare_run *self, pz_case *puzzle, pz_job *job)
{
    *job = (pz_job){ .session = self->session };
    job->query = (pz_query){ puzzle, &job->budget, &job->error };
    pz_job_pass_on_warnings(job);
}

/* ---- Reading. Each row goes through all the levels, so they are read first. ---- */

static bool keep_level(compare_run *self, pz_case *puzzle)
{
    pz_comparison *comparison = &self->comparison;
    pz_case_unload(puzzle);
    if (!pz_memory_reserve(comparison->memory, &self->levels, &self->level_capacity,
                           comparison->level_count + 1, sizeof *self->levels) ||
        !pz_memory_charge(comparison->memory, UNLOADED_CASE_BYTES)) {
        pz_case_free(puzzle);
        return false;
    }
    self->levels[comparison->level_count++] = puzzle;
    comparison->levels = self->levels;
    return true;
}

/* `puzzle` is NULL where the error belongs to no case. */
static bool keep_bad_input(compare_run *self, pz_case *puzzle, const pz_error *error)
{
    bool has_room = pz_memory_reserve(self->comparison.memory, &self->bad, &self->bad_capacity,
                                      self->bad_count + 1, sizeof *self->bad);
    pz_case_output output = { .code = pz_exit_of(error->kind) };
    if (has_room && puzzle) {
        pz_job job;
        begin_job(self, puzzle, &job);
        job.error = *error;
        output.code = pz_job_fail(&job);
        output.out = job.out;
        output.notes = job.notes;
    } else if (has_room) {
        pz_error_write(error, &output.notes);
    }
    if (has_room)
        self->bad[self->bad_count++] = (bad_input){ self->comparison.level_count, output };
    pz_case_free(puzzle);
    return has_room;
}

static bool read_levels(compare_run *self, pz_error *error)
{
    pz_case_iterator iterator = { .session = self->session };
    bool fits = true;
    pz_case *puzzle;
    for (pz_reading reading;
         fits && !pz_interrupted() &&
         (reading = pz_case_iterator_next(&iterator, &puzzle, error)) != PZ_READ_END;)
        fits = reading == PZ_READ_LEVEL ? keep_level(self, puzzle)
                                        : keep_bad_input(self, puzzle, error);
    pz_case_iterator_close(&iterator);
    return fits || pz_error_set(error, PZ_ERROR_LIMIT, "the levels do not fit in memory");
}

static void free_levels(compare_run *self)
{
    for (size_t i = 0; i < self->comparison.level_count; i++)
        pz_case_free(self->levels[i]);
    pz_memory_refund(self->comparison.memory, self->comparison.level_count * UNLOADED_CASE_BYTES);
    pz_memory_free(self->levels);
    pz_memory_free(self->bad);
}

/* ---- Printing ---- */

static void print(compare_run *self, pz_case_output output)
{
    if (self->columns.length)
        pz_csv_from_json(self->columns.data, &output.out);
    pz_ordered_output_post(&self->output, self->output.printed, output);
    if (self->output.closed)
        pz_interrupt();
}

static void print_case(compare_run *self, pz_case_output output)
{
    if (self->flags->summary)
        pz_text_clear(&output.out);
    print(self, output);
}

static void print_bad_input_before(compare_run *self, size_t level)
{
    while (self->bad_printed < self->bad_count &&
           self->bad[self->bad_printed].levels_before <= level)
        print_case(self, self->bad[self->bad_printed++].output);
}

static pz_exit print_csv_header(compare_run *self)
{
    if (self->flags->summary) {
        pz_comparison_list_summary_fields(&self->comparison, &self->columns);
    } else {
        pz_text_add(&self->columns, "file,case,title,");
        pz_comparison_list_run_fields(&self->comparison, &self->columns);
        pz_text_add(&self->columns, ",agree,warnings");
    }
    return self->columns.failed ? pz_console_print(&self->columns)
                                : pz_csv_print_header(self->columns.data);
}

static void write_json(const compare_run *self, size_t level, bool agreed, pz_job *job)
{
    pz_job_open_json(job);
    pz_json_bool(&job->out, "agree", agreed);
    pz_json_open_array(&job->out, "runs");
    for (size_t row = 0; row < self->comparison.row_count; row++)
        if (!pz_comparison_median(&self->comparison, level, row)->left_out) {
            pz_json_open_object(&job->out, NULL);
            pz_comparison_write_run_json(&self->comparison, level, row, &job->out);
            pz_json_close_object(&job->out);
        }
    pz_json_close_array(&job->out);
    pz_json_end_line(&job->out);
}

/* CSV cannot nest, so each run repeats the fields of its case. */
static void write_flat_json(const compare_run *self, size_t level, bool agreed, pz_job *job)
{
    for (size_t row = 0; row < self->comparison.row_count; row++)
        if (!pz_comparison_median(&self->comparison, level, row)->left_out) {
            pz_job_open_json(job);
            pz_json_bool(&job->out, "agree", agreed);
            pz_comparison_write_run_json(&self->comparison, level, row, &job->out);
            pz_json_end_line(&job->out);
        }
}

static void write_text(const compare_run *self, size_t level, bool agreed, pz_job *job)
{
    pz_text_printf(&job->out, "Case %" PRIu64 ":%s\n", job->query.puzzle->origin.number,
                   agreed ? "" : " DISAGREEMENT");
    pz_comparison_write_level(&self->comparison, level, &job->out);
}

static bool note_disagreements(const pz_comparison *comparison, size_t level, pz_job *job)
{
    bool found = false;
    for (size_t row = 0; row < comparison->row_count; row++) {
        pz_text explanation = { 0 };
        if (pz_comparison_refutes(comparison, level, row, &explanation)) {
            pz_job_note(job, "DISAGREEMENT: %s", pz_text_string(&explanation));
            found = true;
        }
        pz_text_free(&explanation);
    }
    if (found)
        pz_job_note(job, "an extension of the game is wrong; `engine check` can find it");
    return found;
}

/* Notes the first error among the row's repeats. */
static pz_exit note_failure(const pz_comparison *comparison, size_t level, size_t row, pz_job *job)
{
    size_t count;
    const pz_measurement *runs = pz_comparison_repeats(comparison, level, row, &count);
    for (const pz_measurement *run = runs; run < runs + count; run++)
        if (run->status == PZ_STATUS_ERROR && !run->left_out) {
            pz_job_note(job, "%s: %s", comparison->rows[row].name,
                        run->message ? run->message : "error");
            return pz_exit_of(run->error_kind);
        }
    const pz_measurement *median = pz_comparison_median(comparison, level, row);
    return median->left_out || pz_measurement_is_answer(median) ? PZ_EXIT_OK : PZ_EXIT_LIMIT;
}

static void print_level(void *context, size_t level)
{
    static void (*const writers[])(const compare_run *, size_t, bool, pz_job *) = {
        [PZ_FORMAT_TEXT] = write_text,
        [PZ_FORMAT_JSON] = write_json,
        [PZ_FORMAT_CSV] = write_flat_json,
    };
    compare_run *self = context;
    print_bad_input_before(self, level);
    pz_job job;
    begin_job(self, self->levels[level], &job);
    pz_exit code = PZ_EXIT_OK;
    for (size_t row = 0; row < self->comparison.row_count; row++)
        code = pz_exit_worst(code, note_failure(&self->comparison, level, row, &job));
    bool agreed = !note_disagreements(&self->comparison, level, &job);
    writers[format_of(self)](self, level, agreed, &job);
    print_case(self, (pz_case_output){ job.out, job.notes,
                                       pz_exit_worst(code, agreed ? PZ_EXIT_OK : PZ_EXIT_FAULT) });
}

/* Scripts read one object for each case, so JSON and CSV have a summary only in place of those. */
static void print_summary(compare_run *self, const pz_row_summary *summaries)
{
    const pz_comparison *comparison = &self->comparison;
    pz_case_output output = { 0 };
    bool in_text = format_of(self) == PZ_FORMAT_TEXT;
    if (in_text && comparison->levels_done > (self->flags->summary ? 0U : 1U))
        pz_comparison_write_summary(comparison, summaries, &output.out);
    for (size_t row = 0; !in_text && self->flags->summary && row < comparison->row_count; row++)
        if (!summaries[row].left_out) {
            pz_json_open_object(&output.out, NULL);
            pz_comparison_write_summary_json(comparison, summaries, row, &output.out);
            pz_json_end_line(&output.out);
        }
    print(self, output);
}

static pz_exit finish_plot(const compare_run *self, const pz_row_summary *summaries,
                           pz_output *file, pz_exit code)
{
    if (self->comparison.levels_done > 0) {
        pz_text picture = { 0 };
        pz_plot_write(&self->comparison, summaries, &picture);
        code = pz_exit_worst(code, pz_output_write(file, &picture));
        pz_text_free(&picture);
    }
    /* A row that meets a limit is a result to draw, and no failure of the comparison. */
    bool is_whole = code == PZ_EXIT_LIMIT && !pz_interrupted();
    return pz_exit_worst(code, pz_output_close(file, is_whole ? PZ_EXIT_OK : code));
}

/* ---- Running ---- */

static void show_progress(const pz_budget *budget, void *context)
{
    compare_run *self = context;
    pthread_mutex_lock(&self->progress_lock);
    pz_progress_show(&self->output.progress, self->case_number, budget);
    pthread_mutex_unlock(&self->progress_lock);
}

static void begin_run(void *context, const pz_comparison_row *row, size_t level, pz_budget *budget)
{
    compare_run *self = context;
    pz_crash_blame(row->plugin_paths);
    self->case_number = self->levels[level]->origin.number;
    pz_crash_set_scene((pz_crash_scene){ .case_number = self->case_number });
    budget->on_progress = show_progress;
    budget->progress_context = self;
}

static pz_exit compare(compare_run *self, pz_output *plot)
{
    pz_error error;
    pz_exit code = format_of(self) == PZ_FORMAT_CSV ? print_csv_header(self) : PZ_EXIT_OK;
    if (code == PZ_EXIT_OK && !(read_levels(self, &error) && pz_compare(&self->comparison, &error)))
        code = pz_console_report(&error);
    pz_crash_set_scene((pz_crash_scene){ 0 });
    pz_crash_blame(self->session->engine->plugin.path);
    print_bad_input_before(self, SIZE_MAX);

    pz_row_summary summaries[PZ_MAX_COMPARISON_ROWS];
    pz_comparison_summarize(&self->comparison, summaries);
    print_summary(self, summaries);
    pz_ordered_output_free(&self->output);
    code = pz_exit_worst(pz_exit_worst(code, self->output.worst),
                         pz_interrupted() ? PZ_EXIT_LIMIT : PZ_EXIT_OK);
    if (plot)
        code = finish_plot(self, summaries, plot, code);

    pz_comparison_free(&self->comparison);
    free_levels(self);
    pz_text_free(&self->columns);
    return code;
}

/* Before the runs, so that a bad name does not waste them. */
static bool open_plot(pz_output *file, const char *path, pz_error *error)
{
    const char *dot = strrchr(path, '.');
    if (strcmp(path, "-") == 0 || (dot && !strchr(dot, '/') && strcasecmp(dot, ".svg") != 0))
        return pz_error_set(error, PZ_ERROR_INPUT, "--plot takes FILE.svg, not \"%s\"", path);
    return pz_output_open(file, path, error);
}

static pz_exit run(pz_session *session)
{
    const compare_flags *asked = session->flags;
    pz_engine *engine = session->engine;
    pz_error error;
    pz_row_list list = { 0 };
    pz_output plot;
    size_t old_warnings = engine->warnings.length;
    bool ready = pz_row_list_make(&list, engine, &asked->rows, &error) &&
                 (!*asked->plot || open_plot(&plot, asked->plot, &error));
    if (engine->warnings.length > old_warnings)
        pz_console_note(&(pz_text){ engine->warnings.data + old_warnings,
                                    engine->warnings.length - old_warnings });

    compare_run self = {
        .session = session,
        .flags = asked,
        .comparison = { .rows = list.rows,
                        .row_count = list.count,
                        .repeats = (size_t)asked->repeats,
                        .memory = &engine->memory,
                        .start_thread = engine->start_thread,
                        .on_run = begin_run,
                        .on_level = print_level,
                        .context = &self },
        .output.between = engine->settings.engine.format == PZ_FORMAT_TEXT ? "\n" : NULL,
        .progress_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    pz_exit code = ready ? compare(&self, *asked->plot ? &plot : NULL) : pz_console_report(&error);
    pz_row_list_free(&list);
    return code;
}

const pz_command pz_compare_command = {
    .name = "compare",
    .operands = "[FILE...]",
    .summary = "measure strategies, configs or settings side by side",
    .details = "There is a row for each strategy, with each config, with each varied value. With "
               "none of these, it runs every strategy that the game supports. Each row starts "
               "with no tables, and a run with no limit on time or nodes gets 10 s. The exit code "
               "is 1 if two answers contradict each other. With dice, each row plays the same "
               "seeded games.",
    .flags = flags,
    .flags_size = sizeof(compare_flags),
    .repeatable = "vary",
    .searches = PZ_SEARCHES_MANY_WAYS,
    .ignores = PZ_NAMES("checkpoint", "stats", "table_cache"),
    .writes_csv = true,
    .run = run,
};
