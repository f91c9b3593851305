#include "model/task.h"

#include <puzzle/bits.h>

void pz_task_free(pz_task *task)
{
    if (!task)
        return;
    pz_arena_free(&task->arena);
    pz_memory_free(task);
}

size_t pz_task_bits(const pz_task *task)
{
    size_t bits = 0;
    for (size_t variable = 0; variable < task->variable_count; variable++)
        bits += pz_field_width(task->sizes[variable]);
    return bits;
}

void pz_task_pack(const pz_task *task, const pz_value *values, uint64_t *state)
{
    memset(state, 0, task->words * sizeof *state);
    for (size_t variable = 0; variable < task->variable_count; variable++)
        pz_state_put(task, state, variable, values[variable]);
}

uint64_t pz_task_count_ranks(const pz_task *task)
{
    uint64_t product = 1;
    for (size_t variable = 0; variable < task->variable_count; variable++)
        if (__builtin_mul_overflow(product, task->sizes[variable], &product))
            return 0;
    return product;
}

uint64_t pz_task_rank(const pz_task *task, const uint64_t *state)
{
    uint64_t rank = 0;
    for (size_t variable = 0; variable < task->variable_count; variable++)
        rank = rank * task->sizes[variable] + pz_state_get(task, state, variable);
    return rank;
}

static size_t slice_up(const pz_task *task, unsigned widest, pz_field *slices, size_t most)
{
    size_t count = 0;
    for (const pz_field *field = task->fields; field < task->fields + task->variable_count;
         field++) {
        pz_field *last = slices + count - (count > 0);
        if (field->mask == 0)
            continue;
        if (count > 0 && last->word == field->word &&
            field->shift + pz_bits_for(field->mask) <= last->shift + widest)
            last->mask |= (uint16_t)(field->mask << (field->shift - last->shift));
        else if (count < most)
            slices[count++] = *field;
        else
            return 0;
    }
    return count;
}

/* Narrower slices have smaller tables, so they are as narrow as their number allows. */
size_t pz_task_slice(const pz_task *task, unsigned widest, pz_field *slices, size_t most)
{
    size_t count = slice_up(task, widest, slices, most);
    while (widest > 1 && count > 0 && slice_up(task, widest - 1, slices, count) == count)
        widest--;
    return slice_up(task, widest, slices, most);
}

uint32_t pz_action_requires(const pz_action *action, uint32_t variable)
{
    PZ_FOR_CONDITIONS (condition, action)
        if (condition->kind == PZ_IF_EQUAL && condition->variable == variable)
            return condition->operand;
    return PZ_NONE;
}

bool pz_action_allows(const pz_action *action, uint32_t variable, uint32_t value)
{
    PZ_FOR_CONDITIONS (condition, action)
        if (condition->variable == variable && condition->kind != PZ_IF_SAME &&
            (condition->operand == value) != (condition->kind == PZ_IF_EQUAL))
            return false;
    return true;
}

const pz_action_effect *pz_action_effect_on(const pz_action *action, uint32_t variable)
{
    PZ_FOR_EFFECTS (effect, action)
        if (effect->variable == variable)
            return effect;
    return NULL;
}

bool pz_action_undoes(const pz_task *task, size_t second, size_t first)
{
    size_t words = task->words;
    if (!pz_states_equal(task->masks + 2 * words * first, task->masks + 2 * words * second, words))
        return false;
    const pz_action *done = &task->actions[first];
    PZ_FOR_EFFECTS (effect, &task->actions[second]) {
        const pz_action_effect *earlier = pz_action_effect_on(done, effect->source);
        bool restores = effect->source == PZ_NONE
                            ? effect->value == pz_action_requires(done, effect->variable)
                            : earlier && earlier->source == effect->variable &&
                                  earlier->value == PZ_NONE && effect->value == PZ_NONE;
        if (!restores)
            return false;
    }
    return true;
}

bool pz_action_is_legal(const pz_task *task, const pz_action *action, const uint64_t *state)
{
    PZ_FOR_CONDITIONS (condition, action) {
        uint32_t other = condition->kind == PZ_IF_SAME
                             ? pz_state_get(task, state, condition->operand)
                             : condition->operand;
        bool equal = pz_state_get(task, state, condition->variable) == other;
        if (equal == (condition->kind == PZ_IF_NOT))
            return false;
    }
    return true;
}

void pz_task_apply_maps(const pz_task *task, size_t action, const uint64_t *from, uint64_t *to)
{
    PZ_FOR_EFFECTS (effect, &task->actions[action])
        if (effect->source != PZ_NONE && effect->value != PZ_NONE)
            pz_state_put(task, to, effect->variable,
                         task->tables[effect->value + pz_state_get(task, from, effect->source)]);
}
