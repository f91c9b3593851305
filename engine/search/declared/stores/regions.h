/* Where the goals are too many to search back from, cases may still share a state space. A region
 * is all that some start can reach, with a cheapest way from each state to a goal. Regions are
 * worked out on the side, and a later start that lies in one needs no search. [any thread] */
#ifndef PZ_SEARCH_DECLARED_STORES_REGIONS_H
#define PZ_SEARCH_DECLARED_STORES_REGIONS_H

#include "search/declared/stores/tree.h"

#include <pthread.h>

#define PZ_MOST_REGIONS 32

typedef struct pz_region {
    pz_state_set states;
    pz_cost *distances; /* PZ_EXHAUSTED at a dead end */
    pz_id *next;        /* PZ_NO_ID at a goal */
} pz_region;

typedef struct pz_regions {
    pz_region finished[PZ_MOST_REGIONS];
    atomic_size_t count;

    /* Private. */
    _Atomic int64_t credit; /* work that they may take */
    const pz_task *task;
    const pz_orbits *orbits;
    pthread_mutex_t lock; /* over what follows */
    bool is_final;
    size_t bytes;
    pz_state_set states; /* of the region in hand */
    pz_id expanded;
    PZ_ARRAY(struct pz_region_edge) edges;
} pz_regions;

/* If they are not `wanted`, there will be none. */
void pz_regions_init(pz_regions *regions, const pz_task *task, const pz_orbits *orbits,
                     bool wanted);
void pz_regions_free(pz_regions *regions);

/* The region that holds the state, or NULL. */
const pz_region *pz_regions_find(const pz_regions *regions, const uint64_t *state, pz_id *id);

/* Gives them credit for the work of a search. It is much if that met a good part of the region in
 * hand, since starts then tend to share their regions. */
void pz_regions_note_search(pz_regions *regions, const pz_state_set *searched, uint64_t work);

/* Spends some credit on the region in hand, or begins one at `state`. False if the budget stopped;
 * running out of memory only ends their growth. */
bool pz_regions_grow(pz_regions *regions, const uint64_t *state, pz_budget *budget);

#endif
