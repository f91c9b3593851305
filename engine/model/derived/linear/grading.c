/* The invariants suggest weights modulo a prime. They are taken for small fractions, and checked in
 * whole numbers. */
#include "model/derived/linear/grading.h"

enum { MOST_PARTS = 60, HEAVIEST = 1 << 24 };

static bool guess_weights(pz_grading *grading, const pz_modular_span *counts)
{
    size_t facts = grading->task->fact_count;
    for (size_t fact = 0; fact < facts; fact++) {
        int64_t residue = pz_modular_row(counts, fact)[facts] * grading->parts % PZ_LARGE_PRIME;
        grading->weights[fact] = residue <= HEAVIEST ? -residue : PZ_LARGE_PRIME - residue;
        if (grading->weights[fact] > HEAVIEST)
            return false;
    }
    return true;
}

/* Adds the weight of the variable's value where the action is legal. False if that may vary. */
static bool add_weight(const pz_grading *grading, const pz_action *action, uint32_t variable,
                       int64_t *sum)
{
    const int64_t *weights = grading->weights + grading->task->first_fact[variable], *known = NULL;
    for (uint32_t value = 0; value < grading->task->sizes[variable]; value++) {
        if (!pz_action_allows(action, variable, value))
            continue;
        if (known && *known != weights[value])
            return false;
        known = &weights[value];
    }
    *sum += known ? *known : 0;
    return true;
}

static bool falls_by_cost(const pz_grading *grading, const pz_action *action)
{
    int64_t fall = 0;
    PZ_FOR_EFFECTS (effect, action) {
        if (!add_weight(grading, action, effect->variable, &fall))
            return false;
        fall -= grading->weights[pz_fact(grading->task, effect->variable, effect->value)];
    }
    return fall == grading->parts * action->cost;
}

static bool is_sound(pz_grading *grading)
{
    const pz_task *task = grading->task;
    for (size_t i = 0; i < task->action_count; i++)
        if (!falls_by_cost(grading, &task->actions[i]))
            return false;
    for (size_t i = 0; i < task->goal_count; i++) {
        int64_t sum = 0;
        for (uint32_t variable = 0; variable < task->variable_count; variable++)
            if (!add_weight(grading, &task->goals[i], variable, &sum))
                return false;
        if (i > 0 && sum != grading->at_goal)
            return false;
        grading->at_goal = sum;
    }
    return true;
}

bool pz_grading_derive(pz_grading *grading, const pz_invariants *invariants, pz_arena *arena)
{
    const pz_task *task = invariants->task;
    const pz_modular_span *counts = &invariants->counts;
    *grading = (pz_grading){ task };
    bool cost_is_free = pz_modular_row(counts, task->fact_count)[task->fact_count];
    if (cost_is_free || !pz_task_only_sets(task) || task->least_cost == 0 ||
        !PZ_ARENA_NEW(arena, grading->weights, task->fact_count))
        return false;
    for (grading->parts = 1; grading->parts <= MOST_PARTS; grading->parts++)
        if (guess_weights(grading, counts))
            return is_sound(grading);
    return false;
}

pz_cost pz_grading_cost_left(const pz_grading *grading, const uint64_t *state)
{
    const pz_task *task = grading->task;
    int64_t sum = -grading->at_goal;
    for (uint32_t variable = 0; variable < task->variable_count; variable++)
        sum += grading->weights[pz_fact(task, variable, pz_state_get(task, state, variable))];
    return sum < 0 || sum % grading->parts ? PZ_DEAD_END : (pz_cost)(sum / grading->parts);
}

static bool uses_up(const pz_task *task, const pz_action *action, const bool *is_made)
{
    PZ_FOR_EFFECTS (effect, action) {
        uint32_t old = pz_action_requires(action, effect->variable);
        if (old != PZ_NONE && !is_made[pz_fact(task, effect->variable, old)])
            return true;
    }
    return false;
}

bool pz_grading_is_likely(const pz_task *task)
{
    bool *is_made = task->least_cost == task->greatest_cost && pz_task_only_sets(task)
                        ? pz_memory_alloc(task->arena.memory, task->fact_count, sizeof *is_made)
                        : NULL;
    bool is_likely = is_made;
    for (size_t i = 0; is_made && i < task->action_count; i++)
        PZ_FOR_EFFECTS (effect, &task->actions[i])
            is_made[pz_fact(task, effect->variable, effect->value)] = true;
    for (size_t i = 0; is_likely && i < task->action_count; i++)
        is_likely = uses_up(task, &task->actions[i], is_made);
    pz_memory_free(is_made);
    return is_likely;
}
