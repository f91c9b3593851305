#include "model/derived/guards.h"

#include "model/builder.h"

enum { MOST_GUARDS = 1 << 18, MOST_PAIRS = 1 << 24 };

/* The facts are those of `task`. */
static bool are_mutex(const pz_task *task, const pz_mutexes *mutexes, uint32_t a, uint32_t b)
{
    uint32_t first = task->variable_of[a], second = task->variable_of[b];
    return task->sizes[first] > 1 && task->sizes[second] > 1 &&
           !pz_bit_test(
               mutexes->company[pz_fact(mutexes->task, first, pz_fact_value(task, a))].bits,
               pz_fact(mutexes->task, second, pz_fact_value(task, b)));
}

/* A search that stores images must not refuse those of true states. */
static bool are_symmetric(const pz_task *task, const pz_mutexes *mutexes,
                          const pz_symmetries *symmetries)
{
    size_t count = task->fact_count;
    if (symmetries->count * count * count > MOST_PAIRS)
        return false;
    for (size_t i = 1; i < symmetries->count; i++) {
        const uint32_t *images = symmetries->images + i * count;
        for (uint32_t a = 0; a < count; a++)
            for (uint32_t b = 0; b <= a; b++)
                if (are_mutex(task, mutexes, a, b) !=
                    are_mutex(task, mutexes, images[a], images[b]))
                    return false;
    }
    return true;
}

/* Whether a fact that the action leaves alone can hold together with all that it stores. */
static bool may_hold_after(const pz_mutexes *mutexes, const pz_action *action, uint32_t fact)
{
    bool may_hold = pz_bit_test(mutexes->reached.bits, fact);
    PZ_FOR_EFFECTS (effect, action)
        may_hold &= effect->source != PZ_NONE ||
                    pz_bit_test(mutexes->company[fact].bits,
                                pz_fact(mutexes->task, effect->variable, effect->value));
    return may_hold;
}

/* Returns how many. */
static size_t add_guards(const pz_task *task, const pz_mutexes *mutexes, const pz_action *action,
                         pz_builder *builder)
{
    pz_fact_set allowed;
    size_t count = 0;
    if (!pz_mutexes_allow(mutexes, action, NULL, &allowed))
        return 0;
    for (uint32_t variable = 0; variable < task->variable_count; variable++) {
        if (task->sizes[variable] == 1 || pz_action_requires(action, variable) != PZ_NONE)
            continue;
        bool is_written = pz_action_effect_on(action, variable);
        for (uint32_t value = 0; value < task->sizes[variable]; value++) {
            uint32_t fact = pz_fact(mutexes->task, variable, value);
            if (!pz_bit_test(allowed.bits, fact) &&
                (is_written || may_hold_after(mutexes, action, fact))) {
                pz_builder_test(builder, PZ_IF_NOT, variable, value);
                count++;
            }
        }
    }
    return count;
}

pz_task *pz_task_guard(const pz_task *task, const pz_mutexes *mutexes,
                       const pz_symmetries *symmetries)
{
    size_t count = 0;
    pz_builder builder;
    pz_builder_begin_like(&builder, task);
    for (size_t i = 0; i < task->action_count && count <= MOST_GUARDS; i++) {
        count += add_guards(task, mutexes, &task->actions[i], &builder);
        pz_builder_copy_action(&builder, &task->actions[i]);
    }
    builder.failed |=
        count == 0 || count > MOST_GUARDS || !are_symmetric(task, mutexes, symmetries);
    return pz_builder_finish(&builder);
}
