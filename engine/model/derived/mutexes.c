#include "model/derived/mutexes.h"

#include <puzzle/bits.h>

enum { MOST_STEPS = 1 << 22 };

typedef struct pair_finder {
    pz_mutexes *mutexes;
    size_t words;
    uint64_t steps;
    bool has_grown;
} pair_finder;

bool pz_mutexes_allow(const pz_mutexes *mutexes, const pz_action *action, const bool *ignored,
                      pz_fact_set *allowed)
{
    const pz_task *task = mutexes->task;
    *allowed = mutexes->reached;
    PZ_FOR_CONDITIONS (condition, action) {
        if (condition->kind == PZ_IF_SAME || (ignored && ignored[condition->variable]))
            continue;
        uint32_t fact = pz_fact(task, condition->variable, condition->operand);
        if (condition->kind == PZ_IF_NOT)
            pz_bit_clear(allowed->bits, fact);
        else if (!pz_bit_test(allowed->bits, fact))
            return false;
        for (size_t i = 0; condition->kind == PZ_IF_EQUAL && i < pz_words_for(task->fact_count);
             i++)
            allowed->bits[i] &= mutexes->company[fact].bits[i];
    }
    return true;
}

static void join(pair_finder *self, uint32_t fact, const pz_fact_set *others)
{
    pz_fact_set *company = self->mutexes->company;
    pz_bit_set(self->mutexes->reached.bits, fact);
    for (size_t word = 0; word < self->words; word++)
        for (uint64_t fresh = others->bits[word] & ~company[fact].bits[word]; fresh;
             fresh &= fresh - 1) {
            size_t other = 64 * word + (size_t)__builtin_ctzll(fresh);
            pz_bit_set(company[fact].bits, other);
            pz_bit_set(company[other].bits, fact);
            self->has_grown = true;
        }
    self->steps += self->words;
}

/* The facts that may hold after the action, if those of `before` may before it. */
static pz_fact_set advance(pair_finder *self, const pz_action *action, const pz_fact_set *before)
{
    const pz_task *task = self->mutexes->task;
    pz_fact_set after = *before;
    PZ_FOR_EFFECTS (effect, action) {
        for (uint32_t value = 0; value < task->sizes[effect->variable]; value++)
            pz_bit_clear(after.bits, pz_fact(task, effect->variable, value));
        if (effect->source == PZ_NONE)
            pz_bit_set(after.bits, pz_fact(task, effect->variable, effect->value));
        for (uint32_t old = 0; effect->source != PZ_NONE && old < task->sizes[effect->source];
             old++)
            if (pz_bit_test(before->bits, pz_fact(task, effect->source, old)))
                pz_bit_set(after.bits,
                           pz_fact(task, effect->variable, pz_effect_result(task, effect, old)));
        self->steps += task->sizes[effect->variable];
    }
    return after;
}

static void follow(pair_finder *self, const pz_action *action)
{
    const pz_task *task = self->mutexes->task;
    pz_fact_set allowed;
    self->steps += (action->condition_count + 1) * self->words;
    if (!pz_mutexes_allow(self->mutexes, action, NULL, &allowed))
        return;
    const pz_fact_set after = advance(self, action, &allowed);
    PZ_FOR_EFFECTS (effect, action) {
        if (effect->source == PZ_NONE)
            join(self, pz_fact(task, effect->variable, effect->value), &after);
        for (uint32_t old = 0; effect->source != PZ_NONE && old < task->sizes[effect->source];
             old++) {
            uint32_t source = pz_fact(task, effect->source, old);
            if (!pz_bit_test(allowed.bits, source) || self->steps > MOST_STEPS)
                continue;
            pz_fact_set with_source = allowed;
            for (size_t word = 0; word < self->words; word++)
                with_source.bits[word] &= self->mutexes->company[source].bits[word];
            with_source = advance(self, action, &with_source);
            join(self, pz_fact(task, effect->variable, pz_effect_result(task, effect, old)),
                 &with_source);
        }
    }
}

static pz_fact_set facts_of(const pz_task *task, const uint64_t *state)
{
    pz_fact_set facts = { 0 };
    for (uint32_t variable = 0; variable < task->variable_count; variable++)
        pz_bit_set(facts.bits, pz_fact(task, variable, pz_state_get(task, state, variable)));
    return facts;
}

pz_mutexes *pz_mutexes_find(const pz_task *task, const uint64_t *start)
{
    pz_mutexes *mutexes =
        task->fact_count <= PZ_MOST_MUTEX_FACTS
            ? pz_memory_alloc(task->arena.memory, 1,
                              sizeof *mutexes + task->fact_count * sizeof *mutexes->company)
            : NULL;
    if (!mutexes)
        return NULL;
    mutexes->task = task;
    pair_finder self = { mutexes, pz_words_for(task->fact_count) };
    const pz_fact_set first = facts_of(task, start);
    for (uint32_t fact = 0; fact < task->fact_count; fact++)
        if (pz_bit_test(first.bits, fact))
            join(&self, fact, &first);
    while (self.has_grown && self.steps <= MOST_STEPS) {
        self.has_grown = false;
        for (size_t i = 0; i < task->action_count && self.steps <= MOST_STEPS; i++)
            follow(&self, &task->actions[i]);
    }
    if (self.steps <= MOST_STEPS)
        return mutexes;
    pz_memory_free(mutexes);
    return NULL;
}

bool pz_mutexes_hold(const pz_mutexes *mutexes, const uint64_t *state)
{
    const pz_task *task = mutexes->task;
    const pz_fact_set facts = facts_of(task, state);
    uint64_t clashes = 0;
    for (uint32_t variable = 0; variable < task->variable_count; variable++) {
        uint32_t fact = pz_fact(task, variable, pz_state_get(task, state, variable));
        for (size_t word = 0; word < pz_words_for(task->fact_count); word++)
            clashes |= facts.bits[word] & ~mutexes->company[fact].bits[word];
    }
    return clashes == 0;
}
