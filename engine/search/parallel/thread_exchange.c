#include "search/parallel/thread_exchange.h"

enum {
    FEWEST_NODES = 4,
    MOST_NODES = 192,
    MOST_BYTES = 48 << 10 /* a superstep's records stay in the cache */
};

typedef struct tally {
    alignas(PZ_CACHE_LINE) pz_statistics statistics;
} tally;

/* Where one sender's records lie in its thread's outboxes, in bytes. */
typedef struct mail {
    alignas(PZ_CACHE_LINE) unsigned thread;
    size_t begin[PZ_THREAD_PARTITIONS], end[PZ_THREAD_PARTITIONS]; /* by owner */
} mail;

typedef struct thread_exchange {
    pz_exchange exchange; /* first, so that a call can find the rest */
    pz_search *search;
    const pz_superstep *superstep;
    atomic_bool failed;

    pz_parallel_for loop;
    tally tallies[PZ_THREAD_PARTITIONS]; /* by thread */
    mail sent[PZ_THREAD_PARTITIONS];     /* by sender */
    alignas(PZ_CACHE_LINE) pz_outbox outboxes[PZ_THREAD_PARTITIONS * PZ_THREAD_PARTITIONS];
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

static void measure(const pz_outbox *outboxes, unsigned count, size_t *lengths)
{
    for (unsigned i = 0; i < count; i++)
        lengths[i] = (size_t)(outboxes[i].next - outboxes[i].start);
}

static void send_from(void *context, unsigned thread, unsigned sender)
{
    thread_exchange *self = context;
    const pz_outbox *outboxes = pz_exchange_outboxes(&self->exchange, thread);
    mail *sent = &self->sent[sender];
    sent->thread = thread;
    measure(outboxes, self->exchange.partitions, sent->begin);
    if (!self->superstep->send(self->superstep->context, (pz_placement){ thread, sender },
                               &self->tallies[thread].statistics))
        self->failed = true;
    measure(outboxes, self->exchange.partitions, sent->end);
}

/* The mail of senders that followed each other on one thread makes one batch. */
static void deliver_to(void *context, unsigned thread, unsigned owner)
{
    thread_exchange *self = context;
    const mail *sent = self->sent, *last = sent + self->exchange.partitions - 1;
    for (; sent <= last && !self->failed; sent++) {
        size_t begin = sent->begin[owner];
        while (sent < last && sent[1].thread == sent->thread &&
               sent[1].begin[owner] == sent->end[owner])
            sent++;
        size_t count = (sent->end[owner] - begin) / self->exchange.record_size;
        const pz_outbox *outbox = &pz_exchange_outboxes(&self->exchange, sent->thread)[owner];
        if (count > 0 &&
            !self->superstep->receive(self->superstep->context, (pz_placement){ thread, owner },
                                      outbox->start + begin, count))
            self->failed = true;
    }
}

static void run(pz_exchange *exchange, const pz_superstep *superstep)
{
    thread_exchange *self = (thread_exchange *)exchange;
    self->superstep = superstep;
    for (unsigned i = 0; i < exchange->threads * exchange->partitions; i++)
        self->outboxes[i].next = self->outboxes[i].start;
    pz_parallel_for_run(&self->loop, send_from, self);
    pz_statistics *total = &self->search->result->statistics;
    for (tally *each = self->tallies; each < self->tallies + exchange->threads; each++) {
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
                                    .threads = threads < partitions ? threads : partitions,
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
    self->loop.threads = self->exchange.threads;
    return &self->exchange;
}

void pz_thread_exchange_free(pz_exchange *exchange)
{
    thread_exchange *self = (thread_exchange *)exchange;
    if (!self)
        return;
    pz_parallel_for_dismiss(&self->loop);
    for (unsigned i = 0; i < exchange->threads * exchange->partitions; i++)
        pz_memory_free(self->outboxes[i].start);
    pz_memory_free(self);
}
