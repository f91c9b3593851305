/* Running a task backwards. */
#ifndef PZ_MODEL_REVERSE_H
#define PZ_MODEL_REVERSE_H

#include "model/task.h"

/* A task with the same states, whose successors are the predecessors in `task`. An action that
 * overwrites a value which it does not test becomes one for each such value. NULL if that makes
 * too many, or memory ran out. */
pz_task *pz_task_reverse(const pz_task *task);

/* More are not worth searching back from. */
#define PZ_MOST_GOAL_STATES (1 << 20)

typedef struct pz_state_list {
    uint64_t *states; /* end to end; free them with pz_memory_free */
    size_t count;
} pz_state_list;

/* Lists each state that is a goal. False if there may be more than `most`, or memory ran out. */
bool pz_task_list_goals(const pz_task *task, size_t most, pz_state_list *goals);

#endif
