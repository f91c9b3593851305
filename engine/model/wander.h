/* Random walks through a task. */
#ifndef PZ_MODEL_WANDER_H
#define PZ_MODEL_WANDER_H

#include "model/task.h"

#include <puzzle/random.h>

/* Takes so many random moves, or fewer if it gets stuck or memory runs out. */
void pz_task_wander(const pz_task *task, int steps, pz_random *random, uint64_t *state);

#endif
