/* Depth-first search that enters each state once. */
#include "search/closed/graph.h"
#include "search/plugins/strategy_host.h"

#include <stdlib.h>

typedef struct candidate {
    pz_cost estimate;
    uint32_t index; /* among its siblings */
    pz_node_id id;
} candidate;

static int best_last(const void *first, const void *second)
{
    const candidate *a = first;
    const candidate *b = second;
    if (a->estimate != b->estimate)
        return a->estimate < b->estimate ? 1 : -1;
    return a->index < b->index ? 1 : -1;
}

static pz_status descend(pz_strategy_host *host)
{
    const pz_search_settings *settings = host->options;
    candidate *stack = NULL;
    size_t count = 0, capacity = 0;
    for (pz_node_id id = PZ_START_NODE;;) {
        pz_improve_estimates(host);
        size_t children = pz_expand(host, id), first = count;
        stack = pz_reserve(host, stack, &capacity, count + children + 1, sizeof *stack);
        pz_node_id goal = PZ_NO_ID;
        for (size_t i = children; i-- > 0;) {
            if (!pz_consider(host, i))
                continue;
            pz_node_facts child = pz_facts_of(host, host->children[i]);
            goal = child.is_goal ? host->children[i] : goal;
            stack[count++] = (candidate){ child.estimate, (uint32_t)i, host->children[i] };
        }
        if (goal != PZ_NO_ID) {
            pz_offer_goal(host, goal);
            return PZ_STATUS_SOLVED;
        }
        if (settings->order == PZ_ORDER_HEURISTIC)
            qsort(stack + first, count - first, sizeof *stack, best_last);
        do {
            if (count == 0)
                return PZ_STATUS_UNSOLVABLE;
            id = stack[--count].id;
        } while (pz_facts_of(host, id).is_closed);
    }
}

static pz_status run(pz_search *search)
{
    const pz_strategy_plugin dfs = {
        .name = pz_dfs_strategy.name,
        .uses = search->settings->order == PZ_ORDER_HEURISTIC ? PZ_USES_ESTIMATES : 0,
        .run = descend,
    };
    return pz_strategy_host_run(search, &dfs, search->settings, false);
}

const pz_strategy pz_dfs_strategy = {
    .name = "dfs",
    .summary = "depth first; not optimal",
    .satisficing = true,
    .heeds = PZ_NAMES("order", "store", PZ_EVALUATOR_KEYS),
    .lacks = pz_store_lacks,
    .run = run,
};
