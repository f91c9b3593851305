#include "model/derived/rewriting/avatar.h"

#include "model/builder.h"
#include "model/derived/walkers.h"

static uint32_t cell_of(const pz_avatar *avatar, uint32_t member)
{
    return avatar->from->variable_of[avatar->group.facts[member]];
}

static bool shows_avatar(const pz_avatar *avatar, uint32_t variable, uint32_t value)
{
    uint32_t member = avatar->member_at[variable];
    return member != PZ_NONE &&
           avatar->group.facts[member] == pz_fact(avatar->from, variable, value);
}

/* A cell loses the value that showed the avatar, and those above it move down. */
static uint32_t new_value(const pz_avatar *avatar, uint32_t variable, uint32_t value)
{
    uint32_t member = avatar->member_at[variable];
    if (member == PZ_NONE)
        return value;
    value = shows_avatar(avatar, variable, value) ? avatar->floors[member] : value;
    return value - (pz_fact(avatar->from, variable, value) > avatar->group.facts[member]);
}

/* The first member that the action requires, or PZ_NONE. */
static uint32_t place_of(const pz_avatar *avatar, const pz_action *action)
{
    PZ_FOR_CONDITIONS (condition, action)
        if (condition->kind == PZ_IF_EQUAL &&
            shows_avatar(avatar, condition->variable, condition->operand))
            return avatar->member_at[condition->variable];
    return PZ_NONE;
}

/* Whether each condition on a cell can be restated. That it lacks its floor cannot, unless the
 * avatar is known to be elsewhere. */
static bool can_restate(const pz_avatar *avatar, const pz_action *action)
{
    bool is_placed = place_of(avatar, action) != PZ_NONE;
    PZ_FOR_CONDITIONS (condition, action) {
        uint32_t member = avatar->member_at[condition->variable];
        if (condition->kind == PZ_IF_SAME ||
            (condition->kind == PZ_IF_NOT && !is_placed && member != PZ_NONE &&
             condition->operand == avatar->floors[member]))
            return false;
    }
    return true;
}

/* False unless every action requires the avatar somewhere, and each cell has one floor. */
static bool find_floors(pz_avatar *avatar)
{
    const pz_task *task = avatar->from;
    memset(avatar->member_at, 0xff, task->variable_count * sizeof *avatar->member_at);
    for (uint32_t member = 0; member < avatar->group.size; member++) {
        avatar->member_at[cell_of(avatar, member)] = member;
        avatar->floors[member] = PZ_NONE;
    }
    for (size_t i = 0; i < task->action_count; i++) {
        uint32_t place = place_of(avatar, &task->actions[i]);
        if (place == PZ_NONE)
            return false;
        const pz_action_effect *left =
            pz_action_effect_on(&task->actions[i], cell_of(avatar, place));
        if (left && avatar->floors[place] != PZ_NONE && avatar->floors[place] != left->value)
            return false;
        avatar->floors[place] = left ? left->value : avatar->floors[place];
    }
    for (uint32_t member = 0; member < avatar->group.size; member++) {
        if (avatar->floors[member] == PZ_NONE)
            avatar->floors[member] = pz_fact_value(task, avatar->group.facts[member]) == 0;
        if (task->sizes[cell_of(avatar, member)] == 1)
            return false;
    }
    return true;
}

static bool is_avatar(pz_avatar *avatar, pz_group group)
{
    const pz_task *task = avatar->from;
    avatar->group = group;
    bool suits = find_floors(avatar);
    for (size_t i = 0; suits && i < task->action_count; i++)
        suits = can_restate(avatar, &task->actions[i]);
    for (size_t i = 0; suits && i < task->goal_count; i++)
        suits = can_restate(avatar, &task->goals[i]);
    return suits;
}

/* With `anywhere`, it leaves out where the avatar is. */
static void add_conditions(const pz_avatar *avatar, const pz_action *action, bool anywhere,
                           pz_builder *builder)
{
    uint32_t walker = (uint32_t)avatar->from->variable_count;
    PZ_FOR_CONDITIONS (condition, action) {
        uint32_t variable = condition->variable, value = condition->operand;
        uint32_t member = avatar->member_at[variable];
        bool is_shown = shows_avatar(avatar, variable, value);
        bool is_floor = member != PZ_NONE && value == avatar->floors[member];
        if (!anywhere && (is_shown || (is_floor && condition->kind == PZ_IF_EQUAL)))
            pz_builder_test(builder, is_shown ? condition->kind : PZ_IF_NOT, walker, member);
        if (!is_shown || condition->kind == PZ_IF_EQUAL)
            pz_builder_test(builder, condition->kind, variable, new_value(avatar, variable, value));
    }
}

static void add_action(const pz_avatar *avatar, const pz_action *action, pz_builder *builder)
{
    add_conditions(avatar, action, false, builder);
    PZ_FOR_EFFECTS (effect, action) {
        if (shows_avatar(avatar, effect->variable, effect->value))
            pz_builder_set(builder, (uint32_t)avatar->from->variable_count,
                           avatar->member_at[effect->variable]);
        pz_builder_set(builder, effect->variable,
                       new_value(avatar, effect->variable, effect->value));
    }
    pz_builder_end_action(builder, action->cost, action->origin);
}

/* Whether the goal requires one member, and is the `wanted` values but for that. */
static bool places_only_avatar(const pz_avatar *avatar, const pz_action *goal,
                               const uint32_t *wanted)
{
    size_t shown = 0;
    PZ_FOR_CONDITIONS (condition, goal) {
        uint32_t variable = condition->variable;
        shown += shows_avatar(avatar, variable, condition->operand);
        if (condition->kind != PZ_IF_EQUAL ||
            new_value(avatar, variable, condition->operand) != wanted[variable])
            return false;
    }
    return shown == 1 && goal->condition_count == avatar->from->goals->condition_count;
}

/* To say that the cells are clear wherever the avatar ends, the rules need a goal for each. */
static bool may_end_anywhere(const pz_avatar *avatar)
{
    const pz_task *task = avatar->from;
    if (task->goal_count == 0)
        return false;
    uint32_t wanted[PZ_MAX_VARIABLES], ends = 0;
    bool is_end[PZ_MAX_VARIABLES] = { 0 };
    memset(wanted, 0xff, task->variable_count * sizeof *wanted);
    PZ_FOR_CONDITIONS (condition, task->goals)
        wanted[condition->variable] = new_value(avatar, condition->variable, condition->operand);
    for (const pz_action *goal = task->goals; goal < task->goals + task->goal_count; goal++) {
        if (!places_only_avatar(avatar, goal, wanted))
            return false;
        ends += !is_end[place_of(avatar, goal)];
        is_end[place_of(avatar, goal)] = true;
    }
    return ends == avatar->group.size;
}

static pz_task *build(const pz_avatar *avatar)
{
    const pz_task *from = avatar->from;
    uint32_t sizes[PZ_MAX_VARIABLES];
    for (size_t variable = 0; variable < from->variable_count; variable++)
        sizes[variable] = from->sizes[variable] - (avatar->member_at[variable] != PZ_NONE);
    sizes[from->variable_count] = avatar->group.size;
    pz_builder builder;
    pz_builder_begin(&builder, sizes, from->variable_count + 1, from->arena.memory);
    for (size_t i = 0; i < from->action_count; i++)
        add_action(avatar, &from->actions[i], &builder);
    bool anywhere = may_end_anywhere(avatar);
    for (size_t i = 0; i < (anywhere ? 1 : from->goal_count); i++) {
        add_conditions(avatar, &from->goals[i], anywhere, &builder);
        pz_builder_end_goal(&builder);
    }
    return pz_builder_finish(&builder);
}

void pz_avatar_init(pz_avatar *avatar, const pz_task *task, const uint64_t *state)
{
    *avatar = (pz_avatar){ task, .arena.memory = task->arena.memory };
    pz_groups groups;
    if (!pz_task_only_sets(task) || task->action_count == 0 ||
        task->variable_count == PZ_MAX_VARIABLES || task->fact_count <= 2 * task->variable_count ||
        pz_walkers_find(task).count > 0 ||
        !PZ_ARENA_NEW(&avatar->arena, avatar->member_at, task->variable_count) ||
        !PZ_ARENA_NEW(&avatar->arena, avatar->floors, task->variable_count) ||
        !pz_groups_find(task, state, false, &groups, &avatar->arena))
        return;
    for (size_t i = 0; !avatar->task && i < groups.count; i++)
        if (is_avatar(avatar, groups.items[i]))
            avatar->task = build(avatar);
}

void pz_avatar_free(pz_avatar *avatar)
{
    pz_task_free(avatar->task);
    pz_arena_free(&avatar->arena);
}

bool pz_avatar_translate(const pz_avatar *avatar, uint64_t *state)
{
    const pz_task *from = avatar->from;
    uint32_t place = pz_group_member(from, &avatar->group, state);
    if (place == PZ_NONE)
        return false;
    pz_value values[PZ_MAX_VARIABLES];
    for (uint32_t variable = 0; variable < from->variable_count; variable++)
        values[variable] =
            (pz_value)new_value(avatar, variable, pz_state_get(from, state, variable));
    values[from->variable_count] = (pz_value)place;
    pz_task_pack(avatar->task, values, state);
    return true;
}
