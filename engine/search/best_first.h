/* Best-first search, which dijkstra, astar, wastar and mpi share. They differ in the priority of
 * a node, and in whether they expand it again when a cheaper path to it turns up. One that proves
 * its answer goes on in the supersteps of parallel/hda.h once it is long.
 *
 *     pz_best_first self;
 *     pz_status status;
 *     if (pz_best_first_open(&self, search, priority, &status))
 *         status = pz_best_first_run(&self);
 *     pz_best_first_close(&self);
 */
#ifndef PZ_SEARCH_BEST_FIRST_H
#define PZ_SEARCH_BEST_FIRST_H

#include "search/parallel/hda.h"

/* The least goes first. It is g + weight * h, for the cost so far g and the estimate h. */
typedef struct pz_priority {
    double weight; /* 0 asks for no estimates */
} pz_priority;

/* The open nodes of one slice. */
typedef struct pz_open_nodes {
    alignas(PZ_CACHE_LINE) pz_open_list open;
    pz_id goal;        /* the best so far */
    uint64_t goal_key; /* or PZ_NO_KEY if there is none */
} pz_open_nodes;

typedef struct pz_best_first {
    pz_hda hda;
    bool reopens;            /* true, unless the caller clears it before the run */
    pz_partition_report all; /* how things stood at the last look */
    bool is_finished;        /* no open node is still of use */

    /* Private. */
    pz_search *search;
    pz_priority priority;
    bool proves;     /* a priority is a lower bound on the cost of a solution */
    bool keeps_ties; /* nodes are still wanted if they may lead to a goal as good as the best */
    pz_exchange *own_exchange;
    pz_open_nodes frontiers[PZ_SLICES];
} pz_best_first;

/* False if the search is over already, as `*status` says: it failed, or the start is a dead end.
 * Closing is safe either way. */
bool pz_best_first_open(pz_best_first *self, pz_search *search, pz_priority priority,
                        pz_status *status);

/* Opens A* for one of the processes of `exchange`, each of which must then run it. A failure leaves
 * the exchange unsound. With `keeps_ties`, no node of any optimal path is dropped. */
void pz_best_first_open_distributed(pz_best_first *self, pz_search *search, pz_exchange *exchange,
                                    bool keeps_ties);

void pz_best_first_close(pz_best_first *self);

/* Expands the graph's open nodes until none comes before the best goal. A distributed search leaves
 * it to the caller to find the first path. */
pz_status pz_best_first_run(pz_best_first *self);

#endif
