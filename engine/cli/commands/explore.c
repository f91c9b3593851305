/* `engine explore`: how many states there are at each depth. */
#include "search/explore.h"

#include "cli/batch.h"
#include "support/json.h"

#include <inttypes.h>

static void write_json(pz_job *job, const pz_layer_counts *counts, pz_status status, double seconds)
{
    pz_text *out = &job->out;
    pz_job_open_json(job);
    if (status == PZ_STATUS_LIMIT) {
        pz_json_string(out, "status", pz_status_name(status));
        pz_json_string(out, "limit", pz_stop_name(job->budget.stop));
    }
    pz_json_count(out, "states", pz_layer_counts_states(counts));
    pz_json_count(out, "depth", counts->layer_count - 1);
    pz_json_open_array(out, "layers");
    for (size_t depth = 0; depth < counts->layer_count; depth++)
        pz_json_count(out, NULL, counts->layers[depth]);
    pz_json_close_array(out);
    pz_json_bool(out, "complete", counts->complete);
    pz_json_count(out, "expanded", counts->statistics.expanded);
    pz_json_count(out, "generated", counts->statistics.generated);
    pz_json_count(out, "stored", counts->statistics.stored);
    pz_json_real(out, "seconds", seconds, 6);
    pz_json_end_line(out);
}

static void write_text(pz_job *job, const pz_layer_counts *counts, pz_status status)
{
    uint64_t states = pz_layer_counts_states(counts);
    pz_text_printf(&job->out, "Case %" PRIu64 ": %s%" PRIu64 " state%s%s depth %zu\n",
                   job->query.puzzle->origin.number,
                   status == PZ_STATUS_LIMIT ? "limit, after " : "", states, states == 1 ? "" : "s",
                   counts->complete ? " in all," : " up to", counts->layer_count - 1);
    pz_text_printf(&job->out, "%7s %14s\n", "depth", "states");
    for (size_t depth = 0; depth < counts->layer_count; depth++)
        pz_text_printf(&job->out, "%7zu %14" PRIu64 "\n", depth, counts->layers[depth]);
}

static void write_notes(pz_job *job, const pz_statistics *statistics, pz_status status,
                        double seconds)
{
    if (status == PZ_STATUS_LIMIT)
        pz_job_note(job, "%s", job->query.error->message);
    if (status == PZ_STATUS_LIMIT || job->session->engine->settings.engine.stats)
        pz_job_note(job, "expanded %" PRIu64 ", generated %" PRIu64 ", stored %" PRIu64 ", %.3f s",
                    statistics->expanded, statistics->generated, statistics->stored, seconds);
}

static pz_exit report(pz_job *job, const pz_layer_counts *counts, pz_status status)
{
    if (status == PZ_STATUS_LIMIT)
        pz_budget_explain(&job->budget, job->query.error);
    if (status == PZ_STATUS_ERROR || counts->layer_count == 0)
        return pz_job_fail(job);
    double seconds = pz_now() - job->budget.started;
    if (pz_job_wants_json(job))
        write_json(job, counts, status, seconds);
    else
        write_text(job, counts, status);
    write_notes(job, &counts->statistics, status, seconds);
    return status == PZ_STATUS_LIMIT ? PZ_EXIT_LIMIT : PZ_EXIT_OK;
}

static pz_exit explore_case(pz_job *job)
{
    pz_request request = pz_job_request(job);
    pz_layer_counts counts;
    pz_exit code = report(job, &counts, pz_explore(&request, &counts));
    pz_layer_counts_free(&counts);
    return code;
}

static pz_exit run(pz_session *session)
{
    pz_batch batch = { .run = explore_case, .parallel = true, .between = "\n" };
    return pz_batch_run(session, &batch);
}

const pz_command pz_explore_command = {
    .name = "explore",
    .operands = "[FILE...]",
    .summary = "count the states of each level by depth",
    .details = "It follows the core rules, and passes through goals. "
               "To stop at a depth, give --set search.max_depth=N.",
    .uses_cluster = true,
    .searches = PZ_SEARCHES_LAYERS,
    .ignores = PZ_NAMES("seed"),
    .run = run,
};
