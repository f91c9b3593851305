/* Dijkstra's search from the start and from the goals at once, until the two have met on a path
 * that no other can beat.
 *
 * With a heuristic the forward side is A*. A state that the backward side has not closed is at
 * least that side's reach from a goal, so each state is judged by the greater of the two.
 *
 * Goals may be too many to list. So after the first few, listing one counts as a step of the
 * backward side, whose reach is 0 until it has them all.
 *
 * A long search goes on in the supersteps of parallel/hda.h. A state has the same owner on both
 * sides, so they meet there without a message. */
#include "search/first_optimal_path.h"
#include "search/parallel/hda.h"

#include <puzzle/ext/reverse.h>

typedef enum side { FORWARD, BACKWARD, SIDES } side;

/* Each side has a list of that number, by cost. In the third are the forward nodes whose estimate
 * was above the reach, by cost plus estimate. */
enum { DISTANT = SIDES, LISTS };

/* What one slice has of both sides. */
typedef struct frontier {
    alignas(PZ_CACHE_LINE) pz_open_list open[LISTS];
    size_t queued[SIDES]; /* entries in the lists */
    pz_cost best;         /* of the paths on which the sides have met here, or PZ_UNREACHED */
    pz_id meeting[SIDES]; /* the middle of that path */
} frontier;

/* All slices together. */
typedef struct totals {
    uint64_t least[LISTS];
    size_t queued[SIDES];
    pz_cost best;
    unsigned best_slice;
} totals;

typedef struct bidirectional {
    pz_hda sides[SIDES];
    frontier frontiers[PZ_SLICES];
    pz_search *search;
    const pz_reverse *reverse;
    pz_exchange *exchange; /* NULL until supersteps begin */
    totals all;            /* before this step */
    unsigned list;         /* that this step works off */

    void *goal; /* room for one */
    uint64_t goals_listed;
    bool has_all_goals;
    bool forward_only; /* there is no room for the predecessors of a state */
} bidirectional;

static const char *lacks(const pz_search *search)
{
    return pz_space_extension(&search->space, PZ_EXT_REVERSE) ? NULL : "the reverse extension";
}

static pz_partitions *partitions_of(bidirectional *self, side here)
{
    return &self->sides[here].partitions;
}

static pz_graph *graph_of(const bidirectional *self, side here, unsigned partition)
{
    return &self->sides[here].partitions.local[partition].graph;
}

static side side_of(unsigned list)
{
    return list == BACKWARD ? BACKWARD : FORWARD;
}

/* Every state nearer than this to a goal is closed on the backward side. */
static pz_cost backward_reach(const bidirectional *self)
{
    return self->all.least[BACKWARD];
}

static void take_stock(bidirectional *self)
{
    totals all = { { PZ_NO_KEY, PZ_NO_KEY, PZ_NO_KEY }, .best = PZ_UNREACHED };
    for (unsigned i = 0; i < self->sides[FORWARD].slices; i++) {
        const frontier *each = &self->frontiers[i];
        for (unsigned list = 0; list < LISTS; list++) {
            uint64_t least = pz_open_list_least(&each->open[list]);
            all.least[list] = least < all.least[list] ? least : all.least[list];
        }
        all.queued[FORWARD] += each->queued[FORWARD];
        all.queued[BACKWARD] += each->queued[BACKWARD];
        all.best_slice = each->best < all.best ? i : all.best_slice;
        all.best = each->best < all.best ? each->best : all.best;
    }
    self->all = all;
}

/* Empties the lists, and forgets the best costs. */
static void clear_frontiers(bidirectional *self)
{
    for (frontier *each = self->frontiers; each < self->frontiers + PZ_SLICES; each++) {
        for (unsigned list = 0; list < LISTS; list++) {
            pz_open_list_free(&each->open[list]);
            each->open[list].budget = self->search->budget;
        }
        each->queued[FORWARD] = each->queued[BACKWARD] = 0;
        each->best = PZ_UNREACHED;
    }
}

/* ---- Reaching nodes ---- */

static void look_for_twin(bidirectional *self, side here, pz_slice slice, pz_id id)
{
    pz_graph *graph = graph_of(self, here, slice.partition);
    pz_graph *other = graph_of(self, !here, slice.partition);
    pz_id twin = pz_store_find(&other->store, pz_store_state(&graph->store, id));
    if (twin == PZ_NO_ID || other->nodes[twin].cost == PZ_UNREACHED)
        return;
    frontier *own = &self->frontiers[slice.number];
    pz_cost total = graph->nodes[id].cost + other->nodes[twin].cost;
    if (total > self->search->max_cost) {
        graph->cut_off = other->cut_off = true;
    } else if (total < own->best) {
        own->best = total;
        own->meeting[here] = id;
        own->meeting[!here] = twin;
    }
}

/* Looks on the other side for a node that has a new path, and queues it if it is open. */
static bool reach(bidirectional *self, side here, pz_slice slice, pz_id id)
{
    look_for_twin(self, here, slice, id);
    const pz_node *node = &graph_of(self, here, slice.partition)->nodes[id];
    if (node->estimate == PZ_HOPELESS || node->closed)
        return true;
    frontier *own = &self->frontiers[slice.number];
    own->queued[here]++;
    if (node->estimate > backward_reach(self))
        return pz_open_list_push(&own->open[DISTANT], node->cost + node->estimate, node->estimate,
                                 id);
    return pz_open_list_push(&own->open[here], node->cost, node->estimate, id);
}

static bool add_root(bidirectional *self, side here, const void *state)
{
    pz_slice slice = pz_hda_slice_of(&self->sides[here], state);
    pz_id id;
    return pz_graph_add_root(graph_of(self, here, slice.partition), state, &id) &&
           reach(self, here, slice, id);
}

static bool list_goal(bidirectional *self)
{
    const pz_space *space = &self->search->space;
    memset(self->goal, 0, space->shape.state_size);
    self->has_all_goals = !self->reverse->goal(space->level, self->goals_listed++, self->goal,
                                               partitions_of(self, BACKWARD)->whole.graph.scratch);
    return pz_budget_poll(self->search->budget) &&
           (self->has_all_goals || add_root(self, BACKWARD, self->goal));
}

static bool list_first_goals(bidirectional *self)
{
    enum { MOST_BYTES = 256 << 10 };
    size_t size = self->search->space.shape.state_size;
    self->goal = pz_budget_alloc(self->search->budget, 1, size);
    bool going = self->goal != NULL;
    while (going && !self->has_all_goals &&
           self->goals_listed * (size + sizeof(pz_node)) < MOST_BYTES)
        going = list_goal(self);
    return going;
}

/* Both sides hash: the backward one meets states that the level cannot reach, and that have no rank
 * of their own. */
static bool open_sides(bidirectional *self)
{
    enum { MEMORY_SHARE = 2 };
    pz_search *search = self->search;
    pz_space reversed = pz_search_unpruned(search);
    if (self->reverse->predecessors) {
        reversed.successors = self->reverse->predecessors;
        reversed.shape.max_successors = self->reverse->max_predecessors(reversed.level);
    }
    size_t room = pz_memory_available(search->budget->memory) / MEMORY_SHARE;
    self->forward_only =
        reversed.shape.max_successors > room / (reversed.shape.state_size + sizeof(pz_step));
    if (self->forward_only)
        reversed.shape.max_successors = 0;
    return pz_graph_open(graph_of(self, FORWARD, 0), search, &search->space,
                         PZ_GRAPH_HASHED | PZ_GRAPH_GUIDED) &&
           pz_graph_open(graph_of(self, BACKWARD, 0), search, &reversed, PZ_GRAPH_HASHED) &&
           add_root(self, FORWARD, search->space.start) && list_first_goals(self);
}

/* ---- Steps ---- */

/* A node that has left the list is closed, unless it now belongs in another. */
static bool choose(void *context, pz_slice slice, pz_id *ids, size_t *count)
{
    bidirectional *self = context;
    side here = side_of(self->list);
    frontier *own = &self->frontiers[slice.number];
    pz_graph *graph = graph_of(self, here, slice.partition);
    size_t taken =
        pz_hda_take(graph, &own->open[self->list], self->all.least[self->list], ids, *count);
    *count = 0;
    for (size_t i = 0; i < taken; i++) {
        pz_node *node = &graph->nodes[ids[i]];
        if (self->list == DISTANT && node->estimate < backward_reach(self)) {
            if (!pz_open_list_push(&own->open[FORWARD], node->cost, node->estimate, ids[i]))
                return false;
            continue;
        }
        own->queued[here]--;
        if (!node->closed)
            ids[(*count)++] = ids[i];
        node->closed = true;
    }
    return true;
}

/* The forward side may come upon a goal that is not listed yet. */
static bool improved(void *context, pz_slice slice, pz_id id)
{
    bidirectional *self = context;
    const pz_graph *graph = graph_of(self, side_of(self->list), slice.partition);
    return reach(self, side_of(self->list), slice, id) &&
           (self->has_all_goals || !graph->nodes[id].goal ||
            add_root(self, BACKWARD, pz_store_state(&graph->store, id)));
}

static bool expand_one(bidirectional *self)
{
    pz_graph *graph = graph_of(self, side_of(self->list), 0);
    pz_id id;
    size_t count = 1;
    if (!choose(self, (pz_slice){ 0 }, &id, &count) || (count && !pz_graph_expand(graph, id)))
        return false;
    for (size_t i = 0; count && i < graph->successors.count; i++)
        if (pz_graph_relax(graph, i) && !improved(self, (pz_slice){ 0 }, graph->children[i]))
            return false;
    /* Each meter keeps the node limit exactly only if it has heard of the other's nodes. */
    if (self->search->budget->node_limit != UINT64_MAX)
        pz_meter_finish(&graph->meter);
    return true;
}

static bool step(bidirectional *self, unsigned list)
{
    if (list == BACKWARD && !self->has_all_goals)
        return list_goal(self);
    self->list = list;
    if (!self->exchange)
        return expand_one(self);
    side here = side_of(list);
    const pz_hda_policy policy = { choose, improved, self, partitions_of(self, !here) };
    return pz_hda_superstep(&self->sides[here], &policy) && pz_budget_poll(self->search->budget);
}

/* About how many entries of the side's own list have its least key. */
static size_t layer_size(const bidirectional *self, side here)
{
    size_t size = 0;
    for (unsigned i = 0; i < self->sides[here].slices; i++)
        size += pz_open_list_count(&self->frontiers[i].open[here], self->all.least[here]);
    return size;
}

static size_t count_stored(const bidirectional *self, side here)
{
    size_t count = 0;
    for (unsigned i = 0; i < self->sides[here].partitions.count; i++)
        count += graph_of(self, here, i)->store.count;
    return count;
}

/* Either side can raise the near bound, and the one with the smaller layer does. While the estimate
 * says more than the reach, the backward side gets only a small share. */
static unsigned next_list(const bidirectional *self, bool is_near)
{
    enum { FORWARD_SHARE = 8 };
    bool is_backward =
        is_near ? layer_size(self, BACKWARD) < layer_size(self, FORWARD)
                : count_stored(self, BACKWARD) * FORWARD_SHARE < count_stored(self, FORWARD);
    return is_backward && !self->forward_only ? BACKWARD : is_near ? FORWARD : DISTANT;
}

static bool reach_again(bidirectional *self, side here, unsigned partition)
{
    const pz_graph *graph = graph_of(self, here, partition);
    for (pz_id id = 0; id < graph->store.count; id++)
        if (graph->nodes[id].cost != PZ_UNREACHED &&
            !reach(self, here,
                   pz_hda_slice_of(&self->sides[here], pz_store_state(&graph->store, id)), id))
            return false;
    return true;
}

static bool begin_supersteps(bidirectional *self)
{
    clear_frontiers(self);
    bool ready = (self->exchange = pz_hda_new_exchange(&self->sides[FORWARD])) &&
                 pz_hda_begin(&self->sides[BACKWARD], self->exchange) &&
                 pz_hda_begin(&self->sides[FORWARD], self->exchange);
    for (unsigned i = 0; ready && i < self->exchange->partitions; i++)
        ready = reach_again(self, FORWARD, i) && reach_again(self, BACKWARD, i);
    return ready;
}

/* False if it was stopped before the best meeting was proved. */
static bool close_in(bidirectional *self)
{
    const totals *all = &self->all;
    for (take_stock(self); all->queued[FORWARD] && all->queued[BACKWARD]; take_stock(self)) {
        pz_cost near = all->least[FORWARD] == PZ_NO_KEY
                           ? PZ_NO_KEY
                           : all->least[FORWARD] + backward_reach(self);
        pz_cost bound = near < all->least[DISTANT] ? near : all->least[DISTANT];
        if (bound >= all->best)
            break;
        bool is_due = !self->exchange && pz_hda_is_due(&self->sides[FORWARD], bound) &&
                      pz_hda_would_pay(&self->sides[BACKWARD]);
        if (!pz_search_prove(self->search, bound) ||
            !(is_due ? begin_supersteps(self)
                     : step(self, next_list(self, near < all->least[DISTANT]))))
            return false;
    }
    return true;
}

/* ---- The answer ---- */

static pz_status join_halves(bidirectional *self)
{
    unsigned partition = pz_hda_slice(&self->sides[FORWARD], self->all.best_slice).partition;
    const pz_id *meeting = self->frontiers[self->all.best_slice].meeting;
    pz_partitions *forward = partitions_of(self, FORWARD);
    bool traced = pz_partitions_trace(forward, (pz_node_ref){ partition, meeting[FORWARD] }) &&
                  pz_partitions_trace_back(partitions_of(self, BACKWARD),
                                           (pz_node_ref){ partition, meeting[BACKWARD] },
                                           &forward->whole.graph.successors);
    return traced ? pz_search_price(self->search) : pz_search_failure(self->search);
}

static pz_cost raise_estimate(const void *context, const void *state, pz_cost estimate)
{
    const bidirectional *self = context;
    unsigned owner = pz_partitions_owner(&self->sides[BACKWARD].partitions, state,
                                         self->search->space.shape.state_size);
    const pz_graph *graph = graph_of(self, BACKWARD, owner);
    pz_id id = pz_store_find(&graph->store, state);
    pz_cost known =
        id != PZ_NO_ID && graph->nodes[id].closed ? graph->nodes[id].cost : backward_reach(self);
    return known > estimate ? known : estimate;
}

static pz_status find_first_path(bidirectional *self)
{
    for (unsigned i = 0; i < partitions_of(self, FORWARD)->count; i++)
        if (!pz_graph_refine(graph_of(self, FORWARD, i), raise_estimate, self))
            return pz_search_failure(self->search);
    return pz_first_path(partitions_of(self, FORWARD));
}

static pz_status solve(bidirectional *self)
{
    pz_search *search = self->search;
    bool proved = open_sides(self) && close_in(self);
    take_stock(self);
    clear_frontiers(self);

    bool has_met = self->all.best != PZ_UNREACHED;
    if (!proved) {
        if (has_met && pz_search_failure(search) == PZ_STATUS_LIMIT)
            join_halves(self);
        return pz_search_failure(search);
    }
    if (!has_met) {
        pz_partitions *spent = partitions_of(self, self->all.queued[FORWARD] ? BACKWARD : FORWARD);
        spent->whole.graph.cut_off = pz_partitions_cut_off(spent);
        return pz_graph_exhausted(&spent->whole.graph);
    }
    pz_search_prove(search, self->all.best);
    pz_status status = join_halves(self);
    if (status != PZ_STATUS_SOLVED || !search->first_path || search->cost_only)
        return status;
    return find_first_path(self);
}

static pz_status run(pz_search *search)
{
    bidirectional self = { .search = search,
                           .reverse = pz_space_extension(&search->space, PZ_EXT_REVERSE) };
    pz_hda_init(&self.sides[FORWARD]);
    pz_hda_init(&self.sides[BACKWARD]);
    clear_frontiers(&self);
    pz_status status = solve(&self);
    pz_memory_free(self.goal);
    pz_hda_close(&self.sides[FORWARD]);
    pz_hda_close(&self.sides[BACKWARD]);
    pz_thread_exchange_free(self.exchange);
    return status;
}

const pz_strategy pz_bidirectional_strategy = {
    .name = "bidirectional",
    .summary = "from the start and the goals at once; optimal",
    .heeds = PZ_NAMES(PZ_EVALUATOR_KEYS),
    .lacks = lacks,
    .run = run,
};
