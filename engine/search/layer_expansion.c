/* Expanding one breadth-first layer, a chunk at a time. A chunk stays in its thread's cache from
 * its expansion, through the shards of the closed set, to handing in its new states. */
#include "search/layers.h"

enum {
    MOST_PARENTS = 1024,
    FEWEST_PARENTS = 16,
    LABEL_RUN = 8,
    CHUNK_BYTES = 256 << 10,
    BYTES_PER_CHILD = 48, /* beside its state */
    SHARED_CHUNKS = 8     /* a layer with fewer is over before a thread has started */
};

typedef struct pz_worker {
    alignas(PZ_CACHE_LINE) pz_successors children;
    pz_duplicate_filter filter;
    uint16_t *parents; /* of each child, counted within the chunk */
    pz_link *links;
    size_t room; /* in parents */
    pz_meter meter;
} worker;

/* What came of one chunk. */
typedef struct chunk {
    size_t first, expanded; /* parents */
    size_t generated, kept;
    size_t excess; /* the successors of a parent that had too many */
    const pz_step *mispriced;
    bool whole; /* nothing stopped it */
    bool found; /* the last state kept is a goal */
} chunk;

bool pz_layer_expansion_open(pz_layers *layers)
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
    pz_duplicate_filter_free(&self->filter);
    pz_memory_free(self->parents);
    pz_memory_free(self->links);
    *self = (worker){ .meter = self->meter };
}

void pz_layer_expansion_close(pz_layers *layers)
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
    size_t children = parents * (space->shape.max_successors + 1) + LABEL_RUN;

    unequip(self);
    if (!pz_successors_init(&self->children, space, parents) ||
        !pz_duplicate_filter_resize(&self->filter, children, budget))
        return false;
    if (layers->task.keeps_links) {
        self->parents = pz_budget_alloc(budget, children, sizeof *self->parents);
        self->links = pz_budget_alloc(budget, children, sizeof *self->links);
        if (!self->parents || !self->links)
            return false;
    }
    self->room = parents;
    return true;
}

/* Writes up to LABEL_RUN too many, which spares most parents a loop. */
static void label(uint16_t *labels, size_t count, uint16_t parent)
{
    size_t done = 0;
    do {
        for (size_t i = 0; i < LABEL_RUN; i++)
            labels[done + i] = parent;
        done += LABEL_RUN;
    } while (done < count);
}

static void expand(const pz_layers *layers, worker *self, chunk *work)
{
    const pz_space space = layers->search->space;
    size_t left = layers->now.count - work->first;
    size_t wanted = left < layers->chunk_size ? left : layers->chunk_size;
    const unsigned char *parent = layers->now.states + work->first * space.shape.state_size;
    pz_successors *children = &self->children;
    uint16_t *parents = self->parents;

    size_t done = 0;
    for (children->count = 0; done < wanted && pz_meter_spend(&self->meter, 1); done++) {
        size_t before = children->count;
        space.successors(space.level, parent, children);
        if (children->count - before > space.shape.max_successors) {
            work->excess = children->count - before;
            children->count = before;
            break;
        }
        if (parents)
            label(parents + before, children->count - before, (uint16_t)done);
        parent += space.shape.state_size;
    }
    work->expanded = done;
    work->generated = children->count;
    /* A game that refused a move, or was told to stop, has left some out. */
    work->whole = done == wanted && space.query.budget->stop == PZ_STOP_NONE;
}

PZ_SPECIALISED void keep_fresh_states(const worker *self, unsigned char *states, size_t size)
{
    const uint32_t *fresh = self->filter.fresh;
    for (size_t i = 0, count = self->filter.fresh_count; i < count; i++)
        memmove(states + i * size, states + fresh[i] * size, size);
}

/* Keeps the new states up to the first goal. A call into the game leaves the processor idle for
 * long enough that all else in this loop is free. */
PZ_SPECIALISED void keep_up_to_goal(const pz_space *space, const worker *self, chunk *work,
                                    bool links, size_t size)
{
    /* The moves that may end up in a path are held to the costs that the shape promises. */
    const pz_cost least = space->shape.costs == PZ_COSTS_SOME_FREE ? 0 : 1;
    const pz_cost span = (space->shape.costs == PZ_COSTS_UNIT ? 1 : PZ_COST_MAX) - least;
    const uint32_t *fresh = self->filter.fresh, *end = fresh + work->kept;
    unsigned char *kept = self->children.states;
    pz_link *link = self->links;
    for (; fresh < end; fresh++, kept += size) {
        const pz_step *step = &self->children.steps[*fresh];
        const unsigned char *state = self->children.states + *fresh * size;
        if (step->cost - least > span) {
            work->mispriced = step;
            return;
        }
        if (links)
            *link++ = (pz_link){ (uint32_t)(work->first + self->parents[*fresh]), step->move };
        memmove(kept, state, size);
        if (space->is_goal(space->level, state)) {
            work->kept = (size_t)(fresh - self->filter.fresh) + 1;
            work->found = true;
            return;
        }
    }
}

/* Apart from its caller, the loops have enough registers. */
static __attribute__((noinline)) void keep_fresh(const pz_layers *layers, const worker *self,
                                                 chunk *work)
{
    const pz_space *space = &layers->search->space;
    size_t size = space->shape.state_size;
    work->kept = self->filter.fresh_count;
    if (!layers->task.seeks_goal)
        PZ_FOR_SIZE(size, keep_fresh_states, self, self->children.states);
    else if (layers->task.keeps_links)
        PZ_FOR_SIZE(size, keep_up_to_goal, space, self, work, true);
    else
        PZ_FOR_SIZE(size, keep_up_to_goal, space, self, work, false);
}

static bool append(pz_layers *layers, const worker *self, const void *states, size_t count)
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
        memcpy(next->states + next->count * size, states, count * size);
    }
    next->count += count;
    return true;
}

/* Whether the search goes on. Faults are reported here, where threads take turns. */
static bool hand_in(pz_layers *layers, const worker *self, const chunk *work)
{
    pz_search *search = layers->search;
    search->result->statistics.expanded += work->expanded;
    search->result->statistics.generated += work->generated;
    if (work->excess)
        return pz_steps_check(&search->space, NULL, work->excess);
    if (work->mispriced)
        return pz_steps_check(&search->space, work->mispriced, 1);
    if (self->filter.bad_rank)
        return pz_ranks_blame(search->space.query);
    if (!append(layers, self, self->children.states, work->kept))
        return false;
    layers->found = work->found;
    return work->whole && !work->found;
}

static void process(pz_layers *layers, worker *self, size_t number, uint64_t ticket)
{
    chunk work = { .first = number * layers->chunk_size };
    expand(layers, self, &work);
    if (pz_closed_set_add(&layers->closed, &self->filter, self->children.states, work.generated,
                          ticket))
        keep_fresh(layers, self, &work);
    else
        work.whole = false;

    self->filter.waited += pz_ticket_lock_acquire(&layers->hand_in, ticket);
    if (!atomic_load_explicit(&layers->halted, memory_order_relaxed) &&
        !hand_in(layers, self, &work))
        layers->halted = true;
    pz_ticket_lock_release(&layers->hand_in, ticket);
}

static size_t count_chunks(const pz_layers *layers)
{
    return (layers->now.count + layers->chunk_size - 1) / layers->chunk_size;
}

/* A thread that loses its core holds up all the others, so on a busy machine fewer are faster. One
 * that mostly waits retires, and the last two do so together. */
static bool retires(pz_layers *layers, const worker *self, double started)
{
    const double patience = 0.02, most_waiting = 0.4;
    double waited = self->filter.waited;
    if (waited < patience || waited < (pz_now() - started) * most_waiting)
        return false;
    if (layers->members-- <= 2)
        layers->disbanded = true;
    return true;
}

static void share_chunks(void *context, unsigned member)
{
    pz_layers *layers = context;
    worker *self = &layers->workers[member];
    if (member >= layers->most_threads || !equip(layers, self, layers->now.count))
        return;
    size_t count = count_chunks(layers);
    double started = pz_now();
    self->filter.waited = 0;
    layers->members++;
    while (!layers->halted && !layers->disbanded && !retires(layers, self, started)) {
        size_t number = layers->next_chunk++;
        if (number >= count)
            return;
        process(layers, self, number, layers->first_ticket + number);
    }
}

/* Shares out the chunks from `first` on, and returns the first that is left. */
static size_t run_on_threads(pz_layers *layers, size_t first)
{
    const double rest = 0.25;
    layers->first_ticket = layers->hand_in.ticket - first;
    layers->next_chunk = first;
    layers->members = 0;
    layers->disbanded = false;
    pz_thread_pool_run(layers->search->budget->cores, share_chunks, layers);
    if (layers->disbanded)
        layers->alone_until = pz_now() + rest;
    return layers->next_chunk;
}

bool pz_layer_expansion_expand(pz_layers *layers)
{
    const pz_cores *cores = layers->search->budget->cores;
    if (!equip(layers, layers->workers, layers->now.count))
        return false;
    size_t bytes = PZ_LAYER_THREAD_BYTES + layers->search->space.shape.scratch_size;
    layers->most_threads = pz_search_most_threads(layers->search, bytes);
    for (unsigned member = layers->most_threads; member < cores->total; member++)
        if (layers->workers[member].room)
            unequip(&layers->workers[member]);
    /* A core may come free in the middle of a long layer, when another case ends. */
    for (size_t number = 0, count = count_chunks(layers); number < count && !layers->halted;) {
        if (count - number >= SHARED_CHUNKS && layers->most_threads > 1 && cores->spare > 0 &&
            pz_now() >= layers->alone_until)
            number = run_on_threads(layers, number);
        else
            process(layers, layers->workers, number++, PZ_ALONE);
    }
    return !layers->halted || layers->found;
}

bool pz_layer_expansion_close_next(pz_layers *layers)
{
    worker *self = layers->workers;
    const pz_layer *next = &layers->next;
    size_t size = layers->search->space.shape.state_size;
    if (!equip(layers, self, next->count))
        return false;
    for (size_t done = 0; done < next->count; done += self->room) {
        size_t count = next->count - done < self->room ? next->count - done : self->room;
        if (!pz_closed_set_add(&layers->closed, &self->filter, next->states + done * size, count,
                               PZ_ALONE))
            return self->filter.bad_rank && pz_ranks_blame(layers->search->space.query);
        if (done > 0 && !pz_budget_poll(layers->search->budget))
            return false;
    }
    return true;
}

const pz_successors *pz_layers_generate(pz_layers *layers, size_t *first)
{
    worker *self = layers->workers;
    chunk work = { .first = *first };
    if (!equip(layers, self, layers->chunk_size))
        return NULL;
    expand(layers, self, &work);
    *first += work.expanded;
    bool is_sound = pz_steps_check(&layers->search->space, NULL, work.excess) && work.whole;
    return is_sound ? &self->children : NULL;
}

bool pz_layers_receive(pz_layers *layers, unsigned char *states, size_t *count)
{
    worker *self = layers->workers;
    const pz_space *space = &layers->search->space;
    size_t size = space->shape.state_size, kept = 0;
    if (!equip(layers, self, layers->chunk_size))
        return false;
    size_t most = self->room * (space->shape.max_successors + 1);
    for (size_t done = 0; done < *count; done += most) {
        unsigned char *part = states + done * size;
        if (!pz_closed_set_add(&layers->closed, &self->filter, part,
                               *count - done < most ? *count - done : most, PZ_ALONE))
            return self->filter.bad_rank && pz_ranks_blame(space->query);
        PZ_FOR_SIZE(size, keep_fresh_states, self, part);
        memmove(states + kept * size, part, self->filter.fresh_count * size);
        kept += self->filter.fresh_count;
    }
    *count = kept;
    return append(layers, self, states, kept);
}
