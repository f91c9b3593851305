#include "workbench/compare/comparison.h"

#include "model/level.h"
#include "search/maximise/score.h"
#include "workbench/analyze/expectation.h"
#include "workbench/compare/cold_start.h"
#include "workbench/verify/verdict.h"

#include <inttypes.h>
#include <puzzle/ext/heuristic.h>
#include <stdlib.h>
#include <time.h>

/* Some strategies never end on some levels, so a run with no limit of its own gets this one. */
#define DEFAULT_SECONDS 10.0

static double cpu_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static bool is_cancelled(const pz_comparison *comparison)
{
    const atomic_bool *cancelled = comparison->rows->setup.cancelled;
    return cancelled && *cancelled;
}

static size_t count_runs(const pz_comparison *comparison)
{
    return comparison->level_count * comparison->row_count * comparison->repeats;
}

static pz_measurement *runs_of(const pz_comparison *comparison, size_t level, size_t row)
{
    return &comparison->measurements[(level * comparison->row_count + row) * comparison->repeats];
}

/* To a search, the heuristic that the engine derives from declared rules looks like the game's. */
static bool has_derived_heuristic(const pz_case *puzzle)
{
    const pz_declared_level *level = pz_declared_level_of(puzzle);
    return level && !pz_extension_find(level->adapter->plugin.extensions, PZ_EXT_HEURISTIC);
}

/* NULL if there is no memory for it. */
static char *keep(const pz_comparison *comparison, const char *text)
{
    char *copy = pz_memory_alloc(comparison->memory, strlen(text) + 1, 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static void solve(const pz_comparison *comparison, const pz_cold_start *start, pz_query query,
                  pz_measurement *run)
{
    pz_request request = pz_cold_start_request(start, query);
    request.heuristic_use = &run->heuristic;
    pz_result result;
    pz_solve(&request, &result);
    if (run->heuristic.name && strcmp(run->heuristic.name, "game") == 0 &&
        has_derived_heuristic(query.puzzle))
        run->heuristic.name = "derived";
    run->status = result.status;
    run->strategy = result.strategy;
    run->has_solution = result.has_solution && result.status != PZ_STATUS_ERROR;
    run->optimal = result.optimal;
    run->cost = result.cost;
    run->lower_bound = result.lower_bound;
    run->score = result.score;
    run->upper_bound = pz_result_upper_bound(&result);
    run->statistics = result.statistics;
    pz_text moves = { 0 };
    pz_path_write(&result.path, query.puzzle, &moves);
    run->moves =
        run->has_solution && !moves.failed ? keep(comparison, pz_text_string(&moves)) : NULL;
    pz_text_free(&moves);
    pz_result_free(&result);
}

static void play(const pz_comparison_row *row, pz_query query, pz_measurement *run)
{
    pz_space space = pz_space_core(query);
    pz_player player;
    if (pz_player_init(&player, &space, row->search.strategy, &row->chance) &&
        pz_expectation_sample_with(&player, row->seed, &run->games))
        run->status = PZ_STATUS_SOLVED;
    run->strategy = player.strategy_name ? player.strategy_name : run->strategy;
    run->statistics = player.statistics;
    pz_player_free(&player);
}

static void record_error(const pz_comparison *comparison, const pz_comparison_row *row,
                         const pz_error *error, pz_measurement *run)
{
    run->error_kind = error->kind;
    run->left_out = row->optional && error->kind == PZ_ERROR_INPUT;
    run->message = run->left_out ? NULL : keep(comparison, error->message);
}

/* The level is read again, since a row may change the game's options. */
static void measure(const pz_comparison *comparison, const pz_comparison_row *row,
                    pz_cold_start *start, size_t level, pz_measurement *run)
{
    const pz_search_settings *limits = &row->search;
    bool unlimited = limits->time_limit == 0 && limits->node_limit == 0;
    pz_cores cores;
    pz_cores_init(&cores, row->threads, comparison->start_thread);
    pz_budget budget;
    pz_budget_init(&budget, &start->memory, &cores, row->setup.cancelled,
                   unlimited ? DEFAULT_SECONDS : limits->time_limit, (uint64_t)limits->node_limit);
    comparison->on_run(comparison->context, row, level, &budget);
    start->memory.peak = start->memory.used;
    double cpu_started = cpu_now();

    *run = (pz_measurement){ true, .status = PZ_STATUS_ERROR, .strategy = limits->strategy,
                             .upper_bound = PZ_UNBOUNDED };
    pz_error error = { 0 };
    pz_query query = { pz_cold_start_read(start, comparison->levels[level], &error), &budget,
                       &error };
    if (query.puzzle && pz_case_prepare(query)) {
        if (pz_chance_of(row->setup.game))
            play(row, query, run);
        else
            solve(comparison, start, query, run);
        run->build_seconds = query.puzzle->extension_seconds + run->heuristic.table_seconds;
    }
    pz_case_free(query.puzzle);
    run->cpu_seconds = cpu_now() - cpu_started;
    run->seconds = pz_now() - budget.started;
    run->peak_bytes = start->memory.peak;

    if (run->status == PZ_STATUS_ERROR && error.kind == PZ_ERROR_LIMIT) {
        run->status = PZ_STATUS_LIMIT;
        pz_budget_stop(&budget, PZ_STOP_MEMORY); /* unless it has another reason already */
    }
    if (run->status == PZ_STATUS_ERROR)
        record_error(comparison, row, &error, run);
    run->limit = budget.stop;
}

static bool is_cut_short(const pz_measurement *run)
{
    return run->status == PZ_STATUS_LIMIT && run->limit == PZ_STOP_INTERRUPT;
}

static int rank_of(const pz_measurement *run)
{
    return !pz_measurement_is_answer(run) + is_cut_short(run) + !run->was_run;
}

static int by_rank_and_time(const void *one, const void *other)
{
    const pz_measurement *a = one, *b = other;
    if (rank_of(a) != rank_of(b))
        return rank_of(a) - rank_of(b);
    return (a->cpu_seconds > b->cpu_seconds) - (a->cpu_seconds < b->cpu_seconds);
}

static void finish_next_level(pz_comparison *comparison)
{
    size_t level = comparison->levels_done++;
    for (size_t row = 0; row < comparison->row_count; row++)
        qsort(runs_of(comparison, level, row), comparison->repeats, sizeof(pz_measurement),
              by_rank_and_time);
    comparison->on_level(comparison->context, level);
}

/* The limit is one for the whole process, which also holds the levels and the measurements. */
static size_t memory_for(const pz_comparison *comparison, const pz_comparison_row *row)
{
    size_t limit =
        row->search.memory_limit ? (size_t)row->search.memory_limit : comparison->memory->limit;
    return limit > comparison->memory->used ? limit - comparison->memory->used : 0;
}

static void run_row(pz_comparison *comparison, size_t index, size_t repeat)
{
    const pz_comparison_row *row = &comparison->rows[index];
    bool is_last = index + 1 == comparison->row_count && repeat + 1 == comparison->repeats;
    pz_cold_start start;
    pz_cold_start_open(&start, &row->setup, &row->search, memory_for(comparison, row));
    for (size_t level = 0; level < comparison->level_count && !is_cancelled(comparison); level++) {
        measure(comparison, row, &start, level, &runs_of(comparison, level, index)[repeat]);
        if (is_last)
            finish_next_level(comparison);
    }
    pz_cold_start_close(&start);
}

bool pz_compare(pz_comparison *comparison, pz_error *error)
{
    comparison->measurements =
        pz_memory_alloc(comparison->memory, count_runs(comparison), sizeof(pz_measurement));
    if (!comparison->measurements)
        return pz_error_set(error, PZ_ERROR_LIMIT, "the results of %zu runs do not fit in memory",
                            count_runs(comparison));
    for (size_t i = 0; i < count_runs(comparison); i++) {
        const pz_comparison_row *row =
            &comparison->rows[i / comparison->repeats % comparison->row_count];
        comparison->measurements[i] = (pz_measurement){ .left_out = row->optional,
                                                        .status = PZ_STATUS_LIMIT,
                                                        .limit = PZ_STOP_INTERRUPT,
                                                        .strategy = row->search.strategy,
                                                        .upper_bound = PZ_UNBOUNDED };
    }
    /* The rows take turns, so that a machine whose speed drifts treats them alike. */
    for (size_t repeat = 0; repeat < comparison->repeats; repeat++)
        for (size_t row = 0; row < comparison->row_count; row++)
            run_row(comparison, row, repeat);
    while (comparison->levels_done < comparison->level_count &&
           runs_of(comparison, comparison->levels_done, 0)->was_run)
        finish_next_level(comparison);
    return true;
}

void pz_comparison_free(pz_comparison *comparison)
{
    for (size_t i = 0; comparison->measurements && i < count_runs(comparison); i++) {
        pz_memory_free(comparison->measurements[i].message);
        pz_memory_free(comparison->measurements[i].moves);
    }
    pz_memory_free(comparison->measurements);
}

const pz_measurement *pz_comparison_repeats(const pz_comparison *comparison, size_t level,
                                            size_t row, size_t *count)
{
    const pz_measurement *runs = runs_of(comparison, level, row);
    for (*count = comparison->repeats; *count > 1 && is_cut_short(&runs[*count - 1]);)
        --*count;
    return runs;
}

const pz_measurement *pz_comparison_median(const pz_comparison *comparison, size_t level,
                                           size_t row)
{
    size_t count;
    const pz_measurement *runs = pz_comparison_repeats(comparison, level, row, &count);
    return &runs[(count - 1) / 2];
}

static bool rules_out(const pz_measurement *proof, const pz_measurement *found)
{
    return found->has_solution && proof->status != PZ_STATUS_ERROR &&
           (proof->status == PZ_STATUS_UNSOLVABLE || found->cost < proof->lower_bound ||
            found->score > proof->upper_bound);
}

/* Rows may differ in an option that changes the rules. So a solution refutes a row only if it is as
 * good by that row's own rules, or cannot be tried on them. */
static bool holds_for(const pz_comparison *comparison, const pz_comparison_row *row, size_t level,
                      const pz_measurement *found)
{
    pz_cold_start start;
    pz_cold_start_open(&start, &row->setup, &row->search, memory_for(comparison, row));
    pz_budget budget;
    pz_budget_init(&budget, &start.memory, NULL, row->setup.cancelled, 0, 0);
    pz_error error = { 0 };
    pz_query query = { pz_cold_start_read(&start, comparison->levels[level], &error), &budget,
                       &error };
    pz_verdict verdict = { 0 };
    bool tried = found->moves && query.puzzle && pz_case_prepare(query) &&
                 pz_verdict_play(query, pz_span_of(found->moves), &verdict);
    bool holds = !tried || (verdict.valid && (verdict.has_score ? verdict.score >= found->score
                                                                : verdict.cost <= found->cost));
    pz_verdict_free(&verdict);
    pz_case_free(query.puzzle);
    pz_cold_start_close(&start);
    return holds;
}

static void explain_conflict(const pz_comparison_row *finder, const pz_measurement *found,
                             const pz_comparison_row *prover, const pz_measurement *proof,
                             pz_text *text)
{
    bool has_score = pz_scoring_of(finder->setup.game);
    pz_text_printf(text, "%s found a solution of %s %" PRId64 ", but %s says that ", finder->name,
                   has_score ? "score" : "cost", has_score ? found->score : (int64_t)found->cost,
                   prover->name);
    if (proof->status == PZ_STATUS_UNSOLVABLE)
        pz_text_add(text, "there is none");
    else if (has_score)
        pz_text_printf(text, "none scores more than %" PRId64, proof->upper_bound);
    else
        pz_text_printf(text, "none costs less than %" PRIu64, proof->lower_bound);
}

bool pz_comparison_refutes(const pz_comparison *comparison, size_t level, size_t row,
                           pz_text *explanation)
{
    const pz_measurement *proofs = runs_of(comparison, level, row),
                         *all = runs_of(comparison, level, 0);
    for (size_t i = 0; i < comparison->row_count * comparison->repeats; i++)
        for (const pz_measurement *proof = proofs; proof < proofs + comparison->repeats; proof++)
            if (rules_out(proof, &all[i]) &&
                holds_for(comparison, &comparison->rows[row], level, &all[i])) {
                explain_conflict(&comparison->rows[i / comparison->repeats], &all[i],
                                 &comparison->rows[row], proof, explanation);
                return true;
            }
    return false;
}
