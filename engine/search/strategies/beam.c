/* Beam search: breadth first, but only the most promising states of each depth go on. The others
 * never enter the graph. */
#include "search/closed/graph.h"
#include "search/open/open_list.h"

typedef struct candidate {
    pz_cost cost;
    pz_id parent;
    pz_move move;
} candidate;

typedef struct beam {
    pz_graph graph;
    pz_id first_open; /* the nodes from here on are those of the present depth */

    /* Their children. */
    unsigned char *states;
    candidate *candidates;
    size_t count, state_capacity, candidate_capacity;
    pz_open_list ranking;

    pz_id goal;
    bool narrowed; /* some candidate was left out */
} beam;

static void *state_of(const beam *self, size_t index)
{
    return self->states + index * self->graph.store.state_size;
}

/* A path that was too dear may not have been the cheapest to its state. */
static void cut_off(beam *self)
{
    self->graph.cut_off = self->graph.missed_cheaper = true;
}

/* Gives the candidate a node, unless its state has one from an earlier depth or a cheaper path. */
static bool admit(beam *self, const void *state, candidate child, pz_id *id)
{
    pz_graph *graph = &self->graph;
    *id = pz_store_find(&graph->store, state);
    if (*id != PZ_NO_ID && (*id < self->first_open || graph->nodes[*id].cost <= child.cost))
        return true;
    if (*id == PZ_NO_ID && !pz_graph_add_root(graph, state, id))
        return false;
    pz_node *node = &graph->nodes[*id];
    node->cost = child.cost;
    node->parent = child.parent;
    node->via = child.move;
    node->closed = node->estimate == PZ_HOPELESS;
    if (!node->closed && node->estimate > graph->search->max_cost - child.cost) {
        node->closed = true;
        cut_off(self);
    }
    return true;
}

static bool add_candidate(beam *self, const void *state, candidate child)
{
    pz_graph *graph = &self->graph;
    void *scratch = graph->successors.scratch;
    uint64_t key, tie = child.cost;
    if (graph->guidance) {
        key = graph->guidance->guess(graph->space.level, state, scratch);
    } else {
        tie = pz_evaluator_estimate(&graph->evaluator, state, scratch);
        if (tie == PZ_DEAD_END)
            return true;
        key = child.cost + (tie < PZ_HOPELESS ? tie : PZ_HOPELESS);
    }
    memcpy(state_of(self, self->count), state, graph->store.state_size);
    self->candidates[self->count] = child;
    return pz_open_list_push(&self->ranking, key - (key == UINT64_MAX), tie, (pz_id)self->count++);
}

static bool take_goal(beam *self, const void *state, candidate child)
{
    bool is_better = self->goal == PZ_NO_ID || child.cost < self->graph.nodes[self->goal].cost;
    return !is_better || admit(self, state, child, &self->goal);
}

static bool make_room(beam *self, size_t more)
{
    pz_budget *budget = self->graph.search->budget;
    size_t needed = self->count + more;
    return (needed < PZ_NO_ID || pz_budget_stop(budget, PZ_STOP_MEMORY)) &&
           pz_budget_reserve(budget, &self->states, &self->state_capacity, needed,
                             self->graph.store.state_size) &&
           pz_budget_reserve(budget, &self->candidates, &self->candidate_capacity, needed,
                             sizeof *self->candidates);
}

/* Whether `state` is where the node came from: a third of all children, in some games. */
static bool leads_back(const pz_graph *graph, pz_id id, const void *state)
{
    pz_id parent = graph->nodes[id].parent;
    return parent != PZ_NO_ID &&
           pz_state_equal(pz_store_state(&graph->store, parent), state, graph->store.state_size);
}

static bool expand(beam *self, pz_id id)
{
    pz_graph *graph = &self->graph;
    pz_search *search = graph->search;
    pz_successors *children = &graph->successors;
    if (!pz_meter_spend(&graph->meter, 1))
        return false;
    size_t count = pz_space_expand(&graph->space, pz_store_state(&graph->store, id), children);
    search->result->statistics.expanded++;
    search->result->statistics.generated += count;
    bool going = pz_steps_check(&graph->space, children->steps, count) && make_room(self, count);
    for (size_t i = 0; going && i < count; i++) {
        const void *state = pz_successor_state(children, i);
        pz_step step = children->steps[i];
        candidate child = { graph->nodes[id].cost + step.cost, id, step.move };
        if (leads_back(graph, id, state))
            continue;
        if (child.cost > search->max_cost)
            cut_off(self);
        else if (graph->space.is_goal(graph->space.level, state))
            going = take_goal(self, state, child);
        else
            going = add_candidate(self, state, child);
    }
    return going;
}

static void prefetch_upcoming(const beam *self)
{
    const pz_store *store = &self->graph.store;
    pz_id index = pz_open_list_upcoming(&self->ranking);
    if (index != PZ_NO_ID && store->slots)
        __builtin_prefetch(
            pz_store_home(store, pz_state_hash(state_of(self, index), store->state_size)));
}

static bool choose_next_depth(beam *self)
{
    enum { POPS_PER_POLL = 256 };
    pz_graph *graph = &self->graph;
    int64_t room = graph->search->settings->beam_width;
    for (size_t pops = 1; pz_open_list_least(&self->ranking) != UINT64_MAX; pops++) {
        if (pops % POPS_PER_POLL == 0 && !pz_budget_poll(graph->search->budget))
            return false;
        pz_id index = pz_open_list_pop(&self->ranking), id;
        const void *state = state_of(self, index);
        prefetch_upcoming(self);
        if (room == 0 && (self->narrowed || pz_store_find(&graph->store, state) == PZ_NO_ID)) {
            self->narrowed = true;
            break;
        }
        size_t known = graph->store.count;
        if (!admit(self, state, self->candidates[index], &id))
            return false;
        room -= id == known && !graph->nodes[id].closed;
    }
    pz_open_list_free(&self->ranking);
    self->count = 0;
    return true;
}

/* Pattern databases are not worth building for a beam that goes by guesses. */
static bool advance(beam *self)
{
    pz_graph *graph = &self->graph;
    pz_id id = self->first_open;
    self->first_open = (pz_id)graph->store.count;
    for (; id < self->first_open; id++)
        if (!graph->nodes[id].closed && !expand(self, id))
            return false;
    return self->goal != PZ_NO_ID ||
           (choose_next_depth(self) &&
            (graph->guidance || pz_evaluator_review(&graph->evaluator, graph->search)));
}

static pz_status solve(beam *self, pz_search *search)
{
    pz_graph *graph = &self->graph;
    pz_status status;
    if (!pz_graph_begin(graph, search, PZ_GRAPH_GUIDED | PZ_GRAPH_GUESSES, &status))
        return status;
    while (self->goal == PZ_NO_ID && self->first_open < graph->store.count)
        if (!advance(self))
            return pz_search_failure(search);
    if (self->goal != PZ_NO_ID)
        return pz_graph_solved(graph, self->goal);
    return self->narrowed ? PZ_STATUS_GAVE_UP : pz_graph_exhausted(graph);
}

static pz_status run(pz_search *search)
{
    beam self = { .ranking = { .budget = search->budget }, .goal = PZ_NO_ID };
    pz_status status = solve(&self, search);
    pz_open_list_free(&self.ranking);
    pz_memory_free(self.states);
    pz_memory_free(self.candidates);
    pz_graph_close(&self.graph);
    return status;
}

const pz_strategy pz_beam_strategy = {
    .name = "beam",
    .summary = "the best few states of each depth; may find nothing",
    .satisficing = true,
    .heeds = PZ_NAMES("beam_width", "store", PZ_EVALUATOR_KEYS),
    .lacks = pz_guessing_graph_lacks,
    .run = run,
};
