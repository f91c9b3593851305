#include "search/parallel/thread_exchange.h"

enum {
    FEWEST_NODES = 4,
    MOST_NODES = 192,
    MOST_BYTES = 48 << 10 /* a superstep's records stay in the cache */
};

typedef struct tally {
    alignas(PZ_CACHE_LINE) pz_statistics statistics;
} tally;

typedef struct thread_exchange {
    pz_exchange exchange; /* first, so that a call can find the rest */
    pz_search *search;
    const pz_superstep *superstep;
    atomic_bool failed;

    pz_parallel_for loop;
    tally tallies[PZ_THREAD_PARTITIONS];
    pz_outbox outboxes[PZ_THREAD_PARTITIONS * PZ_THREAD_PARTITIONS];
} thread_exchange;

static bool grow_outbox(pz_exchange *exchange, pz_outbox *outbox)
{
    const thread_exchange *self = (thread_exchange *)exchange;
    size_t size = exchange->record_size;
    size_t count = (size_t)(outbox->end - outbox->start) / size, capacity = count;
    if (!pz_budget_reserve(self->search->budget, &outbox->start, &capacity, count + 1, size))
        return false;
    outbox->next = outbox->start + count * size;
    outbox->end = outbox->start + capacity * size;
    return true;
}

static void send_from(void *context, unsigned sender)
{
    thread_exchange *self = context;
    for (unsigned owner = 0; owner < self->exchange.partitions; owner++) {
        pz_outbox *outbox = pz_exchange_outbox(&self->exchange, sender, owner);
        outbox->next = outbox->start;
    }
    if (!self->superstep->send(self->superstep->context, sender, &self->tallies[sender].statistics))
        self->failed = true;
}

static void deliver_to(void *context, unsigned owner)
{
    thread_exchange *self = context;
    for (unsigned sender = 0; sender < self->exchange.partitions && !self->failed; sender++) {
        const pz_outbox *mail = pz_exchange_outbox(&self->exchange, sender, owner);
        size_t count = (size_t)(mail->next - mail->start) / self->exchange.record_size;
        if (!self->superstep->receive(self->superstep->context, owner, mail->start, count))
            self->failed = true;
    }
}

static void run(pz_exchange *exchange, const pz_superstep *superstep)
{
    thread_exchange *self = (thread_exchange *)exchange;
    self->superstep = superstep;
    pz_parallel_for_run(&self->loop, send_from, self);
    pz_statistics *total = &self->search->result->statistics;
    for (tally *each = self->tallies; each < self->tallies + exchange->partitions; each++) {
        total->expanded += each->statistics.expanded;
        total->generated += each->statistics.generated;
        *each = (tally){ 0 };
    }
    pz_parallel_for_run(&self->loop, deliver_to, self);
    exchange->sound = exchange->sound && !self->failed;
}

static bool agree(pz_exchange *exchange, pz_partition_report *report)
{
    (void)report;
    return exchange->sound && pz_budget_poll(((thread_exchange *)exchange)->search->budget);
}

static void broadcast(pz_exchange *exchange, void *data, size_t size, unsigned partition)
{
    (void)exchange, (void)data, (void)size, (void)partition;
}

static uint64_t nodes_left(const pz_exchange *exchange)
{
    const pz_budget *budget = ((const thread_exchange *)exchange)->search->budget;
    uint64_t spent = budget->nodes;
    return spent < budget->node_limit ? budget->node_limit - spent : 0;
}

pz_exchange *pz_thread_exchange_new(pz_search *search, unsigned partitions, unsigned threads,
                                    size_t record_size)
{
    thread_exchange *self = pz_budget_alloc(search->budget, 1, sizeof *self);
    if (!self)
        return NULL;
    self->exchange = (pz_exchange){ .partitions = partitions,
                                    .local = partitions,
                                    .record_size = record_size,
                                    .fewest_nodes = FEWEST_NODES,
                                    .most_nodes = MOST_NODES,
                                    .most_bytes = MOST_BYTES,
                                    .sound = true,
                                    .outboxes = self->outboxes,
                                    .make_room = grow_outbox,
                                    .run = run,
                                    .agree = agree,
                                    .broadcast = broadcast,
                                    .nodes_left = nodes_left };
    self->search = search;
    self->loop.cores = search->budget->cores;
    self->loop.items = partitions;
    self->loop.threads = threads < partitions ? threads : partitions;
    return &self->exchange;
}

void pz_thread_exchange_free(pz_exchange *exchange)
{
    thread_exchange *self = (thread_exchange *)exchange;
    if (!self)
        return;
    pz_parallel_for_dismiss(&self->loop);
    for (unsigned i = 0; i < exchange->partitions * exchange->partitions; i++)
        pz_memory_free(self->outboxes[i].start);
    pz_memory_free(self);
}
