/* engine check: holds a plugin to the promises of the interface.
 *
 * No level is read in the first process. A second one reads them, and starts a third for each. Each
 * process is the watchdog of the next. */
#include "check/globals.h"
#include "check/level.h"
#include "cli/batch.h"
#include "cli/case_iterator.h"
#include "host/input/reader.h"
#include "host/locate.h"
#include "output/console.h"
#include "process/interrupt.h"
#include "support/json.h"
#include "workbench/editor.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define DEFAULT_NODES 200000
#define DEFAULT_SECONDS 30.0

typedef struct flags {
    double patience;
} flags;

static const pz_option flag_table[] = {
    { "patience", PZ_OPTION_DURATION, offsetof(flags, patience), .fallback = "2s",
      .help = "how long a call may run before it counts as a hang (2s)" },
    { 0 },
};

/* Small ones can be searched to the end. A size of 0 is left to the game. */
static const struct {
    const char *name;
    pz_recipe recipe;
    bool is_spare; /* only if the others gave one level, since some checks take two */
} recipes[] = {
    { "<invented 3x3>", { 3, 3, -1 } },
    { "<invented 5x5>", { 5, 5, -1 } },
    { "<invented>", { 0, 0, -1 } },
    { "<invented again>", { 0, 0, -1 }, .is_spare = true },
};

typedef struct check_run {
    pz_session *session;
    pz_check_request request;
    bool reads_files, invents;
    pz_case *previous; /* the level before, if it was good */
    uint64_t good_levels;
    pz_error read_error; /* of a case that has no level */
} check_run;

static bool wants_json(const check_run *self)
{
    return self->session->engine->settings.engine.format == PZ_FORMAT_JSON;
}

/* `invented` is the text of a level that is in no file, or NULL. */
static pz_exit print_report(const check_run *self, pz_case *puzzle, const pz_report *report,
                            const char *invented)
{
    pz_job job = { .session = self->session, .error = report->error, .writes_own_warnings = true };
    job.query = (pz_query){ puzzle, &job.budget, &job.error };
    pz_exit code = pz_report_code(report);
    if (wants_json(self)) {
        pz_job_open_json(&job);
        pz_report_write_json(report, &job.out);
        pz_json_open_array(&job.out, "warnings");
        for (size_t i = 0; i < report->warnings.count; i++)
            pz_json_string(&job.out, NULL, report->warnings.lines[i]);
        pz_job_write_warnings(&job, &job.out);
        pz_json_close_array(&job.out);
        if (invented)
            pz_json_string(&job.out, "level", invented);
        pz_json_end_line(&job.out);
    } else {
        pz_text_add_one_line(&job.out, puzzle->file);
        pz_text_printf(&job.out, ": case %" PRIu64 ": ", puzzle->origin.number);
        pz_report_write(report, &job.out);
        if (invented && code != PZ_EXIT_OK)
            pz_text_printf(&job.out, "  the level:\n%s", invented);
    }
    pz_job_pass_on_warnings(&job);
    if (job.error.kind)
        pz_job_note_error(&job);
    pz_exit printed = pz_job_print(&job);
    if (printed != PZ_EXIT_OK)
        pz_interrupt();
    return pz_exit_worst(code, printed);
}

static void discard(pz_case *puzzle, pz_watchdog *reading)
{
    pz_watchdog_enter(reading, "", "dispose");
    pz_case_free(puzzle);
    pz_watchdog_leave(reading);
}

/* Takes over the case, which may have an error in place of a level. */
static pz_exit check_case(check_run *self, pz_case *puzzle, const char *invented,
                          pz_watchdog *reading)
{
    pz_error error;
    pz_watchdog *watchdog = pz_watchdog_new(&error);
    if (!watchdog)
        return pz_console_report(&error);
    self->request.level = puzzle;

    self->request.other_level =
        self->previous && self->previous->setup == puzzle->setup ? &self->previous->origin : NULL;
    if (puzzle->level)
        pz_check_level(&self->request, watchdog);
    else
        watchdog->report.error = self->read_error;
    pz_exit code = print_report(self, puzzle, &watchdog->report, invented);
    bool is_good = watchdog->report.states > 0;
    pz_watchdog_free(watchdog);

    self->good_levels += is_good;
    discard(is_good ? self->previous : puzzle, reading);
    self->previous = is_good ? puzzle : self->previous;
    return code;
}

static pz_exit check_files(check_run *self, pz_watchdog *reading)
{
    pz_case_iterator iterator = { .session = self->session };
    pz_exit code = PZ_EXIT_OK;
    while (!pz_interrupted()) {
        pz_case *puzzle;
        pz_watchdog_enter(reading, "", "read");
        pz_reading outcome = pz_case_iterator_next(&iterator, &puzzle, &self->read_error);
        pz_watchdog_leave(reading);
        if (outcome == PZ_READ_END)
            break;
        code = pz_exit_worst(code, puzzle ? check_case(self, puzzle, NULL, reading)
                                          : pz_console_report(&self->read_error));
    }
    pz_case_iterator_close(&iterator);
    return code;
}

static void blame_invention(pz_report *report, const pz_error *refusal)
{
    pz_finding *finding = pz_report_add_finding(report, PZ_PROMISE_ROUND_TRIP);
    strcpy(finding->callback, "editing.invent");
    snprintf(finding->detail, sizeof finding->detail, "prints a level that is refused: %.300s",
             refusal->message);
}

/* A recipe that the game turns down is passed over. */
static pz_exit check_invention(check_run *self, size_t number, pz_watchdog *reading)
{
    const pz_setup *setup = self->session->engine->setup;
    pz_random random = pz_random_stream(self->request.seed, number);
    pz_text text = { 0 };
    pz_error error;
    pz_case *blank = pz_case_blank(setup), *puzzle = NULL;
    pz_watchdog_enter(reading, "", "editing.invent");
    if (blank && pz_edit_invent_file((pz_query){ blank, NULL, &error }, &recipes[number].recipe,
                                     &random, &text)) {
        pz_watchdog_enter(reading, "", "read");
        puzzle = pz_case_from_text(setup, pz_text_string(&text), &error);
        if (!puzzle)
            blame_invention(&reading->report, &error);
    }
    pz_watchdog_leave(reading);
    pz_exit code = PZ_EXIT_OK;
    if (puzzle) {
        puzzle->file = recipes[number].name;
        code = check_case(self, puzzle, pz_text_string(&text), reading);
    }
    pz_case_free(blank);
    pz_text_free(&text);
    return code;
}

static pz_exit check_all(pz_watchdog *reading, void *context)
{
    check_run *self = context;
    reading->may_wait = true;
    pz_exit code = self->reads_files ? check_files(self, reading) : PZ_EXIT_OK;
    for (size_t i = 0; self->invents && i < sizeof recipes / sizeof recipes[0]; i++)
        if (!pz_interrupted() && (!recipes[i].is_spare || self->good_levels == 1))
            code = pz_exit_worst(code, check_invention(self, i, reading));
    if (self->good_levels == 1)
        pz_console_notice("not covered: what levels may share by mistake; that takes two levels");
    if (self->good_levels == 0 && code == PZ_EXIT_OK && !reading->report.finding_count) {
        pz_console_notice("no level was checked; name a file of levels");
        return PZ_EXIT_USAGE;
    }
    return code;
}

/* With no LEVEL: the game's installed sample, and levels that it invents. */
static bool choose_levels(check_run *self, char sample[PATH_MAX])
{
    const pz_setup *setup = self->session->engine->setup;
    const pz_game *game = setup->game;
    const pz_editing *editing = pz_editing_of(game);
    pz_locate_folder(PZ_FOLDER_CONFIG, sample);
    size_t length = strlen(sample);
    snprintf(sample + length, PATH_MAX - length, "/levels/%s/sample.txt", game->name);
    /* The sample has rules of its own, and no level can be invented without any. */
    bool lacks_rules = game->read_rules && !setup->rules;
    self->reads_files = !setup->rules && access(sample, R_OK) == 0;
    self->invents = editing && editing->invent && !lacks_rules;

    if (self->reads_files)
        pz_console_notice("no LEVEL was named, so the check uses %s", sample);
    if (self->invents)
        pz_console_notice("no LEVEL was named, so the check uses levels that %s invents from seed "
                          "%" PRIu64,
                          game->name, self->request.seed);
    if (self->reads_files || self->invents)
        return true;
    pz_console_notice(
        "name a file of levels, or - for standard input: %s has no installed sample%s, and %s",
        game->name, setup->rules ? " for these rules" : "",
        lacks_rules ? "needs --rules to invent levels" : "no editing.invent");
    return false;
}

/* What went wrong in the process that reads. */
static pz_exit report_reading(const check_run *self, pz_report *report)
{
    if (!report->finding_count)
        return report->error.kind ? pz_console_report(&report->error) : PZ_EXIT_OK;
    pz_text out = { 0 };
    if (wants_json(self)) {
        pz_json_open_object(&out, NULL);
        pz_report_write_json(report, &out);
        pz_json_end_line(&out);
    } else {
        pz_text_add(&out, "the next level: ");
        pz_report_write(report, &out);
    }
    pz_exit code = pz_exit_worst(pz_report_code(report), pz_console_print(&out));
    pz_text_free(&out);
    return code;
}

static pz_check_request make_request(pz_session *session)
{
    const pz_search_settings *limits = &session->engine->settings.search;
    const flags *own = session->flags;
    bool has_limit = limits->time_limit > 0 || limits->node_limit > 0;
    return (pz_check_request){
        .settings = limits,
        .globals = pz_globals_checksum(session->engine->plugin.game),
        .cores = &session->engine->cores,
        .nodes = limits->node_limit ? (uint64_t)limits->node_limit : DEFAULT_NODES,
        .seed = (uint64_t)session->engine->settings.engine.seed,
        .patience = { own->patience, has_limit ? limits->time_limit : DEFAULT_SECONDS },
    };
}

static pz_exit run(pz_session *session)
{
    check_run self = { session, make_request(session), .reads_files = true };
    char sample[PATH_MAX], *samples[] = { sample, NULL }, **named = session->operands;
    if (!named[0] && !choose_levels(&self, sample))
        return PZ_EXIT_USAGE;

    pz_error error;
    pz_watchdog *reading = pz_watchdog_new(&error);
    if (!reading)
        return pz_console_report(&error);
    session->operands = named[0] ? named : samples;
    pz_watchdog_run(reading, (pz_patience){ self.request.patience.call }, check_all, &self);
    session->operands = named;
    pz_exit code = pz_exit_worst(reading->code, report_reading(&self, &reading->report));
    pz_watchdog_free(reading);
    return pz_exit_worst(code, pz_interrupted() ? PZ_EXIT_LIMIT : PZ_EXIT_OK);
}

const pz_command pz_check_command = {
    .name = "check",
    .operands = "[LEVEL...]",
    .summary = "test a plugin against the promises of the interface",
    .details = "A level of up to 200,000 states (--node-limit) is searched to the end; a larger "
               "one is sampled by seeded walks. Each finding names the callback, the promise "
               "and the shortest list of moves that shows it. With no LEVEL, the check uses the "
               "game's installed sample and levels that it invents. - is standard input. A plugin "
               "that --strategy or search.heuristic names is tested too.",
    .flags = flag_table,
    .flags_size = sizeof(flags),
    .searches = PZ_SEARCHES_TO_TEST,
    .ignores = PZ_NAMES("stats"),
    .is_random = true,
    .run = run,
};
