#include "model/derived/multiset.h"

#include <stdlib.h>

enum { LEAST_GAIN = 4, MOST_GUESSES = 1 << 16, MOST_TRIED_FOR_PIECES = 1 << 12 };

/* Goes through the goal states by filling in one variable after another. */
typedef struct goal_walk {
    const pz_multiset *multiset;
    const pz_action *goal;
    int left[PZ_MOST_TALLIED];         /* by value */
    uint32_t values[PZ_MAX_VARIABLES]; /* PZ_NONE for those that are open */
    size_t guesses;                    /* of variables that are compared */
    pz_state_list *found;              /* NULL while they are only counted */
    double count;                      /* at most so many */
} goal_walk;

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

static void tally(const pz_multiset *multiset, const uint64_t *state, uint16_t *counts)
{
    for (size_t variable = 0; variable < multiset->task->variable_count; variable++)
        if (multiset->task->sizes[variable] == multiset->size)
            counts[pz_state_get(multiset->task, state, variable)]++;
}

static int compare_names(const void *first, const void *second)
{
    const pz_piece_name *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

static void sort_pieces(const pz_pieces *pieces, const uint64_t *state, pz_piece_name *names)
{
    pz_pieces_unpack(pieces, state, names);
    qsort(names, pieces->places, sizeof *names, compare_names);
}

static bool has_same_pieces(const pz_multiset *multiset, const uint64_t *state)
{
    pz_piece_name names[PZ_MOST_PLACES];
    if (!multiset->has_pieces)
        return true;
    sort_pieces(&multiset->pieces, state, names);
    return memcmp(names, multiset->names, multiset->pieces.places * sizeof *names) == 0;
}

/* PZ_NONE opens it again. Returns whether enough of the value was left. */
static bool assign(goal_walk *self, uint32_t variable, uint32_t value)
{
    uint32_t old = self->values[variable];
    self->values[variable] = value;
    if (self->multiset->task->sizes[variable] != self->multiset->size)
        return true;
    if (old != PZ_NONE)
        self->left[old]++;
    return value == PZ_NONE || --self->left[value] >= 0;
}

static void keep_if_goal(goal_walk *self)
{
    const pz_task *task = self->multiset->task;
    uint64_t *state = self->found->states + self->found->count * task->words;
    for (size_t variable = 0; variable < task->variable_count; variable++)
        pz_state_put(task, state, variable, self->values[variable]);
    self->found->count += pz_task_is_goal(task, state) && has_same_pieces(self->multiset, state);
}

static void fill_in(goal_walk *self, uint32_t variable)
{
    const pz_task *task = self->multiset->task;
    while (variable < task->variable_count && self->values[variable] != PZ_NONE)
        variable++;
    if (variable == task->variable_count) {
        keep_if_goal(self);
        return;
    }
    for (uint32_t value = 0; value < task->sizes[variable]; value++)
        if (assign(self, variable, value))
            fill_in(self, variable + 1);
    assign(self, variable, PZ_NONE);
}

static void count_ways(goal_walk *self)
{
    const pz_task *task = self->multiset->task;
    double ways = 1;
    for (size_t variable = 0; variable < task->variable_count; variable++)
        if (self->values[variable] == PZ_NONE && task->sizes[variable] != self->multiset->size)
            ways *= task->sizes[variable];
    for (uint32_t value = 0, placed = 0; value < self->multiset->size; value++)
        for (int alike = 1; alike <= self->left[value]; alike++)
            ways = ways * ++placed / alike;
    self->count += ways;
}

static void meet_conditions(goal_walk *self, const pz_condition *condition);

/* Gives the variable each value from `first` up to `end`, and goes on with this condition. */
static void try_values(goal_walk *self, const pz_condition *next, uint32_t variable, uint32_t first,
                       uint32_t end)
{
    for (uint32_t value = first; value < end; value++)
        if (assign(self, variable, value))
            meet_conditions(self, next);
    assign(self, variable, PZ_NONE);
}

/* It leaves it to pz_task_is_goal to refuse values. */
static void meet_conditions(goal_walk *self, const pz_condition *condition)
{
    if (condition == self->goal->conditions + self->goal->condition_count) {
        if (self->found)
            fill_in(self, 0);
        else
            count_ways(self);
        return;
    }
    uint32_t variable = condition->variable, own = self->values[variable];
    uint32_t other =
        condition->kind == PZ_IF_SAME ? self->values[condition->operand] : condition->operand;
    if (condition->kind == PZ_IF_NOT || (own == other && own != PZ_NONE))
        meet_conditions(self, condition + 1);
    else if (own == PZ_NONE && other != PZ_NONE)
        try_values(self, condition + 1, variable, other, other + 1);
    else if (own != PZ_NONE && other == PZ_NONE)
        try_values(self, condition + 1, condition->operand, own, own + 1);
    else if (own == PZ_NONE && self->guesses++ < MOST_GUESSES)
        try_values(self, condition, variable, 0, self->multiset->task->sizes[variable]);
}

/* Returns at most how many there are, or more than PZ_MOST_GOAL_STATES. `found` may be NULL. */
static double walk_goals(const pz_multiset *multiset, pz_state_list *found)
{
    const pz_task *task = multiset->task;
    goal_walk self = { multiset, .found = found };
    memset(self.values, 0xff, sizeof self.values);
    for (uint32_t value = 0; value < multiset->size; value++)
        self.left[value] = multiset->counts[value];
    for (self.goal = task->goals; self.goal < task->goals + task->goal_count; self.goal++)
        meet_conditions(&self, self.goal->conditions);
    return self.guesses > MOST_GUESSES ? 2.0 * PZ_MOST_GOAL_STATES : self.count;
}

static size_t count_goals(const pz_multiset *multiset)
{
    pz_state_list goals;
    pz_multiset_list_goals(multiset, MOST_TRIED_FOR_PIECES, &goals);
    pz_memory_free(goals.states);
    return goals.count;
}

/* Fewer starts have the same pieces than the same values, so they must rule out many goals. */
static void try_pieces(pz_multiset *multiset, const uint64_t *state)
{
    const pz_task *task = multiset->task;
    uint32_t values[PZ_MAX_VARIABLES];
    for (size_t variable = 0; variable < task->variable_count; variable++)
        values[variable] = pz_state_get(task, state, variable);
    size_t before = count_goals(multiset);
    if (before < LEAST_GAIN || !pz_pieces_find(&multiset->pieces, task, values, &multiset->arena))
        return;
    sort_pieces(&multiset->pieces, state, multiset->names);
    multiset->has_pieces = true;
    size_t after = count_goals(multiset);
    multiset->has_pieces = after > 0 && after * LEAST_GAIN <= before;
}

void pz_multiset_init(pz_multiset *multiset, const pz_task *task, const uint64_t *state)
{
    *multiset = (pz_multiset){ task, .arena.memory = task->arena.memory };
    uint32_t size = 0;
    double unchecked = 1;
    for (uint32_t variable = 0; task->goal_count > 0 && variable < task->variable_count; variable++)
        if (pz_action_requires(task->goals, variable) == PZ_NONE) {
            size = task->sizes[variable] > size ? task->sizes[variable] : size;
            unchecked *= task->sizes[variable];
        }
    bool is_kept = size > 1 && size <= PZ_MOST_TALLIED;
    for (size_t i = 0; is_kept && i < task->action_count; i++)
        is_kept = keeps_values(task, &task->actions[i], size);
    if (!is_kept)
        return;
    multiset->size = size;
    tally(multiset, state, multiset->counts);
    double count = walk_goals(multiset, NULL);
    if (count <= PZ_MOST_GOAL_STATES && count * LEAST_GAIN <= unchecked * (double)task->goal_count)
        try_pieces(multiset, state);
    else
        multiset->size = 0;
}

void pz_multiset_free(pz_multiset *multiset)
{
    pz_arena_free(&multiset->arena);
}

bool pz_multiset_holds(const pz_multiset *multiset, const uint64_t *state)
{
    uint16_t counts[PZ_MOST_TALLIED] = { 0 };
    if (multiset->size == 0)
        return true;
    tally(multiset, state, counts);
    return memcmp(counts, multiset->counts, sizeof counts) == 0 && has_same_pieces(multiset, state);
}

bool pz_multiset_list_goals(const pz_multiset *multiset, size_t most, pz_state_list *goals)
{
    const pz_task *task = multiset->task;
    double count = walk_goals(multiset, NULL);
    *goals = (pz_state_list){ 0 };
    if (count <= (double)most)
        goals->states = pz_memory_alloc(task->arena.memory, (size_t)count + 1,
                                        task->words * sizeof *goals->states);
    if (goals->states)
        walk_goals(multiset, goals);
    return goals->states;
}
