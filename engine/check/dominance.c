/* The promise of ext/dominance.h. */
#include "check/parts.h"

#include <puzzle/ext/dominance.h>

enum { PAIRS_PER_NODE = 20 };

static const char callback[] = "dominance.dominates";

static void check_pair(pz_subgraph *graph, const pz_dominance *dominance, pz_id better, pz_id worse)
{
    bool claimed;
    pz_site site = pz_at(graph, better);
    PZ_CALL(site, callback,
            claimed = dominance->dominates(graph->space.level, pz_subgraph_state(graph, better),
                                           pz_subgraph_state(graph, worse)));
    if (!claimed)
        return;
    pz_finding *other = pz_borrow(graph->check, 1, sizeof *other);
    pz_subgraph_write_trail(graph, worse, other);
    pz_fault(site, callback, PZ_PROMISE_DOMINANCE,
             "says that this state, which %s, dominates one that is solved at cost %" PRIu64
             ": the %s%s",
             graph->nodes[better].lower == PZ_NO_WAY ? "cannot be solved" : "costs more",
             graph->nodes[worse].upper, *other->moves ? "state after " : "initial state",
             other->moves);
}

/* The first of the sorted `members` whose key is at least `group`. */
static size_t find_group(const pz_keyed *members, size_t count, uint64_t group)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (members[middle].key < group)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void pz_check_dominance(pz_subgraph *graph, const void *functions)
{
    const pz_dominance *dominance = functions;
    pz_checker *check = graph->check;
    uint64_t *groups = pz_borrow(check, graph->count, sizeof *groups);
    pz_keyed *solved = pz_borrow(check, graph->count, sizeof *solved);
    size_t count = 0;
    PZ_FOR_NODES (node, graph) {
        PZ_CALL(pz_at(graph, node), "dominance.group",
                groups[node] =
                    dominance->group(graph->space.level, pz_subgraph_state(graph, node)));
        if (graph->nodes[node].upper != PZ_NO_WAY)
            solved[count++] = (pz_keyed){ groups[node], node };
    }
    pz_sort_keyed(solved, count);

    /* Only a pair in which the claim would be false is worth a call. */
    size_t partners = 1 + pz_sample_size(graph, 1) / graph->count * PAIRS_PER_NODE + PAIRS_PER_NODE;
    PZ_FOR_NODES (node, graph) {
        size_t first = find_group(solved, count, groups[node]);
        size_t end =
            groups[node] == UINT64_MAX ? count : find_group(solved, count, groups[node] + 1);
        size_t stride = 1 + (end - first) / partners;
        if (stride > 1)
            pz_lines_add(&check->report->gaps, "%sdominance: some pairs in the largest groups",
                         graph->prefix);
        for (size_t i = first + node % stride; i < end; i += stride)
            if (graph->nodes[node].lower > graph->nodes[solved[i].id].upper)
                check_pair(graph, dominance, node, solved[i].id);
    }
}
