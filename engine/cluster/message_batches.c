#include "cluster/message_batches.h"

#include <sched.h>

enum { LARGEST_BATCH = 32 << 10, SMALLEST_BATCH = 1 << 10, LANE_BYTES = 2 << 20 };

static size_t batch_size(const pz_message_batches *batches)
{
    return batches->batch_records * batches->record_size;
}

static unsigned char *buffer_of(const pz_message_batches *batches, unsigned rank, unsigned lane)
{
    return batches->buffers + ((size_t)rank * PZ_LANES + lane) * batch_size(batches);
}

static void start_batch(pz_message_batches *batches, unsigned rank, unsigned lane)
{
    unsigned char *buffer = buffer_of(batches, rank, lane);
    batches->outboxes[rank] = (pz_outbox){ buffer, buffer, buffer + batch_size(batches) };
}

bool pz_message_batches_init(pz_message_batches *batches, const pz_cluster *cluster,
                             size_t record_size, pz_budget *budget)
{
    /* It depends on nothing that may differ between ranks. */
    size_t size = LANE_BYTES / cluster->ranks;
    size = size > LARGEST_BATCH ? LARGEST_BATCH : size < SMALLEST_BATCH ? SMALLEST_BATCH : size;
    *batches = (pz_message_batches){ .cluster = cluster,
                                     .record_size = record_size,
                                     .batch_records = (size + record_size - 1) / record_size,
                                     .sound = true };
    batches->outboxes = pz_budget_alloc(budget, cluster->ranks, sizeof *batches->outboxes);
    batches->buffers =
        pz_budget_alloc(budget, (size_t)cluster->ranks * PZ_LANES, batch_size(batches));
    if (!batches->outboxes || !batches->buffers)
        return false;
    for (unsigned rank = 0; rank < cluster->ranks; rank++)
        start_batch(batches, rank, 0);
    return true;
}

void pz_message_batches_free(pz_message_batches *batches)
{
    pz_memory_free(batches->outboxes);
    pz_memory_free(batches->buffers);
}

static void hand_over(pz_message_batches *batches, unsigned char *records, size_t size)
{
    if (size && batches->sound)
        batches->sound = batches->superstep->receive(batches->superstep->context, 0, records,
                                                     size / batches->record_size);
}

/* Returns whether there were any. A rank sends nothing to itself, so its second lane is the inbox.
 */
static bool take_arrivals(pz_message_batches *batches)
{
    const pz_cluster *cluster = batches->cluster;
    unsigned char *inbox = buffer_of(batches, cluster->rank, 1);
    bool any = false, last;
    for (size_t size; cluster->network->receive(inbox, batch_size(batches), &size, &last);
         any = true) {
        batches->ranks_finished += last;
        hand_over(batches, inbox, size);
    }
    return any;
}

/* A rank that waits must go on receiving, or two could wait for each other. */
static void await_lane(pz_message_batches *batches, unsigned rank, unsigned lane)
{
    while (!batches->cluster->network->is_free(rank, lane))
        if (!take_arrivals(batches))
            sched_yield();
}

static void dispatch(pz_message_batches *batches, unsigned rank, bool last)
{
    const pz_cluster *cluster = batches->cluster;
    unsigned char *batch = batches->outboxes[rank].start;
    unsigned lane = (unsigned)((size_t)(batch - buffer_of(batches, rank, 0)) / batch_size(batches));
    size_t size = (size_t)(batches->outboxes[rank].next - batch);
    if (rank == cluster->rank) {
        hand_over(batches, batch, size);
    } else {
        cluster->network->send(rank, lane, batch, size, last);
        batches->bytes_sent += size;
        lane = (lane + 1) % PZ_LANES;
        take_arrivals(batches);
        await_lane(batches, rank, lane);
    }
    start_batch(batches, rank, lane);
}

void pz_message_batches_dispatch(pz_message_batches *batches, unsigned rank)
{
    dispatch(batches, rank, false);
}

void pz_message_batches_settle(pz_message_batches *batches)
{
    const pz_cluster *cluster = batches->cluster;
    /* Each rank starts with another, and ends with its own. */
    for (unsigned i = 1; i <= cluster->ranks; i++)
        dispatch(batches, (cluster->rank + i) % cluster->ranks, true);
    while (batches->ranks_finished < cluster->ranks - 1)
        if (!take_arrivals(batches))
            sched_yield();
    for (unsigned rank = 0; cluster->network && rank < cluster->ranks; rank++)
        for (unsigned lane = 0; lane < PZ_LANES; lane++)
            await_lane(batches, rank, lane);
    batches->ranks_finished = 0;
}
