/* A* (Hart, Nilsson and Raphael, 1968): the least sum of cost and estimate first. It reopens nodes,
 * so the heuristic need not be consistent. */
#include "search/best_first.h"
#include "search/first_optimal_path.h"

/* Where the start's estimate is exact, a depth-first dive finds the first optimal path with no
 * queue and no second pass. Where it is not, the dive has expanded only nodes that A* must. */
static pz_status dive_then_search(pz_best_first *self)
{
    enum { DIVE_NODES = 1024 };
    pz_partitions *partitions = &self->hda.partitions;
    pz_cost estimate = partitions->whole.graph.nodes[PZ_START].estimate;
    pz_status status = pz_first_path_within(partitions, estimate, DIVE_NODES);
    bool found_nothing = status == PZ_STATUS_UNSOLVABLE || status == PZ_STATUS_GAVE_UP;
    return found_nothing ? pz_best_first_run(self) : status;
}

static pz_status run(pz_search *search)
{
    pz_best_first self;
    pz_status status;
    if (pz_best_first_open(&self, search, (pz_priority){ .weight = 1 }, &status))
        status = dive_then_search(&self);
    pz_best_first_close(&self);
    return status;
}

const pz_strategy pz_astar_strategy = {
    .name = "astar",
    .summary = "least cost plus estimate first; optimal",
    .heeds = PZ_NAMES("store", "dominance", PZ_EVALUATOR_KEYS),
    .lacks = pz_guided_graph_lacks,
    .run = run,
};
