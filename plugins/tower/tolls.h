/* What it must cost to reach the princess, if walking were free.
 *
 * The solutions are split into a few classes by the obstacles that they do and do not pass. No
 * solution is left out, so a level with no class cannot be won. */
#ifndef TOWER_TOLLS_H
#define TOWER_TOLLS_H

#include "routes.h"

enum { MAX_TOLLS = 8 };

/* One class of solutions. */
typedef struct toll {
    element_set paid;       /* obstacles that all of them pass */
    node_set open;          /* they step on no other node */
    node_lengths last_walk; /* to the princess, by way of the open nodes */
} toll;

typedef struct tower_tolls {
    int count;
    toll of[MAX_TOLLS];
} tower_tolls;

void tower_find_tolls(tower_tolls *tolls, const pz_level *level, pz_host *host);

#endif
