/* Breadth-first search: the first of the solutions with the fewest moves. */
#include "search/layers.h"

static pz_status run(pz_search *search)
{
    bool unit_costs = search->space.shape.costs == PZ_COSTS_UNIT;
    bool needs_path = !search->cost_only || !unit_costs;
    /* Macro moves are replayed all the same, since only the core rules can vouch for their cost. */
    pz_layers_task task = { .name = "bfs",
                            .seeks_goal = true,
                            .keeps_links = needs_path || search->space.macro,
                            .needs_no_path = !needs_path,
                            .max_depth = UINT64_MAX };
    pz_layers layers;
    pz_status status = pz_layers_run(&layers, search, task);
    if (status == PZ_STATUS_SOLVED) {
        if (search->space.macro && !layers.task.keeps_links)
            pz_search_warn(
                search,
                "the checkpoint holds no moves, so the core rules have not replayed this answer");
        if (layers.task.keeps_links && !pz_layers_trace(&layers))
            status = pz_search_failure(search);
        else
            status =
                unit_costs ? pz_search_solved(search, layers.depth + 1) : pz_search_price(search);
    }
    pz_layers_free(&layers);
    return status;
}

const pz_strategy pz_bfs_strategy = {
    .name = "bfs",
    .summary = "breadth first; optimal if every move costs 1",
    .counts_moves = true,
    .resumable = true,
    .heeds = PZ_NAMES("store"),
    .lacks = pz_store_lacks,
    .run = run,
};
