/* All that is derived from one task. First the task is rewritten, and all else speaks of the
 * result. What is cheap comes at once, and the rest when a search has done enough work to be worth
 * its price. Work is counted in rough nanoseconds, never read from a clock, so that a run can be
 * repeated. [any thread] */
#ifndef PZ_MODEL_DERIVED_DERIVATION_H
#define PZ_MODEL_DERIVED_DERIVATION_H

#include "model/derived/fanout.h"
#include "model/derived/gaps/gaps.h"
#include "model/derived/linear/grading.h"
#include "model/derived/move_pruning.h"
#include "model/derived/orbits.h"
#include "model/derived/patterns/databases.h"
#include "model/derived/rewriting/rewriting.h"
#include "model/derived/tours/tours.h"
#include "model/switches.h"

#include <pthread.h>

#define PZ_MOST_DATABASE_SIZES 8

typedef struct pz_derivation {
    pz_switches switches;
    pz_rewriting rewriting;
    const pz_task *task; /* its result */

    pz_symmetries symmetries;
    pz_orbits orbits;
    pz_fanout fanout;
    pz_gaps *gaps;   /* or NULL */
    pz_tours *tours; /* one for each walker, or NULL */
    size_t tour_count;

    uint64_t invariants_price; /* 0 where they are likely to give a grading */

    /* Each is NULL until it is derived, and then stays valid. */
    const pz_invariants *_Atomic invariants;
    const pz_grading *_Atomic grading;
    const pz_move_pruning *_Atomic move_pruning;
    const pz_databases *_Atomic databases; /* the largest so far */

    /* Private. */
    pthread_mutex_t lock; /* over what follows */
    pz_arena arena;
    pz_task *ground;
    pz_groups tokens;
    bool has_tokens;
    atomic_bool tried_invariants;
    pz_invariants own_invariants;
    pz_grading own_grading;
    pz_move_pruning own_move_pruning;
    pz_factors factors;
    pz_databases *sizes[PZ_MOST_DATABASE_SIZES];
    size_t size_count, most_entries;
    _Atomic uint64_t database_price; /* of the next size; UINT64_MAX if there is none */
} pz_derivation;

/* It serves `state`, and perhaps not all others. NULL if memory ran out. */
pz_derivation *pz_derivation_new(const pz_task *task, const pz_switches *switches,
                                 const uint64_t *state);

/* NULL is safe. */
void pz_derivation_free(pz_derivation *derivation);

/* As pz_task_list_goals and pz_task_reverse, but they may leave out states that no start which it
 * serves can reach. */
bool pz_derivation_list_goals(const pz_derivation *derivation, size_t most, pz_state_list *goals);
pz_task *pz_derivation_reverse(const pz_derivation *derivation);

/* The rest take states of `task`. */

/* Derives the invariants, and the grading if there is one. There is one try. */
void pz_derivation_find_invariants(pz_derivation *derivation, const uint64_t *state,
                                   pz_budget *budget);

const pz_move_pruning *pz_derivation_move_pruning(pz_derivation *derivation);

/* Builds the next size of pattern databases if `credit` covers it, or a larger one that the cache
 * holds, and returns whether it tried. It does nothing while another thread is at that. Only
 * `cache`, `budget` and `cache_error` are read from the order. */
bool pz_derivation_grow_databases(pz_derivation *derivation, const uint64_t *state,
                                  pz_database_order order, int64_t credit);

#endif
