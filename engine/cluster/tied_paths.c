#include "cluster/tied_paths.h"

typedef struct pz_tie {
    pz_node_ref parent;
    uint32_t next; /* as in `first_ties` */
} tie;

void pz_tied_paths_free(pz_tied_paths *self)
{
    pz_memory_free(self->first_ties);
    pz_memory_free(self->ties);
}

bool pz_tied_paths_add(pz_tied_paths *self, pz_id id, const pz_arrival *arrival, bool was_taken)
{
    pz_budget *budget = self->graph->search->budget;
    if (!pz_budget_reserve(budget, &self->first_ties, &self->node_capacity, (size_t)id + 1,
                           sizeof *self->first_ties))
        return false;
    while (self->node_count <= id)
        self->first_ties[self->node_count++] = 0;
    if (was_taken) {
        self->first_ties[id] = 0;
        return true;
    }
    if (self->count == UINT32_MAX)
        return pz_budget_stop(budget, PZ_STOP_MEMORY);
    if (!pz_budget_reserve(budget, &self->ties, &self->capacity, self->count + 1, sizeof(tie)))
        return false;
    self->ties[self->count] = (tie){ { arrival->via, arrival->parent }, self->first_ties[id] };
    self->first_ties[id] = (uint32_t)++self->count;
    return true;
}

/* The node's own parent, ahead of the others. Its id is PZ_NO_ID at the start. */
static tie first_parent(const pz_tied_paths *self, pz_id id)
{
    const pz_node *node = &self->graph->nodes[id];
    return (tie){ { node->via, node->parent }, id < self->node_count ? self->first_ties[id] : 0 };
}

static tie next_parent(const pz_tied_paths *self, tie last)
{
    return last.next ? self->ties[last.next - 1] : (tie){ .parent.id = PZ_NO_ID };
}

bool pz_tied_paths_have(const pz_tied_paths *self, pz_id id, const pz_arrival *arrival)
{
    for (tie each = first_parent(self, id); each.parent.id != PZ_NO_ID;
         each = next_parent(self, each))
        if (each.parent.id == arrival->parent && each.parent.partition == arrival->via)
            return true;
    return false;
}

/* A node is `visited` once it is known to lie on an optimal path. */
typedef struct marking {
    const pz_tied_paths *paths;
    pz_exchange *exchange;
    pz_id *untold; /* marked nodes whose parents have not been told yet */
    size_t count, capacity;
} marking;

static bool mark(marking *marks, pz_id id)
{
    pz_graph *graph = marks->paths->graph;
    if (graph->nodes[id].visited)
        return true;
    graph->nodes[id].visited = true;
    if (!pz_budget_reserve(graph->search->budget, &marks->untold, &marks->capacity,
                           marks->count + 1, sizeof id))
        return false;
    marks->untold[marks->count++] = id;
    return true;
}

/* Each record starts with an id. */
static bool tell_parents(void *context, unsigned partition, pz_statistics *tally)
{
    (void)tally;
    marking *marks = context;
    pz_exchange *exchange = marks->exchange;
    while (marks->count > 0)
        for (tie each = first_parent(marks->paths, marks->untold[--marks->count]);
             each.parent.id != PZ_NO_ID; each = next_parent(marks->paths, each)) {
            pz_id *record = pz_exchange_post(
                exchange, pz_exchange_outbox(exchange, partition, each.parent.partition));
            if (!record)
                return false;
            *record = each.parent.id;
        }
    return true;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a superstep's
static bool receive_marks(void *context, unsigned partition, unsigned char *records, size_t count)
{
    (void)partition;
    marking *marks = context;
    for (size_t i = 0; i < count; i++)
        if (!mark(marks, *(const pz_id *)(records + i * marks->exchange->record_size)))
            return false;
    return true;
}

static bool mark_optimal_paths(const pz_tied_paths *self, pz_rank_exchange *ranks, pz_cost cost)
{
    marking marks = { self, &ranks->exchange };
    for (pz_id id = 0; id < self->graph->store.count; id++)
        if (self->graph->nodes[id].goal && self->graph->nodes[id].cost == cost)
            ranks->exchange.sound = ranks->exchange.sound && mark(&marks, id);

    bool agreed;
    for (;;) {
        pz_rank_report report = { .waiting = marks.count };
        if (!(agreed = pz_rank_exchange_agree(ranks, &report)) || report.waiting == 0)
            break;
        pz_rank_exchange_deliver(ranks, &(pz_superstep){ tell_parents, receive_marks, &marks },
                                 NULL);
    }
    pz_memory_free(marks.untold);
    return agreed;
}

/* The first successor that this rank knows to go on along an optimal path, or PZ_NO_KEY. */
static uint64_t first_marked(const pz_graph *graph, const pz_walker *walker)
{
    for (size_t i = 0; i < walker->legal.count; i++) {
        pz_id id = pz_store_find(&graph->store, pz_successor_state(&walker->legal, i));
        if (id != PZ_NO_ID && graph->nodes[id].visited &&
            graph->nodes[id].cost - walker->cost == walker->legal.steps[i].cost)
            return i;
    }
    return PZ_NO_KEY;
}

bool pz_tied_paths_find_first(const pz_tied_paths *self, pz_rank_exchange *ranks, pz_cost cost)
{
    pz_search *search = ranks->search;
    if (!mark_optimal_paths(self, ranks, cost))
        return false;
    search->result->has_solution = false;
    search->result->path.length = 0;
    pz_walker walker;
    bool sound = pz_walker_init(&walker, &search->space), agreed;
    for (;;) {
        pz_rank_report report = { .search.least = sound ? first_marked(self->graph, &walker) : 0 };
        agreed = pz_cluster_agree(ranks->cluster, search->space.query, sound, &report);
        uint64_t index = report.search.least;
        /* Should the walk end early, the engine's replay of the path blames the plugin. */
        if (!agreed || index == PZ_NO_KEY)
            break;
        sound = index < walker.legal.count &&
                pz_path_push(&search->result->path, walker.legal.steps[index].move, search->budget);
        if (sound)
            pz_walker_take(&walker, index);
    }
    pz_walker_free(&walker);
    return agreed;
}
