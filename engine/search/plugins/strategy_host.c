#include "search/plugins/strategy_host.h"

#include "search/first_optimal_path.h"
#include "search/parallel/hda.h"

#include <setjmp.h>

_Static_assert(PZ_START_NODE == PZ_START && sizeof(pz_node_id) == sizeof(pz_id),
               "a strategy's nodes are those of the graph");

typedef struct kept_list {
    pz_open_list list;
    struct kept_list *earlier;
} kept_list;

typedef struct hosted_run {
    pz_strategy_host host; /* first, so that a service can find the rest */
    const char *name;
    pz_search *search;
    pz_graph *graph; /* those of `hda`, which stays whole since the strategy knows its ids */
    pz_dominance_table *dominance;
    size_t child_count;
    unsigned pops;
    pz_path offered;
    bool offered_too_dear;

    pz_hda hda;
    bool is_in_batch;

    kept_list *lists;
    void **arrays;
    size_t array_count, array_capacity;
    jmp_buf escape;
} hosted_run;

static hosted_run *run_of(pz_strategy_host *host)
{
    return (hosted_run *)host;
}

/* Unwinds the strategy after a failure, which has set the query's error or stopped its budget. */
static void require(hosted_run *self, bool succeeded)
{
    if (!succeeded)
        longjmp(self->escape, 1);
}

/* Blames the strategy for `fault`, and unwinds it, unless the promise `holds`. */
static void insist(hosted_run *self, bool holds, const char *fault)
{
    require(self, holds || pz_error_set(self->search->space.query.error, PZ_ERROR_PLUGIN,
                                        "strategy %s %s", self->name, fault));
}

static void poll_limits(pz_strategy_host *host)
{
    require(run_of(host), pz_budget_poll(run_of(host)->search->budget));
}

/* ---- Nodes ---- */

static pz_node *node_at(hosted_run *self, pz_node_id id)
{
    insist(self, id < self->graph->store.count, "names a node that does not exist");
    return &self->graph->nodes[id];
}

/* For a service that changes the graph, which a batch is in the middle of doing. */
static hosted_run *run_outside_batch(pz_strategy_host *host)
{
    insist(run_of(host), !run_of(host)->is_in_batch, "searches on from inside pz_expand_batch");
    return run_of(host);
}

/* Returns whether the node needs its children. */
static bool close_node(hosted_run *self, pz_node_id id)
{
    pz_node *node = node_at(self, id);
    insist(self, node->cost != PZ_UNREACHED, "expands a node to which no path was taken");
    node->closed = true;
    bool dominated;
    require(self, pz_dominance_table_insert(self->dominance, self->graph, id, &dominated));
    return !dominated;
}

static size_t expand(pz_strategy_host *host, pz_node_id id)
{
    hosted_run *self = run_outside_batch(host);
    if (!close_node(self, id))
        return self->child_count = 0;
    require(self, pz_graph_expand(self->graph, id));
    return self->child_count = self->graph->successors.count;
}

static pz_graph *graph_with_child(pz_strategy_host *host, size_t child)
{
    hosted_run *self = run_of(host);
    insist(self, child < self->child_count, "names a child that the last expansion did not make");
    return self->graph;
}

static bool relax(pz_strategy_host *host, size_t child)
{
    return pz_graph_relax(graph_with_child(host, child), child);
}

static bool consider(pz_strategy_host *host, size_t child)
{
    return pz_graph_consider(graph_with_child(host, child), child);
}

static pz_node_facts facts(pz_strategy_host *host, pz_node_id id)
{
    const pz_node *node = node_at(run_of(host), id);
    pz_cost left = node->estimate;
    return (pz_node_facts){ node->cost, left == PZ_HOPELESS ? PZ_DEAD_END : left, node->goal,
                            node->closed };
}

static const void *state_of(pz_strategy_host *host, pz_node_id id)
{
    node_at(run_of(host), id);
    return pz_store_state(&run_of(host)->graph->store, id);
}

static uint64_t guess(pz_strategy_host *host, pz_node_id id)
{
    node_at(run_of(host), id);
    return pz_graph_guess(run_of(host)->graph, id);
}

static bool improve_estimates(pz_strategy_host *host)
{
    bool changed = false;
    require(run_of(host), pz_graph_review(run_outside_batch(host)->graph, &changed));
    return changed;
}

/* ---- Open lists, batches and memory ---- */

static pz_open_list *new_open_list(pz_strategy_host *host)
{
    hosted_run *self = run_of(host);
    kept_list *kept = pz_budget_alloc(self->search->budget, 1, sizeof *kept);
    require(self, kept);
    *kept = (kept_list){ { .budget = self->search->budget }, self->lists };
    self->lists = kept;
    return &kept->list;
}

static void push(pz_strategy_host *host, pz_open_list *list, uint64_t key, uint64_t tie,
                 pz_node_id id)
{
    node_at(run_of(host), id);
    /* The greatest key would pass for an empty list. */
    require(run_of(host), pz_open_list_push(list, key - (key == UINT64_MAX), tie, id));
}

static bool pop(pz_strategy_host *host, pz_open_list *list, uint64_t *key, pz_node_id *id)
{
    enum { POPS_PER_POLL = 1024 };
    hosted_run *self = run_of(host);
    if (++self->pops % POPS_PER_POLL == 0)
        poll_limits(host);
    if ((*key = pz_open_list_least(list)) == UINT64_MAX)
        return false;
    *id = pz_open_list_pop(list);
    pz_graph_prefetch(self->graph, pz_open_list_upcoming(list));
    return true;
}

static void clear(pz_strategy_host *host, pz_open_list *list)
{
    (void)host;
    pz_open_list_free(list);
}

typedef struct batch {
    hosted_run *run;
    pz_open_list *list;
    uint64_t key;
    pz_enqueue_fn *enqueue;
    pz_id goal; /* the cheapest is queued last, so that no later arrival buries it; or PZ_NO_ID */
} batch;

static bool hand_back(void *context, pz_slice slice, pz_id id)
{
    (void)slice;
    batch *self = context;
    const pz_node *nodes = self->run->graph->nodes;
    if (nodes[id].goal && (self->goal == PZ_NO_ID || nodes[id].cost <= nodes[self->goal].cost)) {
        pz_id dearer = self->goal;
        self->goal = id;
        id = dearer;
    }
    if (id != PZ_NO_ID && id != self->goal)
        self->enqueue(&self->run->host, self->list, id);
    return true;
}

static bool choose(void *context, pz_slice slice, pz_id *ids, size_t *count)
{
    const batch *self = context;
    hosted_run *run = self->run;
    size_t taken = pz_hda_take(run->graph, self->list, self->key, ids, *count);
    *count = 0;
    for (size_t i = 0; i < taken; i++) {
        const pz_node *node = &run->graph->nodes[ids[i]];
        if (node->goal)
            hand_back(context, slice, ids[i]);
        else if (!node->closed && node->estimate != PZ_HOPELESS && close_node(run, ids[i]))
            ids[(*count)++] = ids[i];
    }
    return true;
}

/* Unwinding from the middle of it is safe: a whole graph has no other threads. */
static void expand_batch(pz_strategy_host *host, pz_open_list *list, uint64_t key,
                         pz_enqueue_fn *enqueue)
{
    hosted_run *self = run_outside_batch(host);
    pz_hda *hda = &self->hda;
    if (!hda->exchange && pz_hda_is_due(hda, key)) {
        pz_exchange *exchange = pz_hda_new_exchange(hda);
        require(self, exchange && pz_hda_begin(hda, exchange));
    }
    key -= key == UINT64_MAX;
    if (!hda->exchange || pz_open_list_least(list) > key)
        return;
    batch taken = { self, list, key, enqueue, PZ_NO_ID };
    self->is_in_batch = true;
    pz_meter_finish(&self->graph->meter);
    require(self, pz_hda_superstep(hda, &(pz_hda_policy){ choose, hand_back, &taken }));
    self->is_in_batch = false;
    if (taken.goal != PZ_NO_ID)
        enqueue(host, list, taken.goal);
}

/* The place that holds `array` until the run ends; a new one for NULL. */
static void **place_of(hosted_run *self, const void *array)
{
    for (size_t i = self->array_count; array && i-- > 0;)
        if (self->arrays[i] == array)
            return &self->arrays[i];
    insist(self, !array, "asks for more room in memory that did not come from pz_reserve");
    require(self, pz_budget_reserve(self->search->budget, &self->arrays, &self->array_capacity,
                                    self->array_count + 1, sizeof *self->arrays));
    self->arrays[self->array_count] = NULL;
    return &self->arrays[self->array_count++];
}

static void *reserve(pz_strategy_host *host, void *array, size_t *capacity, size_t needed,
                     size_t size)
{
    hosted_run *self = run_of(host);
    void **place = place_of(self, array);
    size_t before = *capacity;
    require(self, pz_budget_reserve(self->search->budget, place, capacity, needed, size));
    memset((char *)*place + before * size, 0, (*capacity - before) * size);
    return *place;
}

/* ---- States without nodes ---- */

static const pz_successors *successors(pz_strategy_host *host, const void *state)
{
    hosted_run *self = run_of(host);
    self->child_count = 0;
    require(self, pz_graph_generate(self->graph, state));
    return &self->graph->successors;
}

static bool is_goal(pz_strategy_host *host, const void *state)
{
    const pz_space *space = &run_of(host)->graph->space;
    return space->is_goal(space->level, state);
}

static pz_cost estimate(pz_strategy_host *host, const void *state)
{
    const pz_graph *graph = run_of(host)->graph;
    return pz_evaluator_estimate(&graph->evaluator, state, graph->successors.scratch);
}

/* ---- Results ---- */

/* Plays the offered path, and makes it the result's if it is the best so far. */
static void judge_offer(hosted_run *self)
{
    pz_search *search = self->search;
    pz_result *result = search->result;
    pz_cost cost;
    bool solves;
    require(self, pz_search_play(search, &self->offered, &cost, &solves));
    insist(self, solves, "offers moves that are not a solution");
    self->offered_too_dear |= cost > search->max_cost;
    if (cost > search->max_cost || (result->has_solution && cost >= result->cost))
        return;
    pz_path worse = result->path;
    result->path = self->offered;
    self->offered = worse;
    pz_search_solved(search, cost);
    if (cost < search->budget->best_cost)
        search->budget->best_cost = cost;
}

static void offer(pz_strategy_host *host, pz_node_id goal)
{
    hosted_run *self = run_of(host);
    node_at(self, goal);
    require(self, pz_graph_path_to(self->graph, goal, &self->offered));
    judge_offer(self);
}

static void offer_moves(pz_strategy_host *host, const pz_move *moves, size_t count)
{
    hosted_run *self = run_of(host);
    self->offered.length = 0;
    for (size_t i = 0; i < count; i++)
        require(self, pz_path_push(&self->offered, moves[i], self->search->budget));
    judge_offer(self);
}

static void prove(pz_strategy_host *host, pz_cost bound)
{
    pz_search *search = run_of(host)->search;
    require(run_of(host), bound <= search->result->lower_bound || pz_search_prove(search, bound));
}

static const pz_strategy_host services = {
    .expand = expand,
    .relax = relax,
    .consider = consider,
    .facts = facts,
    .state_of = state_of,
    .guess = guess,
    .improve_estimates = improve_estimates,
    .new_open_list = new_open_list,
    .push = push,
    .pop = pop,
    .clear = clear,
    .expand_batch = expand_batch,
    .successors = successors,
    .estimate = estimate,
    .is_goal = is_goal,
    .offer = offer,
    .offer_moves = offer_moves,
    .prove = prove,
    .reserve = reserve,
    .poll = poll_limits,
};

/* ---- A run ---- */

static pz_status conclude(hosted_run *self, pz_status claimed)
{
    insist(self,
           claimed == PZ_STATUS_SOLVED || claimed == PZ_STATUS_UNSOLVABLE ||
               claimed == PZ_STATUS_GAVE_UP,
           "returns a status that only the engine may give");
    if (self->search->result->has_solution)
        return PZ_STATUS_SOLVED;
    if (self->offered_too_dear)
        return pz_search_inconclusive(self->search);
    insist(self, claimed != PZ_STATUS_SOLVED,
           "says that it has solved the level, but offers nothing");
    return claimed == PZ_STATUS_UNSOLVABLE ? pz_graph_exhausted(self->graph) : claimed;
}

static pz_status call(hosted_run *self, const pz_strategy_plugin *plugin)
{
    if (setjmp(self->escape))
        return pz_search_failure(self->search);
    return conclude(self, plugin->run(&self->host));
}

static pz_status open_and_call(hosted_run *self, const pz_strategy_plugin *plugin)
{
    pz_search *search = self->search;
    unsigned flags = (plugin->uses & PZ_USES_ESTIMATES ? PZ_GRAPH_GUIDED : 0) |
                     (plugin->uses & PZ_USES_GUIDANCE ? PZ_GRAPH_GUESSES : 0);
    pz_status status;
    if (!pz_graph_begin(self->graph, search, flags, &status))
        return status;
    if ((plugin->uses & PZ_USES_DOMINANCE) && !pz_dominance_table_open(self->dominance, search))
        return pz_search_failure(search);

    self->host.start = search->space.start;
    self->host.state_size = search->space.shape.state_size;
    self->host.costs = search->space.shape.costs;
    self->host.has_guidance = self->graph->guidance;
    self->host.children = self->graph->children;
    self->host.steps = self->graph->successors.steps;
    return call(self, plugin);
}

static void free_strategy_memory(hosted_run *self)
{
    for (kept_list *earlier, *kept = self->lists; kept; kept = earlier) {
        earlier = kept->earlier;
        pz_open_list_free(&kept->list);
        pz_memory_free(kept);
    }
    for (size_t i = 0; i < self->array_count; i++)
        pz_memory_free(self->arrays[i]);
    pz_memory_free(self->arrays);
    pz_path_free(&self->offered);
}

pz_status pz_strategy_host_run(pz_search *search, const pz_strategy_plugin *plugin,
                               const void *options, bool first_path)
{
    hosted_run self = {
        .host = services, .name = plugin->name, .search = search, .hda.keeps_ids = true
    };
    self.host.options = options;
    pz_hda_init(&self.hda);
    self.graph = &self.hda.partitions.whole.graph;
    self.dominance = &self.hda.partitions.whole.dominance;
    pz_status status = open_and_call(&self, plugin);
    free_strategy_memory(&self);
    const pz_result *result = search->result;
    if (first_path && status == PZ_STATUS_SOLVED && result->cost == result->lower_bound)
        status = pz_first_path(&self.hda.partitions);
    pz_hda_close(&self.hda);
    pz_thread_exchange_free(self.hda.exchange);
    return status;
}
