/* Weighted A* (Pohl, 1970): the estimate counts `weight` times, and the solution costs at most
 * that many times the optimum. */
#include "search/best_first.h"

/* With a consistent heuristic the bound holds without reopening (Likhachev, Gordon and Thrun,
 * 2003). That proof follows one optimal path, so it fails if dominance may swap the path for
 * another, or if priorities are rounded along it. */
static bool must_reopen(const pz_best_first *self, double weight)
{
    const pz_partition *whole = &self->hda.partitions.whole;
    const pz_heuristic *heuristic = whole->graph.evaluator.heuristic;
    return (heuristic && !heuristic->consistent) || whole->dominance.dominance || weight == 1 ||
           weight != (double)(uint64_t)weight;
}

static pz_status run(pz_search *search)
{
    double weight = search->settings->weight;
    pz_best_first self;
    pz_status status;
    if (pz_best_first_open(&self, search, (pz_priority){ .weight = weight }, &status)) {
        self.reopens = must_reopen(&self, weight);
        status = pz_best_first_run(&self);
    }
    pz_best_first_close(&self);
    return status;
}

const pz_strategy pz_wastar_strategy = {
    .name = "wastar",
    .summary = "astar that trusts the estimate more; not optimal",
    .satisficing = true,
    .heeds = PZ_NAMES("weight", "store", "dominance", PZ_EVALUATOR_KEYS),
    .lacks = pz_guided_graph_lacks,
    .run = run,
};
