#include "model/derived/patterns/factors.h"

enum { MOST_ENTRIES = 1 << 24 };

static const pz_action *action_or_goal(const pz_task *task, size_t number)
{
    return number < task->action_count ? &task->actions[number]
                                       : &task->goals[number - task->action_count];
}

static bool moves(const pz_factor *factor, size_t action)
{
    const uint16_t *row = pz_factor_row(factor, action);
    for (size_t member = 0; member < factor->group.size; member++)
        if (row[member] != PZ_BLOCKED && row[member] != member)
            return true;
    return false;
}

uint32_t pz_factor_first_allowed(const pz_factor *factor, size_t action)
{
    for (uint32_t member = 0; member < factor->group.size; member++)
        if (pz_factor_row(factor, action)[member] != PZ_BLOCKED)
            return member;
    return PZ_NONE;
}

size_t pz_factor_count_allowed(const pz_factor *factor, size_t action)
{
    size_t allowed = 0;
    for (size_t member = 0; member < factor->group.size; member++)
        allowed += pz_factor_row(factor, action)[member] != PZ_BLOCKED;
    return allowed;
}

bool pz_factor_is_pinned(const pz_factors *factors, const pz_factor *factor)
{
    for (size_t action = 0; action < factors->task->action_count; action++)
        if (pz_factor_count_allowed(factor, action) > 1)
            return false;
    return true;
}

static void add_factor(pz_factors *factors, pz_factor factor, uint32_t *member_of, pz_arena *arena)
{
    const pz_task *task = factors->task;
    size_t rows = task->action_count + task->goal_count;
    if (factor.group.size > PZ_MOST_MEMBERS ||
        !PZ_ARENA_NEW(arena, factor.moved_by, pz_words_for(rows)) ||
        !PZ_ARENA_NEW(arena, factor.next, rows * factor.group.size))
        return;
    bool follows = true;
    pz_group_index(&factor.group, member_of, true);
    for (size_t row = 0; follows && row < rows; row++)
        follows = pz_group_step(task, &factor.group, member_of, action_or_goal(task, row),
                                factor.next + row * factor.group.size);
    pz_group_index(&factor.group, member_of, false);
    if (follows)
        factors->items[factors->count++] = factor;
}

/* Where an action requires one fact of a token, the others are false. */
static void block_impossible(pz_factors *factors, size_t row, bool *impossible)
{
    const pz_action *action = action_or_goal(factors->task, row);
    memset(impossible, 0, factors->task->fact_count * sizeof *impossible);
    for (const pz_factor *token = factors->items; token < factors->items + factors->count;
         token++) {
        uint32_t required = PZ_NONE;
        for (size_t i = 0; token->is_token && i < token->group.size; i++) {
            uint32_t fact = token->group.facts[i];
            if (pz_factor_row(token, row)[i] != PZ_BLOCKED &&
                pz_action_requires(action, factors->task->variable_of[fact]) != PZ_NONE)
                required = fact;
        }
        for (size_t i = 0; required != PZ_NONE && i < token->group.size; i++)
            impossible[token->group.facts[i]] |= token->group.facts[i] != required;
    }
    for (pz_factor *factor = factors->items; factor < factors->items + factors->count; factor++) {
        for (size_t i = 0; i < factor->group.size; i++)
            if (impossible[factor->group.facts[i]])
                factor->next[row * factor->group.size + i] = PZ_BLOCKED;
        if (moves(factor, row)) {
            pz_bit_set(factor->moved_by, row);
            factor->movers++;
        }
    }
}

bool pz_factors_derive(pz_factors *factors, const pz_task *task, pz_groups tokens, pz_arena *arena)
{
    size_t rows = task->action_count + task->goal_count, members = task->fact_count;
    for (size_t i = 0; i < tokens.count; i++)
        members += tokens.items[i].size;
    *factors = (pz_factors){ task, tokens };
    if (rows * members > MOST_ENTRIES)
        return false;
    uint32_t *facts = pz_arena_alloc(arena, task->fact_count, sizeof *facts);
    uint32_t *member_of = pz_arena_alloc(arena, task->fact_count, sizeof *member_of);
    bool *marks = pz_arena_alloc(arena, task->fact_count, sizeof *marks);
    if (!PZ_ARENA_NEW(arena, factors->items, task->variable_count + tokens.count) || arena->failed)
        return false;
    for (uint32_t fact = 0; fact < task->fact_count; fact++) {
        facts[fact] = fact;
        member_of[fact] = PZ_NONE;
    }
    for (const pz_group *token = tokens.items; token < tokens.items + tokens.count; token++) {
        add_factor(factors, (pz_factor){ *token, .is_token = true }, member_of, arena);
        for (size_t i = 0; i < token->size; i++)
            marks[task->variable_of[token->facts[i]]] = true;
    }
    for (size_t variable = 0; variable < task->variable_count; variable++) {
        pz_group values = { facts + task->first_fact[variable], task->sizes[variable] };
        add_factor(factors, (pz_factor){ values, .is_covered = marks[variable] }, member_of, arena);
    }
    for (size_t row = 0; row < rows; row++)
        block_impossible(factors, row, marks);
    return !arena->failed;
}
