/* The first optimal path, where the states lie on many ranks. A depth-first pass would wait for the
 * network at every node. So each node keeps all its cheapest parents; the ranks mark the optimal
 * paths backward from the goals, and then walk forward in move order. Moves must not be free. */
#ifndef PZ_CLUSTER_TIED_PATHS_H
#define PZ_CLUSTER_TIED_PATHS_H

#include "cluster/rank_exchange.h"
#include "search/parallel/partitions.h"

/* The parents that reach a node as cheaply as the one that it names. Set `graph` in a zeroed one.
 */
typedef struct pz_tied_paths {
    pz_graph *graph; /* this rank's */

    /* Private. */
    uint32_t *first_ties; /* by id: an index into `ties` plus one, or 0 */
    size_t node_count, node_capacity;
    struct pz_tie *ties;
    size_t count, capacity;
} pz_tied_paths;

/* Where a function below fails, the query's error is set or its budget has stopped. */

void pz_tied_paths_free(pz_tied_paths *self);

/* Notes an arrival at the node that has become its path, or that costs as much as that does. */
bool pz_tied_paths_add(pz_tied_paths *self, pz_id id, const pz_arrival *arrival, bool was_taken);

/* Whether the arrival's parent is among the node's. */
bool pz_tied_paths_have(const pz_tied_paths *self, pz_id id, const pz_arrival *arrival);

/* Makes the first path that costs `cost` the result's path. All ranks must call it. */
bool pz_tied_paths_find_first(const pz_tied_paths *self, pz_rank_exchange *ranks, pz_cost cost);

#endif
