/* Hash-distributed best-first search (HDA*; Kishimoto, Fukunaga and Botea, 2009), in supersteps.
 * Each partition expands some of its open nodes, and posts their successors to their owners. These
 * keep the cheapest paths, and open a node again if it gets a cheaper one.
 *
 * A search goes node by node on the whole graph until supersteps are due. Its states then fall by
 * hash into slices, each with open lists of its own, and a partition takes whole slices. Only the
 * slices shape the search. So one thread keeps the graph whole, and still takes the same course as
 * many. */
#ifndef PZ_SEARCH_PARALLEL_HDA_H
#define PZ_SEARCH_PARALLEL_HDA_H

#include "search/open/open_list.h"
#include "search/parallel/partitions.h"
#include "search/parallel/thread_exchange.h"

/* The most slices in one process. */
#define PZ_SLICES PZ_THREAD_PARTITIONS

/* Both numbers are among those of this process. */
typedef struct pz_slice {
    unsigned number, partition;
} pz_slice;

/* Which nodes come next. Threads call these at once for different partitions. A failure stops the
 * budget. */
typedef struct pz_hda_policy {
    /* Closes up to `*count` nodes, and lists and counts those that must be expanded. */
    bool (*choose)(void *context, pz_slice slice, pz_id *ids, size_t *count);
    /* Hears of each node that has got a cheaper path. */
    bool (*improved)(void *context, pz_slice slice, pz_id id);
    void *context;

    /* Optional. A graph with the same owners, in which `improved` will look for the state. */
    const pz_partitions *opposite;
} pz_hda_policy;

/* A node, and what it cost when it was chosen. An arrival may lower that before its turn. */
typedef struct pz_chosen_node {
    pz_id id;
    pz_cost cost;
} pz_chosen_node;

/* Some arrivals that a partition has dealt with. */
typedef struct pz_hda_receipt {
    unsigned char *arrivals; /* they are of no more use to the search */
    size_t count;
    const pz_id *ids;
    const bool *were_taken;
    size_t known; /* ids from this one up are new */
} pz_hda_receipt;

/* Hears all that happens to a process's only partition. */
typedef struct pz_hda_observer {
    bool (*chosen)(void *context, const pz_id *ids, size_t count);
    bool (*received)(void *context, const pz_hda_receipt *receipt);
    void *context;
} pz_hda_observer;

/* It must stay where it is. */
typedef struct pz_hda {
    pz_partitions partitions;
    unsigned slices;                 /* in this process */
    pz_exchange *exchange;           /* borrowed; NULL until supersteps begin */
    const pz_hda_observer *observer; /* or NULL */
    bool keeps_ids;                  /* the graph must not be split */

    /* Private. */
    struct pz_hda_worker *workers; /* by local partition */
    const pz_hda_policy *policy;
    uint64_t supersteps, size; /* of this superstep, in nodes of all slices */
    uint64_t size_divisor;
    uint64_t calls, bound, bounds; /* as pz_hda_is_due has seen them */
} pz_hda;

/* Where a function below fails, the query's error is set or its budget has stopped. */

/* For one that is zeroed. The caller then opens its whole graph. */
static inline void pz_hda_init(pz_hda *self)
{
    pz_partitions_init(&self->partitions);
    self->slices = 1;
}

void pz_hda_close(pz_hda *self);

static inline pz_slice pz_hda_slice(const pz_hda *self, unsigned number)
{
    return (pz_slice){ number, number * self->partitions.count / self->slices };
}

/* The slice of a state that this process owns. */
static inline pz_slice pz_hda_slice_of(const pz_hda *self, const void *state)
{
    if (self->slices == 1)
        return (pz_slice){ 0 };
    uint64_t hash = pz_state_hash(state, self->partitions.whole.graph.space.shape.state_size);
    return (pz_slice){ pz_owner_among(self->slices, hash),
                       pz_owner_among(self->partitions.count, hash) };
}

bool pz_hda_would_pay(pz_hda *self);

/* To be asked between the nodes of a whole graph, with the search's lower bound: whether the search
 * has become so long and wide that supersteps would cost it little. */
static inline bool pz_hda_is_due(pz_hda *self, uint64_t bound)
{
    enum { CALLS_PER_LOOK = 1024 };
    self->bounds += bound > self->bound;
    self->bound = bound;
    return ++self->calls % CALLS_PER_LOOK == 0 && pz_hda_would_pay(self);
}

/* An exchange with partitions for the threads that the search may come to have. It has just one if
 * the graph is better left whole; supersteps then only let cache misses overlap. */
pz_exchange *pz_hda_new_exchange(const pz_hda *self);

/* Gets ready for supersteps, and splits the graph among the exchange's partitions. Ids and slices
 * may change, so the caller must queue the open nodes anew. */
bool pz_hda_begin(pz_hda *self, pz_exchange *exchange);

/* Returns whether the exchange is still sound. */
bool pz_hda_superstep(pz_hda *self, const pz_hda_policy *policy);

/* For `choose`: takes up to `most` nodes whose keys are at most `key`, and asks the cache for them.
 */
size_t pz_hda_take(const pz_graph *graph, pz_open_list *open, uint64_t key, pz_id *ids,
                   size_t most);

/* For a superstep of the caller's own. A node whose cost is PZ_UNREACHED is only counted. */
bool pz_hda_post_successors(pz_hda *self, unsigned partition, const pz_chosen_node *nodes,
                            size_t count, pz_statistics *tally);

#endif
