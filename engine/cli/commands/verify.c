/* engine verify: judges a list of moves, or a file of answers. */
#include "cli/commands/verify.h"

#include "chance/dice.h"
#include "cli/batch.h"
#include "host/extension.h"
#include "output/console.h"
#include "output/verdict_report.h"
#include "process/interrupt.h"
#include "support/json.h"
#include "workbench/subsearch.h"
#include "workbench/verify/answer_file.h"

#include <inttypes.h>
#include <puzzle/ext/solutions.h>

/* The verdict on moves, or against a jury's answer, stands without a search; that on an answer
 * alone does not. */
#define SECONDS_FOR_MOVES 5
#define SECONDS_FOR_AN_ANSWER 60

typedef struct verify_flags {
    const char *moves;
    const char *answers;
    bool stored;
    bool valid_only;
} verify_flags;

/* Known by its address, since an empty list of moves is a list too. */
static const char no_moves[] = "";

#define FLAG(field) .name = #field, .offset = offsetof(verify_flags, field)

static const pz_option flags[] = {
    { FLAG(moves), .kind = PZ_OPTION_TEXT, .fallback = no_moves,
      .help = "the moves to play on each chosen level" },
    { FLAG(answers), .kind = PZ_OPTION_INPUT_FILE,
      .help = "a file of answers in the game's output format; - is standard input" },
    { FLAG(stored), .kind = PZ_OPTION_SWITCH,
      .help = "check the solutions that the files hold, however many files there are" },
    { FLAG(valid_only), .kind = PZ_OPTION_SWITCH, .help = "do not ask whether moves are optimal" },
    { 0 },
};

static pz_exit report(pz_job *job, const pz_verdict *verdict, bool is_answer)
{
    if (verdict->reason.failed) {
        pz_query_out_of_memory(job->query);
        return pz_job_fail(job);
    }
    if (pz_job_wants_json(job)) {
        pz_job_open_json(job);
        if (!pz_verdict_write_json(job->query, verdict, is_answer, &job->out))
            return pz_job_fail(job);
        pz_json_end_line(&job->out);
    } else {
        pz_text_printf(&job->out, "Case %" PRIu64 ": ", job->query.puzzle->origin.number);
        pz_verdict_write_text(verdict, is_answer, &job->out);
    }
    if (is_answer && verdict->optimality == PZ_OPTIMALITY_UNSETTLED)
        return PZ_EXIT_LIMIT;
    return (is_answer ? pz_verdict_is_right(verdict) : verdict->valid) ? PZ_EXIT_OK : PZ_EXIT_FAULT;
}

static pz_exit judge_moves(pz_job *job, pz_span moves)
{
    const verify_flags *asked = job->session->flags;
    /* With dice, a cheap game may be luck. */
    bool asks_optimality = !asked->valid_only && !pz_chance_of(job->session->engine->plugin.game);
    pz_request request = pz_job_request(job);
    pz_verdict verdict = { 0 };
    bool judged =
        pz_verdict_play(job->query, moves, &verdict) &&
        (!verdict.valid || !asks_optimality || pz_verdict_check_optimality(&request, &verdict));
    pz_exit code = judged ? report(job, &verdict, false) : pz_job_fail(job);
    pz_verdict_free(&verdict);
    return code;
}

static pz_exit verify_moves(pz_job *job)
{
    const verify_flags *asked = job->session->flags;
    return judge_moves(job, pz_span_of(asked->moves));
}

static const pz_solutions *solutions_of(const pz_session *session)
{
    return pz_extension_functions(session->engine->plugin.game->extensions, PZ_EXT_SOLUTIONS);
}

/* A verdict for each solution that the level's file holds. */
static pz_exit verify_stored(pz_job *job)
{
    pz_exit worst = PZ_EXIT_OK;
    for (size_t index = 0; worst <= PZ_EXIT_FAULT; index++) {
        pz_span moves = solutions_of(job->session)->stored(job->query.puzzle->level, index);
        if (!moves.text && index == 0)
            pz_job_note(job, "the file holds no solution of this level");
        if (!moves.text)
            break;
        ++*(uint64_t *)job->context;
        pz_exit code = judge_moves(job, moves);
        worst = code > worst ? code : worst;
    }
    return worst;
}

static pz_exit verify_all_stored(pz_session *session)
{
    uint64_t count = 0;
    pz_exit code = pz_batch_run(session, &(pz_batch){ .run = verify_stored, .context = &count });
    if (code != PZ_EXIT_OK || count > 0)
        return code;
    pz_console_notice("verify takes --moves=TEXT, --answers=FILE, or levels that hold solutions");
    return PZ_EXIT_USAGE;
}

static pz_exit verify_answer(pz_job *job)
{
    const verify_flags *asked = job->session->flags;
    pz_skip_unchosen_answers(job->session, job->context, job->query.puzzle->origin.number);
    pz_request request = pz_job_request(job);
    pz_verdict verdict = { 0 };
    pz_exit code = pz_verdict_judge_next(&request, job->context, asked->valid_only, &verdict)
                       ? report(job, &verdict, true)
                       : pz_job_fail(job);
    pz_verdict_free(&verdict);
    return code;
}

static pz_exit pass_over_answer(pz_job *job)
{
    pz_skip_unchosen_answers(job->session, job->context, job->query.puzzle->origin.number);
    if (pz_answer_next_label(job->context) <= job->query.puzzle->origin.number)
        pz_answer_skip(job->context);
    return pz_job_fail(job);
}

static bool check_files(const pz_session *session, const char *file, pz_error *error)
{
    const char *levels = session->operands[0] ? session->operands[0] : "-";
    if (session->operands[0] && session->operands[1])
        return pz_error_set(error, PZ_ERROR_INPUT, "--answers goes with one file of levels");
    return strcmp(levels, "-") != 0 || strcmp(file, "-") != 0 ||
           pz_error_set(error, PZ_ERROR_INPUT,
                        "the levels and the answers cannot both come from standard input");
}

static pz_exit verify_answers(pz_session *session, const char *file)
{
    pz_error error;
    if (!pz_answers_can_be_read(session->engine->plugin.game, &error) ||
        !check_files(session, file, &error))
        return pz_console_report(&error);
    pz_source *answers = pz_source_open(file, PZ_CLEAN_ALL, &session->engine->memory, &error);
    if (!answers)
        return pz_console_report(&error);

    pz_batch batch = { .run = verify_answer, .fail = pass_over_answer, .context = answers };
    pz_exit code = pz_batch_run(session, &batch);
    bool read_every_level = !*session->engine->settings.engine.cases &&
                            (code == PZ_EXIT_OK || code == PZ_EXIT_FAULT) && !pz_interrupted();
    if (read_every_level && !pz_answers_check_end(answers, &error))
        code = pz_console_report(&error);
    pz_source_close(answers);
    return code;
}

static size_t count_operands(const pz_session *session)
{
    size_t count = 0;
    while (session->operands[count])
        count++;
    return count;
}

static void limit_searches(pz_engine *engine, double seconds)
{
    pz_subsearch_configure(&engine->settings.search, engine->config, engine->plugin.game, seconds);
}

static pz_exit run(pz_session *session)
{
    const verify_flags *asked = session->flags;
    bool has_moves = asked->moves != no_moves;
    const char *answers = asked->answers;
    int modes = has_moves + (*answers != '\0') + asked->stored;
    size_t files = modes == 0 ? count_operands(session) : 0;
    if (files == 2) {
        answers = session->operands[1];
        session->operands[1] = NULL;
    }
    limit_searches(session->engine, *answers ? SECONDS_FOR_AN_ANSWER : SECONDS_FOR_MOVES);
    if (files == 3)
        return pz_verify_as_checker(session, asked->valid_only);
    if (modes > 1 || (!has_moves && !*answers && !solutions_of(session))) {
        pz_console_notice("verify takes either --moves=TEXT, --answers=FILE, or the three files "
                          "LEVELS OUTPUT ANSWERS%s",
                          solutions_of(session) ? "; or --stored" : "");
        return PZ_EXIT_USAGE;
    }
    if (has_moves)
        return pz_batch_run(session, &(pz_batch){ .run = verify_moves });
    return *answers ? verify_answers(session, answers) : verify_all_stored(session);
}

const pz_command pz_verify_command = {
    .name = "verify",
    .operands = "[FILE... | LEVELS [OUTPUT] ANSWERS]",
    .summary = "check a list of moves, a file of answers, or stored solutions",
    .details = "Names the first illegal step and why, and says whether a solution is optimal "
               "without giving the best one away. Valid moves exit with 0, optimal or not; a "
               "file of answers does so only if each is right. Unless a limit is given, the "
               "search for a cheaper solution gets 5 seconds for moves, and 60 for an answer. "
               "With three files it is a checker for a judge system, as testlib defines one: it "
               "holds a contestant's OUTPUT "
               "against the jury's ANSWERS, and exits with 0 for right, 1 for wrong, or 3 if the "
               "jury's files are at fault.",
    .flags = flags,
    .flags_size = sizeof(verify_flags),
    .ignores = PZ_NAMES("checkpoint", "seed", "stats"),
    .run = run,
};
