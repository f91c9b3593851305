#include "model/derived/walkers.h"

size_t pz_walker_number(const pz_walkers *walkers, uint32_t variable)
{
    size_t number = 0;
    while (number < walkers->count && walkers->variables[number] != variable)
        number++;
    return number;
}

uint32_t pz_walker_of(const pz_walkers *walkers, const pz_action *action)
{
    PZ_FOR_CONDITIONS (condition, action)
        if (condition->kind == PZ_IF_EQUAL && pz_is_walker(walkers, condition->variable))
            return condition->variable;
    return PZ_NONE;
}

uint32_t pz_place_after(const pz_action *action, uint32_t walker)
{
    const pz_action_effect *effect = pz_action_effect_on(action, walker);
    return effect ? effect->value : pz_action_requires(action, walker);
}

static bool is_always_required(const pz_task *task, uint32_t variable)
{
    for (size_t i = 0; i < task->action_count; i++)
        if (pz_action_requires(&task->actions[i], variable) == PZ_NONE)
            return false;
    return true;
}

/* The largest variable of which the action requires a value, or PZ_NONE. */
static uint32_t largest_required(const pz_task *task, const pz_action *action, bool by_all)
{
    uint32_t largest = PZ_NONE;
    PZ_FOR_CONDITIONS (condition, action)
        if (condition->kind == PZ_IF_EQUAL &&
            (largest == PZ_NONE || task->sizes[condition->variable] > task->sizes[largest]) &&
            (!by_all || is_always_required(task, condition->variable)))
            largest = condition->variable;
    return largest;
}

static bool minds_others(const pz_walkers *walkers, const pz_action *action)
{
    uint32_t own = pz_walker_of(walkers, action);
    PZ_FOR_CONDITIONS (condition, action)
        if ((condition->variable != own && pz_is_walker(walkers, condition->variable)) ||
            (condition->kind == PZ_IF_SAME && pz_is_walker(walkers, condition->operand)))
            return true;
    PZ_FOR_EFFECTS (effect, action)
        if (effect->variable != own && pz_is_walker(walkers, effect->variable))
            return true;
    return false;
}

pz_walkers pz_walkers_find(const pz_task *task)
{
    const pz_walkers none = { 0 };
    if (task->action_count == 0 || !pz_task_only_sets(task))
        return none;
    pz_walkers walkers = { 1, { largest_required(task, task->actions, true) } };
    if (walkers.variables[0] != PZ_NONE)
        return walkers;
    walkers = none;
    for (size_t i = 0; i < task->action_count; i++) {
        if (pz_walker_of(&walkers, &task->actions[i]) != PZ_NONE)
            continue;
        uint32_t walker = largest_required(task, &task->actions[i], false);
        if (walker == PZ_NONE || walkers.count == PZ_MOST_WALKERS)
            return none;
        walkers.variables[walkers.count++] = walker;
    }
    for (size_t i = 0; i < task->action_count; i++)
        if (minds_others(&walkers, &task->actions[i]))
            return none;
    return walkers;
}
