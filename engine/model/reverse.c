#include "model/reverse.h"

#include "model/builder.h"

enum { MOST_PER_ACTION = 64, MOST_BESIDES = 4096 };

/* How to learn the value that a variable had before an action. */
typedef struct history {
    uint32_t value;                /* it was this, unless PZ_NONE */
    uint32_t holder;               /* or else this variable has it now, unless PZ_NONE */
    uint32_t table;                /* through this inverse table, unless PZ_NONE */
    const pz_action_effect *mover; /* the effect that took it to the holder, or NULL */
} history;

typedef struct reversal {
    const pz_task *task;
    pz_builder builder;
    history *before; /* by variable */
    uint32_t *guessed;
    size_t guessed_count;
    pz_value *inverse;
} reversal;

/* Whether a variable is compared with another, or is the source of an effect but `except`. */
static bool is_read(const pz_action *action, uint32_t variable, const pz_action_effect *except)
{
    PZ_FOR_CONDITIONS (condition, action)
        if (condition->kind == PZ_IF_SAME &&
            (condition->variable == variable || condition->operand == variable))
            return true;
    PZ_FOR_EFFECTS (effect, action)
        if (effect != except && effect->source == variable)
            return true;
    return false;
}

/* Where the inverse of the effect's table starts, or PZ_NONE if it has none. */
static uint32_t invert(reversal *work, const pz_action_effect *effect)
{
    const pz_task *task = work->task;
    const pz_value *table = task->tables + effect->value;
    uint32_t size = task->sizes[effect->source];
    if (size != task->sizes[effect->variable])
        return PZ_NONE;
    for (uint32_t value = 0; value < size; value++)
        work->inverse[table[value]] = (pz_value)value;
    for (uint32_t value = 0; value < size; value++)
        if (work->inverse[table[value]] != value)
            return PZ_NONE;
    return pz_builder_add_table(&work->builder, work->inverse, size);
}

static void guess(reversal *work, uint32_t variable)
{
    if (work->before[variable].value == PZ_NONE) {
        work->before[variable].value = 0;
        work->guessed[work->guessed_count++] = variable;
    }
}

static void trace_values(reversal *work, const pz_action *action)
{
    history *before = work->before;
    for (uint32_t variable = 0; variable < work->task->variable_count; variable++)
        before[variable] = (history){ PZ_NONE, variable, PZ_NONE };
    work->guessed_count = 0;
    PZ_FOR_CONDITIONS (condition, action)
        if (condition->kind == PZ_IF_EQUAL)
            before[condition->variable].value = condition->operand;
    PZ_FOR_EFFECTS (effect, action)
        before[effect->variable].holder = PZ_NONE;
    PZ_FOR_EFFECTS (effect, action) {
        if (effect->source == PZ_NONE)
            continue;
        history *source = &before[effect->source];
        if (effect->value != PZ_NONE &&
            (source->holder != PZ_NONE || is_read(action, effect->source, effect) ||
             (source->table = invert(work, effect)) == PZ_NONE))
            guess(work, effect->source);
        else if (source->holder == PZ_NONE)
            *source = (history){ source->value, effect->variable, source->table, effect };
    }
    PZ_FOR_EFFECTS (effect, action)
        if (before[effect->variable].holder == PZ_NONE)
            guess(work, effect->variable);
}

/* Requires that `variable` had the value that `other` tells of. False if it cannot have. */
static bool require_match(reversal *work, history variable, history other)
{
    if (variable.value != PZ_NONE && other.value != PZ_NONE)
        return variable.value == other.value;
    if (variable.value != PZ_NONE)
        pz_builder_test(&work->builder, PZ_IF_EQUAL, other.holder, variable.value);
    else if (other.value != PZ_NONE)
        pz_builder_test(&work->builder, PZ_IF_EQUAL, variable.holder, other.value);
    else
        pz_builder_test(&work->builder, PZ_IF_SAME, variable.holder, other.holder);
    return true;
}

static bool reverse_conditions(reversal *work, const pz_action *action)
{
    PZ_FOR_CONDITIONS (condition, action) {
        history old = work->before[condition->variable];
        if (condition->kind == PZ_IF_SAME) {
            if (!require_match(work, old, work->before[condition->operand]))
                return false;
        } else if (old.value == PZ_NONE && old.mover) {
            pz_builder_test(&work->builder, condition->kind, old.holder,
                            pz_effect_result(work->task, old.mover, condition->operand));
        } else if (!pz_action_effect_on(action, condition->variable)) {
            pz_builder_test(&work->builder, condition->kind, old.holder, condition->operand);
        } else if (condition->kind == PZ_IF_NOT && old.value == condition->operand) {
            return false;
        }
    }
    for (size_t i = 0; i < work->guessed_count; i++)
        if (!pz_action_effect_on(action, work->guessed[i]))
            pz_builder_test(&work->builder, PZ_IF_EQUAL, work->guessed[i],
                            work->before[work->guessed[i]].value);
    return true;
}

static void reverse_effects(reversal *work, const pz_action *action)
{
    pz_builder *builder = &work->builder;
    PZ_FOR_EFFECTS (effect, action) {
        history source = effect->source == PZ_NONE ? (history){ 0 } : work->before[effect->source];
        if (source.value != PZ_NONE)
            pz_builder_test(builder, PZ_IF_EQUAL, effect->variable,
                            pz_effect_result(work->task, effect, source.value));
        else if (source.holder != effect->variable)
            pz_builder_test(builder, PZ_IF_SAME, effect->variable, source.holder);

        history old = work->before[effect->variable];
        if (old.value != PZ_NONE)
            pz_builder_set(builder, effect->variable, old.value);
        else
            pz_builder_change(builder,
                              (pz_action_effect){ effect->variable, old.holder, old.table });
    }
}

static bool next_guess(reversal *work)
{
    for (size_t i = 0; i < work->guessed_count; i++) {
        uint32_t variable = work->guessed[i];
        if (++work->before[variable].value < work->task->sizes[variable])
            return true;
        work->before[variable].value = 0;
    }
    return false;
}

static bool reverse_actions(reversal *work)
{
    const pz_task *task = work->task;
    size_t tries_left = MOST_PER_ACTION * task->action_count + MOST_BESIDES;
    for (size_t i = 0; i < task->action_count; i++) {
        const pz_action *action = &task->actions[i];
        trace_values(work, action);
        do {
            if (tries_left-- == 0 || work->builder.actions.count > PZ_MAX_OPERATORS)
                return false;
            if (reverse_conditions(work, action)) {
                reverse_effects(work, action);
                pz_builder_end_action(&work->builder, action->cost, action->origin);
            } else {
                pz_builder_drop_action(&work->builder);
            }
        } while (next_guess(work));
    }
    return true;
}

static uint32_t largest_size(const pz_task *task)
{
    uint32_t largest = 0;
    for (size_t variable = 0; variable < task->variable_count; variable++)
        largest = task->sizes[variable] > largest ? task->sizes[variable] : largest;
    return largest;
}

pz_task *pz_task_reverse(const pz_task *task)
{
    pz_arena arena = { .memory = task->arena.memory };
    reversal work = { .task = task };
    PZ_ARENA_NEW(&arena, work.before, task->variable_count);
    PZ_ARENA_NEW(&arena, work.guessed, task->variable_count);
    PZ_ARENA_NEW(&arena, work.inverse, largest_size(task));
    pz_builder_begin(&work.builder, task->sizes, task->variable_count, arena.memory);
    work.builder.failed |= arena.failed || !reverse_actions(&work);
    pz_arena_free(&arena);
    return pz_builder_finish(&work.builder);
}

/* Sets the required values, and lists the variables that are left free. */
static size_t first_candidate(const pz_task *task, const pz_action *goal, uint64_t *state,
                              uint32_t *unset)
{
    size_t count = 0;
    memset(state, 0, task->words * sizeof *state);
    for (uint32_t variable = 0; variable < task->variable_count; variable++) {
        uint32_t value = pz_action_requires(goal, variable);
        if (value == PZ_NONE)
            unset[count++] = variable;
        else
            pz_state_put(task, state, variable, value);
    }
    return count;
}

static bool next_candidate(const pz_task *task, uint64_t *state, const uint32_t *unset,
                           size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t value = (pz_state_get(task, state, unset[i]) + 1) % task->sizes[unset[i]];
        pz_state_put(task, state, unset[i], value);
        if (value != 0)
            return true;
    }
    return false;
}

/* The number of states with the required values of a goal, or more than `most`. */
static size_t count_candidates(const pz_task *task, size_t most)
{
    uint64_t state[PZ_MAX_STATE_WORDS];
    uint32_t unset[PZ_MAX_VARIABLES];
    size_t total = 0;
    for (size_t i = 0; i < task->goal_count && total <= most; i++) {
        size_t product = 1, count = first_candidate(task, &task->goals[i], state, unset);
        while (count > 0 && product <= most)
            product *= task->sizes[unset[--count]];
        total += product;
    }
    return total;
}

bool pz_task_list_goals(const pz_task *task, size_t most, pz_state_list *goals)
{
    size_t size = task->words * sizeof *goals->states, room = count_candidates(task, most);
    *goals =
        (pz_state_list){ room <= most ? pz_memory_alloc(task->arena.memory, room, size) : NULL };
    uint32_t *met = pz_memory_alloc(task->arena.memory, task->goal_count, sizeof *met);
    bool listed = goals->states && met;
    for (size_t i = 0; listed && i < task->goal_count; i++) {
        uint64_t state[PZ_MAX_STATE_WORDS];
        uint32_t unset[PZ_MAX_VARIABLES];
        size_t count = first_candidate(task, &task->goals[i], state, unset);
        do {
            /* A state that meets several goals is listed under the first. */
            if (pz_match(&task->goal_matcher, state, NULL, met) > 0 && met[0] == i)
                memcpy(goals->states + goals->count++ * task->words, state, size);
        } while (next_candidate(task, state, unset, count));
    }
    pz_memory_free(met);
    return listed;
}
