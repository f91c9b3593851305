#include "search/attempt.h"

#include "search/heuristics/evaluator.h"
#include "search/plugins/heuristic_host.h"

#include <inttypes.h>
#include <puzzle/ext/pruning.h>

pz_attempt pz_attempt_begin(const pz_request *request, pz_result *result)
{
    return (pz_attempt){ .core = request->space, .search = pz_search_begin(request, result) };
}

void pz_attempt_end(pz_attempt *attempt)
{
    pz_result *result = attempt->search.result;
    if (pz_search_was_refused(&attempt->search)) {
        pz_result_free(result);
        *result = (pz_result){ .status = PZ_STATUS_ERROR, .strategy = result->strategy };
    }
    result->limit = result->status == PZ_STATUS_LIMIT ? attempt->search.budget->stop : PZ_STOP_NONE;
}

bool pz_attempt_select_macro(pz_attempt *attempt)
{
    if (attempt->macro_state == PZ_MACRO_UNASKED) {
        bool ready =
            attempt->search.settings->macro && pz_space_macro(&attempt->core, &attempt->macro);
        attempt->macro_state = ready ? PZ_MACRO_READY : PZ_MACRO_ABSENT;
    }
    if (attempt->macro_state == PZ_MACRO_READY)
        attempt->search.space = attempt->macro;
    return attempt->macro_state == PZ_MACRO_READY;
}

static const char *lack_of(const pz_strategy *strategy, const pz_search *search)
{
    return strategy->lacks ? strategy->lacks(search) : NULL;
}

static bool has_unit_costs(const pz_space *space)
{
    return space->shape.costs == PZ_COSTS_UNIT;
}

const char *pz_attempt_select(pz_attempt *attempt, const pz_strategy *strategy)
{
    pz_search *search = &attempt->search;
    if (!strategy->core_only && pz_attempt_select_macro(attempt)) {
        bool loses_proof = strategy->counts_moves && has_unit_costs(&attempt->core) &&
                           !has_unit_costs(&attempt->macro);
        if (!loses_proof && !lack_of(strategy, search))
            return NULL;
    }
    search->space = attempt->core;
    return lack_of(strategy, search);
}

void pz_search_prune(pz_search *search)
{
    const pz_pruning *pruning = pz_space_extension(&search->space, PZ_EXT_PRUNING);
    if (!pruning)
        return;
    search->unpruned = search->space.successors;
    if (pruning->keeping_one && !search->first_path)
        search->space.successors = pruning->keeping_one;
    else if (pruning->keeping_first)
        search->space.successors = pruning->keeping_first;
    else if (pruning->keeping_all)
        search->space.successors = pruning->keeping_all;
}

static pz_status run(pz_search *search, const pz_space *core, const pz_strategy *strategy)
{
    const pz_space *space = &search->space;
    if (space->query.error->kind != PZ_ERROR_NONE)
        return pz_search_failure(search);
    if (core->shape.unsolvable || space->shape.unsolvable)
        return PZ_STATUS_UNSOLVABLE;
    if (space->is_goal(space->level, space->start))
        return pz_search_solved(search, 0);
    if (search->settings->pruning && !strategy->unpruned)
        pz_search_prune(search);
    if (space->query.error->kind != PZ_ERROR_NONE)
        return pz_search_failure(search);

    pz_status status = strategy->run(search);
    pz_result *result = search->result;
    if (status == PZ_STATUS_ERROR)
        result->has_solution = false;
    if (result->has_solution && result->cost > search->max_cost) {
        result->has_solution = false;
        if (status == PZ_STATUS_SOLVED)
            return pz_search_inconclusive(search);
    }
    return status;
}

/* Once a game has been told to stop, or has refused a move, it leaves moves out. A search that ends
 * soon after may not have noticed, and what it has then concluded is not proved. */
static bool may_have_missed_moves(const pz_search *search)
{
    return search->budget->stop != PZ_STOP_NONE && search->result->status == PZ_STATUS_UNSOLVABLE;
}

/* No solution leaves the engine unless the core rules have played it. */
static bool replay(const pz_search *search, const pz_space *core)
{
    pz_result *result = search->result;
    if (search->cost_only && result->path.length == 0 && (result->cost > 0 || !search->space.macro))
        return true;
    pz_budget overtime = pz_search_overtime(search);
    pz_search late = *search;
    pz_space late_core = *core;
    late.budget = late.space.query.budget = late_core.query.budget = &overtime;
    bool holds = (!search->has_estimated || pz_evaluator_check_solution(&late)) &&
                 pz_path_confirm(&result->path, &late.space, &late_core, result->cost);
    pz_search_end_overtime(search, &overtime);
    return holds;
}

bool pz_search_check_bound(const pz_search *search)
{
    const pz_result *result = search->result;
    pz_query query = search->space.query;
    if (result->lower_bound <= result->cost)
        return true;
    const pz_search_settings *settings = search->settings;
    pz_error_set(query.error, PZ_ERROR_PLUGIN, "an extension of %s",
                 query.puzzle->setup->game->name);
    if (settings->heuristic_host)
        pz_error_append(query.error, " or heuristic %s", settings->heuristic_host->plugin->name);
    if (settings->loaded_strategy && settings->loaded_strategy->strategy.name == result->strategy)
        pz_error_append(query.error, " or strategy %s", result->strategy);
    pz_error_append(query.error,
                    " rules out any solution below %" PRIu64 ", but one costs %" PRIu64
                    "; try `engine check`",
                    result->lower_bound, result->cost);
    return false;
}

static void reject_solution(pz_search *search)
{
    search->result->has_solution = false;
    search->result->status = pz_search_failure(search);
}

static void keep_better(pz_result *result, pz_result *earlier)
{
    if (earlier->statistics.stored > result->statistics.stored)
        result->statistics.stored = earlier->statistics.stored;
    if (result->status == PZ_STATUS_LIMIT && earlier->has_solution &&
        (!result->has_solution || earlier->cost < result->cost)) {
        pz_path worse = result->path;
        result->path = earlier->path;
        earlier->path = worse;
        result->has_solution = true;
        result->cost = earlier->cost;
    }
    pz_result_free(earlier);
}

static void run_and_check(pz_attempt *attempt, const pz_strategy *strategy)
{
    pz_search *search = &attempt->search;
    pz_result *result = search->result;
    pz_result earlier = *result;
    result->path = (pz_path){ 0 };
    result->has_solution = false;
    result->statistics.stored = 0;
    result->strategy = strategy->name;
    int tables = search->settings->tables;
    search->own_tables = tables == PZ_TABLES_AUTO ? strategy->satisficing : tables == PZ_TABLES_OWN;
    search->unpruned = NULL;
    search->has_estimated = search->was_inconclusive = false;

    result->status = run(search, &attempt->core, strategy);
    if (may_have_missed_moves(search))
        result->status = pz_search_failure(search);
    if (result->has_solution && !replay(search, &attempt->core))
        reject_solution(search);
    keep_better(result, &earlier);
    if (result->has_solution && !pz_search_check_bound(search))
        reject_solution(search);
    if (!result->has_solution)
        pz_path_free(&result->path);

    result->optimal = result->status == PZ_STATUS_SOLVED && result->lower_bound == result->cost;
    result->first = result->optimal && search->first_path && !strategy->satisficing;
}

void pz_attempt_run(pz_attempt *attempt, const pz_strategy *strategy)
{
    pz_search *search = &attempt->search;
    run_and_check(attempt, strategy);
    if (search->result->status != PZ_STATUS_GAVE_UP || !search->was_inconclusive)
        return;
    search->space = pz_search_unpruned(search);
    run_and_check(attempt, search->has_estimated ? &pz_astar_strategy : &pz_dijkstra_strategy);
}

void pz_attempt_select_and_run(pz_attempt *attempt, const pz_strategy *strategy)
{
    const char *lack = pz_attempt_select(attempt, strategy);
    if (lack)
        attempt->search.result->status = pz_search_refuse(&attempt->search, strategy->name, lack);
    else
        pz_attempt_run(attempt, strategy);
}
