#include "search/first_path.h"

enum { FIRST_EDGES = 64 };

/* A way into a node, waiting for its turn. */
typedef struct edge {
    pz_cost cost;
    pz_id from, to;
    pz_move move;
} edge;

typedef struct pass {
    pz_graph *graph;
    pz_dominance_table *dominance;
    pz_cost bound;
    edge *stack;
    size_t count, capacity;
} pass;

/* A dearer way in is on no optimal path, and one as cheap as an earlier visit fails as that did. */
static bool is_worth_taking(const pass *self, pz_id to, pz_cost cost)
{
    const pz_node *node = &self->graph->nodes[to];
    return cost == node->cost && !node->visited && node->estimate != PZ_HOPELESS &&
           cost <= self->bound && node->estimate <= self->bound - cost;
}

static bool make_room(pass *self, size_t more)
{
    return self->count + more <= self->capacity ||
           pz_budget_reserve(self->graph->search->budget, &self->stack, &self->capacity,
                             self->count + more + FIRST_EDGES, sizeof *self->stack);
}

static bool push_children(pass *self, pz_id id)
{
    pz_graph *graph = self->graph;
    if (!pz_graph_expand(graph, id) || !make_room(self, graph->successors.count))
        return false;
    for (size_t i = graph->successors.count; i-- > 0;) {
        pz_graph_relax(graph, i);
        pz_cost cost = pz_graph_child_cost(graph, i);
        if (is_worth_taking(self, graph->children[i], cost))
            self->stack[self->count++] =
                (edge){ cost, id, graph->children[i], graph->successors.steps[i].move };
    }
    return true;
}

static pz_status descend(pass *self, uint64_t allowance)
{
    pz_graph *graph = self->graph;
    pz_search *search = graph->search;
    if (!make_room(self, 1))
        return pz_search_failure(search);
    self->stack[self->count++] = (edge){ .from = PZ_NO_ID, .to = PZ_START };

    while (self->count > 0) {
        edge way = self->stack[--self->count];
        if (!is_worth_taking(self, way.to, way.cost))
            continue;
        pz_node *node = &graph->nodes[way.to];
        node->parent = way.from;
        node->move = way.move;
        if (node->goal)
            return pz_graph_trace(graph, way.to) ? pz_search_solved(search, way.cost)
                                                 : pz_search_failure(search);
        if (allowance-- == 0 || pz_search_should_yield(search))
            return PZ_STATUS_GAVE_UP;
        node->visited = true;
        node->closed = true;
        bool dominated;
        if (!pz_dominance_table_insert(self->dominance, graph, way.to, &dominated) ||
            (!dominated && !push_children(self, way.to)))
            return pz_search_failure(search);
    }
    return PZ_STATUS_UNSOLVABLE;
}

pz_status pz_first_path_within(pz_graph *graph, pz_dominance_table *dominance, pz_cost bound,
                               uint64_t allowance)
{
    pass self = { .graph = graph, .dominance = dominance, .bound = bound };
    pz_status status = descend(&self, allowance);
    pz_memory_free(self.stack);
    if (status == PZ_STATUS_UNSOLVABLE || status == PZ_STATUS_GAVE_UP)
        for (size_t id = 0; id < graph->store.count; id++)
            graph->nodes[id].visited = false;
    return status;
}

pz_status pz_first_path(pz_graph *graph, pz_dominance_table *dominance)
{
    pz_search *search = graph->search;
    search->should_yield = NULL; /* it is too late to start again with another strategy */
    pz_dominance_table_keep_ties(dominance);
    pz_status status = pz_first_path_within(graph, dominance, search->result->cost, UINT64_MAX);
    if (status != PZ_STATUS_UNSOLVABLE)
        return status;
    pz_query query = search->space.query;
    pz_error_set(query.error, PZ_ERROR_PLUGIN,
                 "an extension of %s rules out a solution that exists; try `engine check`",
                 query.puzzle->setup->game->name);
    return PZ_STATUS_ERROR;
}
