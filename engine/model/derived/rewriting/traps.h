/* A trap is a set of facts that no goal allows, such that an action which ends one of them begins
 * another: a box against a wall with no goal on it. Once one holds, one always will, so no solution
 * has an action that begins one. */
#ifndef PZ_MODEL_DERIVED_REWRITING_TRAPS_H
#define PZ_MODEL_DERIVED_REWRITING_TRAPS_H

#include "model/task.h"

/* The same task without the actions that lead into its largest trap. NULL if there are none, or
 * memory ran out. */
pz_task *pz_task_avoid_traps(const pz_task *task);

#endif
