#include "model/builder.h"

#define PUSH(builder, array, ...) \
    ((builder)->failed |= !PZ_ARRAY_PUSH((builder)->memory, (builder)->array, __VA_ARGS__))

/* No field straddles two words. */
static void lay_out(pz_task *task)
{
    unsigned word = 0, shift = 0;
    for (size_t variable = 0; variable < task->variable_count; variable++) {
        unsigned width = pz_field_width(task->sizes[variable]);
        if (shift + width > 64) {
            word++;
            shift = 0;
        }
        task->fields[variable] = (pz_field){ (uint16_t)word, (uint16_t)(shift < 64 ? shift : 63),
                                             (uint16_t)((1u << width) - 1) };
        shift += width;
        task->first_fact[variable + 1] = task->first_fact[variable] + task->sizes[variable];
    }
    task->words = word + 1;
    task->fact_count = task->first_fact[task->variable_count];
}

static bool add_variables(pz_task *task, const uint32_t *sizes, size_t count)
{
    task->variable_count = count;
    PZ_ARENA_NEW(&task->arena, task->sizes, count);
    PZ_ARENA_NEW(&task->arena, task->fields, count);
    PZ_ARENA_NEW(&task->arena, task->first_fact, count + 1);
    if (task->arena.failed)
        return false;
    memcpy(task->sizes, sizes, count * sizeof *sizes);
    lay_out(task);
    if (!PZ_ARENA_NEW(&task->arena, task->variable_of, task->fact_count))
        return false;
    for (uint32_t variable = 0; variable < count; variable++)
        for (uint32_t value = 0; value < sizes[variable]; value++)
            task->variable_of[pz_fact(task, variable, value)] = variable;
    return true;
}

void pz_builder_begin(pz_builder *builder, const uint32_t *sizes, size_t count, pz_memory *memory)
{
    *builder = (pz_builder){ .memory = memory,
                             .task = pz_memory_alloc(memory, 1, sizeof(pz_task)),
                             .required = pz_memory_alloc(memory, count, sizeof(uint32_t)) };
    if (builder->task)
        builder->task->arena.memory = memory;
    builder->failed =
        !builder->task || !builder->required || !add_variables(builder->task, sizes, count);
    if (!builder->failed)
        memset(builder->required, 0xff, count * sizeof *builder->required);
}

void pz_builder_begin_like(pz_builder *builder, const pz_task *task)
{
    pz_builder_begin(builder, task->sizes, task->variable_count, task->arena.memory);
    pz_builder_add_table(builder, task->tables, task->table_size);
}

uint32_t pz_builder_add_table(pz_builder *builder, const pz_value *table, size_t count)
{
    uint32_t start = (uint32_t)builder->tables.count;
    for (size_t i = 0; i < count; i++)
        PUSH(builder, tables, table[i]);
    return start;
}

void pz_builder_test(pz_builder *builder, pz_statement_kind kind, uint32_t variable,
                     uint32_t operand)
{
    if (builder->failed || kind == PZ_IF_NOT || builder->task->sizes[variable] > 1)
        PUSH(builder, open_conditions, (pz_condition){ kind, variable, operand });
}

void pz_builder_test_combination(pz_builder *builder, const uint32_t *variables, size_t count,
                                 size_t combination)
{
    for (size_t i = 0; !builder->failed && i < count; i++) {
        uint32_t size = builder->task->sizes[variables[i]];
        pz_builder_test(builder, PZ_IF_EQUAL, variables[i], (uint32_t)(combination % size));
        combination /= size;
    }
}

void pz_builder_change(pz_builder *builder, pz_action_effect effect)
{
    PUSH(builder, open_effects, effect);
}

void pz_builder_include(pz_builder *builder, const pz_action *action)
{
    PZ_FOR_CONDITIONS (condition, action)
        pz_builder_test(builder, condition->kind, condition->variable, condition->operand);
    PZ_FOR_EFFECTS (effect, action)
        PUSH(builder, open_effects, *effect);
}

/* Rewrites a condition as a required value, where it comes to that. */
static void sharpen(const pz_builder *builder, pz_condition *condition)
{
    const uint32_t *required = builder->required;
    uint32_t variable = condition->variable, operand = condition->operand;
    if (condition->kind == PZ_IF_NOT && builder->task->sizes[variable] == 2)
        *condition = (pz_condition){ PZ_IF_EQUAL, variable, !operand };
    else if (condition->kind == PZ_IF_SAME && required[operand] != PZ_NONE)
        *condition = (pz_condition){ PZ_IF_EQUAL, variable, required[operand] };
    else if (condition->kind == PZ_IF_SAME && required[variable] != PZ_NONE)
        *condition = (pz_condition){ PZ_IF_EQUAL, operand, required[variable] };
}

/* Fills in `required`. False at a contradiction. */
static bool gather_required(pz_builder *builder)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < builder->open_conditions.count; i++) {
            pz_condition *condition = &builder->open_conditions.items[i];
            sharpen(builder, condition);
            uint32_t *required = &builder->required[condition->variable];
            if (condition->kind == PZ_IF_EQUAL && *required == PZ_NONE) {
                *required = condition->operand;
                grew = true;
            } else if (condition->kind != PZ_IF_SAME && *required != PZ_NONE &&
                       (*required == condition->operand) != (condition->kind == PZ_IF_EQUAL)) {
                return false;
            }
        }
    }
    return true;
}

static uint32_t keep_effects(pz_builder *builder)
{
    size_t before = builder->effects.count;
    for (size_t i = 0; i < builder->open_effects.count; i++) {
        pz_action_effect effect = builder->open_effects.items[i];
        uint32_t old = effect.source == PZ_NONE ? PZ_NONE : builder->required[effect.source];
        if (old != PZ_NONE) {
            effect.value =
                effect.value == PZ_NONE ? old : builder->tables.items[effect.value + old];
            effect.source = PZ_NONE;
        }
        bool idle = effect.source == PZ_NONE
                        ? effect.value == builder->required[effect.variable]
                        : effect.source == effect.variable && effect.value == PZ_NONE;
        if (!idle && builder->task->sizes[effect.variable] > 1)
            PUSH(builder, effects, effect);
    }
    return (uint32_t)(builder->effects.count - before);
}

/* Removes the conditions that others imply, and clears `required`. */
static void prune_conditions(pz_builder *builder)
{
    pz_condition *conditions = builder->open_conditions.items;
    size_t count = 0, kept = 0;
    for (size_t i = 0; i < builder->open_conditions.count; i++) {
        pz_condition condition = conditions[i];
        if (condition.kind == PZ_IF_EQUAL ||
            (condition.kind == PZ_IF_NOT ? builder->required[condition.variable] == PZ_NONE
                                         : condition.variable != condition.operand))
            conditions[count++] = condition;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t *required = &builder->required[conditions[i].variable];
        if (conditions[i].kind != PZ_IF_EQUAL || *required != PZ_NONE)
            conditions[kept++] = conditions[i];
        *required = PZ_NONE;
    }
    builder->open_conditions.count = kept;
}

void pz_builder_drop_action(pz_builder *builder)
{
    for (size_t i = 0; !builder->failed && i < builder->open_conditions.count; i++)
        builder->required[builder->open_conditions.items[i].variable] = PZ_NONE;
    builder->open_conditions.count = builder->open_effects.count = 0;
}

void pz_builder_end_action(pz_builder *builder, uint32_t cost, uint32_t origin)
{
    if (!builder->failed && gather_required(builder)) {
        pz_action action = { .effect_count = keep_effects(builder),
                             .cost = cost,
                             .origin = origin };
        prune_conditions(builder);
        for (; action.condition_count < builder->open_conditions.count; action.condition_count++)
            PUSH(builder, conditions, builder->open_conditions.items[action.condition_count]);
        PUSH(builder, actions, action);
    }
    pz_builder_drop_action(builder);
}

void pz_builder_end_goal(pz_builder *builder)
{
    if (!builder->failed && gather_required(builder)) {
        pz_action goal = { 0 };
        prune_conditions(builder);
        for (; goal.condition_count < builder->open_conditions.count; goal.condition_count++)
            PUSH(builder, goal_conditions, builder->open_conditions.items[goal.condition_count]);
        PUSH(builder, goals, goal);
    }
    pz_builder_drop_action(builder);
}

void pz_builder_copy_action(pz_builder *builder, const pz_action *action)
{
    pz_builder_include(builder, action);
    pz_builder_end_action(builder, action->cost, action->origin);
}

void pz_builder_include_goals(pz_builder *builder, const pz_task *task)
{
    for (size_t i = 0; i < task->goal_count; i++) {
        pz_builder_include(builder, &task->goals[i]);
        pz_builder_end_goal(builder);
    }
}

static void *copy_into(pz_arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = pz_arena_alloc(arena, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

#define KEEP(task, array) \
    copy_into(&(task)->arena, (array).items, (array).count, sizeof *(array).items)

static void link_parts(pz_action *actions, size_t count, const pz_condition *conditions,
                       const pz_action_effect *effects)
{
    for (size_t i = 0; i < count; i++) {
        actions[i].conditions = conditions;
        actions[i].effects = effects;
        conditions += actions[i].condition_count;
        effects += actions[i].effect_count;
    }
}

static bool keep_parts(pz_task *task, const pz_builder *builder)
{
    task->actions = KEEP(task, builder->actions);
    task->goals = KEEP(task, builder->goals);
    task->tables = KEEP(task, builder->tables);
    task->action_count = builder->actions.count;
    task->goal_count = builder->goals.count;
    task->table_size = builder->tables.count;
    const pz_condition *conditions = KEEP(task, builder->conditions);
    const pz_condition *goal_conditions = KEEP(task, builder->goal_conditions);
    const pz_action_effect *effects = KEEP(task, builder->effects);
    if (task->arena.failed)
        return false;
    link_parts(task->actions, task->action_count, conditions, effects);
    link_parts(task->goals, task->goal_count, goal_conditions, effects);
    return true;
}

/* Lists, from `end` on, the shifts that write one word, and returns where they end. */
static pz_shift *add_shifts(const pz_task *task, const pz_action *action, size_t word,
                            pz_shift *end)
{
    pz_shift *const first = end;
    PZ_FOR_EFFECTS (effect, action) {
        pz_field to = task->fields[effect->variable];
        if (effect->source == PZ_NONE || effect->value != PZ_NONE || to.word != word)
            continue;
        pz_field from = task->fields[effect->source];
        uint32_t rotation = (to.shift - from.shift) & 63;
        pz_shift *shift = first;
        while (shift < end && (shift->from != from.word || shift->rotation != rotation))
            shift++;
        *shift = (pz_shift){ shift->mask | (uint64_t)from.mask << from.shift, from.word, rotation };
        end += shift == end;
    }
    return end;
}

static bool compile_effects(pz_task *task, size_t effect_count)
{
    size_t words = task->words;
    PZ_ARENA_NEW(&task->arena, task->masks, 2 * words * task->action_count);
    PZ_ARENA_NEW(&task->arena, task->first_shift, words * task->action_count + 1);
    pz_shift *end = PZ_ARENA_NEW(&task->arena, task->shifts, effect_count);
    if (task->arena.failed)
        return false;
    for (size_t i = 0; i < task->action_count; i++) {
        uint64_t *keep = task->masks + 2 * words * i, *set = keep + words;
        memset(keep, 0xff, words * sizeof *keep);
        PZ_FOR_EFFECTS (effect, &task->actions[i]) {
            pz_state_put(task, keep, effect->variable, 0);
            if (effect->source == PZ_NONE)
                pz_state_put(task, set, effect->variable, effect->value);
            else
                task->maps |= effect->value != PZ_NONE;
        }
        for (size_t word = 0; word < words; word++) {
            end = add_shifts(task, &task->actions[i], word, end);
            task->first_shift[i * words + word + 1] = (uint32_t)(end - task->shifts);
        }
    }
    task->copies = end > task->shifts;
    return true;
}

/* Actions that require different values of one variable are never legal together. */
static bool bound_successors(pz_task *task)
{
    uint32_t *users = pz_memory_alloc(task->arena.memory, task->fact_count, sizeof *users);
    if (!users)
        return false;
    for (size_t i = 0; i < task->action_count; i++)
        PZ_FOR_CONDITIONS (condition, &task->actions[i])
            if (condition->kind == PZ_IF_EQUAL)
                users[pz_fact(task, condition->variable, condition->operand)]++;
    task->max_successors = task->action_count;
    for (size_t variable = 0; variable < task->variable_count; variable++) {
        size_t all = 0, most = 0;
        for (size_t fact = task->first_fact[variable]; fact < task->first_fact[variable + 1];
             fact++) {
            all += users[fact];
            most = users[fact] > most ? users[fact] : most;
        }
        if (task->action_count - all + most < task->max_successors)
            task->max_successors = task->action_count - all + most;
    }
    pz_memory_free(users);
    return true;
}

static void bound_costs(pz_task *task)
{
    task->least_cost = task->greatest_cost = task->action_count ? task->actions[0].cost : 1;
    for (size_t i = 1; i < task->action_count; i++) {
        uint32_t cost = task->actions[i].cost;
        task->least_cost = cost < task->least_cost ? cost : task->least_cost;
        task->greatest_cost = cost > task->greatest_cost ? cost : task->greatest_cost;
    }
}

pz_task *pz_builder_finish(pz_builder *builder)
{
    pz_task *task = builder->task;
    bool built =
        !builder->failed && keep_parts(task, builder) &&
        compile_effects(task, builder->effects.count) && bound_successors(task) &&
        pz_matcher_build(&task->action_matcher, task, task->actions, task->action_count,
                         &task->arena) &&
        pz_matcher_build(&task->goal_matcher, task, task->goals, task->goal_count, &task->arena);
    if (built) {
        bound_costs(task);
        builder->task = NULL;
    }
    pz_builder_discard(builder);
    return built ? task : NULL;
}

void pz_builder_discard(pz_builder *builder)
{
    void *blocks[] = {
        builder->actions.items,         builder->goals.items,           builder->conditions.items,
        builder->goal_conditions.items, builder->open_conditions.items, builder->effects.items,
        builder->open_effects.items,    builder->tables.items,          builder->required
    };
    for (size_t i = 0; i < sizeof blocks / sizeof blocks[0]; i++)
        pz_memory_free(blocks[i]);
    pz_task_free(builder->task);
    *builder = (pz_builder){ 0 };
}

pz_task *pz_task_restate(const pz_task *from, const uint32_t *sizes, size_t count,
                         pz_restate_fn *restate, const void *context)
{
    pz_builder builder;
    pz_builder_begin(&builder, sizes, count, from->arena.memory);
    pz_builder_add_table(&builder, from->tables, from->table_size);
    for (size_t i = 0; i < from->action_count; i++)
        if (restate(context, &from->actions[i], &builder))
            pz_builder_end_action(&builder, from->actions[i].cost, from->actions[i].origin);
    for (size_t i = 0; i < from->goal_count; i++)
        if (restate(context, &from->goals[i], &builder))
            pz_builder_end_goal(&builder);
    return pz_builder_finish(&builder);
}
