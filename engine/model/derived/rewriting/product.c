#include "model/derived/rewriting/product.h"

#include "model/builder.h"

static bool is_merged(const pz_product *product, uint32_t variable)
{
    for (size_t i = 0; i < product->count; i++)
        if (product->variables[i] == variable)
            return true;
    return false;
}

/* A goal must give the whole combination, or say nothing of it. */
static bool suits_goal(const pz_product *product, const pz_action *goal)
{
    size_t required = 0;
    PZ_FOR_CONDITIONS (condition, goal) {
        if (condition->kind != PZ_IF_EQUAL)
            return false;
        required += is_merged(product, condition->variable);
    }
    return required == 0 || required == product->count;
}

static bool moves_explicitly(const pz_action *action, uint32_t variable)
{
    const pz_action_effect *effect = pz_action_effect_on(action, variable);
    return pz_action_requires(action, variable) != PZ_NONE &&
           (!effect || effect->source == PZ_NONE);
}

/* Returns the number of combinations, or 0 if there is nothing to merge. */
static uint32_t choose_variables(pz_product *product)
{
    const pz_task *task = product->from;
    uint64_t combinations = 1;
    if (task->action_count == 0)
        return 0;
    PZ_FOR_CONDITIONS (condition, &task->actions[0]) {
        uint32_t variable = condition->variable;
        bool shared = product->count < PZ_MOST_MERGED &&
                      combinations * task->sizes[variable] <= PZ_MAX_VALUES;
        for (size_t i = 0; shared && i < task->action_count; i++)
            shared = moves_explicitly(&task->actions[i], variable);
        if (shared) {
            product->variables[product->count++] = variable;
            combinations *= task->sizes[variable];
        }
    }
    for (size_t i = 0; i < task->goal_count; i++)
        if (!suits_goal(product, &task->goals[i]))
            return 0;
    return product->count > 1 ? (uint32_t)combinations : 0;
}

static void add_parts(const pz_product *product, const pz_action *action, pz_builder *builder)
{
    PZ_FOR_CONDITIONS (condition, action)
        if (!is_merged(product, condition->variable))
            pz_builder_test(builder, condition->kind, condition->variable, condition->operand);
    PZ_FOR_EFFECTS (effect, action)
        if (!is_merged(product, effect->variable))
            pz_builder_change(builder, *effect);
    if (pz_action_requires(action, product->variables[0]) == PZ_NONE)
        return;
    uint32_t before = 0, after = 0;
    for (size_t i = 0; i < product->count; i++) {
        uint32_t variable = product->variables[i], old = pz_action_requires(action, variable);
        const pz_action_effect *effect = pz_action_effect_on(action, variable);
        before = before * product->from->sizes[variable] + old;
        after = after * product->from->sizes[variable] + (effect ? effect->value : old);
    }
    pz_builder_test(builder, PZ_IF_EQUAL, product->variables[0], before);
    pz_builder_set(builder, product->variables[0], after);
}

void pz_product_init(pz_product *product, const pz_task *task)
{
    *product = (pz_product){ task };
    uint32_t sizes[PZ_MAX_VARIABLES], combinations = choose_variables(product);
    if (combinations == 0)
        return;
    memcpy(sizes, task->sizes, task->variable_count * sizeof *sizes);
    for (size_t i = 0; i < product->count; i++)
        sizes[product->variables[i]] = i == 0 ? combinations : 1;
    pz_builder builder;
    pz_builder_begin(&builder, sizes, task->variable_count, task->arena.memory);
    pz_builder_add_table(&builder, task->tables, task->table_size);
    for (const pz_action *action = task->actions; action < task->actions + task->action_count;
         action++) {
        add_parts(product, action, &builder);
        pz_builder_end_action(&builder, action->cost, action->origin);
    }
    for (size_t i = 0; i < task->goal_count; i++) {
        add_parts(product, &task->goals[i], &builder);
        pz_builder_end_goal(&builder);
    }
    product->task = pz_builder_finish(&builder);
}

void pz_product_translate(const pz_product *product, uint64_t *state)
{
    const pz_task *from = product->from;
    pz_value values[PZ_MAX_VARIABLES];
    uint32_t combination = 0;
    for (size_t variable = 0; variable < from->variable_count; variable++)
        values[variable] = (pz_value)pz_state_get(from, state, variable);
    for (size_t i = 0; i < product->count; i++) {
        combination = combination * from->sizes[product->variables[i]] +
                      pz_state_get(from, state, product->variables[i]);
        values[product->variables[i]] = 0;
    }
    values[product->variables[0]] = (pz_value)combination;
    pz_task_pack(product->task, values, state);
}
