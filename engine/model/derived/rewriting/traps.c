#include "model/derived/rewriting/traps.h"

#include "model/builder.h"

static bool enters(const pz_task *task, const pz_action *action, const bool *trap)
{
    PZ_FOR_EFFECTS (effect, action)
        if (effect->source == PZ_NONE && trap[pz_fact(task, effect->variable, effect->value)])
            return true;
    return false;
}

/* Takes from the trap each fact that the action may end. Returns whether there were any. */
static bool release(const pz_task *task, const pz_action *action, bool *trap)
{
    bool released = false;
    PZ_FOR_EFFECTS (effect, action) {
        uint32_t old = pz_action_requires(action, effect->variable);
        uint32_t end = old == PZ_NONE ? task->sizes[effect->variable] : old + 1;
        for (uint32_t value = old == PZ_NONE ? 0 : old; value < end; value++) {
            bool *fact = &trap[pz_fact(task, effect->variable, value)];
            released |= *fact;
            *fact = false;
        }
    }
    return released;
}

static void find_largest(const pz_task *task, bool *trap)
{
    for (uint32_t fact = 0; fact < task->fact_count; fact++) {
        trap[fact] = true;
        for (size_t i = 0; trap[fact] && i < task->goal_count; i++)
            trap[fact] = !pz_action_allows(&task->goals[i], task->variable_of[fact],
                                           pz_fact_value(task, fact));
    }
    for (bool shrank = true; shrank;) {
        shrank = false;
        for (size_t i = 0; i < task->action_count; i++)
            shrank |=
                !enters(task, &task->actions[i], trap) && release(task, &task->actions[i], trap);
    }
}

pz_task *pz_task_avoid_traps(const pz_task *task)
{
    bool *trap = pz_memory_alloc(task->arena.memory, task->fact_count, sizeof *trap);
    if (!trap)
        return NULL;
    find_largest(task, trap);
    size_t first = 0;
    while (first < task->action_count && !enters(task, &task->actions[first], trap))
        first++;
    pz_task *safe = NULL;
    if (first < task->action_count) {
        pz_builder builder;
        pz_builder_begin_like(&builder, task);
        for (size_t i = 0; i < task->action_count; i++)
            if (!enters(task, &task->actions[i], trap))
                pz_builder_copy_action(&builder, &task->actions[i]);
        pz_builder_include_goals(&builder, task);
        safe = pz_builder_finish(&builder);
    }
    pz_memory_free(trap);
    return safe;
}
