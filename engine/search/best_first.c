#include "search/best_first.h"

#include "search/first_optimal_path.h"

static pz_partition *init(pz_best_first *self, pz_search *search, pz_priority priority)
{
    *self = (pz_best_first){
        .reopens = true, .search = search, .priority = priority, .proves = priority.weight <= 1
    };
    pz_hda_init(&self->hda);
    for (size_t i = 0; i < PZ_SLICES; i++)
        self->frontiers[i].open.budget = search->budget;
    return &self->hda.partitions.whole;
}

bool pz_best_first_open(pz_best_first *self, pz_search *search, pz_priority priority,
                        pz_status *status)
{
    pz_partition *whole = init(self, search, priority);
    if (!pz_graph_begin(&whole->graph, search, priority.weight > 0 ? PZ_GRAPH_GUIDED : 0, status))
        return false;
    if (pz_dominance_table_open(&whole->dominance, search))
        return true;
    *status = pz_search_failure(search);
    return false;
}

void pz_best_first_open_distributed(pz_best_first *self, pz_search *search, pz_exchange *exchange,
                                    bool keeps_ties)
{
    pz_partition *whole = init(self, search, (pz_priority){ .weight = 1 });
    pz_id start;
    bool opened =
        pz_graph_open(&whole->graph, search, &search->space, PZ_GRAPH_GUIDED | PZ_GRAPH_HASHED) &&
        pz_graph_add_root(&whole->graph, search->space.start, &start) &&
        pz_dominance_table_open(&whole->dominance, search);
    self->keeps_ties = whole->dominance.strict = keeps_ties;
    /* A checkpoint may be resumed under a higher search.max_cost, so no path is dropped for that.
     */
    whole->graph.max_cost = PZ_COST_MAX;
    self->hda.exchange = exchange;
    exchange->sound = opened && pz_hda_begin(&self->hda, exchange);
}

static void free_open_lists(pz_best_first *self)
{
    for (unsigned i = 0; i < self->hda.slices; i++)
        pz_open_list_free(&self->frontiers[i].open);
}

void pz_best_first_close(pz_best_first *self)
{
    free_open_lists(self);
    pz_hda_close(&self->hda);
    pz_thread_exchange_free(self->own_exchange);
}

/* ---- Open nodes ---- */

static uint64_t key_of(const pz_best_first *self, const pz_node *node)
{
    uint64_t estimate = node->estimate;
    if (self->proves)
        return node->cost + estimate;
    double weighted = (double)estimate * self->priority.weight;
    return node->cost + (weighted < (double)PZ_HOPELESS ? (uint64_t)weighted : PZ_HOPELESS);
}

static bool is_wanted(const pz_best_first *self, uint64_t key, uint64_t goal_key)
{
    return key < goal_key || (key == goal_key && self->keeps_ties && key != PZ_NO_KEY);
}

/* A goal is only noted: a cheaper path may still be queued. */
static inline bool enqueue(const pz_best_first *self, pz_open_nodes *frontier, const pz_node *node,
                           pz_id id)
{
    uint64_t key = key_of(self, node);
    if (node->estimate == PZ_HOPELESS || !is_wanted(self, key, frontier->goal_key))
        return true;
    if (!node->goal)
        return pz_open_list_push(&frontier->open, key, node->estimate, id);
    frontier->goal = id;
    frontier->goal_key = key;
    return true;
}

static bool improved(void *context, pz_slice slice, pz_id id)
{
    pz_best_first *self = context;
    const pz_graph *graph = &self->hda.partitions.local[slice.partition].graph;
    return enqueue(self, &self->frontiers[slice.number], &graph->nodes[id], id);
}

static bool enqueue_open_nodes(pz_best_first *self)
{
    enum { NODES_PER_POLL = 1 << 14 };
    free_open_lists(self);
    for (unsigned i = 0; i < self->hda.partitions.count; i++) {
        const pz_graph *graph = &self->hda.partitions.local[i].graph;
        for (pz_id id = 0; id < graph->store.count; id++) {
            if ((id + 1) % NODES_PER_POLL == 0 && !pz_budget_poll(self->search->budget))
                return false;
            if (!graph->nodes[id].closed && graph->nodes[id].cost != PZ_UNREACHED &&
                !improved(self, pz_hda_slice_of(&self->hda, pz_store_state(&graph->store, id)), id))
                return false;
        }
    }
    return true;
}

/* Lets the estimates improve, and queues the open nodes anew if they do. */
static bool review(pz_best_first *self)
{
    bool estimates_changed;
    return pz_partitions_review(&self->hda.partitions, &estimates_changed) &&
           (!estimates_changed || enqueue_open_nodes(self));
}

static void take_stock(pz_best_first *self)
{
    const pz_partitions *partitions = &self->hda.partitions;
    self->all = (pz_partition_report){ PZ_NO_KEY, PZ_NO_KEY, 0, pz_partitions_cut_off(partitions) };
    for (unsigned i = 0; i < self->hda.slices; i++) {
        const pz_open_nodes *frontier = &self->frontiers[i];
        pz_partition_report_merge(
            &self->all, (pz_partition_report){ pz_open_list_least(&frontier->open),
                                               frontier->goal_key, partitions->first + i });
    }
}

/* ---- In supersteps ---- */

static bool choose(void *context, pz_slice slice, pz_id *ids, size_t *count)
{
    pz_best_first *self = context;
    pz_partition *partition = &self->hda.partitions.local[slice.partition];
    pz_open_list *open = &self->frontiers[slice.number].open;
    size_t taken = pz_hda_take(&partition->graph, open, self->all.least, ids, *count);

    /* With varied costs few nodes share the least key, and processes would do little but wait. */
    const pz_exchange *exchange = self->hda.exchange;
    size_t fewest = *count < exchange->fewest_nodes ? *count : exchange->fewest_nodes;
    if (exchange->is_distributed && self->search->space.shape.costs != PZ_COSTS_UNIT &&
        taken < fewest && self->all.best > 0)
        taken +=
            pz_hda_take(&partition->graph, open, self->all.best - 1, ids + taken, fewest - taken);
    return pz_partition_close_nodes(partition, ids, taken, count);
}

/* All nodes with a key below the optimum must be expanded, and their order is free. */
static pz_status run_supersteps(pz_best_first *self)
{
    pz_search *search = self->search;
    pz_exchange *exchange = self->hda.exchange;
    const pz_hda_policy policy = { choose, improved, self };
    for (;;) {
        take_stock(self);
        if (!exchange->agree(exchange, &self->all))
            return pz_search_failure(search);
        if (!is_wanted(self, self->all.least, self->all.best))
            return PZ_STATUS_SOLVED;
        if (!pz_search_prove(search, self->all.least))
            return pz_search_failure(search);
        if (pz_search_should_yield(search))
            return PZ_STATUS_GAVE_UP;
        exchange->sound = pz_hda_superstep(&self->hda, &policy) && review(self);
    }
}

static bool begin_supersteps(pz_best_first *self)
{
    pz_open_list_free(&self->frontiers->open);
    if (!(self->own_exchange = pz_hda_new_exchange(&self->hda)) ||
        !pz_hda_begin(&self->hda, self->own_exchange))
        return false;
    self->frontiers->goal_key = PZ_NO_KEY; /* its id has changed */
    return enqueue_open_nodes(self);
}

/* ---- Node by node ---- */

static bool expand(pz_best_first *self, pz_graph *graph, pz_id id)
{
    if (!pz_graph_expand(graph, id))
        return false;
    for (size_t i = 0; i < graph->successors.count; i++) {
        bool is_cheaper = self->reopens ? pz_graph_relax(graph, i) : pz_graph_relax_open(graph, i);
        pz_id child = graph->children[i];
        if (is_cheaper && !enqueue(self, self->frontiers, &graph->nodes[child], child))
            return false;
    }
    return true;
}

/* Returns PZ_STATUS_SOLVED once no node comes before the best goal, if there is any. */
static pz_status run_whole(pz_best_first *self)
{
    enum { POPS_PER_POLL = 1024 };
    pz_search *search = self->search;
    pz_partition *whole = &self->hda.partitions.whole;
    pz_open_nodes *frontier = self->frontiers;
    for (uint64_t key, pops = 1;
         (key = pz_open_list_least(&frontier->open)) < frontier->goal_key;) {
        /* The meter counts only expansions, and a long run of nodes may need none. */
        if (pops++ % POPS_PER_POLL == 0 && !pz_budget_poll(search->budget))
            return pz_search_failure(search);
        if (self->proves && pz_hda_is_due(&self->hda, key))
            return begin_supersteps(self) ? run_supersteps(self) : pz_search_failure(search);
        pz_id id = pz_open_list_pop(&frontier->open);
        pz_graph_prefetch(&whole->graph, pz_open_list_upcoming(&frontier->open));
        if (whole->graph.nodes[id].closed)
            continue;
        if (self->proves && key > search->result->lower_bound && !pz_search_prove(search, key))
            return pz_search_failure(search);
        if (pz_search_should_yield(search))
            return PZ_STATUS_GAVE_UP;
        whole->graph.nodes[id].closed = true;
        bool dominated;
        if (!pz_dominance_table_insert(&whole->dominance, &whole->graph, id, &dominated) ||
            (!dominated && !expand(self, &whole->graph, id)) || !review(self))
            return pz_search_failure(search);
    }
    return PZ_STATUS_SOLVED;
}

/* ---- The answer ---- */

static bool trace_best(pz_best_first *self)
{
    pz_partitions *partitions = &self->hda.partitions;
    unsigned number = self->all.best_owner - partitions->first;
    pz_node_ref goal = { self->all.best_owner, PZ_START }; /* only its own process knows the id */
    if (number < self->hda.slices)
        goal = (pz_node_ref){ partitions->first + pz_hda_slice(&self->hda, number).partition,
                              self->frontiers[number].goal };
    return pz_partitions_trace(partitions, goal);
}

/* Parents may have found cheaper paths since the goal was reached, so its path is played. */
static pz_status price_best(pz_best_first *self)
{
    return trace_best(self) ? pz_search_price(self->search) : pz_search_failure(self->search);
}

static pz_status conclude(pz_best_first *self, bool is_distributed)
{
    pz_search *search = self->search;
    pz_partitions *partitions = &self->hda.partitions;
    partitions->whole.graph.cut_off = self->all.cut_off;
    if (self->all.best == PZ_NO_KEY)
        return pz_graph_exhausted(&partitions->whole.graph);
    if (!self->proves)
        return price_best(self);
    pz_search_prove(search, self->all.best);
    if (!trace_best(self))
        return pz_search_failure(search);
    pz_status status = pz_search_solved_optimally(search, self->all.best);
    return search->first_path && !search->cost_only && !is_distributed ? pz_first_path(partitions)
                                                                       : status;
}

pz_status pz_best_first_run(pz_best_first *self)
{
    pz_exchange *given = self->hda.exchange;
    for (size_t i = 0; i < PZ_SLICES; i++)
        self->frontiers[i].goal_key = PZ_NO_KEY;
    pz_status status;
    if (given) {
        given->sound = given->sound && enqueue_open_nodes(self);
        status = run_supersteps(self);
    } else {
        status = enqueue_open_nodes(self) ? run_whole(self) : pz_search_failure(self->search);
        take_stock(self);
    }
    free_open_lists(self);
    self->is_finished = status == PZ_STATUS_SOLVED;
    if (status == PZ_STATUS_LIMIT && self->all.best != PZ_NO_KEY)
        price_best(self);
    return self->is_finished ? conclude(self, given) : status;
}
