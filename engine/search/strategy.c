/* What all strategies report in the same way. */
#include "search/strategy.h"

#include <inttypes.h>

void pz_search_prove(pz_search *search, pz_cost bound)
{
    if (bound <= search->result->lower_bound)
        return;
    search->result->lower_bound = bound < PZ_COST_MAX ? bound : PZ_COST_MAX;
    atomic_store_explicit(&search->budget->lower_bound, search->result->lower_bound,
                          memory_order_relaxed);
}

pz_status pz_search_failure(const pz_search *search)
{
    pz_exit code = search->space.puzzle->error.code;
    return code == PZ_EXIT_OK || code == PZ_EXIT_LIMIT ? PZ_STATUS_LIMIT : PZ_STATUS_ERROR;
}

static bool cost_is_allowed(pz_cost_model model, pz_cost cost)
{
    if (model == PZ_COSTS_UNIT)
        return cost == 1;
    return cost <= PZ_COST_MAX && (cost > 0 || model == PZ_COSTS_SOME_FREE);
}

bool pz_steps_check(const pz_space *space, const pz_step *steps, size_t count)
{
    pz_error *error = &space->puzzle->error;
    const char *game = space->puzzle->setup->game->name;
    if (count > space->shape.max_successors)
        return pz_error_set(error, PZ_EXIT_PLUGIN,
                            "%s emitted %zu successors of one state, but its shape allows %zu",
                            game, count, space->shape.max_successors);
    for (size_t i = 0; i < count; i++)
        if (!cost_is_allowed(space->shape.costs, steps[i].cost))
            return pz_error_set(error, PZ_EXIT_PLUGIN,
                                "%s emitted a move that costs %" PRIu64
                                ", which its shape does not allow",
                                game, steps[i].cost);
    return true;
}

pz_status pz_search_too_costly(const pz_search *search)
{
    pz_error_set(&search->space.puzzle->error, PZ_EXIT_PLUGIN,
                 "no solution costs %" PRIu64 " or less, and the engine cannot count further",
                 PZ_COST_MAX);
    return PZ_STATUS_ERROR;
}
