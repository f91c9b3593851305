#include "model/derived/rewriting/implications.h"

#include "model/builder.h"

#include <puzzle/bits.h>

/* Mutexes take long to settle where a variable is a place in a maze, and tell little there. */
static bool is_promising(const pz_task *task)
{
    bool has_conditions = false;
    for (size_t i = 0; i < task->action_count; i++)
        has_conditions |= task->actions[i].condition_count > 0;
    size_t largest = 0, varying = 0;
    for (size_t variable = 0; variable < task->variable_count; variable++) {
        largest = task->sizes[variable] > largest ? task->sizes[variable] : largest;
        varying += task->sizes[variable] > 1;
    }
    return has_conditions && largest <= 2 * varying;
}

/* The one value of the variable that is among the facts, or PZ_NONE. */
static uint32_t only_value(const pz_task *task, const pz_fact_set *facts, uint32_t variable)
{
    uint32_t only = PZ_NONE, count = 0;
    for (uint32_t value = 0; value < task->sizes[variable]; value++)
        if (pz_bit_test(facts->bits, pz_fact(task, variable, value))) {
            only = value;
            count++;
        }
    return count == 1 ? only : PZ_NONE;
}

static void require_if_implied(pz_implications *self, const pz_action *action,
                               const pz_fact_set *allowed, uint32_t variable, pz_builder *builder)
{
    const pz_task *task = self->mutexes->task;
    if (variable == PZ_NONE || task->sizes[variable] == 1 ||
        pz_action_requires(action, variable) != PZ_NONE ||
        only_value(task, allowed, variable) == PZ_NONE)
        return;
    pz_builder_test(builder, PZ_IF_EQUAL, variable, only_value(task, allowed, variable));
    self->added++;
}

static pz_task *add_implied(pz_implications *self)
{
    const pz_task *task = self->mutexes->task;
    pz_fact_set allowed;
    pz_builder builder;
    pz_builder_begin_like(&builder, task);
    for (const pz_action *action = task->actions; action < task->actions + task->action_count;
         action++) {
        if (!pz_mutexes_allow(self->mutexes, action, NULL, &allowed))
            continue;
        PZ_FOR_EFFECTS (effect, action) {
            require_if_implied(self, action, &allowed, effect->variable, &builder);
            require_if_implied(self, action, &allowed, effect->source, &builder);
        }
        pz_builder_copy_action(&builder, action);
    }
    for (const pz_action *goal = task->goals; goal < task->goals + task->goal_count; goal++) {
        if (!pz_mutexes_allow(self->mutexes, goal, NULL, &allowed))
            continue;
        for (uint32_t variable = 0; variable < task->variable_count; variable++)
            require_if_implied(self, goal, &allowed, variable, &builder);
        pz_builder_include(&builder, goal);
        pz_builder_end_goal(&builder);
    }
    return pz_builder_finish(&builder);
}

/* Whether none of the actions needs the variable, given those that are not `dropped`. */
static bool can_do_without(const pz_mutexes *mutexes, const pz_action *actions, size_t count,
                           uint32_t variable, const bool *dropped)
{
    for (const pz_action *action = actions; action < actions + count; action++) {
        pz_fact_set allowed;
        PZ_FOR_EFFECTS (effect, action)
            if (effect->source == variable)
                return false;
        PZ_FOR_CONDITIONS (condition, action) {
            bool is_compared = condition->kind == PZ_IF_SAME && condition->operand == variable;
            if ((condition->variable == variable || is_compared) &&
                (condition->kind != PZ_IF_EQUAL ||
                 !pz_mutexes_allow(mutexes, action, dropped, &allowed) ||
                 only_value(mutexes->task, &allowed, variable) != condition->operand))
                return false;
        }
    }
    return true;
}

/* The builder leaves out all that speaks of a variable with one value. */
static pz_task *drop_redundant(pz_implications *self, const pz_task *task)
{
    bool dropped[PZ_MOST_MUTEX_FACTS] = { 0 };
    uint32_t sizes[PZ_MOST_MUTEX_FACTS];
    for (uint32_t variable = (uint32_t)task->variable_count; variable-- > 0;) {
        dropped[variable] = true;
        dropped[variable] =
            task->sizes[variable] > 1 &&
            can_do_without(self->mutexes, task->actions, task->action_count, variable, dropped) &&
            can_do_without(self->mutexes, task->goals, task->goal_count, variable, dropped);
        sizes[variable] = dropped[variable] ? 1 : task->sizes[variable];
        self->dropped += dropped[variable];
    }
    if (self->added + self->dropped == 0)
        return NULL;
    pz_builder builder;
    pz_builder_begin(&builder, sizes, task->variable_count, task->arena.memory);
    pz_builder_add_table(&builder, task->tables, task->table_size);
    for (size_t i = 0; i < task->action_count; i++)
        pz_builder_copy_action(&builder, &task->actions[i]);
    pz_builder_include_goals(&builder, task);
    return pz_builder_finish(&builder);
}

void pz_implications_init(pz_implications *implications, const pz_task *task, const uint64_t *state)
{
    *implications = (pz_implications){ is_promising(task) ? pz_mutexes_find(task, state) : NULL };
    pz_task *explicit = implications->mutexes ? add_implied(implications) : NULL;
    if (explicit)
        implications->task = drop_redundant(implications, explicit);
    pz_task_free(explicit);
}

void pz_implications_free(pz_implications *implications)
{
    pz_task_free(implications->task);
    pz_memory_free(implications->mutexes);
    *implications = (pz_implications){ 0 };
}

bool pz_implications_translate(const pz_implications *implications, uint64_t *state)
{
    const pz_task *from = implications->mutexes->task, *task = implications->task;
    if (!pz_mutexes_hold(implications->mutexes, state))
        return false;
    if (!task)
        return true;
    pz_value values[PZ_MOST_MUTEX_FACTS];
    for (size_t variable = 0; variable < task->variable_count; variable++)
        values[variable] =
            task->sizes[variable] > 1 ? (pz_value)pz_state_get(from, state, variable) : 0;
    pz_task_pack(task, values, state);
    return true;
}
