/* Carries records to the ranks that own them. They travel in batches while the search goes on, and
 * what arrives is handed over whenever a batch leaves. */
#ifndef PZ_CLUSTER_MESSAGE_BATCHES_H
#define PZ_CLUSTER_MESSAGE_BATCHES_H

#include "cluster/cluster.h"

typedef struct pz_message_batches {
    const pz_cluster *cluster;
    size_t record_size;
    size_t batch_records;          /* the most that are received at once */
    const pz_superstep *superstep; /* that receives them */
    bool sound;                    /* after that has failed, arrivals are dropped */
    uint64_t bytes_sent;

    pz_outbox *outboxes; /* one for each rank */
    unsigned char *buffers;
    unsigned ranks_finished;
} pz_message_batches;

/* A failure stops the budget. Freeing is safe either way. */
bool pz_message_batches_init(pz_message_batches *batches, const pz_cluster *cluster,
                             size_t record_size, pz_budget *budget);
void pz_message_batches_free(pz_message_batches *batches);

/* Sends what is in that rank's outbox, and leaves it empty. */
void pz_message_batches_dispatch(pz_message_batches *batches, unsigned rank);

/* Returns once this rank has received all that any rank posted to it. Every rank must call it, and
 * then agree on something before it posts again. */
void pz_message_batches_settle(pz_message_batches *batches);

#endif
