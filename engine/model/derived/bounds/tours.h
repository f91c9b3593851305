/* Puzzles where a walker has things to collect. Some facts of the goal, the subgoals, come true
 * only with the walker at one place, their site. A solution passes through the site of each subgoal
 * that is left, and two bounds follow from that: spanning_tree.h and crossings.h. They count only
 * the actions of one walker, so those of several can be added. */
#ifndef PZ_MODEL_DERIVED_BOUNDS_TOURS_H
#define PZ_MODEL_DERIVED_BOUNDS_TOURS_H

#include "model/derived/walkers.h"

#include <puzzle/ext/heuristic.h>

#define PZ_MOST_STOPS 64

typedef struct pz_subgoal {
    uint32_t variable, value, site;
} pz_subgoal;

typedef struct pz_tours {
    const pz_task *task;
    uint32_t walker;
    size_t subgoal_count;
    pz_subgoal subgoals[PZ_MOST_STOPS];
    int64_t ways[PZ_MOST_STOPS][PZ_MOST_STOPS]; /* the least cost from one place to another */
    int64_t to_finish[PZ_MOST_STOPS];           /* and to a place where a goal has the walker */
} pz_tours;

/* One for each walker. NULL if the task has too few sites, or memory ran out. Free them with
 * pz_memory_free. */
pz_tours *pz_tours_derive(const pz_task *task, size_t *count);

/* A bit for each subgoal that is not done, and one for each of their sites. */
uint64_t pz_subgoals_left(const pz_tours *tours, const uint64_t *state, uint64_t *sites);

#define PZ_FOR_BITS(bit, set)                                                 \
    for (uint64_t bit##_rest = (set), (bit) = 0;                              \
         bit##_rest && ((bit) = (uint64_t)__builtin_ctzll(bit##_rest), true); \
         bit##_rest &= bit##_rest - 1)

#endif
