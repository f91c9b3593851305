/* Counting the states of a level by depth, under the core rules and through any goals. */
#ifndef PZ_SEARCH_EXPLORE_H
#define PZ_SEARCH_EXPLORE_H

#include "search/solve.h"

/* The finished layers: one that a limit cut short is left out. */
typedef struct pz_census {
    uint64_t *layers; /* states first reached at each depth, from pz_memory_alloc */
    size_t layer_count;
    bool complete; /* there are no other states */
    pz_statistics statistics;
} pz_census;

/* Goes as deep as search.max_depth. Returns PZ_STATUS_SOLVED if nothing else stopped it, or else
 * PZ_STATUS_LIMIT or PZ_STATUS_ERROR. Free the census in each case. */
pz_status pz_explore(const pz_request *request, pz_census *census);

uint64_t pz_census_states(const pz_census *census);
void pz_census_free(pz_census *census);

#endif
