/* Greedy best-first search: the least guess or estimate first, whatever the path has cost. */
#include "search/closed/graph.h"
#include "search/plugins/strategy_host.h"

/* Returns the first goal among the node's children, or PZ_NO_ID. */
static pz_node_id expand(pz_strategy_host *host, pz_open_list *open, pz_node_id id)
{
    pz_node_id goal = PZ_NO_ID;
    for (size_t i = 0, count = pz_expand(host, id); i < count; i++) {
        pz_node_id child = host->children[i];
        bool is_new = pz_facts_of(host, child).cost == PZ_UNREACHED;
        if (!pz_consider(host, i) || !is_new)
            continue;
        pz_node_facts node = pz_facts_of(host, child);
        goal = node.is_goal && goal == PZ_NO_ID ? child : goal;
        pz_push(host, open, pz_guess(host, child), node.estimate, child);
    }
    return goal;
}

static pz_status solve(pz_strategy_host *host)
{
    pz_open_list *open = pz_new_open_list(host);
    pz_push(host, open, 0, 0, PZ_START_NODE);
    uint64_t key;
    for (pz_node_id id; pz_pop(host, open, &key, &id);) {
        pz_cost estimate = pz_facts_of(host, id).estimate;
        if (estimate == PZ_DEAD_END)
            continue;
        if (!host->has_guidance && estimate > key) { /* it has risen since the node was queued */
            pz_push(host, open, estimate, estimate, id);
            continue;
        }
        pz_node_id goal = expand(host, open, id);
        if (goal != PZ_NO_ID) {
            pz_offer_goal(host, goal);
            return PZ_STATUS_SOLVED;
        }
        pz_improve_estimates(host);
    }
    return PZ_STATUS_UNSOLVABLE;
}

static pz_status run(pz_search *search)
{
    const pz_strategy_plugin greedy = { .name = pz_greedy_strategy.name,
                                        .uses = PZ_USES_ESTIMATES | PZ_USES_GUIDANCE |
                                                PZ_USES_DOMINANCE,
                                        .run = solve };
    return pz_strategy_host_run(search, &greedy, NULL, false);
}

const pz_strategy pz_greedy_strategy = {
    .name = "greedy",
    .summary = "least estimate first; not optimal",
    .satisficing = true,
    .heeds = PZ_NAMES("store", "dominance", PZ_EVALUATOR_KEYS),
    .lacks = pz_guessing_graph_lacks,
    .run = run,
};
