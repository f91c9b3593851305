/* The first optimal path in move order: a depth-first pass under a bound on the cost. What the
 * graph knows already, costs and estimates alike, keeps it close to the optimal paths. */
#ifndef PZ_SEARCH_FIRST_OPTIMAL_PATH_H
#define PZ_SEARCH_FIRST_OPTIMAL_PATH_H

#include "search/parallel/partitions.h"

/* Looks for the first path from the start that costs `bound`; no solution may cost less. It returns
 * PZ_STATUS_UNSOLVABLE if there is none, and PZ_STATUS_GAVE_UP once it has expanded `allowance`
 * nodes. After either, a best-first search can go on from the nodes that are not closed. */
pz_status pz_first_path_within(pz_partitions *partitions, pz_cost bound, uint64_t allowance);

/* Replaces the result's solution, which is proved optimal, with the first that costs the same. */
pz_status pz_first_path(pz_partitions *partitions);

#endif
