#include "model/derived/bounds/tours.h"

enum { FEWEST_SUBGOALS = 3 };

/* It stands for no way at all. Any cost would be a sound bound for that. */
#define FAR ((int64_t)1 << 44)

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Where the walker is after each action that makes the fact true, or PZ_NONE if that varies. */
static uint32_t site_of(const pz_tours *tours, uint32_t variable, uint32_t value)
{
    uint32_t site = PZ_NONE;
    for (size_t i = 0; i < tours->task->action_count; i++) {
        const pz_action *action = &tours->task->actions[i];
        const pz_action_effect *effect = pz_action_effect_on(action, variable);
        if (!effect || effect->value != value)
            continue;
        if (pz_action_requires(action, tours->walker) == PZ_NONE ||
            (site != PZ_NONE && site != pz_place_after(action, tours->walker)))
            return PZ_NONE;
        site = pz_place_after(action, tours->walker);
    }
    return site;
}

static void list_subgoals(pz_tours *tours)
{
    const pz_task *task = tours->task;
    PZ_FOR_CONDITIONS (condition, &task->goals[0]) {
        uint32_t variable = condition->variable, value = condition->operand;
        bool shared = condition->kind == PZ_IF_EQUAL && variable != tours->walker;
        for (size_t i = 1; shared && i < task->goal_count; i++)
            shared = pz_action_requires(&task->goals[i], variable) == value;
        uint32_t site = shared ? site_of(tours, variable, value) : PZ_NONE;
        if (site != PZ_NONE && tours->subgoal_count < PZ_MOST_STOPS)
            tours->subgoals[tours->subgoal_count++] = (pz_subgoal){ variable, value, site };
    }
}

static void find_ways(pz_tours *tours)
{
    const pz_task *task = tours->task;
    size_t places = task->sizes[tours->walker];
    for (size_t from = 0; from < places; from++)
        for (size_t to = 0; to < places; to++)
            tours->ways[from][to] = from == to ? 0 : FAR;
    for (const pz_action *action = task->actions; action < task->actions + task->action_count;
         action++) {
        uint32_t from = pz_action_requires(action, tours->walker);
        if (from == PZ_NONE)
            continue;
        int64_t *way = &tours->ways[from][pz_place_after(action, tours->walker)];
        *way = least(*way, action->cost);
    }
    for (size_t via = 0; via < places; via++)
        for (size_t from = 0; from < places; from++)
            for (size_t to = 0; to < places; to++)
                tours->ways[from][to] =
                    least(tours->ways[from][to], tours->ways[from][via] + tours->ways[via][to]);
    for (size_t from = 0; from < places; from++) {
        tours->to_finish[from] = FAR;
        for (size_t i = 0; i < task->goal_count; i++) {
            uint32_t end = pz_action_requires(&task->goals[i], tours->walker);
            tours->to_finish[from] =
                least(tours->to_finish[from], end == PZ_NONE ? 0 : tours->ways[from][end]);
        }
    }
}

pz_tours *pz_tours_derive(const pz_task *task, size_t *count)
{
    pz_walkers walkers = pz_walkers_find(task);
    pz_tours *all = walkers.count > 0 && task->goal_count > 0
                        ? pz_memory_alloc(task->arena.memory, walkers.count, sizeof *all)
                        : NULL;
    size_t subgoals = 0;
    *count = 0;
    for (size_t i = 0; all && i < walkers.count; i++) {
        if (task->sizes[walkers.variables[i]] > PZ_MOST_STOPS)
            continue;
        pz_tours *tours = &all[(*count)++];
        tours->task = task;
        tours->walker = walkers.variables[i];
        list_subgoals(tours);
        find_ways(tours);
        subgoals += tours->subgoal_count;
    }
    if (subgoals >= FEWEST_SUBGOALS)
        return all;
    pz_memory_free(all);
    *count = 0;
    return NULL;
}

uint64_t pz_subgoals_left(const pz_tours *tours, const uint64_t *state, uint64_t *sites)
{
    uint64_t left = 0;
    *sites = 0;
    for (size_t i = 0; i < tours->subgoal_count; i++) {
        const pz_subgoal *subgoal = &tours->subgoals[i];
        uint64_t is_left = pz_state_get(tours->task, state, subgoal->variable) != subgoal->value;
        left |= is_left << i;
        *sites |= is_left << subgoal->site;
    }
    return left;
}
