#include "model/derived/rewriting/sorting.h"

#include "model/builder.h"

#include <stdlib.h>

static int compare_keys(const void *first, const void *second)
{
    const uint64_t *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

/* A key is a trigger above the number of an action. */
static pz_task *rebuild(const pz_task *task, const uint64_t *keys)
{
    pz_builder builder;
    pz_builder_begin_like(&builder, task);
    for (size_t i = 0; i < task->action_count; i++)
        pz_builder_copy_action(&builder, &task->actions[(uint32_t)keys[i]]);
    pz_builder_include_goals(&builder, task);
    return pz_builder_finish(&builder);
}

pz_task *pz_task_sort(const pz_task *task)
{
    if (task->action_matcher.block_count < PZ_FEWEST_GATED || task->action_matcher.gate_count > 0)
        return NULL;
    pz_arena scratch = { .memory = task->arena.memory };
    uint32_t *triggers = pz_arena_alloc(&scratch, task->action_count, sizeof *triggers);
    uint64_t *keys = pz_arena_alloc(&scratch, task->action_count, sizeof *keys);
    pz_task *sorted = NULL;
    if (!scratch.failed && pz_choose_triggers(task, task->actions, task->action_count, triggers)) {
        for (size_t i = 0; i < task->action_count; i++)
            keys[i] = (uint64_t)triggers[i] << 32 | i;
        qsort(keys, task->action_count, sizeof *keys, compare_keys);
        sorted = rebuild(task, keys);
    }
    pz_arena_free(&scratch);
    return sorted;
}
