/* The exchange between the ranks of an MPI job, each of which has one partition.
 *
 * It also keeps the checkpoint: each rank's log of the records that it kept, with a mark after each
 * superstep. Resuming replays the supersteps that all ranks have, in place of running them. */
#ifndef PZ_CLUSTER_RANK_EXCHANGE_H
#define PZ_CLUSTER_RANK_EXCHANGE_H

#include "cluster/message_batches.h"
#include "search/checkpoint.h"

typedef struct pz_rank_task {
    pz_order_kind kind;
    size_t record_size;
    /* Optional. Gets back what pz_rank_exchange_log_note was given. */
    bool (*recall_note)(void *context, const void *note, size_t size);
    /* Optional. Called after each superstep that was replayed, with this rank's statistics from
     * before it. */
    void (*after_replay)(void *context, pz_statistics before);
    void *context;
} pz_rank_task;

typedef struct pz_rank_exchange {
    pz_exchange exchange; /* first, so that a call can find the rest */
    pz_search *search;
    pz_cluster *cluster;
    pz_statistics statistics; /* this rank's */
    bool was_sampled;         /* a superstep of a named checkpoint was too large to check in full */

    /* Private. */
    pz_rank_task task;
    pz_message_batches batches;
    pz_cluster alone;
    pz_checkpoint log;
    bool replaying;
    uint64_t nodes_recalled; /* the node limit is for this run alone */
    unsigned char *entry;
    size_t entry_capacity;
} pz_rank_exchange;

/* Meets the other ranks. If one fails then all do: the query's error is set or its budget has
 * stopped. */
bool pz_rank_exchange_open(pz_rank_exchange *self, pz_search *search, pz_rank_task task);

/* Returns `status`, unless the checkpoint cannot be saved. Safe after a failed open. */
pz_status pz_rank_exchange_close(pz_rank_exchange *self, pz_status status);

/* The exchange's `agree`, for a whole report. */
bool pz_rank_exchange_agree(pz_rank_exchange *self, pz_rank_report *report);

/* Runs a superstep that is neither logged nor replayed. At most one between two agreements. */
void pz_rank_exchange_deliver(pz_rank_exchange *self, const pz_superstep *superstep,
                              pz_statistics *tally);

/* Whether what is kept now must be logged. */
static inline bool pz_rank_exchange_is_logging(const pz_rank_exchange *self)
{
    return pz_checkpoint_is_on(&self->log) && !self->replaying;
}

/* Log the records that the receiver kept, and anything else that a replay needs. */
bool pz_rank_exchange_log_records(pz_rank_exchange *self, const void *records, size_t count);
bool pz_rank_exchange_log_note(pz_rank_exchange *self, const void *note, size_t size);

/* Whether supersteps come from a file that the user has named. Any build of the game may have
 * written that, so the task must expand its states again, or a sample of them, and compare. */
static inline bool pz_rank_exchange_must_check(const pz_rank_exchange *self)
{
    return self->replaying && self->log.is_named;
}

/* Up to this many states are checked in full. */
#define PZ_MOST_CHECKED 131072

/* Says in the query's error that the checkpoint disagrees with this search. Returns false. */
bool pz_rank_exchange_refuse_log(const pz_rank_exchange *self);

#endif
