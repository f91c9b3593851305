#include "search/anytime/methods.h"

#include "search/anytime/fess.h"
#include "search/anytime/neighbourhood.h"
#include "search/anytime/width.h"
#include "search/strategies/auto.h"

#include <math.h>
#include <puzzle/ext/quick_macro.h>

static void limit_nodes(pz_method_run *run, uint64_t nodes)
{
    pz_budget *budget = run->search.budget;
    budget->node_limit = nodes < budget->node_limit ? nodes : budget->node_limit;
}

/* Runs a strategy from the start, or `auto` if that is NULL. */
static pz_status solve_with(pz_method_run *run, const pz_strategy *strategy,
                            pz_search_settings settings)
{
    settings.checkpoint = "";
    /* A table that other cases have paid for might take all of this one's time to build. */
    if (settings.tables == PZ_TABLES_AUTO && isfinite(run->search.budget->deadline))
        settings.tables = PZ_TABLES_OWN;
    settings.ties = !strategy && run->search.first_path ? PZ_TIES_TO_FIRST : PZ_TIES_TO_ANY;
    pz_request request = { .space = run->core,
                           .settings = &settings,
                           .tables = run->search.tables,
                           .heuristic_use = run->search.heuristic_use };
    pz_attempt attempt = pz_attempt_begin(&request, run->search.result);
    if (!strategy) {
        pz_auto_run(&attempt);
    } else {
        pz_attempt_select(&attempt, strategy);
        pz_attempt_run(&attempt, strategy);
    }
    pz_attempt_end(&attempt);
    run->search.space = run->core;
    return run->search.result->status;
}

static pz_status prove(pz_method_run *run)
{
    pz_search_settings settings = *run->search.settings;
    /* It need not find a solution as good as the best again, unless it must be the first. */
    pz_cost wanted = run->best->cost - !run->search.first_path;
    if (run->best->has_solution && run->best->cost > 0 && wanted < run->search.max_cost)
        settings.max_cost = (int64_t)wanted;
    limit_nodes(run, run->effort);
    return solve_with(run, NULL, settings);
}

static bool offers_quick_macro(const pz_method_run *run)
{
    return run->search.settings->macro && pz_space_extension(&run->core, PZ_EXT_QUICK_MACRO);
}

static bool has_features(const pz_method_run *run)
{
    if (offers_quick_macro(run))
        return true;
    const pz_guidance *guidance = pz_space_extension(&run->search.space, PZ_EXT_GUIDANCE);
    return guidance && guidance->features;
}

static pz_fess *begin_fess(pz_method_run *run)
{
    pz_space *space = &run->search.space;
    if (offers_quick_macro(run) &&
        !pz_space_coarser(&run->core, pz_space_extension(&run->core, PZ_EXT_QUICK_MACRO), space))
        return NULL;
    const pz_guidance *guidance = pz_space_extension(space, PZ_EXT_GUIDANCE);
    return guidance && guidance->features ? pz_fess_new(&run->search, guidance, run->copy) : NULL;
}

static pz_status search_features(pz_method_run *run)
{
    if (!run->state && !(run->state = begin_fess(run))) {
        run->is_spent = true;
        return pz_search_failure(&run->search);
    }
    limit_nodes(run, run->effort);
    pz_status status = pz_fess_run(run->state);
    run->is_spent = status != PZ_STATUS_LIMIT;
    return status;
}

static void release_fess(void *state)
{
    pz_fess_free(state);
}

static pz_status search_widths(pz_method_run *run)
{
    if (!run->state && !(run->state = pz_width_search_new(&run->search)))
        return pz_search_failure(&run->search);
    limit_nodes(run, run->effort);
    pz_status status = pz_width_search_run(run->state);
    run->is_spent = status != PZ_STATUS_LIMIT;
    return status;
}

static void release_width_search(void *state)
{
    pz_width_search_free(state);
}

/* A game that offers long moves is too deep for short ones to find its first solution. */
static bool suits_short_moves(const pz_method_run *run)
{
    return run->best->has_solution || !offers_quick_macro(run);
}

static bool suits_beam(const pz_method_run *run)
{
    return suits_short_moves(run) && !pz_beam_strategy.lacks(&run->search);
}

/* How many moves a solution may be expected to have. */
static uint64_t likely_depth(const pz_method_run *run)
{
    enum { USUAL_DEPTH = 128 };
    const pz_result *best = run->best;
    if (best->has_solution)
        return (best->path.length < best->cost ? best->path.length : best->cost) + 1;
    bool bounds_moves = run->search.space.shape.costs == PZ_COSTS_UNIT;
    return bounds_moves && best->lower_bound > USUAL_DEPTH / 2 ? 2 * best->lower_bound
                                                               : USUAL_DEPTH;
}

static pz_status widen_beam(pz_method_run *run)
{
    enum { OVERRUN = 4 };
    const pz_result *best = run->best;
    uint64_t width = run->effort / likely_depth(run) + 1;

    pz_search_settings settings = *run->search.settings;
    settings.max_cost = best->has_solution && best->cost > 0 ? (int64_t)best->cost - 1 : -1;
    settings.beam_width = width < INT32_MAX ? (int64_t)width : INT32_MAX;
    limit_nodes(run, run->effort * OVERRUN);
    pz_status status = solve_with(run, &pz_beam_strategy, settings);
    run->is_spent = status != PZ_STATUS_LIMIT && run->search.result->statistics.expanded < width;
    return status;
}

static pz_status search_nearby(pz_method_run *run)
{
    bool is_whole = false;
    pz_status status = pz_search_neighbourhood(&run->search, &run->core, &run->best->path,
                                               run->best->cost, run->effort, &is_whole);
    run->is_spent = is_whole;
    return status;
}

/* The proof comes first: it gives a bound at once, and settles an easy level as `auto` would. */
const pz_anytime_method pz_anytime_methods[] = {
    { .take_turn = prove,
      .proves = true,
      .finding_share = 2,
      .improving_share = 2,
      .first_effort = 64,
      .growth = 4 },
    { .take_turn = search_features,
      .suits = has_features,
      .release = release_fess,
      .has_copies = true,
      .finding_share = 10,
      .first_effort = 1 },
    { .take_turn = search_widths,
      .suits = suits_short_moves,
      .release = release_width_search,
      .finding_share = 3,
      .first_effort = 16 },
    { .take_turn = widen_beam,
      .suits = suits_beam,
      .finding_share = 3,
      .improving_share = 1,
      .first_effort = 2048,
      .growth = 3 },
    { .take_turn = search_nearby,
      .improving_share = 1,
      .first_effort = 1024,
      .growth = 2,
      .repeats = true },
};
