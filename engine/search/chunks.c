/* Expanding one breadth-first layer, a chunk at a time. A chunk stays in its thread's cache from
 * its expansion, through the shards of the seen set, to handing in its new states. */
#include "search/layers.h"

enum {
    MOST_PARENTS = 1024,
    FEWEST_PARENTS = 16,
    CHUNK_BYTES = 256 << 10,
    BYTES_PER_CHILD = 40, /* beside its state */
    SHARED_CHUNKS = 8     /* a layer with fewer is over before a thread has started */
};

typedef struct pz_worker {
    alignas(PZ_CACHE_LINE) pz_successors children;
    pz_sieve sieve;
    uint32_t *handovers; /* for each child, how many parents ended just before it */
    pz_link *links;
    size_t room; /* in parents */
    pz_meter meter;
} worker;

/* What came of one chunk. */
typedef struct chunk {
    size_t first, parents; /* those that were expanded */
    size_t generated, kept;
    size_t excess; /* the successors of a parent that had too many */
    const pz_step *mispriced;
    bool whole; /* nothing stopped it */
    bool found; /* the last state kept is a goal */
} chunk;

bool pz_chunks_open(pz_layers *layers)
{
    pz_budget *budget = layers->search->budget;
    const pz_shape *shape = &layers->search->space.shape;
    size_t fit = CHUNK_BYTES / (shape->max_successors * (shape->state_size + BYTES_PER_CHILD) + 1);
    layers->chunk_size = fit > MOST_PARENTS ? MOST_PARENTS : fit ? fit : 1;
    layers->workers = pz_budget_alloc(budget, budget->cores->total, sizeof(worker));
    for (unsigned i = 0; layers->workers && i < budget->cores->total; i++)
        layers->workers[i].meter = pz_meter_start(budget);
    return layers->workers != NULL;
}

static void unequip(worker *self)
{
    pz_successors_free(&self->children);
    pz_sieve_free(&self->sieve);
    pz_memory_free(self->handovers);
    pz_memory_free(self->links);
    *self = (worker){ .meter = self->meter };
}

void pz_chunks_close(pz_layers *layers)
{
    for (unsigned i = 0; layers->workers && i < layers->search->budget->cores->total; i++) {
        pz_meter_finish(&layers->workers[i].meter);
        unequip(&layers->workers[i]);
    }
    pz_memory_free(layers->workers);
    layers->workers = NULL;
}

/* Buffers grow with the layers, so that a small search clears little memory. */
static bool equip(const pz_layers *layers, worker *self, size_t layer_size)
{
    if (self->room >= layer_size || self->room == layers->chunk_size)
        return true;
    const pz_space *space = &layers->search->space;
    pz_budget *budget = layers->search->budget;
    size_t parents = FEWEST_PARENTS + 4 * layer_size;
    parents = parents < layers->chunk_size ? parents : layers->chunk_size;
    size_t children = parents * (space->shape.max_successors + 1) + 1;

    unequip(self);
    if (!pz_successors_init(&self->children, space, parents) ||
        !pz_sieve_resize(&self->sieve, children, budget))
        return false;
    if (layers->task.keeps_links) {
        self->handovers = pz_budget_alloc(budget, children, sizeof *self->handovers);
        self->links = pz_budget_alloc(budget, children, sizeof *self->links);
        if (!self->handovers || !self->links)
            return false;
    }
    self->room = parents;
    return true;
}

static void expand(const pz_layers *layers, worker *self, chunk *work)
{
    const pz_space space = layers->search->space;
    size_t left = layers->now.count - work->first;
    size_t wanted = left < layers->chunk_size ? left : layers->chunk_size;
    const unsigned char *parent = layers->now.states + work->first * space.shape.state_size;
    pz_successors *children = &self->children;
    uint32_t *handovers = self->handovers;

    size_t done = 0;
    for (children->count = 0; done < wanted && pz_meter_spend(&self->meter, 1); done++) {
        size_t before = children->count;
        space.successors(space.level, parent, children);
        if (children->count - before > space.shape.max_successors) {
            work->excess = children->count - before;
            children->count = before;
            break;
        }
        if (handovers)
            handovers[children->count]++;
        parent += space.shape.state_size;
    }
    work->parents = done;
    work->generated = children->count;
    work->whole = done == wanted;
}

/* The first step that costs what the shape rules out, or NULL. Counting states needs no costs. */
static const pz_step *mispriced_step(const pz_layers *layers, const worker *self)
{
    pz_cost_model model = layers->search->space.shape.costs;
    if (!layers->task.seeks_goal || model == PZ_COSTS_SOME_FREE)
        return NULL;
    pz_cost most = model == PZ_COSTS_UNIT ? 1 : PZ_COST_MAX;
    for (size_t i = 0; i < self->children.count; i++)
        if (self->children.steps[i].cost - 1 >= most)
            return &self->children.steps[i];
    return NULL;
}

/* Whether a child is new is too hard to guess, so these two copy every one, and branch on none. */
PZ_SPECIALISED size_t keep_fresh_states(const worker *self, size_t size)
{
    unsigned char *states = self->children.states;
    const bool *fresh = self->sieve.fresh;
    size_t kept = 0;
    for (size_t i = 0, count = self->children.count; i < count; i++) {
        memmove(states + kept * size, states + i * size, size);
        kept += fresh[i];
    }
    return kept;
}

static void keep_fresh_links(const worker *self, uint32_t parent)
{
    size_t count = self->children.count;
    for (size_t i = 0, kept = 0; i < count; i++) {
        parent += self->handovers[i];
        self->links[kept] = (pz_link){ parent, self->children.steps[i].move };
        kept += self->sieve.fresh[i];
    }
    memset(self->handovers, 0, (count + 1) * sizeof *self->handovers);
}

static void keep_fresh(const pz_layers *layers, const worker *self, chunk *work)
{
    const pz_space *space = &layers->search->space;
    work->kept = PZ_FOR_SIZE(space->shape.state_size, keep_fresh_states, self);
    if (layers->task.keeps_links)
        keep_fresh_links(self, (uint32_t)work->first);
    if (!layers->task.seeks_goal)
        return;
    for (size_t i = 0; i < work->kept; i++)
        if (space->is_goal(space->level, pz_successor_state(&self->children, i))) {
            work->kept = i + 1;
            work->found = true;
        }
}

static bool append(pz_layers *layers, const worker *self, size_t count)
{
    pz_budget *budget = layers->search->budget;
    pz_layer *next = &layers->next;
    size_t size = self->children.state_size;
    if (count == 0)
        return true;
    if (layers->task.keeps_links) {
        if (next->count + count > UINT32_MAX)
            return pz_budget_stop(budget, PZ_STOP_MEMORY);
        if (!pz_budget_reserve(budget, &layers->links, &layers->link_capacity,
                               layers->link_count + count, sizeof(pz_link)))
            return false;
        memcpy(layers->links + layers->link_count, self->links, count * sizeof(pz_link));
        layers->link_count += count;
    }
    if (pz_layers_keep_next(layers)) {
        if (!pz_budget_reserve(budget, &next->states, &next->capacity, next->count + count, size))
            return false;
        memcpy(next->states + next->count * size, self->children.states, count * size);
    }
    next->count += count;
    return true;
}

/* Whether the search goes on. Faults are reported here, where threads take turns. */
static bool hand_in(pz_layers *layers, const worker *self, const chunk *work)
{
    pz_search *search = layers->search;
    search->result->statistics.expanded += work->parents;
    search->result->statistics.generated += work->generated;
    if (work->excess)
        return pz_steps_check(&search->space, NULL, work->excess);
    if (work->mispriced)
        return pz_steps_check(&search->space, work->mispriced, 1);
    if (self->sieve.bad_rank)
        return pz_ranks_blame(search->space.puzzle);
    if (!append(layers, self, work->kept))
        return false;
    layers->found = work->found;
    return work->whole && !work->found;
}

static void process(pz_layers *layers, worker *self, size_t number, uint64_t ticket)
{
    chunk work = { .first = number * layers->chunk_size };
    expand(layers, self, &work);
    work.mispriced = mispriced_step(layers, self);
    if (pz_seen_add(&layers->seen, &self->sieve, self->children.states, work.generated, ticket))
        keep_fresh(layers, self, &work);
    else
        work.whole = false;

    pz_turn_await(&layers->hand_in, ticket);
    if (!atomic_load_explicit(&layers->halted, memory_order_relaxed) &&
        !hand_in(layers, self, &work))
        layers->halted = true;
    pz_turn_pass(&layers->hand_in, ticket);
}

static size_t count_chunks(const pz_layers *layers)
{
    return (layers->now.count + layers->chunk_size - 1) / layers->chunk_size;
}

static void share_chunks(void *context, unsigned member)
{
    pz_layers *layers = context;
    worker *self = &layers->workers[member];
    if (!equip(layers, self, layers->now.count))
        return;
    size_t count = count_chunks(layers);
    for (size_t number; !layers->halted && (number = layers->next_chunk++) < count;)
        process(layers, self, number, layers->first_ticket + number);
}

bool pz_chunks_expand(pz_layers *layers)
{
    pz_cores *cores = layers->search->budget->cores;
    if (!equip(layers, layers->workers, layers->now.count))
        return false;
    size_t count = count_chunks(layers);
    for (size_t number = 0; number < count && !layers->halted; number++) {
        /* A core may come free in the middle of a long layer, when another case ends. */
        if (count - number >= SHARED_CHUNKS && cores->spare > 0) {
            layers->first_ticket = layers->hand_in.ticket - number;
            layers->next_chunk = number;
            pz_team_run(cores, share_chunks, layers);
            break;
        }
        process(layers, layers->workers, number, PZ_ALONE);
    }
    return !layers->halted || layers->found;
}

bool pz_chunks_mark_seen(pz_layers *layers)
{
    worker *self = layers->workers;
    const pz_layer *next = &layers->next;
    size_t size = layers->search->space.shape.state_size;
    if (!equip(layers, self, next->count))
        return false;
    for (size_t done = 0; done < next->count; done += self->room) {
        size_t count = next->count - done < self->room ? next->count - done : self->room;
        if (!pz_seen_add(&layers->seen, &self->sieve, next->states + done * size, count, PZ_ALONE))
            return self->sieve.bad_rank && pz_ranks_blame(layers->search->space.puzzle);
        if (done > 0 && !pz_budget_poll(layers->search->budget))
            return false;
    }
    return true;
}
