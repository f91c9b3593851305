/* Dijkstra's search (1959), or uniform-cost search: the cheapest path first. */
#include "search/best_first.h"

static pz_status run(pz_search *search)
{
    pz_best_first self;
    pz_status status;
    if (pz_best_first_open(&self, search, (pz_priority){ .weight = 0 }, &status))
        status = pz_best_first_run(&self);
    pz_best_first_close(&self);
    return status;
}

const pz_strategy pz_dijkstra_strategy = {
    .name = "dijkstra",
    .summary = "cheapest path first; optimal for any costs",
    .heeds = PZ_NAMES("store", "dominance"),
    .lacks = pz_store_lacks,
    .run = run,
};
