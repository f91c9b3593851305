/* The strategy `mpi`: the engine's A*, with a partition on each rank. This file adds what only
 * ranks need: a log to resume from, and ties for the first path. */
#include "cluster/mpi.h"

#include "cluster/tied_paths.h"
#include "search/best_first.h"

typedef struct solver {
    pz_best_first astar;
    pz_rank_exchange ranks;
    bool keeps_ties;
    pz_tied_paths ties;
    pz_chosen_node *recalled; /* of the superstep that was last replayed */
    size_t recalled_count, recalled_capacity;
} solver;

static pz_partition *own_partition(const solver *self)
{
    return self->astar.hda.partitions.local;
}

/* ---- Logging ---- */

static bool log_chosen(void *context, const pz_id *ids, size_t count)
{
    solver *self = context;
    return pz_rank_exchange_log_note(&self->ranks, ids, count * sizeof *ids);
}

/* Every new state is logged, so that a replay gives the same ids. */
static bool keep_arrivals(void *context, const pz_hda_receipt *receipt)
{
    solver *self = context;
    const pz_graph *graph = &own_partition(self)->graph;
    self->ranks.statistics.stored = graph->store.count;
    if (!self->keeps_ties && !pz_rank_exchange_is_logging(&self->ranks))
        return true;
    size_t stride = self->ranks.exchange.record_size, next_id = receipt->known, kept = 0;
    for (size_t i = 0; i < receipt->count; i++) {
        const pz_arrival *arrival = (const pz_arrival *)(receipt->arrivals + i * stride);
        pz_id id = receipt->ids[i];
        bool is_new = id == next_id, was_taken = receipt->were_taken[i];
        bool is_cheapest = self->keeps_ties && arrival->cost == graph->nodes[id].cost;
        next_id += is_new;
        if (is_cheapest && !pz_tied_paths_add(&self->ties, id, arrival, was_taken))
            return false;
        if (is_new || was_taken || is_cheapest)
            memmove(receipt->arrivals + kept++ * stride, arrival, stride);
    }
    return pz_rank_exchange_log_records(&self->ranks, receipt->arrivals, kept);
}

/* An id that is none says that a path was too costly to follow. */
static bool recall_chosen(void *context, const void *note, size_t size)
{
    solver *self = context;
    pz_partition *own = own_partition(self);
    const pz_id *ids = note;
    for (size_t i = 0, expands; i < size / sizeof *ids; i++) {
        pz_id id = ids[i];
        own->graph.cut_off |= id == PZ_NO_ID;
        if (id == PZ_NO_ID)
            continue;
        if (id >= own->graph.store.count)
            return pz_rank_exchange_refuse_log(&self->ranks);
        if (!pz_budget_reserve(self->ranks.search->budget, &self->recalled,
                               &self->recalled_capacity, self->recalled_count + 1,
                               sizeof *self->recalled))
            return false;
        self->recalled[self->recalled_count++] = (pz_chosen_node){ id, own->graph.nodes[id].cost };
        if (!pz_partition_close_nodes(own, &id, 1, &expands))
            return false;
    }
    return true;
}

/* ---- Checking a superstep from a named file ----
 *
 * The bound is sound if no path through an expanded node is missing. A path that the file has and
 * the rules lack can only fail the replay of the solution. */

static bool is_known(const solver *self, const pz_arrival *arrival)
{
    pz_graph *graph = &own_partition(self)->graph;
    pz_id id = pz_store_find(&graph->store, arrival->state);
    if (id == PZ_NO_ID)
        return false;
    pz_cost cost = pz_graph_useful_cost(graph, id, arrival->cost), known = graph->nodes[id].cost;
    return cost == PZ_UNREACHED || known < cost ||
           (known == cost && (!self->keeps_ties || pz_tied_paths_have(&self->ties, id, arrival)));
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a superstep's
static bool check_arrivals(void *context, unsigned partition, unsigned char *records, size_t count)
{
    (void)partition;
    const solver *self = context;
    for (size_t i = 0; i < count; i++)
        if (!is_known(self, (const pz_arrival *)(records + i * self->ranks.exchange.record_size)))
            return pz_rank_exchange_refuse_log(&self->ranks);
    return true;
}

static bool expand_recalled(void *context, unsigned partition, pz_statistics *tally)
{
    enum { SAMPLE_STRIDE = 16 };
    solver *self = context;
    size_t stride = self->ranks.was_sampled ? SAMPLE_STRIDE : 1;
    for (size_t i = 0; i < self->recalled_count; i += stride)
        if (!pz_hda_post_successors(&self->astar.hda, partition, &self->recalled[i], 1, tally))
            return false;
    return true;
}

static void check_superstep(void *context, pz_statistics before)
{
    solver *self = context;
    pz_rank_exchange *ranks = &self->ranks;
    if (pz_rank_exchange_must_check(ranks)) {
        pz_statistics again = before;
        ranks->was_sampled = ranks->search->result->statistics.expanded > PZ_MOST_CHECKED;
        pz_rank_exchange_deliver(ranks, &(pz_superstep){ expand_recalled, check_arrivals, self },
                                 &again);
        if (ranks->exchange.sound &&
            (ranks->statistics.expanded != before.expanded + self->recalled_count ||
             (!ranks->was_sampled && ranks->statistics.generated != again.generated)))
            ranks->exchange.sound = pz_rank_exchange_refuse_log(ranks);
    }
    self->recalled_count = 0;
}

/* ---- The search ---- */

static pz_status solve(solver *self)
{
    pz_best_first *astar = &self->astar;
    pz_search *search = self->ranks.search;
    const pz_hda_observer observer = { log_chosen, keep_arrivals, self };
    search->other_ranks = self->ranks.cluster->ranks - 1;
    pz_best_first_open_distributed(astar, search, &self->ranks.exchange, self->keeps_ties);
    astar->hda.observer = &observer;
    self->ties.graph = &own_partition(self)->graph;

    pz_status status = pz_best_first_run(astar);
    if (self->keeps_ties && astar->is_finished && astar->all.best != PZ_NO_KEY) {
        self->ranks.exchange.sound = status == PZ_STATUS_SOLVED;
        status = pz_tied_paths_find_first(&self->ties, &self->ranks, astar->all.best)
                     ? pz_search_solved(search, astar->all.best)
                     : pz_search_failure(search);
    }
    pz_statistics of_all_ranks = search->result->statistics;
    pz_best_first_close(astar);
    search->result->statistics = of_all_ranks;
    return status;
}

static pz_status run(pz_search *search)
{
    const pz_shape *shape = &search->space.shape;
    /* Where moves may be free, the cheapest ways can run in circles, and none is the first. */
    solver self = { .keeps_ties = search->first_path && shape->costs != PZ_COSTS_SOME_FREE };
    const pz_rank_task task = { PZ_ORDER_SOLVE, pz_arrival_size(shape->state_size), recall_chosen,
                                check_superstep, &self };
    pz_status status =
        pz_rank_exchange_open(&self.ranks, search, task) ? solve(&self) : pz_search_failure(search);
    pz_tied_paths_free(&self.ties);
    pz_memory_free(self.recalled);
    return pz_rank_exchange_close(&self.ranks, status);
}

const pz_strategy pz_mpi_strategy = {
    .name = "mpi",
    .summary = "astar with its states shared out among the ranks of mpirun; optimal",
    .resumable = true,
    .heeds = PZ_NAMES("dominance", PZ_EVALUATOR_KEYS),
    .run = run,
    .explore = pz_mpi_explore,
};
