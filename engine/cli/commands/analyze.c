/* engine analyze: what a setter wants to know about each level. */
#include "cli/batch.h"
#include "cli/commands/analyze_score.h"
#include "output/analysis_report.h"
#include "search/maximise/score.h"
#include "support/json.h"
#include "workbench/analyze/analysis.h"
#include "workbench/subsearch.h"

/* Most levels of some games have more states than any machine holds. */
#define DEFAULT_SECONDS 60
#define DEFAULT_SURVEY_BYTES ((size_t)512 << 20)

typedef struct analyze_flags {
    int64_t solutions;
} analyze_flags;

static const pz_option flags[] = {
    { .name = "solutions",
      .kind = PZ_OPTION_INTEGER,
      .offset = offsetof(analyze_flags, solutions),
      .fallback = "5",
      .max = 1000000,
      .help = "how many of the optimal solutions to list" },
    { 0 },
};

static pz_exit report(pz_job *job, const pz_analysis *analysis)
{
    const pz_case *puzzle = job->query.puzzle;
    pz_text *out = &job->out;
    if (pz_job_wants_json(job)) {
        pz_job_open_json(job);
        pz_analysis_write_json(analysis, puzzle, out);
        pz_json_end_line(out);
    } else {
        pz_job_open_titled_text(job);
        pz_analysis_write_text(analysis, puzzle, out);
    }
    if (!analysis->limit.kind)
        return PZ_EXIT_OK;
    pz_job_note(job, "%s, so some figures are only bounds", analysis->limit.message);
    /* The batch then tries again alone, if other cases were using the memory. */
    if (analysis->lacked_memory)
        pz_budget_stop(&job->budget, PZ_STOP_MEMORY);
    return PZ_EXIT_LIMIT;
}

static pz_exit analyze_case(pz_job *job)
{
    if (pz_scoring_of(job->session->engine->plugin.game))
        return pz_analyze_score(job);
    pz_request request = pz_job_request(job);
    request.no_statistics = true;
    pz_analysis analysis;
    pz_exit code =
        pz_analyze(&request, job->context, &analysis) ? report(job, &analysis) : pz_job_fail(job);
    pz_analysis_free(&analysis);
    return code;
}

static pz_exit run(pz_session *session)
{
    const analyze_flags *asked = session->flags;
    pz_search_settings *settings = &session->engine->settings.search;
    pz_analysis_plan plan = {
        .solutions_listed = (size_t)asked->solutions,
        .survey_bytes = settings->memory_limit ? SIZE_MAX : DEFAULT_SURVEY_BYTES,
        .chance = &session->engine->settings.chance,
        .seed = (uint64_t)session->engine->settings.engine.seed,
        .insists_on_exact = strcmp(settings->strategy, "exact") == 0,
    };
    pz_subsearch_configure(settings, session->engine->config, session->engine->plugin.game,
                           DEFAULT_SECONDS);
    return pz_batch_run(
        session,
        &(pz_batch){ .run = analyze_case, .context = &plan, .parallel = true, .between = "\n" });
}

const pz_command pz_analyze_command = {
    .name = "analyze",
    .operands = "[FILE...]",
    .summary = "count solutions, states and dead ends; try each part",
    .details = "Unless limits are given, a level gets 60 seconds, and its states 512 MB. A "
               "figure that is only a bound says \"at least\", and the exit code is then 3.",
    .flags = flags,
    .flags_size = sizeof(analyze_flags),
    .ignores = PZ_NAMES("checkpoint"),
    .run = run,
};
