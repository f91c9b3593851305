#include "search/first_optimal_path.h"

enum { FIRST_EDGES = 64 };

/* A way into a node, waiting for its turn. */
typedef struct edge {
    pz_cost cost;
    pz_node_ref to;
    pz_id parent;
    uint32_t via;
} edge;

typedef struct pass {
    pz_partitions *partitions;
    pz_search *search;
    pz_cost bound;
    edge *stack;
    size_t count, capacity;
} pass;

/* A dearer way in is on no optimal path, and one as cheap as an earlier visit fails as that did. */
static bool is_worth_taking(const pass *self, edge way)
{
    const pz_node *node = pz_partitions_node(self->partitions, way.to);
    return way.cost == node->cost && !node->visited && node->estimate != PZ_HOPELESS &&
           way.cost <= self->bound && node->estimate <= self->bound - way.cost;
}

static bool make_room(pass *self, size_t more)
{
    return self->count + more <= self->capacity ||
           pz_budget_reserve(self->search->budget, &self->stack, &self->capacity,
                             self->count + more + FIRST_EDGES, sizeof *self->stack);
}

/* Of two equal moves to one state the first must stay, as in any expansion. It also goes on top. */
static bool push_children(pass *self, pz_node_ref parent, pz_cost cost)
{
    pz_partitions *partitions = self->partitions;
    const pz_successors *successors = &partitions->whole.graph.successors;
    if (!pz_partitions_expand(partitions, parent) || !make_room(self, successors->count))
        return false;
    size_t first = self->count;
    for (size_t i = 0; i < successors->count; i++) {
        pz_step step = successors->steps[i];
        edge way = { cost + step.cost, pz_partitions_child(partitions, i), parent.id,
                     pz_partitions_via(partitions, parent.partition, step.move) };
        pz_graph_take_path(&partitions->local[way.to.partition].graph, way.to.id, way.cost,
                           way.parent, way.via);
        if (is_worth_taking(self, way))
            self->stack[self->count++] = way;
    }
    for (size_t last = self->count; first + 1 < last; first++, last--) {
        edge swapped = self->stack[first];
        self->stack[first] = self->stack[last - 1];
        self->stack[last - 1] = swapped;
    }
    return true;
}

static pz_status descend(pass *self, uint64_t allowance)
{
    pz_search *search = self->search;
    if (!make_room(self, 1))
        return pz_search_failure(search);
    self->stack[self->count++] = (edge){ .to = self->partitions->start, .parent = PZ_NO_ID };

    while (self->count > 0) {
        edge way = self->stack[--self->count];
        if (!is_worth_taking(self, way))
            continue;
        pz_partition *owner = &self->partitions->local[way.to.partition];
        pz_node *node = &owner->graph.nodes[way.to.id];
        node->parent = way.parent;
        node->via = way.via;
        if (node->goal)
            return pz_partitions_trace(self->partitions, way.to)
                       ? pz_search_solved(search, way.cost)
                       : pz_search_failure(search);
        if (allowance-- == 0 || pz_search_should_yield(search))
            return PZ_STATUS_GAVE_UP;
        node->visited = true;
        node->closed = true;
        bool dominated;
        if (!pz_dominance_table_insert(&owner->dominance, &owner->graph, way.to.id, &dominated) ||
            (!dominated && !push_children(self, way.to, way.cost)))
            return pz_search_failure(search);
    }
    return PZ_STATUS_UNSOLVABLE;
}

pz_status pz_first_path_within(pz_partitions *partitions, pz_cost bound, uint64_t allowance)
{
    pass self = { .partitions = partitions,
                  .search = partitions->whole.graph.search,
                  .bound = bound };
    pz_status status = descend(&self, allowance);
    pz_memory_free(self.stack);
    if (status != PZ_STATUS_UNSOLVABLE && status != PZ_STATUS_GAVE_UP)
        return status;
    for (pz_partition *each = partitions->local; each < partitions->local + partitions->count;
         each++)
        for (size_t id = 0; id < each->graph.store.count; id++)
            each->graph.nodes[id].visited = false;
    return status;
}

pz_status pz_first_path(pz_partitions *partitions)
{
    pz_search *search = partitions->whole.graph.search;
    search->should_yield = NULL; /* it is too late to start again with another strategy */
    for (unsigned i = 0; i < partitions->count; i++)
        pz_dominance_table_keep_ties(&partitions->local[i].dominance);
    pz_status status = pz_first_path_within(partitions, search->result->cost, UINT64_MAX);
    if (status != PZ_STATUS_UNSOLVABLE)
        return status;
    pz_query query = search->space.query;
    pz_error_set(query.error, PZ_ERROR_PLUGIN,
                 "an extension of %s rules out a solution that exists; try `engine check`",
                 query.puzzle->setup->game->name);
    return PZ_STATUS_ERROR;
}
