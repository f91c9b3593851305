/* Counting the optimal solutions of a level exactly, and listing the first of them. */
#ifndef PZ_WORKBENCH_TALLY_H
#define PZ_WORKBENCH_TALLY_H

#include "search/solve.h"

/* A zeroed tally is empty. */
typedef struct pz_tally {
    pz_text count;      /* in decimal */
    pz_path *solutions; /* in move order, as core moves */
    size_t listed;
} pz_tally;

/* Counts the solutions that cost `optimum`, which must be the least cost, and lists up to `wanted`.
 * Where core moves may be free, solutions differ only if their macro moves do. False as the case's
 * error explains; `count` is then empty, unless only the listing was cut short. */
bool pz_tally_solutions(const pz_request *request, pz_cost optimum, size_t wanted, pz_tally *tally);

void pz_tally_free(pz_tally *tally);

#endif
