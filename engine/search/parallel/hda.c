#include "search/parallel/hda.h"

enum {
    /* For each node of a superstep, at least this many have been expanded. */
    LEAST_DIVISOR = 32,
    /* A guided search ends in a dive to the goal, which takes a superstep for each step. So this
     * many more for each step of the start's estimate. */
    DIVISOR_PER_STEP = 4,
    FIRST_SIZE = 24,
    FEWEST_EXPANDED = 8 << 10, /* a shorter search is over in a moment */
    LEAST_WIDTH = 256,         /* nodes for each lower bound, on average */

    CHILDREN_PER_POST = 28, /* or a few more, which then fill a group */
    MOST_RECEIVED = 256,    /* at once */
    MOST_RECEIVED_BYTES = 64 << 10,
    MOST_RECORD_BYTES = 4 << 20 /* of one node from each partition, at worst */
};

/* The buffers of one partition's work. */
typedef struct pz_hda_worker {
    alignas(PZ_CACHE_LINE) pz_successors children;
    pz_id *parents; /* of the children */
    pz_id *chosen_ids;
    pz_chosen_node *chosen;

    unsigned char *states;
    pz_id ids[MOST_RECEIVED];
    bool were_taken[MOST_RECEIVED];

    pz_space space; /* whose error is the one below */
    pz_error error;
} worker;

static uint64_t least_of(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* ---- Sizes ---- */

/* About how many moves the start's estimate stands for. */
static uint64_t estimated_steps(pz_graph *whole)
{
    pz_cost estimate = whole->store.count ? whole->nodes[PZ_START].estimate : 0;
    if (estimate == 0 || estimate == PZ_HOPELESS)
        return 0;
    const pz_successors *children = &whole->successors;
    size_t count = pz_space_expand(&whole->space, whole->space.start, &whole->successors);
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += (double)children->steps[i].cost / (double)count;
    return mean > 1 ? (uint64_t)((double)estimate / mean) : estimate;
}

static uint64_t size_divisor(pz_graph *whole)
{
    return LEAST_DIVISOR + DIVISOR_PER_STEP * estimated_steps(whole);
}

static uint64_t expanded_so_far(const pz_graph *whole)
{
    return whole->search->result->statistics.expanded - whole->expanded_before;
}

static size_t record_size(const pz_hda *self)
{
    return pz_arrival_size(self->partitions.whole.graph.space.shape.state_size);
}

/* Dominance needs all states in one table. A state with a rank in a small array costs less to look
 * up than to pass on; search.store has no say here, as it must not change the search's course. */
static bool may_slice(const pz_hda *self)
{
    enum { FEW_RANKS = 1 << 26 };
    const pz_partition *whole = &self->partitions.whole;
    if (self->keeps_ids || whole->dominance.dominance)
        return false;
    pz_ranks ranks =
        whole->graph.flags & PZ_GRAPH_HASHED ? (pz_ranks){ 0 } : pz_ranks_of(&whole->graph.space);
    return !ranks.ranking || ranks.size > FEW_RANKS;
}

/* The children of one node are a batch already, if they are many. */
bool pz_hda_would_pay(pz_hda *self)
{
    enum { MANY_CHILDREN = 8 };
    pz_graph *whole = &self->partitions.whole.graph;
    const pz_statistics *done = &whole->search->result->statistics;
    return expanded_so_far(whole) >= FEWEST_EXPANDED && self->calls >= LEAST_WIDTH * self->bounds &&
           whole->space.shape.max_successors <=
               MOST_RECORD_BYTES / PZ_THREAD_PARTITIONS / record_size(self) &&
           expanded_so_far(whole) / size_divisor(whole) >= FIRST_SIZE &&
           (done->generated < MANY_CHILDREN * done->expanded || may_slice(self));
}

/* In one slice, if each node posts `records`. */
static size_t most_chosen(const pz_exchange *exchange, uint64_t records)
{
    size_t fit = exchange->most_bytes / exchange->record_size / records;
    return least_of(fit + 1, exchange->most_nodes);
}

static unsigned all_slices(const pz_hda *self)
{
    return self->exchange->is_distributed ? self->exchange->partitions : self->slices;
}

static uint64_t next_size(const pz_hda *self)
{
    const pz_exchange *exchange = self->exchange;
    const pz_graph *whole = &self->partitions.whole.graph;
    const pz_statistics *done = &whole->search->result->statistics;
    uint64_t each = expanded_so_far(whole) / self->size_divisor / all_slices(self);
    each = least_of(each > exchange->fewest_nodes ? each : exchange->fewest_nodes,
                    most_chosen(exchange, 1 + done->generated / (done->expanded + 1)));
    return least_of(each * all_slices(self), exchange->nodes_left(exchange));
}

/* The shares add up to the size. The odd nodes go round, so that each slice gets its turn. */
static size_t share_of(const pz_hda *self, pz_slice slice)
{
    unsigned all = all_slices(self);
    return (self->size + (self->partitions.first + slice.number + self->supersteps) % all) / all;
}

/* ---- Setting up ---- */

/* A split holds the nodes twice for a moment. Partitions are of one size, so an odd number of
 * threads gets the smallest. */
static unsigned count_partitions(const pz_hda *self, unsigned threads)
{
    enum { BYTES_BESIDE_STATE = 64 };
    const pz_graph *whole = &self->partitions.whole.graph;
    size_t room = pz_memory_available(whole->search->budget->memory) / 2;
    if (!may_slice(self) || whole->store.by_rank ||
        whole->store.count > room / (whole->store.state_size + BYTES_BESIDE_STATE))
        return 1;
    return PZ_SLICES % threads == 0 ? threads : PZ_SLICES;
}

pz_exchange *pz_hda_new_exchange(const pz_hda *self)
{
    const pz_graph *whole = &self->partitions.whole.graph;
    const pz_shape *shape = &whole->space.shape;
    size_t worker_bytes = sizeof(worker) + MOST_RECEIVED_BYTES + shape->scratch_size +
                          shape->max_successors * record_size(self);
    unsigned threads = pz_search_most_threads(whole->search, worker_bytes);
    return pz_thread_exchange_new(whole->search, count_partitions(self, threads), threads,
                                  record_size(self));
}

static size_t most_received(size_t state_size)
{
    return least_of(MOST_RECEIVED, MOST_RECEIVED_BYTES / state_size + 1);
}

static bool equip(worker *self, const pz_space *space, const pz_exchange *exchange)
{
    pz_budget *budget = space->query.budget;
    size_t size = space->shape.state_size;
    self->space = *space;
    self->space.query.error = &self->error;
    pz_space roomy = *space;
    roomy.shape.max_successors += CHILDREN_PER_POST;
    self->parents = pz_budget_alloc(budget, roomy.shape.max_successors, sizeof *self->parents);
    self->chosen_ids = pz_budget_alloc(budget, most_chosen(exchange, 1), sizeof *self->chosen_ids);
    self->chosen = pz_budget_alloc(budget, most_chosen(exchange, 1), sizeof *self->chosen);
    self->states = pz_budget_alloc(budget, most_received(size), size);
    return self->parents && self->chosen_ids && self->chosen && self->states &&
           pz_successors_init(&self->children, &roomy, 1);
}

bool pz_hda_begin(pz_hda *self, pz_exchange *exchange)
{
    pz_graph *whole = &self->partitions.whole.graph;
    self->exchange = exchange;
    self->slices = !exchange->is_distributed && may_slice(self) ? PZ_SLICES : 1;
    self->size_divisor = size_divisor(whole);
    pz_meter_finish(&whole->meter);
    self->workers = pz_budget_alloc(whole->search->budget, exchange->local, sizeof(worker));
    bool ready = self->workers != NULL;
    for (unsigned i = 0; ready && i < exchange->local; i++)
        ready = equip(&self->workers[i], &whole->space, exchange);
    bool stays_whole = exchange->partitions == 1 && !exchange->is_distributed;
    ready = ready && (stays_whole || pz_partitions_split(&self->partitions, exchange));
    for (unsigned i = 0; ready && i < exchange->local; i++)
        self->partitions.local[i].graph.scratch = self->workers[i].children.scratch;
    return ready;
}

void pz_hda_close(pz_hda *self)
{
    pz_partitions_close(&self->partitions);
    for (unsigned i = 0; self->workers && i < self->exchange->local; i++) {
        worker *each = &self->workers[i];
        pz_successors_free(&each->children);
        pz_memory_free(each->chosen);
        pz_memory_free(each->chosen_ids);
        pz_memory_free(each->parents);
        pz_memory_free(each->states);
    }
    pz_memory_free(self->workers);
}

/* ---- Sending ---- */

size_t pz_hda_take(const pz_graph *graph, pz_open_list *open, uint64_t key, pz_id *ids, size_t most)
{
    size_t count = 0;
    for (; count < most && pz_open_list_least(open) <= key; count++)
        pz_graph_prefetch(graph, ids[count] = pz_open_list_pop(open));
    return count;
}

/* Adds the node's successors to the worker's, each with the cost of its whole path. */
static bool generate(worker *own, pz_graph *graph, pz_chosen_node parent, pz_statistics *tally)
{
    pz_successors *children = &own->children;
    size_t first = children->count;
    if (!pz_meter_spend(&graph->meter, 1))
        return false;
    own->space.successors(own->space.level, pz_store_state(&graph->store, parent.id), children);
    tally->expanded++;
    tally->generated += children->count - first;
    /* A game that refused a move, or was told to stop, has left some out. */
    if (own->space.query.budget->stop != PZ_STOP_NONE ||
        !pz_steps_check(&own->space, children->steps + first, children->count - first))
        return false;
    if (parent.cost == PZ_UNREACHED)
        children->count = first;
    for (size_t i = first; i < children->count; i++) {
        children->steps[i].cost += parent.cost;
        own->parents[i] = parent.id;
    }
    return true;
}

PZ_SPECIALISED bool post_children(const pz_hda *self, unsigned partition, size_t size)
{
    const worker *own = &self->workers[partition];
    const pz_successors children = own->children;
    for (size_t done = 0, count; done < children.count; done += count) {
        const unsigned char *states = children.states + done * size;
        void *records[PZ_POST_GROUP];
        count = pz_exchange_post_states(self->exchange, partition, states, children.count - done,
                                        records, size);
        if (count == 0)
            return false;
        for (size_t i = 0; i < count; i++) {
            pz_arrival *arrival = records[i];
            pz_step step = children.steps[done + i];
            *arrival = (pz_arrival){ step.cost, own->parents[done + i],
                                     pz_partitions_via(&self->partitions, partition, step.move) };
            memcpy(arrival->state, states + i * size, size);
        }
    }
    return true;
}

bool pz_hda_post_successors(pz_hda *self, unsigned partition, const pz_chosen_node *nodes,
                            size_t count, pz_statistics *tally)
{
    worker *own = &self->workers[partition];
    pz_graph *graph = &self->partitions.local[partition].graph;
    for (size_t done = 0; done < count;) {
        for (own->children.count = 0; done < count && own->children.count < CHILDREN_PER_POST;
             done++)
            if (!generate(own, graph, nodes[done], tally))
                return false;
        if (!PZ_FOR_SIZE(own->children.state_size, post_children, self, partition))
            return false;
    }
    return true;
}

static bool expand_slice(pz_hda *self, pz_slice slice, pz_statistics *tally)
{
    const pz_hda_observer *observer = self->observer;
    const worker *own = &self->workers[slice.partition];
    const pz_graph *graph = &self->partitions.local[slice.partition].graph;
    size_t count = share_of(self, slice);
    if (!self->policy->choose(self->policy->context, slice, own->chosen_ids, &count) ||
        (observer && !observer->chosen(observer->context, own->chosen_ids, count)))
        return false;
    for (size_t i = 0; i < count; i++)
        own->chosen[i] =
            (pz_chosen_node){ own->chosen_ids[i], graph->nodes[own->chosen_ids[i]].cost };
    return pz_hda_post_successors(self, slice.partition, own->chosen, count, tally);
}

static bool expand_partition(void *context, unsigned partition, pz_statistics *tally)
{
    pz_hda *self = context;
    unsigned count = self->slices / self->partitions.count;
    bool sound = true;
    for (unsigned i = 0; sound && i < count; i++)
        sound = expand_slice(self, (pz_slice){ partition * count + i, partition }, tally);
    pz_meter_finish(&self->partitions.local[partition].graph.meter);
    return sound;
}

/* ---- Receiving ---- */

PZ_SPECIALISED void gather_states(unsigned char *states, const unsigned char *arrivals,
                                  size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++)
        memcpy(states + i * size,
               ((const pz_arrival *)(arrivals + i * pz_arrival_size(size)))->state, size);
}

/* Asks the cache for the places of the graph's nodes from `first` on in another store. */
static void prefetch_twins(const pz_store *store, size_t first, const pz_store *other)
{
    for (size_t id = first; other->count && id < store->count; id++)
        __builtin_prefetch(pz_store_home(
            other, pz_state_hash(pz_store_state(store, (pz_id)id), store->state_size)));
}

static bool receive_batch(const pz_hda *self, unsigned partition, unsigned char *arrivals,
                          size_t count)
{
    const pz_hda_policy *policy = self->policy;
    worker *own = &self->workers[partition];
    pz_graph *graph = &self->partitions.local[partition].graph;
    const pz_hda_receipt receipt = { arrivals, count, own->ids, own->were_taken,
                                     graph->store.count };
    PZ_FOR_SIZE(graph->store.state_size, gather_states, own->states, arrivals, count);
    if (!pz_graph_add(graph, own->states, count, own->ids))
        return false;
    if (policy->opposite)
        prefetch_twins(&graph->store, receipt.known,
                       &policy->opposite->local[partition].graph.store);
    for (size_t i = 0, stride = self->exchange->record_size; i < count; i++) {
        const pz_arrival *path = (const pz_arrival *)(arrivals + i * stride);
        own->were_taken[i] =
            pz_graph_take_path(graph, own->ids[i], path->cost, path->parent, path->via);
        if (own->were_taken[i] &&
            !policy->improved(policy->context, pz_hda_slice_of(self, path->state), own->ids[i]))
            return false;
    }
    return !self->observer || self->observer->received(self->observer->context, &receipt);
}

static bool receive(void *context, unsigned partition, unsigned char *arrivals, size_t count)
{
    const pz_hda *self = context;
    const pz_graph *whole = &self->partitions.whole.graph;
    size_t most = most_received(whole->space.shape.state_size);
    for (size_t done = 0; done < count; done += most)
        if (!receive_batch(self, partition, arrivals + done * self->exchange->record_size,
                           least_of(most, count - done)) ||
            (done > 0 && !pz_budget_poll(whole->search->budget)))
            return false;
    return true;
}

bool pz_hda_superstep(pz_hda *self, const pz_hda_policy *policy)
{
    pz_exchange *exchange = self->exchange;
    pz_query query = self->partitions.whole.graph.space.query;
    self->policy = policy;
    self->size = next_size(self);
    self->supersteps++;
    if (self->size == 0)
        return exchange->sound = pz_budget_stop(query.budget, PZ_STOP_NODES);
    exchange->run(exchange, &(pz_superstep){ expand_partition, receive, self });
    for (unsigned i = 0; !exchange->sound && i < exchange->local; i++)
        if (self->workers[i].error.kind != PZ_ERROR_NONE)
            *query.error = self->workers[i].error;
    return exchange->sound;
}
