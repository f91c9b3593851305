/* A task is graded if some weights on its facts show the cost left exactly, as the number of pegs
 * does in solitaire: each action lowers their sum by its cost, and all goals have the same sum. All
 * solutions of a start then cost the same, and the first that is found is optimal. */
#ifndef PZ_MODEL_DERIVED_LINEAR_GRADING_H
#define PZ_MODEL_DERIVED_LINEAR_GRADING_H

#include "model/derived/linear/invariants.h"

#include <puzzle/ext/heuristic.h>

typedef struct pz_grading {
    const pz_task *task;
    int64_t *weights; /* by fact, in `parts` of a unit of cost */
    int64_t parts;
    int64_t at_goal;
} pz_grading;

/* False if no such weights are found, or memory ran out. */
bool pz_grading_derive(pz_grading *grading, const pz_invariants *invariants, pz_arena *arena);

/* What any solution from the state costs, or PZ_DEAD_END if the weights allow none. */
pz_cost pz_grading_cost_left(const pz_grading *grading, const uint64_t *state);

/* Whether all actions cost the same, and each uses up a fact that none brings back. Such a task is
 * likely to have a grading. False if memory ran out. */
bool pz_grading_is_likely(const pz_task *task);

#endif
