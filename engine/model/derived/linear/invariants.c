#include "model/derived/linear/invariants.h"

enum { MOST_FACTS = 1400, MOST_GOALS = 256 };

uint64_t pz_invariants_price(const pz_task *task)
{
    if (task->fact_count > MOST_FACTS || task->goal_count > MOST_GOALS)
        return UINT64_MAX;
    uint64_t vectors = task->fact_count;
    for (size_t i = 0; i < task->action_count; i++)
        PZ_FOR_EFFECTS (effect, &task->actions[i])
            vectors += pz_action_requires(&task->actions[i], effect->variable) == PZ_NONE
                           ? task->sizes[effect->variable]
                           : 1;
    return 2 * vectors * task->fact_count;
}

/* The parity of a permutation, which it destroys; PZ_NONE if it is none. */
static uint32_t parity_of(uint32_t *permutation, size_t count)
{
    uint32_t swaps = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t target; (target = permutation[i]) != i; swaps++) {
            if (target >= count || permutation[target] == target)
                return PZ_NONE;
            permutation[i] = permutation[target];
            permutation[target] = target;
        }
    return swaps % 2;
}

/* The variable whose token the effect stores, or PZ_NONE if that is not always the same one. */
static uint32_t origin_of(const pz_task *task, const uint32_t *token_of, const pz_action *action,
                          const pz_action_effect *effect)
{
    if (effect->source != PZ_NONE) {
        for (uint32_t old = 0; old < task->sizes[effect->source]; old++)
            if (token_of[pz_fact(task, effect->source, old)] !=
                token_of[pz_fact(task, effect->variable, pz_effect_result(task, effect, old))])
                return PZ_NONE;
        return effect->source;
    }
    uint32_t token = token_of[pz_fact(task, effect->variable, effect->value)];
    PZ_FOR_CONDITIONS (condition, action)
        if (condition->kind == PZ_IF_EQUAL && token != PZ_NONE &&
            token_of[pz_fact(task, condition->variable, condition->operand)] == token)
            return condition->variable;
    return PZ_NONE;
}

/* PZ_NONE unless the action moves the tokens among their variables in one fixed way. */
static uint32_t action_parity(const pz_invariants *self, const pz_action *action)
{
    const pz_arrangement *arrangement = &self->arrangement;
    uint32_t permutation[MOST_FACTS];
    for (uint32_t i = 0; i < arrangement->count; i++) {
        const pz_action_effect *effect = pz_action_effect_on(action, arrangement->variables[i]);
        uint32_t origin = effect ? origin_of(self->task, arrangement->token_of, action, effect)
                                 : arrangement->variables[i];
        for (permutation[i] = 0; permutation[i] < arrangement->count &&
                                 arrangement->variables[permutation[i]] != origin;)
            permutation[i]++;
    }
    return parity_of(permutation, arrangement->count);
}

/* Takes the tokens that pass through the same variables as the first, if they fill them. */
static void find_arrangement(pz_invariants *self, const pz_groups *tokens, pz_arena *arena)
{
    const pz_task *task = self->task;
    pz_arrangement found = { .count = tokens->count ? tokens->items[0].size : 0 };
    bool covered[MOST_FACTS] = { 0 };
    if (found.count == 0 || !PZ_ARENA_NEW(arena, found.token_of, task->fact_count) ||
        !PZ_ARENA_NEW(arena, found.variables, found.count))
        return;
    memset(found.token_of, 0xff, task->fact_count * sizeof *found.token_of);
    for (size_t i = 0; i < found.count; i++)
        covered[found.variables[i] = task->variable_of[tokens->items[0].facts[i]]] = true;
    uint32_t taken = 0;
    for (const pz_group *token = tokens->items; token < tokens->items + tokens->count; token++) {
        bool fits = true;
        for (size_t i = 0; i < token->size; i++)
            fits &= covered[task->variable_of[token->facts[i]]];
        for (size_t i = 0; fits && i < token->size; i++)
            found.token_of[token->facts[i]] = taken;
        taken += fits;
    }
    self->arrangement = found;
    for (size_t i = 0; taken == found.count && i < task->action_count; i++)
        if (action_parity(self, &task->actions[i]) == PZ_NONE)
            taken = 0;
    if (taken != found.count)
        self->arrangement = (pz_arrangement){ 0 };
}

/* Adds `sign` times what the action does with one value of one variable. */
static void add_flow(const pz_modular_span *span, const pz_task *task, const pz_action *action,
                     uint32_t variable, uint32_t value, int sign, uint32_t *vector)
{
    PZ_FOR_EFFECTS (effect, action) {
        if (effect->variable == variable)
            pz_modular_add(span, &vector[pz_fact(task, variable, value)], -sign);
        if (effect->source == variable)
            pz_modular_add(
                span,
                &vector[pz_fact(task, effect->variable, pz_effect_result(task, effect, value))],
                sign);
    }
}

/* Includes what the action adds where each variable has its first allowed value, and what it adds
 * besides for each other value. */
static void include_action(pz_modular_span *span, const pz_task *task, const pz_action *action,
                           uint32_t last_column)
{
    uint32_t whole[MOST_FACTS + 1] = { 0 }, change[MOST_FACTS + 1] = { 0 };
    bool involved[MOST_FACTS] = { 0 };
    PZ_FOR_EFFECTS (effect, action) {
        involved[effect->variable] = true;
        if (effect->source == PZ_NONE)
            pz_modular_add(span, &whole[pz_fact(task, effect->variable, effect->value)], 1);
        else
            involved[effect->source] = true;
    }
    for (uint32_t variable = 0; variable < task->variable_count; variable++)
        for (uint32_t value = 0, first = PZ_NONE;
             involved[variable] && value < task->sizes[variable]; value++) {
            if (!pz_action_allows(action, variable, value))
                continue;
            if (first == PZ_NONE) {
                add_flow(span, task, action, variable, first = value, 1, whole);
                continue;
            }
            add_flow(span, task, action, variable, value, 1, change);
            add_flow(span, task, action, variable, first, -1, change);
            pz_modular_include(span, change);
        }
    pz_modular_add(span, &whole[task->fact_count], last_column);
    pz_modular_include(span, whole);
}

/* A variable that some goal leaves open is treated as if it could change at will. */
static void include_open_variables(pz_modular_span *span, const pz_task *task)
{
    uint32_t vector[MOST_FACTS + 1] = { 0 };
    for (uint32_t variable = 0; variable < task->variable_count; variable++) {
        bool open = false;
        for (size_t i = 0; i < task->goal_count; i++)
            open |= pz_action_requires(&task->goals[i], variable) == PZ_NONE;
        for (uint32_t value = 1; open && value < task->sizes[variable]; value++) {
            pz_modular_add(span, &vector[pz_fact(task, variable, value)], 1);
            pz_modular_add(span, &vector[pz_fact(task, variable, 0)], -1);
            pz_modular_include(span, vector);
        }
    }
}

bool pz_invariants_derive(pz_invariants *invariants, const pz_task *task, const pz_groups *tokens,
                          pz_arena *arena, pz_budget *budget)
{
    *invariants =
        (pz_invariants){ task, .work = task->fact_count * task->fact_count * task->goal_count / 2 };
    find_arrangement(invariants, tokens, arena);
    if (!pz_modular_span_init(&invariants->counts, task->fact_count + 1, PZ_LARGE_PRIME, arena) ||
        !pz_modular_span_init(&invariants->parities, task->fact_count + 1, 2, arena))
        return false;
    include_open_variables(&invariants->counts, task);
    include_open_variables(&invariants->parities, task);
    for (const pz_action *action = task->actions; action < task->actions + task->action_count;
         action++) {
        if (!pz_budget_poll(budget))
            return false;
        include_action(&invariants->counts, task, action, action->cost);
        include_action(&invariants->parities, task, action, action_parity(invariants, action));
    }
    return true;
}

/* The parity of the step from the arrangement in `state` to that in `goal`, or PZ_NONE. */
static uint32_t parity_between(const pz_invariants *self, const uint64_t *state,
                               const pz_action *goal)
{
    const pz_arrangement *arrangement = &self->arrangement;
    uint32_t now[MOST_FACTS], wanted[MOST_FACTS];
    for (size_t i = 0; i < arrangement->count; i++) {
        uint32_t variable = arrangement->variables[i], value = pz_action_requires(goal, variable);
        const uint32_t *tokens = arrangement->token_of + self->task->first_fact[variable];
        now[i] = tokens[pz_state_get(self->task, state, variable)];
        wanted[i] = value == PZ_NONE ? PZ_NONE : tokens[value];
    }
    uint32_t before = parity_of(now, arrangement->count),
             after = parity_of(wanted, arrangement->count);
    return before == PZ_NONE || after == PZ_NONE ? PZ_NONE : before ^ after;
}

/* `last_column` is PZ_NONE if nothing is known of it. */
static bool may_reach(const pz_modular_span *span, const pz_task *task, const uint64_t *state,
                      const pz_action *goal, uint32_t last_column)
{
    uint32_t vector[MOST_FACTS + 1];
    memset(vector, 0, span->width * sizeof *vector);
    PZ_FOR_CONDITIONS (condition, goal)
        if (condition->kind == PZ_IF_EQUAL) {
            uint32_t *facts = vector + task->first_fact[condition->variable];
            pz_modular_add(span, &facts[condition->operand], 1);
            pz_modular_add(span, &facts[pz_state_get(task, state, condition->variable)], -1);
        }
    vector[task->fact_count] = last_column == PZ_NONE ? 0 : last_column;
    return pz_modular_reduce(span, vector) >= task->fact_count + (last_column != PZ_NONE);
}

bool pz_invariants_refute(const pz_invariants *invariants, const uint64_t *state)
{
    const pz_task *task = invariants->task;
    for (const pz_action *goal = task->goals; goal < task->goals + task->goal_count; goal++)
        if (may_reach(&invariants->parities, task, state, goal,
                      parity_between(invariants, state, goal)) &&
            may_reach(&invariants->counts, task, state, goal, PZ_NONE))
            return false;
    return true;
}
