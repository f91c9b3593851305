/* The promises of ext/ranking.h. */
#include "check/parts.h"

enum { LONGEST_BATCH = 37 };

static const char callback[] = "ranking.rank";

static void check_no_rank_is_shared(pz_subgraph *graph, const uint64_t *ranks)
{
    pz_keyed *places = pz_borrow(graph->check, graph->count, sizeof *places);
    for (pz_id place = 0; place < graph->count; place++)
        places[place] = (pz_keyed){ ranks[graph->order[place]], place };
    pz_sort_keyed(places, graph->count);
    const pz_keyed *nearest = NULL;
    for (const pz_keyed *each = places + 1; each < places + graph->count; each++)
        if (each->key == each[-1].key && (!nearest || each->id < nearest->id))
            nearest = each;
    if (!nearest)
        return;
    pz_finding *other = pz_borrow(graph->check, 1, sizeof *other);
    pz_subgraph_write_trail(graph, graph->order[nearest[-1].id], other);
    pz_fault(pz_at(graph, graph->order[nearest->id]), callback, PZ_PROMISE_RANKING,
             "gives rank %" PRIu64 " both to this state and to the %s%s", nearest->key,
             *other->moves ? "one after " : "initial one", other->moves);
}

static void check_batches(pz_subgraph *graph, const pz_ranking *ranking, const uint64_t *ranks)
{
    uint64_t *room = pz_borrow_fenced(graph->check, LONGEST_BATCH, sizeof *room, "the ranks");
    for (pz_id first = 0, count; first < graph->count; first += count) {
        count = (pz_id)pz_random_between(&graph->check->random, 2, LONGEST_BATCH);
        count = count < graph->count - first ? count : (pz_id)graph->count - first;
        uint64_t *batch = memset(room + LONGEST_BATCH - count, UINT8_MAX, count * sizeof *room);
        PZ_CALL(pz_at(graph, first), callback,
                ranking->rank(graph->space.level, pz_subgraph_state(graph, first), count, batch));
        for (pz_id i = 0; i < count; i++)
            if (batch[i] != ranks[first + i])
                pz_fault(pz_at(graph, first + i), callback, PZ_PROMISE_RANKING,
                         "gives rank %" PRIu64 " to this state alone, but %" PRIu64
                         " as number %" PRIu32 " of a batch; does it step by state_size?",
                         ranks[first + i], batch[i], i + 1);
    }
}

void pz_check_ranking(pz_subgraph *graph, const void *functions)
{
    const pz_ranking *ranking = functions;
    const pz_level *level = graph->space.level;
    uint64_t size;
    PZ_CALL(pz_about(graph), "ranking.size", size = ranking->size(level));
    if (size == 0) {
        pz_lines_add(&graph->check->report->gaps, "%sranking.rank: the level has too many states",
                     graph->prefix);
        return;
    }
    uint64_t *ranks = pz_borrow(graph->check, graph->count, sizeof *ranks);
    uint64_t *rank = pz_borrow_fenced(graph->check, 1, sizeof *rank, "the ranks");
    PZ_FOR_NODES (node, graph) {
        *rank = UINT64_MAX;
        PZ_CALL(pz_at(graph, node), callback,
                ranking->rank(level, pz_subgraph_state(graph, node), 1, rank));
        if (*rank >= size)
            pz_fault(pz_at(graph, node), callback, PZ_PROMISE_RANKING,
                     "gives rank %" PRIu64 ", but the size is %" PRIu64, *rank, size);
        ranks[node] = *rank;
    }
    check_no_rank_is_shared(graph, ranks);
    check_batches(graph, ranking, ranks);
}
