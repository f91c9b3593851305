/* The states near the goals, with their distances: the goal side of a bidirectional search. It does
 * not depend on the start, so cases share it, and it grows in step with the work that they do. */
#ifndef PZ_SEARCH_DECLARED_STORES_PERIMETER_H
#define PZ_SEARCH_DECLARED_STORES_PERIMETER_H

#include "model/derived/derivation.h"
#include "search/declared/stores/depth_array.h"

#include <pthread.h>

typedef struct pz_perimeter {
    _Atomic int64_t credit; /* work that it may spend on growing */
    pthread_rwlock_t lock;  /* over what follows */

    atomic_bool exists;
    size_t size;
    pz_cost radius;      /* each state that is nearer is in it, at its true distance */
    atomic_size_t width; /* about so many states must be expanded for the radius to grow */
    atomic_bool is_final;

    /* The searches that have ended since the radius last grew, and the sum of their widths. */
    atomic_size_t searches, search_widths;

    const pz_task *task;
    pz_tree tree;            /* backwards from the goals */
    size_t full_width;       /* when the radius last grew */
    double growth;           /* from the one before */
    uint64_t work_per_state; /* of its latest expansions */

    /* Private. */
    const pz_derivation *derivation;
    pz_depth_array array; /* which takes the place of a tree that has grown dense */
    size_t ranks;
    pz_task *reverse;
    pz_fanout fanout;        /* of the reverse */
    pz_move_pruning pruning; /* likewise */
    _Atomic int64_t price;   /* of the next try at making it */
} pz_perimeter;

void pz_perimeter_init(pz_perimeter *perimeter, const pz_derivation *derivation);
void pz_perimeter_free(pz_perimeter *perimeter);

/* Spends some credit, as long as the width is at most `widest`. It takes the lock itself. False if
 * the budget stopped; running out of memory only ends its growth. */
bool pz_perimeter_grow(pz_perimeter *perimeter, size_t widest, pz_budget *budget, pz_meter *meter,
                       pz_statistics *statistics);

/* The rest need the lock, and a perimeter that exists. Each state must stand for its orbit. */

/* Whether its share of the memory would hold so many states. */
bool pz_perimeter_has_room(const pz_perimeter *perimeter, double states);

void pz_perimeter_prefetch(const pz_perimeter *perimeter, const uint64_t *state);

/* Writes the distance of each of `count` states that lie end to end, or PZ_EXHAUSTED. */
void pz_perimeter_find(const pz_perimeter *perimeter, const uint64_t *states, size_t count,
                       pz_cost *distances);

/* Takes a state of the perimeter one move nearer. False at the end of its way. `legal` has room for
 * the successors of a state. */
bool pz_perimeter_approach(const pz_perimeter *perimeter, uint64_t *state, uint32_t *legal);

#endif
