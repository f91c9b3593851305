#include "model/derived/tours/tours.h"

enum { FEWEST_SUBGOALS = 3 };

/* It stands for no way at all. Any cost would be a sound bound for that. */
#define FAR ((int64_t)1 << 44)

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

bool pz_subgoal_enables(const pz_subgoal *subgoal, const pz_action *action)
{
    uint32_t required = pz_action_requires(action, subgoal->variable);
    return required != PZ_NONE && subgoal->done >> required & 1;
}

bool pz_subgoal_is_done_by(const pz_subgoal *subgoal, const pz_action *action)
{
    const pz_action_effect *effect = pz_action_effect_on(action, subgoal->variable);
    return effect && subgoal->done >> effect->value & 1 && !pz_subgoal_enables(subgoal, action);
}

/* Adds it if this walker alone can do it; but one that has many sites and comes and goes says too
 * little to be worth following. Returns the value that its variable must have just
 * before, or PZ_NONE if that varies. */
static uint32_t add_subgoal(pz_tours *tours, pz_subgoal subgoal)
{
    const pz_task *task = tours->task;
    uint32_t before = PZ_NONE;
    bool is_first = true, is_own = true;
    for (const pz_action *action = task->actions; action < task->actions + task->action_count;
         action++) {
        const pz_action_effect *effect = pz_action_effect_on(action, subgoal.variable);
        subgoal.is_lasting &= !effect || subgoal.done >> effect->value & 1;
        if (!pz_subgoal_is_done_by(&subgoal, action))
            continue;
        uint32_t site = pz_place_after(action, tours->walker);
        uint32_t old = pz_action_requires(action, subgoal.variable);
        subgoal.site = is_first || site == subgoal.site ? site : PZ_NONE;
        before = is_first || old == before ? old : PZ_NONE;
        is_own &= site != PZ_NONE;
        is_first = false;
    }
    if (is_own && !is_first && (subgoal.is_lasting || subgoal.site != PZ_NONE) &&
        tours->subgoal_count < PZ_MOST_SUBGOALS)
        tours->subgoals[tours->subgoal_count++] = subgoal;
    return before;
}

static void list_subgoals(pz_tours *tours, const pz_walkers *walkers)
{
    const pz_task *task = tours->task;
    PZ_FOR_CONDITIONS (condition, &task->goals[0]) {
        uint32_t variable = condition->variable, value = condition->operand;
        bool shared = condition->kind == PZ_IF_EQUAL && !pz_is_walker(walkers, variable) &&
                      task->sizes[variable] <= 64;
        for (size_t i = 1; shared && i < task->goal_count; i++)
            shared = pz_action_requires(&task->goals[i], variable) == value;
        for (uint64_t done = 0; shared && value != PZ_NONE;) {
            done |= (uint64_t)1 << value;
            value = add_subgoal(
                tours, (pz_subgoal){ done, variable, task->fields[variable], .is_lasting = true });
        }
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

static uint64_t subgoals_done_by(const pz_tours *tours, const pz_action *action)
{
    uint64_t done = 0;
    for (size_t i = 0; i < tours->subgoal_count; i++)
        done |= (uint64_t)pz_subgoal_is_done_by(&tours->subgoals[i], action) << i;
    return done;
}

static void link_subgoals(pz_tours *tours)
{
    const pz_task *task = tours->task;
    size_t places = task->sizes[tours->walker], count = tours->subgoal_count;
    uint64_t sites[PZ_MOST_SUBGOALS] = { 0 }, together[PZ_MOST_SUBGOALS] = { 0 };
    for (size_t i = 0; i < count; i++)
        for (size_t place = 0; place < places; place++)
            tours->to_subgoal[place][i] = FAR;
    for (const pz_action *action = task->actions; action < task->actions + task->action_count;
         action++) {
        uint64_t done = subgoals_done_by(tours, action);
        PZ_FOR_BITS (i, done) {
            int64_t *cost = &tours->to_subgoal[pz_action_requires(action, tours->walker)][i];
            *cost = least(*cost, action->cost);
            sites[i] |= (uint64_t)1 << pz_place_after(action, tours->walker);
            together[i] |= done;
        }
    }
    for (size_t from = 0; from < places; from++)
        for (size_t via = 0; via < places; via++)
            for (size_t i = 0; i < count; i++)
                tours->to_subgoal[from][i] = least(
                    tours->to_subgoal[from][i], tours->ways[from][via] + tours->to_subgoal[via][i]);
    for (size_t i = 0; i < count; i++) {
        tours->after_subgoal[i] = FAR;
        for (size_t j = 0; j < count; j++)
            tours->between[i][j] = together[i] >> j & 1 ? 0 : FAR;
        PZ_FOR_BITS (site, sites[i]) {
            tours->after_subgoal[i] = least(tours->after_subgoal[i], tours->to_finish[site]);
            for (size_t j = 0; j < count; j++)
                tours->between[i][j] = least(tours->between[i][j], tours->to_subgoal[site][j]);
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
        list_subgoals(tours, &walkers);
        find_ways(tours);
        link_subgoals(tours);
        subgoals += tours->subgoal_count;
    }
    if (subgoals >= FEWEST_SUBGOALS)
        return all;
    pz_memory_free(all);
    *count = 0;
    return NULL;
}
