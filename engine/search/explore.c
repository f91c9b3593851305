#include "search/explore.h"

#include "search/layers.h"

static pz_status explore_here(pz_search *search, pz_census *census)
{
    int64_t max_depth = search->settings->max_depth;
    pz_layers_task task = { .name = "explore",
                            .max_depth = max_depth < 0 ? UINT64_MAX : (uint64_t)max_depth };
    pz_layers layers;
    pz_status status = pz_layers_run(&layers, search, task);
    census->layers = layers.sizes;
    census->layer_count = layers.sizes ? layers.depth + 1 : 0;
    census->complete = status == PZ_STATUS_UNSOLVABLE;
    layers.sizes = NULL;
    pz_layers_free(&layers);
    return status == PZ_STATUS_LIMIT || status == PZ_STATUS_ERROR ? status : PZ_STATUS_SOLVED;
}

pz_status pz_explore(const pz_request *request, pz_census *census)
{
    *census = (pz_census){ 0 };
    pz_result result = { 0 };
    pz_search search = pz_search_begin(request, &result);
    const char *lack = pz_store_lacks(&search);
    if (lack)
        return pz_search_refuse(&search, "explore", lack);

    const pz_strategy *strategy = pz_strategy_find(request->settings->strategy);
    pz_status status = strategy && strategy->explore ? strategy->explore(&search, census)
                                                     : explore_here(&search, census);
    census->statistics = result.statistics;
    return status;
}

uint64_t pz_census_states(const pz_census *census)
{
    uint64_t states = 0;
    for (size_t depth = 0; depth < census->layer_count; depth++)
        states += census->layers[depth];
    return states;
}

void pz_census_free(pz_census *census)
{
    pz_memory_free(census->layers);
    *census = (pz_census){ 0 };
}
