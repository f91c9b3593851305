/* Symmetries: renamings of facts that map variables to variables, actions to actions of the same
 * cost, and goals to goals. A state and its image are equally far from a goal. */
#ifndef PZ_MODEL_DERIVED_SYMMETRY_H
#define PZ_MODEL_DERIVED_SYMMETRY_H

#include "model/task.h"

/* A group: the identity comes first, and any product of two elements is one. */
typedef struct pz_symmetries {
    size_t count;
    uint32_t *images; /* for each element, the image of each fact; free it with pz_memory_free */
} pz_symmetries;

/* Finds a group of at most `most` elements, with a bounded effort. It holds for all states, but is
 * chosen to move those that `start` leads to. `count` is 0 if it finds only the identity, or memory
 * runs out. */
pz_symmetries pz_symmetries_find(const pz_task *task, const uint64_t *start, size_t most);

void pz_symmetry_apply(const pz_task *task, const uint32_t *images, const uint64_t *state,
                       uint64_t *image);

/* Whether any element but the identity leaves the state as it is. */
bool pz_symmetries_fix(const pz_symmetries *group, const pz_task *task, const uint64_t *state);

#endif
