/* engine verify LEVELS OUTPUT ANSWERS: a checker for a judge system. It follows the conventions of
 * testlib.h: the order of the files, one line on standard error, and the exit codes. */
#include "cli/commands/verify.h"

#include "api/selection.h"
#include "cli/case_iterator.h"
#include "output/console.h"
#include "process/crash.h"
#include "process/interrupt.h"
#include "support/json.h"
#include "workbench/verify/answer_checker.h"
#include "workbench/verify/answer_file.h"

#include <inttypes.h>

/* testlib's code 2 is a presentation error, which is never given: it counts as a wrong answer. */
static const struct outcome {
    const char *name;
    pz_exit code;
} accepted = { "ok", 0 }, wrong = { "wrong answer", 1 }, failed = { "FAIL", 3 };

typedef struct checking {
    pz_session *session;
    bool any_solution;
    pz_source *output, *answers;
    uint64_t accepted_cases;
    uint64_t case_number; /* to blame for the error, or 0 */
    pz_error error;
} checking;

void pz_skip_unchosen_answers(const pz_session *session, pz_source *answers, uint64_t number)
{
    for (uint64_t label; (label = pz_answer_next_label(answers)) != 0 && label < number &&
                         !pz_selection_has(session->engine->settings.engine.cases, label);)
        pz_answer_skip(answers);
}

static bool open_files(checking *self)
{
    char **files = self->session->operands;
    pz_engine *engine = self->session->engine;
    pz_error *error = &self->error;
    int piped = 0;
    for (char **file = files; *file; file++)
        piped += strcmp(*file, "-") == 0;
    if (piped > 1)
        return pz_error_set(error, PZ_ERROR_INPUT, "only one file can be standard input");
    if (!pz_answers_can_be_read(engine->plugin.game, error) ||
        !(self->answers = pz_source_open(files[2], PZ_CLEAN_ALL, &engine->memory, error)))
        return false;
    self->output = pz_source_open(files[1], PZ_CLEAN_ALL, &engine->memory, error);
    /* The contestant's program has not written it. */
    if (!self->output && error->kind == PZ_ERROR_INPUT)
        error->kind = PZ_ERROR_WRONG;
    if (self->output)
        self->output->cancelled = self->answers->cancelled = engine->cancelled;
    return self->output;
}

static bool check_case(checking *self, pz_case *puzzle)
{
    self->case_number = puzzle->origin.number;
    pz_crash_set_scene((pz_crash_scene){ .case_number = self->case_number });
    pz_skip_unchosen_answers(self->session, self->output, self->case_number);
    pz_skip_unchosen_answers(self->session, self->answers, self->case_number);
    pz_budget budget;
    pz_session_budget(self->session, &budget);
    pz_query query = { puzzle, &budget, &self->error };
    self->error.kind = PZ_ERROR_NONE;
    if (!pz_case_prepare(query))
        return false;
    pz_request request = pz_engine_request(self->session->engine, query);
    if (!pz_answer_checker_accepts(&request, self->output, self->answers, self->any_solution))
        return pz_query_fail(query);
    self->case_number = 0;
    self->accepted_cases++;
    return !pz_interrupted() || pz_error_set(&self->error, PZ_ERROR_LIMIT, "interrupted");
}

static bool check_cases(checking *self)
{
    pz_case_iterator iterator = { self->session, .only_file = self->session->operands[0] };
    pz_case *puzzle;
    bool good = true;
    for (pz_reading reading; good && (reading = pz_case_iterator_next(
                                          &iterator, &puzzle, &self->error)) != PZ_READ_END;) {
        good = reading == PZ_READ_LEVEL && check_case(self, puzzle);
        pz_case_free(puzzle);
    }
    pz_crash_set_scene((pz_crash_scene){ 0 });
    pz_case_iterator_close(&iterator);
    return good;
}

static bool check_ends(checking *self)
{
    if (*self->session->engine->settings.engine.cases)
        return true;
    if (pz_answers_check_end(self->answers, &self->error))
        return pz_answers_check_end(self->output, &self->error);
    self->error.kind = PZ_ERROR_INPUT;
    return false;
}

static void write_json(const checking *self, const struct outcome *outcome, pz_text *out)
{
    pz_json_open_object(out, NULL);
    pz_json_string(out, "verdict", outcome->name);
    if (self->case_number)
        pz_json_count(out, "case", self->case_number);
    if (outcome != &accepted)
        pz_json_string(out, "reason", self->error.message);
    pz_json_end_line(out);
}

static void write_text(const checking *self, const struct outcome *outcome, pz_text *out)
{
    pz_text_printf(out, "%s ", outcome->name);
    if (self->case_number)
        pz_text_printf(out, "case %" PRIu64 ": ", self->case_number);
    if (outcome == &accepted)
        pz_text_printf(out, "%" PRIu64 " case%s", self->accepted_cases,
                       self->accepted_cases == 1 ? "" : "s");
    else
        pz_text_add_one_line(out, self->error.message);
    pz_text_add_char(out, '\n');
}

pz_exit pz_verify_as_checker(pz_session *session, bool any_solution)
{
    checking self = { session, any_solution };
    const struct outcome *outcome = open_files(&self) && check_cases(&self) && check_ends(&self)
                                        ? &accepted
                                    : self.error.kind == PZ_ERROR_WRONG ? &wrong
                                                                        : &failed;
    pz_source_close(self.output);
    pz_source_close(self.answers);

    pz_text line = { 0 };
    write_text(&self, outcome, &line);
    pz_console_note(&line);
    pz_text_clear(&line);
    if (session->engine->settings.engine.format == PZ_FORMAT_JSON)
        write_json(&self, outcome, &line);
    bool printed = pz_console_print(&line) == PZ_EXIT_OK;
    pz_text_free(&line);
    return printed ? outcome->code : failed.code;
}
