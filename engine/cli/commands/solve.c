/* engine solve: the best solution of each level. */
#include "cli/commands/solve.h"

#include "chance/dice.h"
#include "cli/batch.h"
#include "host/extension.h"
#include "output/answer.h"
#include "output/console.h"
#include "process/interrupt.h"
#include "search/declared/declared.h"
#include "search/maximise/score.h"
#include "search/strategy.h"
#include "support/json.h"
#include "workbench/verify/given_solutions.h"

#include <inttypes.h>
#include <puzzle/ext/notation.h>
#include <puzzle/ext/solutions.h>

#define COLUMNS(value, bound)                                                                   \
    "file,case,title,status," value ",optimal,moves," bound ",limit,best_" value ",best_moves," \
    "strategy,why,expanded,generated,stored,seconds,message,warnings"

typedef struct solve_flags {
    bool with_levels;
    const char *start_from;
} solve_flags;

typedef struct solve_run {
    pz_notation notation;
    pz_given_solutions given; /* zeroed without --start-from */
} solve_run;

static const pz_option flags[] = {
    { .name = "with_levels",
      .kind = PZ_OPTION_SWITCH,
      .offset = offsetof(solve_flags, with_levels),
      .help = "print the levels as a file that holds their solutions" },
    { .name = "start_from",
      .kind = PZ_OPTION_INPUT_FILE,
      .offset = offsetof(solve_flags, start_from),
      .help = "a file of moves, or of answers, for anytime to improve" },
    { 0 },
};

static bool wants_levels(const pz_session *session)
{
    return ((const solve_flags *)session->flags)->with_levels;
}

static void note_statistics(pz_job *job, const pz_result *result, double seconds)
{
    if (result->why[0])
        pz_job_note(job, "auto picked %s: %s", result->strategy, result->why);
    pz_text line = { 0 };
    if (job->session->engine->settings.engine.stats)
        pz_declared_report(job->query.puzzle, &line);
    for (const char *next = pz_text_string(&line), *end; (end = strchr(next, '\n')); next = end + 1)
        pz_job_note(job, "%.*s", (int)(end - next), next);
    pz_text_clear(&line);
    pz_result_write_statistics(result, seconds, &line);
    pz_job_note(job, "%s, %.1f MB at most", pz_text_string(&line),
                (double)job->session->engine->memory.peak / (1 << 20));
    pz_text_free(&line);
}

static void note_limit(pz_job *job, const pz_result *result)
{
    pz_error why;
    pz_budget_explain(&job->budget, &why);
    bool has_score = pz_scoring_of(job->session->engine->plugin.game);
    if (has_score)
        pz_job_note(job, "%s; %s", why.message, pz_describe_upper_bound(result).text);
    else
        pz_job_note(job, "%s; lower bound %" PRIu64, why.message, result->lower_bound);
    if (!result->has_solution)
        return;
    pz_text moves = { 0 };
    pz_path_write(&result->path, job->query.puzzle, &moves);
    pz_job_note(job, "the best solution so far %s %" PRId64 "%s%s", has_score ? "scores" : "costs",
                has_score ? result->score : (int64_t)result->cost, moves.length ? ": " : "",
                pz_text_string(&moves));
    pz_text_free(&moves);
}

static pz_exit note_outcome(pz_job *job, const pz_result *result)
{
    switch (result->status) {
    case PZ_STATUS_SOLVED:
        if (!result->optimal && result->maximised)
            pz_job_note(job, "this answer from %s is not proved optimal; %s", result->strategy,
                        pz_describe_upper_bound(result).text);
        else if (!result->optimal)
            pz_job_note(job,
                        "this answer from %s is not proved optimal; lower bound %" PRIu64
                        ", gap %" PRIu64,
                        result->strategy, result->lower_bound, result->cost - result->lower_bound);
        break;
    case PZ_STATUS_UNSOLVABLE:
        pz_case_diagnose(job->query.puzzle);
        if (wants_levels(job->session))
            pz_job_note(job, "unsolvable");
        break;
    case PZ_STATUS_LIMIT:
        note_limit(job, result);
        return PZ_EXIT_LIMIT;
    case PZ_STATUS_GAVE_UP:
        pz_job_note(job, "%s found no solution, but there may be one", result->strategy);
        return PZ_EXIT_LIMIT;
    case PZ_STATUS_ERROR:
        return pz_job_note_error(job);
    }
    return PZ_EXIT_OK;
}

static pz_exit report(pz_job *job, const pz_result *result)
{
    double seconds = pz_now() - job->budget.started;
    pz_exit code = note_outcome(job, result);
    bool json = pz_job_wants_json(job);
    if (job->session->engine->settings.engine.stats ? result->status != PZ_STATUS_ERROR
                                                    : result->status == PZ_STATUS_LIMIT && !json)
        note_statistics(job, result, seconds);

    if (json) {
        pz_job_open_json(job);
        pz_result_write_json(job->query, result, seconds, &job->out);
        pz_json_end_line(&job->out);
    } else if (wants_levels(job->session) && job->query.puzzle->level) {
        if (!pz_answer_write_with_level(job->query, result, &job->out))
            return pz_job_fail(job);
    } else if (code != PZ_EXIT_OK) {
        pz_text_printf(&job->out, "Case %" PRIu64 ": %s\n", job->query.puzzle->origin.number,
                       result->status == PZ_STATUS_GAVE_UP ? "gave up"
                                                           : pz_status_name(result->status));
    } else if (!pz_answer_write(job->query, result, &job->out)) {
        return pz_job_fail(job);
    }
    return code;
}

/* The search never began, but the answer has the same fields. */
static pz_exit fail_case(pz_job *job)
{
    pz_result result = { .status = PZ_STATUS_ERROR,
                         .strategy = job->session->engine->settings.search.strategy };
    if (job->query.error->kind == PZ_ERROR_LIMIT) {
        result.status = PZ_STATUS_LIMIT;
        pz_budget_stop(&job->budget, pz_interrupted() ? PZ_STOP_INTERRUPT : PZ_STOP_MEMORY);
    }
    return report(job, &result);
}

static pz_exit solve_case(pz_job *job)
{
    solve_run *shared = job->context;
    const pz_settings *settings = &job->session->engine->settings;
    bool plain_text = !pz_job_wants_json(job);
    pz_request request = pz_job_request(job);
    request.cost_only = plain_text && shared->notation.omits_moves;
    /* A limit prints the statistics too. */
    request.no_statistics =
        plain_text && !settings->engine.stats && settings->search.time_limit == 0;

    pz_path given = { 0 };
    if (shared->given.source && !pz_given_solution_for(&shared->given, job->query, &given))
        return fail_case(job);
    request.start_from = given.length ? &given : NULL;

    pz_result result;
    pz_solve(&request, &result);
    pz_exit code = report(job, &result);
    pz_path_free(&given);
    pz_result_free(&result);
    return code;
}

/* At the start: a process that is killed has no later chance. */
static void warn_if_unsaved(const pz_search_settings *settings)
{
    const pz_strategy *strategy = pz_strategy_find(settings->strategy);
    if (*settings->checkpoint && !(strategy && strategy->resumable))
        pz_console_notice("warning: %s saves no checkpoint%s; bfs and mpi do", settings->strategy,
                          strategy ? "" : " unless it picks bfs");
}

static bool open_given_solutions(pz_session *session, const char *file, pz_given_solutions *given,
                                 pz_error *error)
{
    const char **strategy = &session->engine->settings.search.strategy;
    const char *levels = session->operands[0] ? session->operands[0] : "-";
    if (strcmp(*strategy, PZ_AUTO) == 0)
        *strategy = pz_anytime_strategy.name;
    if (strcmp(*strategy, pz_anytime_strategy.name) != 0 ||
        pz_chance_of(session->engine->plugin.game))
        return pz_error_set(error, PZ_ERROR_INPUT,
                            "--start-from needs the strategy anytime, and a game without dice");
    if (strcmp(levels, "-") == 0 && strcmp(file, "-") == 0)
        return pz_error_set(error, PZ_ERROR_INPUT,
                            "the levels and the moves cannot both come from standard input");
    return pz_given_solutions_open(given, file, &session->engine->memory, error) &&
           (!given->holds_answers || !session->operands[0] || !session->operands[1] ||
            pz_error_set(error, PZ_ERROR_INPUT, "a file of answers goes with one file of levels"));
}

static const char *csv_columns(const pz_session *session)
{
    if (pz_scoring_of(session->engine->plugin.game))
        return COLUMNS("score", "upper_bound");
    return session->cluster.network ? COLUMNS("cost", "lower_bound") ",ranks,bytes_sent"
                                    : COLUMNS("cost", "lower_bound");
}

static pz_exit run(pz_session *session)
{
    const pz_game *game = session->engine->plugin.game;
    if (wants_levels(session) && (session->engine->settings.engine.format != PZ_FORMAT_TEXT ||
                                  !pz_extension_find(game->extensions, PZ_EXT_SOLUTIONS))) {
        pz_console_notice("--with-levels needs --format=text, and a game whose files can hold "
                          "solutions");
        return PZ_EXIT_USAGE;
    }
    const char *start_from = ((const solve_flags *)session->flags)->start_from;
    solve_run shared = { 0 };
    pz_error error;
    if (*start_from && !open_given_solutions(session, start_from, &shared.given, &error)) {
        pz_given_solutions_close(&shared.given);
        return pz_console_report(&error);
    }
    if (pz_chance_of(game))
        return pz_solve_chance(session);

    warn_if_unsaved(&session->engine->settings.search);
    const pz_notation *offered = pz_extension_functions(game->extensions, PZ_EXT_NOTATION);
    shared.notation = offered ? *offered : (pz_notation){ 0 };
    pz_exit code = pz_batch_run(session, &(pz_batch){ .run = solve_case,
                                                      .fail = fail_case,
                                                      .context = &shared,
                                                      .parallel = !shared.given.holds_answers,
                                                      .between = shared.notation.between_answers,
                                                      .columns = csv_columns(session) });
    pz_given_solutions_close(&shared.given);
    return code;
}

const pz_command pz_solve_command = {
    .name = "solve",
    .operands = "[FILE...]",
    .summary = "print the best solution of each level (the default)",
    .details = "Standard output gets the game's own answers and nothing else. With no FILE, or "
               "when FILE is -, levels come from standard input. A game with dice plays itself "
               "on the levels of a FILE; with none, it speaks its protocol with a judge.",
    .flags = flags,
    .flags_size = sizeof(solve_flags),
    .plays_dice = true,
    .writes_csv = true,
    .uses_cluster = true,
    .run = run,
};
