#include "model/derived/rewriting/narrowing.h"

#include "model/builder.h"

/* Variables that are copied or compared with each other form a class, and keep the same values. */
typedef struct narrower {
    const pz_task *task;
    uint32_t *links; /* by variable: another of its class, or itself if it stands for the class */
    bool *is_kept;   /* by fact of a variable that stands for its class */
    bool *is_named;  /* likewise: something tells it from the other values */
    /* By variable: its value, if the narrowing is tight and nothing writes it. */
    uint32_t *constants;
    uint32_t *values; /* as in pz_narrowing */
    uint32_t *sizes;  /* of the new variables */
    pz_arena arena;
} narrower;

static uint32_t class_of(const narrower *self, uint32_t variable)
{
    while (self->links[variable] != variable)
        variable = self->links[variable] = self->links[self->links[variable]];
    return variable;
}

/* A comparison with a constant is a required value, and a copy of one is a stored value. */
static pz_condition resolved_condition(const narrower *self, pz_condition condition)
{
    if (condition.kind != PZ_IF_SAME)
        return condition;
    if (self->constants[condition.variable] != PZ_NONE)
        return (pz_condition){ PZ_IF_EQUAL, condition.operand,
                               self->constants[condition.variable] };
    if (self->constants[condition.operand] != PZ_NONE)
        return (pz_condition){ PZ_IF_EQUAL, condition.variable,
                               self->constants[condition.operand] };
    return condition;
}

static pz_action_effect resolved_effect(const narrower *self, const pz_action_effect *effect)
{
    if (effect->source == PZ_NONE || self->constants[effect->source] == PZ_NONE)
        return *effect;
    uint32_t value = pz_effect_result(self->task, effect, self->constants[effect->source]);
    return (pz_action_effect){ effect->variable, PZ_NONE, value };
}

static void find_constants(const narrower *self, const uint64_t *state, bool is_tight)
{
    const pz_task *task = self->task;
    for (size_t variable = 0; variable < task->variable_count; variable++)
        self->constants[variable] = is_tight ? pz_state_get(task, state, variable) : PZ_NONE;
    for (size_t i = 0; i < task->action_count; i++)
        PZ_FOR_EFFECTS (effect, &task->actions[i])
            self->constants[effect->variable] = PZ_NONE;
}

static void join_classes(const narrower *self, const pz_action *actions, size_t count)
{
    for (const pz_action *action = actions; action < actions + count; action++) {
        PZ_FOR_CONDITIONS (condition, action)
            if (resolved_condition(self, *condition).kind == PZ_IF_SAME)
                self->links[class_of(self, condition->variable)] =
                    class_of(self, condition->operand);
        PZ_FOR_EFFECTS (effect, action)
            if (resolved_effect(self, effect).source != PZ_NONE && effect->value == PZ_NONE)
                self->links[class_of(self, effect->variable)] = class_of(self, effect->source);
    }
}

static bool *named_in(const narrower *self, uint32_t variable)
{
    return self->is_named + self->task->first_fact[class_of(self, variable)];
}

static bool *kept_by(const narrower *self, uint32_t variable)
{
    return self->is_kept + self->task->first_fact[class_of(self, variable)];
}

static bool may_be_legal(const narrower *self, const pz_action *action)
{
    PZ_FOR_CONDITIONS (each, action) {
        pz_condition condition = resolved_condition(self, *each);
        if (condition.kind == PZ_IF_EQUAL && !kept_by(self, condition.variable)[condition.operand])
            return false;
    }
    return true;
}

/* Returns whether that added any. */
static bool keep_stored_values(const narrower *self)
{
    const pz_task *task = self->task;
    bool added = false;
    for (const pz_action *action = task->actions; action < task->actions + task->action_count;
         action++)
        for (uint32_t i = may_be_legal(self, action) ? action->effect_count : 0; i-- > 0;) {
            pz_action_effect effect = resolved_effect(self, &action->effects[i]);
            if (effect.source == PZ_NONE) {
                added |= !kept_by(self, effect.variable)[effect.value];
                kept_by(self, effect.variable)[effect.value] = true;
            }
        }
    return added;
}

static void choose_values(const narrower *self, const uint64_t *state, bool is_tight)
{
    const pz_task *task = self->task;
    for (uint32_t variable = 0; variable < task->variable_count; variable++)
        kept_by(self, variable)[pz_state_get(task, state, variable)] = true;
    for (size_t i = 0; i < task->goal_count; i++)
        PZ_FOR_CONDITIONS (condition, &task->goals[i])
            if (condition->kind == PZ_IF_EQUAL && self->constants[condition->variable] == PZ_NONE)
                kept_by(self, condition->variable)[condition->operand] = true;
    for (size_t i = 0; i < task->action_count; i++)
        PZ_FOR_EFFECTS (each, &task->actions[i]) {
            pz_action_effect effect = resolved_effect(self, each);
            bool maps = effect.source != PZ_NONE && effect.value != PZ_NONE;
            if (maps || (effect.source == PZ_NONE && !is_tight))
                memset(kept_by(self, effect.variable), true, task->sizes[effect.variable]);
            if (maps) {
                memset(kept_by(self, effect.source), true, task->sizes[effect.source]);
                memset(named_in(self, effect.source), true, task->sizes[effect.source]);
                memset(named_in(self, effect.variable), true, task->sizes[effect.variable]);
            }
        }
    for (bool added = is_tight; added;)
        added = keep_stored_values(self);
}

static void note_names(const narrower *self, const pz_action *actions, size_t count)
{
    for (const pz_action *action = actions; action < actions + count; action++)
        PZ_FOR_CONDITIONS (each, action) {
            pz_condition condition = resolved_condition(self, *each);
            if (condition.kind == PZ_IF_SAME)
                memset(named_in(self, condition.variable), true,
                       self->task->sizes[condition.variable]);
            else
                named_in(self, condition.variable)[condition.operand] = true;
        }
}

/* False if memory ran out. Free the arena either way. */
static bool survey(narrower *self, const pz_task *task, const uint64_t *state, bool is_tight)
{
    *self = (narrower){ task, .arena.memory = task->arena.memory };
    PZ_ARENA_NEW(&self->arena, self->links, task->variable_count);
    PZ_ARENA_NEW(&self->arena, self->sizes, task->variable_count);
    PZ_ARENA_NEW(&self->arena, self->is_kept, task->fact_count);
    PZ_ARENA_NEW(&self->arena, self->is_named, task->fact_count);
    PZ_ARENA_NEW(&self->arena, self->constants, task->variable_count);
    if (self->arena.failed)
        return false;
    find_constants(self, state, is_tight);
    for (uint32_t variable = 0; variable < task->variable_count; variable++)
        self->links[variable] = variable;
    join_classes(self, task->actions, task->action_count);
    join_classes(self, task->goals, task->goal_count);
    choose_values(self, state, is_tight);
    note_names(self, task->actions, task->action_count);
    note_names(self, task->goals, task->goal_count);
    return true;
}

/* Returns whether there are fewer. */
static bool number_values(narrower *self, uint32_t *values)
{
    self->values = values;
    uint32_t *sizes = self->sizes;
    const pz_task *task = self->task;
    bool narrows = false;
    for (uint32_t variable = 0; variable < task->variable_count; variable++) {
        const bool *is_kept = kept_by(self, variable), *is_named = named_in(self, variable);
        uint32_t *numbers = values + task->first_fact[variable], unnamed = PZ_NONE;
        for (uint32_t value = 0; value < task->sizes[variable]; value++) {
            if (!is_kept[value])
                numbers[value] = PZ_NONE;
            else if (is_named[value])
                numbers[value] = sizes[variable]++;
            else
                numbers[value] = unnamed = unnamed == PZ_NONE ? sizes[variable]++ : unnamed;
        }
        narrows |= sizes[variable] < task->sizes[variable];
    }
    return narrows;
}

static bool add_parts(const void *context, const pz_action *action, pz_builder *builder)
{
    const narrower *self = context;
    const uint32_t *values = self->values;
    if (!may_be_legal(self, action))
        return false;
    PZ_FOR_CONDITIONS (each, action) {
        pz_condition condition = resolved_condition(self, *each);
        uint32_t operand = condition.kind == PZ_IF_SAME
                               ? condition.operand
                               : values[pz_fact(self->task, condition.variable, condition.operand)];
        if (operand != PZ_NONE)
            pz_builder_test(builder, condition.kind, condition.variable, operand);
    }
    PZ_FOR_EFFECTS (each, action) {
        pz_action_effect effect = resolved_effect(self, each);
        if (effect.source == PZ_NONE)
            effect.value = values[pz_fact(self->task, effect.variable, effect.value)];
        pz_builder_change(builder, effect);
    }
    return true;
}

void pz_narrowing_init(pz_narrowing *narrowing, const pz_task *task, const uint64_t *state,
                       bool is_tight)
{
    *narrowing =
        (pz_narrowing){ task, .values = pz_memory_alloc(task->arena.memory, task->fact_count,
                                                        sizeof(uint32_t)) };
    narrower self;
    if (survey(&self, task, state, is_tight) && narrowing->values &&
        number_values(&self, narrowing->values))
        narrowing->task = pz_task_restate(task, self.sizes, task->variable_count, add_parts, &self);
    pz_arena_free(&self.arena);
}

size_t pz_narrowest_bits(const pz_task *task, const uint64_t *state)
{
    narrower self;
    size_t bits = SIZE_MAX;
    uint32_t *values = survey(&self, task, state, true)
                           ? pz_arena_alloc(&self.arena, task->fact_count, sizeof *values)
                           : NULL;
    if (values) {
        number_values(&self, values);
        bits = 0;
        for (size_t variable = 0; variable < task->variable_count; variable++)
            bits += pz_field_width(self.sizes[variable]);
    }
    pz_arena_free(&self.arena);
    return bits;
}

void pz_narrowing_free(pz_narrowing *narrowing)
{
    pz_task_free(narrowing->task);
    pz_memory_free(narrowing->values);
}

bool pz_narrow(const pz_narrowing *narrowing, uint64_t *state)
{
    const pz_task *from = narrowing->from;
    pz_value values[PZ_MAX_VARIABLES];
    for (uint32_t variable = 0; variable < from->variable_count; variable++) {
        uint32_t value =
            narrowing->values[pz_fact(from, variable, pz_state_get(from, state, variable))];
        if (value == PZ_NONE)
            return false;
        values[variable] = (pz_value)value;
    }
    pz_task_pack(narrowing->task, values, state);
    return true;
}
