/* The strategy `anytime`, and the part of a time limit that `auto` keeps for its methods. */
#include "search/anytime/anytime.h"

#include "search/anytime/turns.h"
#include "search/heuristics/evaluator.h"
#include "search/strategies/auto.h"

#include <math.h>
#include <stdio.h>

/* Of the time limit, what `auto` gives up so as to have moves to show. */
#define RESERVED_SHARE 0.125

static pz_status conclude(pz_search *search, bool is_settled)
{
    pz_result *result = search->result;
    if (pz_search_failure(search) == PZ_STATUS_ERROR ||
        (result->has_solution && !pz_search_check_bound(search))) {
        result->has_solution = false;
        return PZ_STATUS_ERROR;
    }
    result->has_solution = result->has_solution && result->cost <= search->max_cost;
    if (result->has_solution) {
        search->space.query.error->kind = PZ_ERROR_NONE;
        return PZ_STATUS_SOLVED;
    }
    if (is_settled)
        return PZ_STATUS_UNSOLVABLE;
    pz_budget_stop(search->budget, PZ_STOP_MEMORY); /* nothing else retires every method */
    return PZ_STATUS_LIMIT;
}

/* Goes on from the solution and the bound that the result has already, if any. */
static void run_methods(const pz_request *request, pz_result *result, bool seeks_proof)
{
    pz_search search = pz_search_begin(request, result);
    result->status = conclude(&search, pz_anytime_take_turns(request, result, seeks_proof));
    result->optimal = result->status == PZ_STATUS_SOLVED && pz_result_meets_bound(result);
    if (!result->has_solution)
        pz_path_free(&result->path);
}

static void run_with_proof(const pz_request *request, pz_result *result)
{
    run_methods(request, result, true);
}

const pz_strategy pz_anytime_strategy = {
    .name = "anytime",
    .summary = "a solution soon, then better ones, then a proof if time allows",
    .satisficing = true,
    .heeds = PZ_NAMES("stop_at", "store", "order", "dominance", "in_place", PZ_EVALUATOR_KEYS),
    .run_others = run_with_proof,
};

/* The proof has failed, for the reason in the budget. That stays the outcome, unless a solution
 * turns up that meets the bound. */
static void use_reserve(const pz_request *request, const pz_search *failed)
{
    pz_result *result = failed->result;
    pz_budget *budget = failed->budget;
    pz_stop reason = atomic_exchange(&budget->stop, PZ_STOP_NONE);
    run_methods(request, result, false);
    if (result->status == PZ_STATUS_ERROR)
        return;
    if (result->status == PZ_STATUS_UNSOLVABLE || (result->optimal && !failed->first_path)) {
        snprintf(result->why, sizeof result->why, "%s stopped at a limit", result->strategy);
        result->strategy = pz_anytime_strategy.name;
        return;
    }
    result->status = PZ_STATUS_LIMIT;
    result->optimal = false;
    if (budget->stop != PZ_STOP_INTERRUPT)
        budget->stop = reason;
}

/* A search that saves checkpoints is meant to be resumed, and gets all of its time. */
void pz_auto_run_then_anytime(const pz_request *request, pz_attempt *attempt)
{
    pz_budget *budget = attempt->search.budget;
    double deadline = budget->deadline;
    bool has_reserve =
        !request->proof_only && isfinite(deadline) && !*request->settings->checkpoint;
    if (has_reserve)
        budget->deadline -= (deadline - pz_now()) * RESERVED_SHARE;
    pz_auto_run(attempt);
    budget->deadline = deadline;

    bool is_crowded = budget->memory_is_shared && *budget->memory_is_shared;
    if (has_reserve && attempt->search.result->status == PZ_STATUS_LIMIT &&
        (budget->stop == PZ_STOP_TIME || (budget->stop == PZ_STOP_MEMORY && !is_crowded)))
        use_reserve(request, &attempt->search);
}
