#include "model/derived/patterns/dispatch.h"

enum { MOST_ENTRIES = 1 << 15 };

typedef struct dispatcher {
    pz_dispatch *dispatch;
    const pz_task *task;
    uint32_t *before;      /* by action: the member of the hub that it needs, or PZ_NONE */
    uint32_t *first_probe; /* by member, and one more */
    uint32_t *variables;   /* by probe */
    uint32_t *actions;     /* by entry, or PZ_NONE */
    uint32_t *marks;       /* by fact */
    uint32_t probe_count, entry_count;
} dispatcher;

/* Whether it tests only for values, and knows each that it overwrites. */
static bool is_explicit(const pz_action *action)
{
    PZ_FOR_CONDITIONS (condition, action)
        if (condition->kind != PZ_IF_EQUAL)
            return false;
    PZ_FOR_EFFECTS (effect, action)
        if (effect->source != PZ_NONE || pz_action_requires(action, effect->variable) == PZ_NONE)
            return false;
    return true;
}

static const pz_factor *find_hub(const pz_factors *factors)
{
    const pz_factor *hub = NULL;
    for (const pz_factor *factor = factors->items; factor < factors->items + factors->count;
         factor++)
        if ((!hub || factor->group.size > hub->group.size) && pz_factor_is_pinned(factors, factor))
            hub = factor;
    return hub;
}

/* The variable of which the actions that are left require the most different values. */
static uint32_t best_variable(const dispatcher *self, const uint32_t *left, size_t count)
{
    const pz_task *task = self->task;
    uint32_t values[PZ_MAX_VARIABLES], best = task->actions[left[0]].conditions[0].variable;
    memset(values, 0, task->variable_count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        PZ_FOR_CONDITIONS (condition, &task->actions[left[i]]) {
            uint32_t variable = condition->variable;
            uint32_t *mark = &self->marks[pz_fact(task, variable, condition->operand)];
            values[variable] += *mark != self->probe_count + 1;
            *mark = self->probe_count + 1;
            best = values[variable] > values[best] ? variable : best;
        }
    return best;
}

/* Adds probes until each action of the list has an entry. False if that takes too many. */
static bool add_probes(dispatcher *self, uint32_t *left, size_t count)
{
    for (size_t added = 0, kept = 0; count > 0; added++, count = kept, kept = 0) {
        uint32_t variable = best_variable(self, left, count), size = self->task->sizes[variable];
        uint32_t *actions = self->actions + self->entry_count;
        if (added == PZ_MOST_PROBES || self->entry_count + size > MOST_ENTRIES)
            return false;
        memset(actions, 0xff, size * sizeof *actions);
        for (size_t i = 0; i < count; i++) {
            uint32_t value = pz_action_requires(&self->task->actions[left[i]], variable);
            if (value != PZ_NONE && actions[value] == PZ_NONE)
                actions[value] = left[i];
            else
                left[kept++] = left[i];
        }
        self->variables[self->probe_count] = variable;
        self->dispatch->probes[self->probe_count++] =
            (pz_probe){ self->task->fields[variable], self->entry_count };
        self->entry_count += size;
    }
    return true;
}

static bool plan_probes(dispatcher *self, const pz_factor *hub, uint32_t *left)
{
    const pz_task *task = self->task;
    for (size_t i = 0; i < task->action_count; i++) {
        bool is_idle = task->actions[i].effect_count == 0;
        self->before[i] = is_idle ? PZ_NONE : pz_factor_first_allowed(hub, i);
        if (!is_explicit(&task->actions[i]))
            return false;
    }
    for (uint32_t member = 0; member < hub->group.size; member++) {
        size_t count = 0;
        for (uint32_t i = 0; i < task->action_count; i++)
            if (self->before[i] == member)
                left[count++] = i;
        if (!add_probes(self, left, count))
            return false;
        self->first_probe[member + 1] = self->probe_count;
    }
    return true;
}

/* Whether the probe is sure to find nothing after the action, or only the way back. */
static bool is_futile(const dispatcher *self, uint32_t probe, uint32_t action)
{
    const pz_action_effect *effect =
        pz_action_effect_on(&self->task->actions[action], self->variables[probe]);
    if (!effect)
        return false;
    uint32_t next = self->actions[self->dispatch->probes[probe].first_entry + effect->value];
    return next == PZ_NONE || pz_action_undoes(self->task, next, action);
}

static void list_next(const dispatcher *self, pz_dispatch_entry *entry, uint32_t member,
                      uint32_t action)
{
    for (uint32_t probe = self->first_probe[member]; probe < self->first_probe[member + 1]; probe++)
        if (action == PZ_NONE || !is_futile(self, probe, action))
            entry->next[entry->next_count++] = (uint16_t)probe;
}

static void fill_entry(const dispatcher *self, const pz_factor *hub, size_t number,
                       const pz_indices *weights, size_t quads)
{
    const pz_task *task = self->task;
    pz_dispatch *dispatch = self->dispatch;
    uint64_t *tested = dispatch->effects + 3 * task->words * number;
    uint32_t taken = self->actions[number];
    if (taken == PZ_NONE) {
        tested[task->words] = 1;
        return;
    }
    const pz_action *action = &task->actions[taken];
    PZ_FOR_CONDITIONS (condition, action) {
        pz_state_put(task, tested, condition->variable, task->fields[condition->variable].mask);
        pz_state_put(task, tested + task->words, condition->variable, condition->operand);
    }
    PZ_FOR_EFFECTS (effect, action) {
        uint32_t old = pz_action_requires(action, effect->variable);
        const pz_indices *of_variable = weights + task->first_fact[effect->variable];
        pz_state_put(task, tested + 2 * task->words, effect->variable, old ^ effect->value);
        for (size_t quad = 0; quad < quads; quad++)
            dispatch->changes[number * quads + quad] +=
                of_variable[effect->value].quads[quad] - of_variable[old].quads[quad];
    }
    dispatch->entries[number] = (pz_dispatch_entry){ .cost = action->cost, action->origin };
    list_next(self, &dispatch->entries[number], pz_factor_row(hub, taken)[self->before[taken]],
              taken);
}

static bool fill_entries(const dispatcher *self, const pz_factor *hub, const pz_indices *weights,
                         size_t quads)
{
    pz_dispatch *dispatch = self->dispatch;
    size_t count = dispatch->first_start = self->entry_count;
    PZ_ARENA_NEW(&dispatch->arena, dispatch->entries, count + hub->group.size);
    PZ_ARENA_NEW(&dispatch->arena, dispatch->effects, count * 3 * self->task->words);
    PZ_ARENA_NEW(&dispatch->arena, dispatch->changes, count * quads);
    if (dispatch->arena.failed)
        return false;
    for (size_t number = 0; number < count; number++)
        fill_entry(self, hub, number, weights, quads);
    for (uint32_t member = 0; member < hub->group.size; member++)
        list_next(self, &dispatch->entries[count + member], member, PZ_NONE);
    return true;
}

void pz_dispatch_init(pz_dispatch *dispatch, const pz_factors *factors, const pz_indices *weights,
                      size_t quads)
{
    const pz_task *task = factors->task;
    *dispatch = (pz_dispatch){ .arena.memory = task->arena.memory };
    const pz_factor *hub = task->words <= PZ_MOST_DISPATCH_WORDS ? find_hub(factors) : NULL;
    if (!hub)
        return;
    pz_arena scratch = { .memory = task->arena.memory };
    dispatcher self = { dispatch, task };
    uint32_t *left = pz_arena_alloc(&scratch, task->action_count, sizeof *left);
    PZ_ARENA_NEW(&scratch, self.before, task->action_count);
    PZ_ARENA_NEW(&scratch, self.first_probe, hub->group.size + 1);
    PZ_ARENA_NEW(&scratch, self.variables, hub->group.size * PZ_MOST_PROBES);
    PZ_ARENA_NEW(&scratch, self.actions, MOST_ENTRIES);
    PZ_ARENA_NEW(&scratch, self.marks, task->fact_count);
    if (PZ_ARENA_NEW(&dispatch->arena, dispatch->probes, hub->group.size * PZ_MOST_PROBES) &&
        !scratch.failed && plan_probes(&self, hub, left) &&
        fill_entries(&self, hub, weights, quads))
        dispatch->hub = hub;
    pz_arena_free(&scratch);
}
