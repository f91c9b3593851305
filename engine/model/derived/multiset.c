#include "model/derived/multiset.h"

enum { LEAST_GAIN = 4 };

/* The goal states that agree with some values, of which a walk fills in the others in turn. */
typedef struct goal_walk {
    const pz_task *task;
    pz_multiset left;
    uint64_t state[PZ_MAX_STATE_WORDS];
    uint32_t open[PZ_MAX_VARIABLES];
    size_t open_count;
    pz_state_list *found;    /* NULL while they are only counted */
    double count, unchecked; /* at most so many; and so many with any values */
} goal_walk;

static pz_multiset tally(const pz_task *task, uint32_t size, const uint64_t *state)
{
    pz_multiset multiset = { size };
    for (size_t variable = 0; variable < task->variable_count; variable++)
        if (task->sizes[variable] == size)
            multiset.counts[pz_state_get(task, state, variable)]++;
    return multiset;
}

/* Each value that it overwrites must be one that it stores, or a variable's that it copies. */
static bool keeps_values(const pz_task *task, const pz_action *action, uint32_t size)
{
    int balance[PZ_MOST_TALLIED] = { 0 };
    PZ_FOR_EFFECTS (effect, action) {
        if (task->sizes[effect->variable] != size)
            continue;
        uint32_t old = pz_action_requires(action, effect->variable), copies = 0;
        PZ_FOR_EFFECTS (other, action)
            copies += other->source == effect->variable && other->value == PZ_NONE;
        if (effect->source == PZ_NONE)
            balance[effect->value]++;
        else if (effect->value != PZ_NONE || !pz_action_effect_on(action, effect->source))
            return false;
        if (old != PZ_NONE)
            balance[old]--;
        else if (copies != 1)
            return false;
    }
    for (uint32_t value = 0; value < size; value++)
        if (balance[value] != 0)
            return false;
    return true;
}

static void fill_in(goal_walk *self, size_t done)
{
    const pz_task *task = self->task;
    if (done == self->open_count) {
        if (pz_task_is_goal(task, self->state))
            pz_state_assign(self->found->states + self->found->count++ * task->words, self->state,
                            task->words);
        return;
    }
    uint32_t variable = self->open[done];
    bool is_tallied = task->sizes[variable] == self->left.size;
    for (uint32_t value = 0; value < task->sizes[variable]; value++) {
        if (is_tallied && self->left.counts[value] == 0)
            continue;
        pz_state_put(task, self->state, variable, value);
        self->left.counts[is_tallied ? value : 0] -= is_tallied;
        fill_in(self, done + 1);
        self->left.counts[is_tallied ? value : 0] += is_tallied;
    }
}

static void count_ways(goal_walk *self)
{
    double ways = 1, unchecked = 1;
    for (size_t i = 0; i < self->open_count; i++) {
        uint32_t size = self->task->sizes[self->open[i]];
        ways *= size == self->left.size ? 1 : size;
        unchecked *= size;
    }
    for (uint32_t value = 0, placed = 0; value < self->left.size; value++)
        for (uint32_t alike = 1; alike <= self->left.counts[value]; alike++)
            ways = ways * ++placed / alike;
    self->count += ways;
    self->unchecked += unchecked;
}

/* `values` is by variable, with PZ_NONE for those that are open. */
static void walk_from(goal_walk *self, const pz_multiset *whole, const uint32_t *values)
{
    const pz_task *task = self->task;
    self->left = *whole;
    self->open_count = 0;
    for (uint32_t variable = 0; variable < task->variable_count; variable++) {
        uint32_t value = task->sizes[variable] > 1 ? values[variable] : 0;
        if (value == PZ_NONE)
            self->open[self->open_count++] = variable;
        else if (task->sizes[variable] == whole->size && self->left.counts[value]-- == 0)
            return;
        pz_state_put(task, self->state, variable, value == PZ_NONE ? 0 : value);
    }
    if (self->found)
        fill_in(self, 0);
    else
        count_ways(self);
}

/* Gives `value` to the first variable that the goal compares, and to all that must equal it.
 * Returns the number of such values, which is 1 if it compares none. */
static uint32_t settle(const pz_task *task, const pz_action *goal, uint32_t value, uint32_t *values)
{
    uint32_t choices = 0;
    memset(values, 0xff, task->variable_count * sizeof *values);
    for (bool grew = true; grew;) {
        grew = false;
        PZ_FOR_CONDITIONS (condition, goal) {
            uint32_t *own = &values[condition->variable];
            if (condition->kind == PZ_IF_EQUAL)
                *own = condition->operand;
            if (condition->kind != PZ_IF_SAME ||
                (choices > 0 && (*own == PZ_NONE) == (values[condition->operand] == PZ_NONE)))
                continue;
            choices = task->sizes[condition->variable];
            *own = values[condition->operand] = value;
            grew = true;
        }
    }
    return choices ? choices : 1;
}

static void walk_goals(goal_walk *self, const pz_multiset *whole)
{
    const pz_task *task = self->task;
    uint32_t values[PZ_MAX_VARIABLES];
    for (const pz_action *goal = task->goals; goal < task->goals + task->goal_count; goal++)
        for (uint32_t value = 0, choices = 1; value < choices; value++) {
            choices = settle(task, goal, value, values);
            walk_from(self, whole, values);
        }
}

/* The size of the largest variable that the first goal leaves open, or 0. */
static uint32_t open_size(const pz_task *task)
{
    uint32_t size = 0;
    for (uint32_t variable = 0; task->goal_count > 0 && variable < task->variable_count; variable++)
        if (task->sizes[variable] > size && pz_action_requires(task->goals, variable) == PZ_NONE)
            size = task->sizes[variable];
    return size;
}

pz_multiset pz_multiset_find(const pz_task *task, const uint64_t *state)
{
    uint32_t size = open_size(task);
    bool is_kept = size > 1 && size <= PZ_MOST_TALLIED;
    for (size_t i = 0; is_kept && i < task->action_count; i++)
        is_kept = keeps_values(task, &task->actions[i], size);
    if (!is_kept)
        return (pz_multiset){ 0 };
    pz_multiset multiset = tally(task, size, state);
    goal_walk walk = { task };
    walk_goals(&walk, &multiset);
    return walk.count <= PZ_MOST_GOAL_STATES && walk.count * LEAST_GAIN <= walk.unchecked
               ? multiset
               : (pz_multiset){ 0 };
}

bool pz_multiset_holds(const pz_multiset *multiset, const pz_task *task, const uint64_t *state)
{
    if (multiset->size == 0)
        return true;
    pz_multiset own = tally(task, multiset->size, state);
    return memcmp(own.counts, multiset->counts, sizeof own.counts) == 0;
}

bool pz_multiset_list_goals(const pz_multiset *multiset, const pz_task *task, size_t most,
                            pz_state_list *goals)
{
    if (multiset->size == 0)
        return pz_task_list_goals(task, most, goals);
    goal_walk walk = { task };
    walk_goals(&walk, multiset);
    *goals = (pz_state_list){ walk.count <= (double)most
                                  ? pz_memory_alloc(task->arena.memory, (size_t)walk.count + 1,
                                                    task->words * sizeof *goals->states)
                                  : NULL };
    walk.found = goals;
    if (goals->states)
        walk_goals(&walk, multiset);
    return goals->states;
}
