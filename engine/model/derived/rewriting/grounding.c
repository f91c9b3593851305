#include "model/derived/rewriting/grounding.h"

#include "model/builder.h"

enum { MOST_PER_ACTION = 128, MOST_ACTIONS = 1 << 15 };

/* The variables whose values an action reads, beyond its tests against constants. */
typedef struct inputs {
    uint32_t variables[8];
    size_t count;
    size_t combinations; /* more than MOST_PER_ACTION if the list is cut short */
} inputs;

static void add_input(const pz_task *task, inputs *read, uint32_t variable)
{
    for (size_t i = 0; i < read->count; i++)
        if (read->variables[i] == variable)
            return;
    if (read->count == sizeof read->variables / sizeof read->variables[0])
        read->combinations = MOST_PER_ACTION + 1;
    if (read->combinations > MOST_PER_ACTION)
        return;
    read->variables[read->count++] = variable;
    read->combinations *= task->sizes[variable];
}

static inputs inputs_of(const pz_task *task, const pz_action *action)
{
    inputs read = { .combinations = 1 };
    PZ_FOR_CONDITIONS (condition, action)
        if (condition->kind == PZ_IF_SAME)
            add_input(task, &read, condition->operand);
    PZ_FOR_EFFECTS (effect, action)
        if (effect->source != PZ_NONE)
            add_input(task, &read, effect->source);
    return read;
}

static bool is_worth_grounding(const pz_task *task)
{
    size_t total = 0;
    for (size_t i = 0; i < task->action_count; i++) {
        size_t combinations = inputs_of(task, &task->actions[i]).combinations;
        if (combinations > MOST_PER_ACTION)
            return false;
        total += combinations;
    }
    return total > task->action_count && total <= MOST_ACTIONS;
}

pz_task *pz_task_ground(const pz_task *task)
{
    if (!is_worth_grounding(task))
        return NULL;
    pz_builder builder;
    pz_builder_begin_like(&builder, task);
    for (const pz_action *action = task->actions; action < task->actions + task->action_count;
         action++) {
        inputs read = inputs_of(task, action);
        for (uint32_t combination = 0; combination < read.combinations; combination++) {
            pz_builder_test_combination(&builder, read.variables, read.count, combination);
            pz_builder_copy_action(&builder, action);
        }
    }
    pz_builder_include_goals(&builder, task);
    return pz_builder_finish(&builder);
}
