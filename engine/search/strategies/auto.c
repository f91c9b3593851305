/* The strategy `auto`: the first plan that suits the game, and a leaner one if memory runs out. */
#include "search/strategies/auto.h"

#include "host/plugin.h"
#include "model/sweep.h"
#include "search/declared/declared.h"
#include "search/enumerator.h"
#include "search/heuristics/evaluator.h"
#include "search/heuristics/payoff.h"

#include <limits.h>
#include <puzzle/ext/dominance.h>
#include <puzzle/ext/in_place.h>
#include <stdio.h>

typedef struct plan {
    const pz_strategy *strategy;
    /* Whether the plan suits the game. If so, its space is selected. */
    bool (*suits)(pz_attempt *attempt, const pz_strategy *strategy);
    const char *why;
} plan;

static bool is_supported(pz_attempt *attempt, const pz_strategy *strategy)
{
    return !pz_attempt_select(attempt, strategy);
}

static bool is_guided(pz_attempt *attempt, const pz_strategy *strategy)
{
    return is_supported(attempt, strategy) && !pz_evaluator_lacks(&attempt->search);
}

static bool has_unit_costs(pz_attempt *attempt, const pz_strategy *strategy)
{
    return is_supported(attempt, strategy) && attempt->search.space.shape.costs == PZ_COSTS_UNIT;
}

static bool has_ranked_layers(pz_attempt *attempt, const pz_strategy *strategy)
{
    const pz_search *search = &attempt->search;
    if (search->settings->store == PZ_STORE_HASH || !has_unit_costs(attempt, strategy))
        return false;
    pz_ranks ranks = pz_ranks_of(&search->space);
    return ranks.ranking && ranks.size / CHAR_BIT < pz_memory_available(search->budget->memory);
}

static bool is_made_for_depth(const pz_search *search)
{
    const pz_search_settings *settings = search->settings;
    return (settings->in_place && pz_space_extension(&search->space, PZ_EXT_IN_PLACE)) ||
           (settings->patterns && search->tables &&
            pz_space_extension(&search->space, PZ_EXT_ABSTRACTION));
}

static bool has_guided_macro(pz_attempt *attempt, const pz_strategy *strategy)
{
    return pz_attempt_select_macro(attempt) && !is_made_for_depth(&attempt->search) &&
           !strategy->lacks(&attempt->search) && !pz_evaluator_lacks(&attempt->search);
}

/* Whether fewer than `most` states can be reached. Running out of anything means no. */
static bool is_smaller_than(const pz_search *search, uint64_t most)
{
    pz_enumerator states;
    bool going = pz_enumerator_open(&states, &search->space);
    while (going && pz_enumerator_next(&states))
        going = pz_enumerator_expand(&states) && states.store.count < most;
    pz_enumerator_close(&states);
    return going;
}

/* Whether idastar has expanded every state many times over. Asking costs it a percent or so.
 * `context` holds the most states that were counted so far. */
static bool goes_in_circles(void *context, const pz_search *search)
{
    enum { VISITS = 512, FEWEST_STATES = 16, BYTES_BESIDE_STATE = 32, MEMORY_SHARE = 16 };
    uint64_t *counted = context;
    uint64_t most = search->result->statistics.expanded / VISITS;
    uint64_t fit = pz_memory_available(search->budget->memory) / MEMORY_SHARE /
                   (search->space.shape.state_size + BYTES_BESIDE_STATE);
    most = most < fit ? most : fit;
    if (most < FEWEST_STATES || most < 2 * *counted)
        return false;
    *counted = most;
    return is_smaller_than(search, most);
}

static bool heuristic_does_not_pay(void *payoff, const pz_search *search)
{
    return pz_payoff_is_poor(payoff, search);
}

static bool suits_deepening(pz_attempt *attempt, const pz_strategy *strategy)
{
    return is_supported(attempt, strategy) && is_made_for_depth(&attempt->search);
}

/* A sweep that is derived from declared rules moves one state at a time. */
static bool has_own_sweep(pz_attempt *attempt, const pz_strategy *strategy)
{
    return pz_extension_functions(attempt->core.extensions, PZ_EXT_SWEEP) != &pz_derived_sweep &&
           is_supported(attempt, strategy);
}

static const plan plans[] = {
    { &pz_declared_strategy, is_supported, "the game declares its rules" },
    { &pz_bidirectional_strategy, has_guided_macro,
      "the game has macro moves, a heuristic for them, and their reverse" },
    { &pz_astar_strategy, has_guided_macro, "the game has macro moves and a heuristic for them" },
    { &pz_sweep_strategy, has_own_sweep, "the game moves whole bitsets of states" },
    { &pz_idastar_strategy, suits_deepening, "the game has moves in place or pattern databases" },
    { &pz_astar_strategy, is_supported, "the game has a heuristic" },
    { &pz_bfs_strategy, has_unit_costs, "every move costs 1, and there is no heuristic" },
    { &pz_dijkstra_strategy, is_supported, "moves differ in cost, and there is no heuristic" },
    { 0 },
};

static const plan plans_with_loaded_heuristic[] = {
    { &pz_astar_strategy, is_supported, "a heuristic was named" },
    { 0 },
};

/* Without a heuristic, idastar would only trade a prompt answer for an endless wait,
 * and so it would where sweep fits the game: those states are reached by very many paths. */
static const plan leaner_plans[] = {
    { &pz_sweep_strategy, has_own_sweep, "it keeps a bit for each state" },
    { &pz_bfs_strategy, has_ranked_layers, "it keeps a bit for each state" },
    { &pz_astar_strategy, is_supported, "it keeps only the states that it needs" },
    { &pz_idastar_strategy, is_guided, "it keeps no states" },
    { 0 },
};

static bool has_failed(const pz_attempt *attempt)
{
    return attempt->core.query.error->kind != PZ_ERROR_NONE;
}

static const plan *first_that_suits(pz_attempt *attempt, const plan *list)
{
    while (list->strategy && !list->suits(attempt, list->strategy) && !has_failed(attempt))
        list++;
    return list->strategy ? list : NULL;
}

/* Where moves may be free, "first" is asked of macro moves, so the core rules are no way out. */
static bool changes_the_answer(const pz_attempt *attempt)
{
    const pz_search *search = &attempt->search;
    return search->first_path && search->space.shape.costs == PZ_COSTS_SOME_FREE &&
           search->settings->macro &&
           pz_extension_functions(attempt->core.extensions, PZ_EXT_MACRO);
}

static void fall_back(pz_attempt *attempt)
{
    pz_search *search = &attempt->search;
    pz_result *result = search->result;
    const char *first = result->strategy;
    bool swept = first == pz_sweep_strategy.name;
    bool has_tried_bounds =
        !search->settings->heuristic_host && !pz_declared_strategy.lacks(search);
    for (const plan *next = leaner_plans; next->strategy; next++) {
        if (result->status != PZ_STATUS_LIMIT || !pz_budget_retry(search->budget))
            return;
        attempt->core.query.error->kind = PZ_ERROR_NONE;
        bool in_vain = next->strategy->name == first ||
                       (swept && next->strategy == &pz_idastar_strategy) ||
                       (has_tried_bounds && next->strategy != &pz_bfs_strategy);
        if (in_vain || !next->suits(attempt, next->strategy) || changes_the_answer(attempt)) {
            pz_budget_stop(search->budget, PZ_STOP_MEMORY);
            continue;
        }
        snprintf(result->why, sizeof result->why, "%s ran out of memory, and %s", first, next->why);
        pz_attempt_run(attempt, next->strategy);
    }
}

/* The strategy to use on the selected space in place of astar, if the heuristic is dropped. */
static const pz_strategy *blind_strategy(const pz_search *search)
{
    bool has_dominance = search->settings->dominance &&
                         pz_extension_functions(search->space.extensions, PZ_EXT_DOMINANCE);
    return search->space.shape.costs == PZ_COSTS_UNIT && !has_dominance ? &pz_bfs_strategy
                                                                        : &pz_dijkstra_strategy;
}

static void explain(pz_result *result, const char *why)
{
    snprintf(result->why, sizeof result->why, "%s", why);
}

/* Returns whether the strategy gave way, for the reason that `should_yield` looks for. */
static bool run_watched(pz_attempt *attempt, const pz_strategy *strategy,
                        bool (*should_yield)(void *context, const pz_search *search), void *context)
{
    pz_search *search = &attempt->search;
    search->should_yield = should_yield;
    search->yield_context = context;
    pz_attempt_run(attempt, strategy);
    search->should_yield = NULL;
    return search->result->status == PZ_STATUS_GAVE_UP;
}

/* Pattern databases grow as the search goes on, so early figures do not tell what they will save.
 */
static void run_astar(pz_attempt *attempt)
{
    pz_search *search = &attempt->search;
    pz_payoff payoff = { .blind = blind_strategy(search) };
    bool may_grow = pz_extension_functions(search->space.extensions, PZ_EXT_ABSTRACTION) &&
                    search->settings->patterns;
    bool is_kept = may_grow || search->settings->heuristic_host;
    if (!run_watched(attempt, &pz_astar_strategy, is_kept ? NULL : heuristic_does_not_pay, &payoff))
        return;
    explain(search->result, "the heuristic cost astar more than it saved");
    search->space = pz_search_unpruned(search);
    pz_attempt_run(attempt, payoff.blind);
}

/* Runs the first plan that suits the game, and the next if that one gives up. False if none suits.
 */
static bool follow_plans(pz_attempt *attempt)
{
    const char *why = NULL;
    const plan *next =
        attempt->search.settings->heuristic_host ? plans_with_loaded_heuristic : plans;
    for (; (next = first_that_suits(attempt, next)); next++) {
        explain(attempt->search.result, why ? why : next->why);
        if (next->strategy == &pz_idastar_strategy) {
            why = "idastar went round in circles among few states";
            if (run_watched(attempt, next->strategy, goes_in_circles, &(uint64_t){ 0 }))
                continue;
        } else if (next->strategy == &pz_astar_strategy) {
            run_astar(attempt);
        } else {
            pz_attempt_run(attempt, next->strategy);
        }
        return true;
    }
    return false;
}

/* An extension whose set-up ran out of memory is not offered again for this level. If that is what
 * has just happened, this takes back the failure, so that a plan can be made without it. */
static bool goes_on_without_extension(const pz_attempt *attempt)
{
    pz_query query = attempt->core.query;
    if (query.error->kind != PZ_ERROR_LIMIT || !pz_case_is_half_built(query.puzzle) ||
        !pz_budget_retry(query.budget))
        return false;
    query.error->kind = PZ_ERROR_NONE;
    return true;
}

void pz_auto_run(pz_attempt *attempt)
{
    enum { MOST_EXTENSIONS_LOST = 8 };
    pz_search *search = &attempt->search;
    bool ran = follow_plans(attempt);
    for (int lost = 0; lost < MOST_EXTENSIONS_LOST && goes_on_without_extension(attempt); lost++)
        ran = follow_plans(attempt);
    if (ran)
        fall_back(attempt);
    else
        search->result->status = pz_search_refuse(search, PZ_AUTO, pz_store_lacks(search));
}

bool pz_auto_heeds(const char *key)
{
    for (const plan *each = plans; each->strategy; each++)
        if (pz_strategy_heeds(each->strategy, key))
            return true;
    return false;
}
