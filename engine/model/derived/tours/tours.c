#include "model/derived/tours/tours.h"

enum { FEWEST_SUBGOALS = 3 };

/* It stands for no way at all. Any cost would be a sound bound for that. */
#define FAR ((int64_t)1 << 44)

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Whether the action is legal only once the subgoal is done. */
static bool enables(const pz_subgoal *subgoal, const pz_action *action)
{
    uint32_t required = pz_action_requires(action, subgoal->variable);
    return required != PZ_NONE && subgoal->done >> required & 1;
}

/* Whether the action may be the one that does it. */
static bool is_done_by(const pz_subgoal *subgoal, const pz_action *action)
{
    const pz_action_effect *effect = pz_action_effect_on(action, subgoal->variable);
    return effect && subgoal->done >> effect->value & 1 && !enables(subgoal, action);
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
        if (!is_done_by(&subgoal, action))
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

/* Adds the flags that only ever change one way, and that some action needs set. */
static void list_means(pz_tours *tours, const pz_walkers *walkers)
{
    const pz_task *task = tours->task;
    uint8_t stored[PZ_MAX_VARIABLES] = { 0 }, wanted[PZ_MAX_VARIABLES] = { 0 }; /* sets of values */
    for (size_t i = 0; i < task->action_count; i++) {
        PZ_FOR_EFFECTS (effect, &task->actions[i])
            stored[effect->variable] |= 1 << (effect->value & 1);
        PZ_FOR_CONDITIONS (condition, &task->actions[i])
            wanted[condition->variable] |= 1 << (condition->operand & 1);
    }
    for (size_t i = 0; i < tours->subgoal_count; i++)
        stored[tours->subgoals[i].variable] = 0;
    for (uint32_t variable = 0; variable < task->variable_count; variable++)
        if (task->sizes[variable] == 2 && stored[variable] != 3 &&
            stored[variable] & wanted[variable] && !pz_is_walker(walkers, variable))
            add_subgoal(tours, (pz_subgoal){ stored[variable], variable, task->fields[variable],
                                             .is_lasting = true });
}

static void list_errands(pz_tours *tours)
{
    const pz_task *task = tours->task;
    uint64_t subgoals_of[PZ_MAX_VARIABLES] = { 0 };
    for (size_t i = 0; i < tours->subgoal_count; i++)
        subgoals_of[tours->subgoals[i].variable] |= (uint64_t)1 << i;
    for (const pz_action *action = task->actions; action < task->actions + task->action_count;
         action++) {
        pz_errand errand = { .from = pz_action_requires(action, tours->walker),
                             .to = pz_place_after(action, tours->walker),
                             .cost = action->cost };
        if (errand.from == PZ_NONE)
            continue;
        PZ_FOR_CONDITIONS (condition, action)
            PZ_FOR_BITS (i, condition->kind == PZ_IF_EQUAL ? subgoals_of[condition->variable] : 0)
                errand.needs |= (tours->subgoals[i].done >> condition->operand & 1) << i;
        PZ_FOR_EFFECTS (effect, action)
            PZ_FOR_BITS (i, subgoals_of[effect->variable] & ~errand.needs)
                errand.does |= (tours->subgoals[i].done >> effect->value & 1) << i;
        tours->errands[tours->errand_count++] = errand;
    }
}

static void close_ways(int64_t (*ways)[PZ_MOST_STOPS], size_t places)
{
    for (size_t via = 0; via < places; via++)
        for (size_t from = 0; from < places; from++)
            for (size_t to = 0; to < places; to++)
                ways[from][to] = least(ways[from][to], ways[from][via] + ways[via][to]);
}

static void find_ways(pz_tours *tours)
{
    const pz_task *task = tours->task;
    size_t places = task->sizes[tours->walker];
    for (size_t from = 0; from < places; from++)
        for (size_t to = 0; to < places; to++)
            tours->ways[from][to] = from == to ? 0 : FAR;
    for (const pz_errand *errand = tours->errands; errand < tours->errands + tours->errand_count;
         errand++)
        tours->ways[errand->from][errand->to] =
            least(tours->ways[errand->from][errand->to], errand->cost);
    close_ways(tours->ways, places);
    for (size_t from = 0; from < places; from++) {
        tours->to_finish[from] = FAR;
        for (size_t i = 0; i < task->goal_count; i++) {
            uint32_t end = pz_action_requires(&task->goals[i], tours->walker);
            tours->to_finish[from] =
                least(tours->to_finish[from], end == PZ_NONE ? 0 : tours->ways[from][end]);
        }
    }
}

static void find_surcharges(pz_tours *tours, const pz_walks *walks)
{
    size_t places = tours->task->sizes[tours->walker];
    size_t number = pz_walker_number(&walks->walkers, tours->walker);
    memcpy(tours->apart, tours->ways, sizeof tours->apart);
    if (walks->task && number < walks->walkers.count) {
        for (size_t from = 0; from < places; from++)
            for (size_t to = 0; to < places; to++)
                tours->apart[from][to] =
                    least(tours->apart[from][to], walks->distances[number].between[from][to]);
        close_ways(tours->apart, places);
    }
    for (size_t i = 0; i < tours->subgoal_count; i++)
        tours->surcharges[i] = FAR;
    for (const pz_errand *errand = tours->errands; errand < tours->errands + tours->errand_count;
         errand++)
        PZ_FOR_BITS (i, errand->does)
            tours->surcharges[i] = least(tours->surcharges[i],
                                         (errand->cost - tours->apart[errand->from][errand->to]) /
                                             __builtin_popcountll(errand->does));
}

static void link_subgoals(pz_tours *tours)
{
    const pz_task *task = tours->task;
    size_t places = task->sizes[tours->walker], count = tours->subgoal_count;
    uint64_t sites[PZ_MOST_SUBGOALS] = { 0 }, together[PZ_MOST_SUBGOALS] = { 0 };
    for (size_t i = 0; i < count; i++)
        for (size_t place = 0; place < places; place++)
            tours->to_subgoal[place][i] = FAR;
    for (const pz_errand *errand = tours->errands; errand < tours->errands + tours->errand_count;
         errand++)
        PZ_FOR_BITS (i, errand->does) {
            int64_t *cost = &tours->to_subgoal[errand->from][i];
            *cost = least(*cost, errand->cost);
            sites[i] |= (uint64_t)1 << errand->to;
            together[i] |= errand->does;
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

pz_tours *pz_tours_derive(const pz_task *task, const pz_walks *walks, size_t *count,
                          pz_arena *arena)
{
    pz_walkers walkers = pz_walkers_find(task);
    pz_tours *all = walkers.count > 0 && task->goal_count > 0
                        ? pz_arena_alloc(arena, walkers.count, sizeof *all)
                        : NULL;
    size_t subgoals = 0, found = 0;
    for (size_t i = 0; all && i < walkers.count; i++) {
        pz_tours *tours = &all[found];
        if (task->sizes[walkers.variables[i]] > PZ_MOST_STOPS ||
            !PZ_ARENA_NEW(arena, tours->errands, task->action_count))
            continue;
        found++;
        tours->task = task;
        tours->walker = walkers.variables[i];
        list_subgoals(tours, &walkers);
        tours->of_goal = tours->subgoal_count ? UINT64_MAX >> (64 - tours->subgoal_count) : 0;
        list_means(tours, &walkers);
        list_errands(tours);
        find_ways(tours);
        find_surcharges(tours, walks);
        link_subgoals(tours);
        subgoals += tours->of_goal ? tours->subgoal_count : 0;
    }
    *count = subgoals >= FEWEST_SUBGOALS ? found : 0;
    return *count ? all : NULL;
}
