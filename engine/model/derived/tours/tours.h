/* Puzzles where a walker has things to collect. A subgoal is something that every solution must do:
 * give a variable its value in the goal, or the one value from which that can be had; or set a flag
 * that precedence.h shows to be needed, such as that a door is open. The walker goes from one that
 * is left to the next, and two bounds follow from that: spanning_tree.h and crossings.h. They count
 * only the actions of one walker, so those of several can be added. */
#ifndef PZ_MODEL_DERIVED_TOURS_TOURS_H
#define PZ_MODEL_DERIVED_TOURS_TOURS_H

#include "model/derived/rewriting/walks.h"

#include <puzzle/ext/heuristic.h>

#define PZ_MOST_SUBGOALS 64

typedef struct pz_subgoal {
    uint64_t done; /* a bit for each value with which it is */
    uint32_t variable;
    pz_field field;
    uint32_t site;   /* where the walker is after it, or PZ_NONE if that varies */
    bool is_lasting; /* no action undoes it */
} pz_subgoal;

/* An action of the walker, in sets of subgoals. */
typedef struct pz_errand {
    uint64_t needs, does;
    uint32_t from, to, cost;
} pz_errand;

/* Each number is a least cost, or very large where there is no way. */
typedef struct pz_tours {
    const pz_task *task;
    uint32_t walker;
    int64_t ways[PZ_MOST_STOPS][PZ_MOST_STOPS]; /* from one place to another */
    int64_t to_finish[PZ_MOST_STOPS];           /* and to one where a goal has the walker */
    /* No more than the ways, as it leaves out what is done at the end of a walk. Each subgoal has a
     * surcharge for that. */
    int64_t apart[PZ_MOST_STOPS][PZ_MOST_STOPS];
    int64_t surcharges[PZ_MOST_SUBGOALS];

    size_t subgoal_count;
    pz_subgoal subgoals[PZ_MOST_SUBGOALS];
    uint64_t of_goal; /* the others may not be needed */
    pz_errand *errands;
    size_t errand_count;
    int64_t to_subgoal[PZ_MOST_STOPS][PZ_MOST_SUBGOALS]; /* from a place, until it is done */
    int64_t between[PZ_MOST_SUBGOALS][PZ_MOST_SUBGOALS];
    int64_t after_subgoal[PZ_MOST_SUBGOALS]; /* from there to the finish */
} pz_tours;

/* One for each walker. `walks` may have composed the task. NULL if it has too few subgoals, or
 * memory ran out. */
pz_tours *pz_tours_derive(const pz_task *task, const pz_walks *walks, size_t *count,
                          pz_arena *arena);

/* A bit for each subgoal that is not done. */
static inline uint64_t pz_subgoals_left(const pz_tours *tours, const uint64_t *state)
{
    uint64_t left = 0;
    for (size_t i = tours->subgoal_count; i-- > 0;) {
        pz_field field = tours->subgoals[i].field;
        left = 2 * left +
               (~tours->subgoals[i].done >> (state[field.word] >> field.shift & field.mask) & 1);
    }
    return left;
}

#define PZ_FOR_BITS(bit, set)                                                 \
    for (uint64_t bit##_rest = (set), (bit) = 0;                              \
         bit##_rest && ((bit) = (uint64_t)__builtin_ctzll(bit##_rest), true); \
         bit##_rest &= bit##_rest - 1)

#endif
