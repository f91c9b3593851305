#include "model/wander.h"

void pz_task_wander(const pz_task *task, int steps, pz_random *random, uint64_t *state)
{
    uint32_t *legal = pz_memory_alloc(task->arena.memory, task->max_successors, sizeof *legal);
    uint64_t next[PZ_MAX_STATE_WORDS];
    for (size_t count; legal && steps > 0 && (count = pz_task_legal(task, state, legal)) > 0;
         steps--) {
        pz_task_apply(task, legal[pz_random_below(random, count)], state, next, task->words);
        pz_state_assign(state, next, task->words);
    }
    pz_memory_free(legal);
}
