/* Three passes. Dijkstra's algorithm finds the cost of reaching every state that the heuristic
 * cannot rule out. Going back through them, each state sums the ways on from its children. With
 * those sums, solution number k can be read off from the start. */
#include "workbench/analyze/optima.h"

#include "search/closed/graph.h"
#include "search/open/open_list.h"
#include "workbench/analyze/big_integer.h"

#include <puzzle/ext/pruning.h>

typedef struct counter {
    pz_graph graph;
    pz_budget *budget;
    pz_cost optimum;
    pz_id *order; /* the states that may lie on an optimal path, cheapest first */
    size_t ordered, order_capacity;
    pz_big_integers numbers;
    pz_big_integer *ways; /* by id: the optimal paths from the state to a goal */
} counter;

static bool may_be_on_path(const counter *self, pz_id id)
{
    const pz_node *node = &self->graph.nodes[id];
    return node->estimate != PZ_HOPELESS && node->cost <= self->optimum &&
           node->estimate <= self->optimum - node->cost &&
           (node->goal || node->cost < self->optimum);
}

static bool settle(counter *self, pz_id id, pz_open_list *open_list)
{
    pz_graph *graph = &self->graph;
    if (!pz_budget_reserve(self->budget, &self->order, &self->order_capacity, self->ordered + 1,
                           sizeof id))
        return false;
    self->order[self->ordered++] = id;
    graph->nodes[id].closed = true;
    if (graph->nodes[id].goal)
        return true;

    bool estimates_changed;
    if (!pz_graph_review(graph, &estimates_changed) || !pz_graph_expand(graph, id))
        return false;
    for (size_t i = 0; i < graph->successors.count; i++) {
        pz_id child = graph->children[i];
        if (pz_graph_relax(graph, i) && may_be_on_path(self, child) &&
            !pz_open_list_push(open_list, graph->nodes[child].cost, 0, child))
            return false;
    }
    return true;
}

static bool find_costs(counter *self)
{
    pz_open_list open_list = { .budget = self->budget };
    pz_id start;
    bool going = pz_graph_add_root(&self->graph, self->graph.space.start, &start) &&
                 pz_open_list_push(&open_list, 0, 0, start);
    while (going && pz_open_list_least(&open_list) != UINT64_MAX) {
        pz_id id = pz_open_list_pop(&open_list);
        if (!self->graph.nodes[id].closed && may_be_on_path(self, id))
            going = settle(self, id, &open_list);
    }
    pz_open_list_free(&open_list);
    return going;
}

/* The optimal paths that go on through child number `index` of the last expansion. */
static pz_big_integer ways_through(counter *self, size_t index)
{
    pz_id child = self->graph.children[index];
    bool is_cheapest = pz_graph_child_cost(&self->graph, index) == self->graph.nodes[child].cost;
    return is_cheapest ? self->ways[child] : PZ_BIG_INTEGER_ZERO;
}

static bool blame(const counter *self, const char *fault)
{
    pz_query query = self->graph.space.query;
    return pz_error_set(query.error, PZ_ERROR_PLUGIN, "plugin %s: %s",
                        query.puzzle->setup->game->name, fault);
}

static bool sum_ways(counter *self, pz_id id)
{
    pz_graph *graph = &self->graph;
    if (graph->nodes[id].goal)
        return graph->nodes[id].cost == self->optimum
                   ? pz_big_integers_make_one(&self->numbers, &self->ways[id])
                   : blame(self, "its extensions hide a cheaper solution from the search");
    size_t known = graph->store.count;
    if (!pz_graph_expand(graph, id))
        return false;
    if (graph->store.count != known)
        return blame(self, "it gives different successors for the same state");
    for (size_t i = 0; i < graph->successors.count; i++)
        if (!pz_big_integers_add(&self->numbers, &self->ways[id], ways_through(self, i)))
            return false;
    return true;
}

static bool count_ways(counter *self)
{
    self->ways = pz_budget_alloc(self->budget, self->graph.store.count, sizeof *self->ways);
    bool going = self->ways;
    for (size_t i = self->ordered; going && i-- > 0;)
        going = sum_ways(self, self->order[i]);
    return going && (self->ways[PZ_START].length > 0 ||
                     blame(self, "its heuristic or pruning rules out the best solution"));
}

/* Solutions are numbered from 0, in move order. */
static bool trace_solution(counter *self, uint64_t number, pz_path *path)
{
    pz_graph *graph = &self->graph;
    for (pz_id id = PZ_START; !graph->nodes[id].goal;) {
        if (!pz_graph_expand(graph, id))
            return false;
        size_t index = 0;
        for (uint64_t ways;
             number >= (ways = pz_big_integers_clamp(&self->numbers, ways_through(self, index)));
             index++)
            number -= ways;
        if (!pz_path_push(path, graph->successors.steps[index].move, self->budget))
            return false;
        id = graph->children[index];
    }
    return true;
}

static bool list_solutions(counter *self, const pz_space *core, size_t wanted, pz_optima *optima)
{
    uint64_t all = pz_big_integers_clamp(&self->numbers, self->ways[PZ_START]);
    size_t count = all < wanted ? (size_t)all : wanted;
    if (count == 0)
        return true;
    optima->solutions = pz_budget_alloc(self->budget, count, sizeof *optima->solutions);
    for (; optima->solutions && optima->listed < count; optima->listed++) {
        pz_path *path = &optima->solutions[optima->listed];
        if (!trace_solution(self, optima->listed, path) ||
            !pz_path_confirm(path, &self->graph.space, core, self->optimum)) {
            pz_path_free(path);
            return false;
        }
    }
    return optima->solutions;
}

static bool choose_space(pz_search *search, const pz_space *core)
{
    pz_error *error = core->query.error;
    if (core->shape.costs == PZ_COSTS_SOME_FREE && !pz_space_macro(core, &search->space))
        return !error->kind &&
               pz_error_set(error, PZ_ERROR_LIMIT,
                            "moves may be free, and there are no macro moves to count instead");
    const pz_pruning *pruning =
        search->settings->pruning ? pz_space_extension(&search->space, PZ_EXT_PRUNING) : NULL;
    if (pruning && pruning->keeping_all)
        search->space.successors = pruning->keeping_all;
    return !error->kind;
}

bool pz_optima_count(const pz_request *request, pz_cost optimum, size_t wanted, pz_optima *optima)
{
    pz_query query = request->space.query;
    pz_result statistics = { 0 };
    pz_search search = pz_search_begin(request, &statistics);
    if (!choose_space(&search, &request->space))
        return false;

    counter self = { .budget = search.budget, .optimum = optimum, .numbers.budget = search.budget };
    bool done =
        pz_graph_open(&self.graph, &search, &search.space, PZ_GRAPH_GUIDED | PZ_GRAPH_HASHED) &&
        find_costs(&self) && count_ways(&self);
    if (done)
        pz_big_integers_write(&self.numbers, self.ways[PZ_START], &optima->count);
    done = done && (!optima->count.failed || pz_query_out_of_memory(query)) &&
           list_solutions(&self, &request->space, wanted, optima);
    if (optima->count.failed)
        pz_text_free(&optima->count);
    if (!done)
        pz_query_fail(query);

    pz_graph_close(&self.graph);
    pz_big_integers_free(&self.numbers);
    pz_memory_free(self.ways);
    pz_memory_free(self.order);
    return done;
}

void pz_optima_free(pz_optima *optima)
{
    for (size_t i = 0; i < optima->listed; i++)
        pz_path_free(&optima->solutions[i]);
    pz_memory_free(optima->solutions);
    pz_text_free(&optima->count);
    *optima = (pz_optima){ 0 };
}
