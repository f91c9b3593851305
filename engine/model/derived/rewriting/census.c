#include "model/derived/rewriting/census.h"

#include "model/builder.h"

/* Among more values, ruling one out says too little to pay for testing it. */
enum { MOST_VALUES = 4 };

static uint32_t count_in_state(const pz_task *task, pz_piece_count piece, const uint64_t *state)
{
    uint32_t count = 0;
    for (size_t variable = 0; variable < task->variable_count; variable++)
        count += task->sizes[variable] == piece.size &&
                 pz_state_get(task, state, variable) == piece.value;
    return count;
}

static bool keeps_count(const pz_task *task, const pz_action *action, pz_piece_count piece)
{
    int change = 0;
    PZ_FOR_EFFECTS (effect, action) {
        uint32_t old = pz_action_requires(action, effect->variable);
        if (task->sizes[effect->variable] != piece.size)
            continue;
        if (effect->source != PZ_NONE || old == PZ_NONE)
            return false;
        change += (effect->value == piece.value) - (old == piece.value);
    }
    return change == 0;
}

/* Whether the goal places them all, and leaves some other variable of their size open. */
static bool places_all(const pz_task *task, const pz_action *goal, pz_piece_count piece)
{
    uint32_t placed = 0, open = 0;
    for (uint32_t variable = 0; variable < task->variable_count; variable++)
        if (task->sizes[variable] == piece.size) {
            placed += pz_action_requires(goal, variable) == piece.value;
            open += pz_action_requires(goal, variable) == PZ_NONE;
        }
    return placed == piece.count && open > 0;
}

static bool is_worth_counting(const pz_census *census, const pz_task *task, pz_piece_count piece)
{
    for (size_t i = 0; i < census->count; i++)
        if (census->counts[i].size == piece.size && census->counts[i].value == piece.value)
            return false;
    bool is_kept = piece.size <= MOST_VALUES && places_all(task, task->goals, piece);
    for (size_t i = 0; is_kept && i < task->action_count; i++)
        is_kept = keeps_count(task, &task->actions[i], piece);
    return is_kept;
}

static void add_goal(const pz_census *census, const pz_task *task, const pz_action *goal,
                     pz_builder *builder)
{
    pz_builder_include(builder, goal);
    for (const pz_piece_count *piece = census->counts; piece < census->counts + census->count;
         piece++)
        for (uint32_t variable = places_all(task, goal, *piece) ? 0 : PZ_NONE;
             variable < task->variable_count; variable++)
            if (task->sizes[variable] == piece->size &&
                pz_action_requires(goal, variable) == PZ_NONE)
                pz_builder_test(builder, PZ_IF_NOT, variable, piece->value);
    pz_builder_end_goal(builder);
}

void pz_census_init(pz_census *census, const pz_task *task, const uint64_t *state)
{
    *census = (pz_census){ 0 };
    if (task->goal_count == 0)
        return;
    PZ_FOR_CONDITIONS (condition, task->goals) {
        pz_piece_count piece = { task->sizes[condition->variable], condition->operand };
        piece.count = count_in_state(task, piece, state);
        if (condition->kind == PZ_IF_EQUAL && census->count < PZ_MOST_COUNTED &&
            is_worth_counting(census, task, piece))
            census->counts[census->count++] = piece;
    }
    if (census->count == 0)
        return;
    pz_builder builder;
    pz_builder_begin_like(&builder, task);
    for (size_t i = 0; i < task->action_count; i++)
        pz_builder_copy_action(&builder, &task->actions[i]);
    for (size_t i = 0; i < task->goal_count; i++)
        add_goal(census, task, &task->goals[i], &builder);
    census->task = pz_builder_finish(&builder);
}

bool pz_census_fits(const pz_census *census, const uint64_t *state)
{
    for (size_t i = 0; census->task && i < census->count; i++)
        if (count_in_state(census->task, census->counts[i], state) != census->counts[i].count)
            return false;
    return true;
}
