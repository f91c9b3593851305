#include "model/derived/derivation.h"

#include "model/derived/guards.h"
#include "model/derived/rewriting/grounding.h"

enum {
    FEWEST_ENTRIES = 8,
    FIRST_ENTRIES = 1 << 12,
    MOST_ENTRIES = 1 << 28,
    GROWTH = 16,
    SYMMETRIES_FOR_LOOKUPS = 4,
    BYTES_PER_ENTRY = 2,     /* so that as much again is left */
    BYTES_WHILE_FILLING = 8, /* where some moves are free, or costs differ */

    /* In nanoseconds. */
    STEP_WORK = 8,
    ROW_ENTRY_WORK = 10,
    GRADING_WORK = 2000000, /* that a likely one is worth */
    SCHEME_WORK = 2000000
};

static uint64_t first_database_price(const pz_derivation *derivation)
{
    const pz_task *task = derivation->task;
    if (!derivation->switches.patterns)
        return UINT64_MAX;
    if (derivation->switches.after == 0 || derivation->switches.method)
        return 0;
    return SCHEME_WORK + ROW_ENTRY_WORK * task->action_count * task->fact_count;
}

static void derive_cheap_parts(pz_derivation *derivation, const uint64_t *start)
{
    const pz_switches *switches = &derivation->switches;
    const pz_task *task = derivation->task;
    if (switches->tours)
        derivation->tours = pz_tours_derive(task, &derivation->rewriting.walks,
                                            &derivation->tour_count, &derivation->arena);
    /* A maze seldom has any, and tours could not use them. */
    if (switches->symmetry && !(derivation->tours && derivation->rewriting.walks.task)) {
        size_t most = pz_orbits_affordable(task);
        derivation->symmetries =
            pz_symmetries_find(task, start, most > 1 ? most : SYMMETRIES_FOR_LOOKUPS);
        pz_orbits_init(&derivation->orbits, task, &derivation->symmetries, switches->cpu);
    }
    if (switches->reverse)
        pz_fanout_init(&derivation->fanout, task);
    if (switches->gaps && (derivation->gaps = pz_gaps_derive(task)))
        pz_gaps_prune(derivation->gaps, pz_derivation_move_pruning(derivation));
}

pz_derivation *pz_derivation_new(const pz_task *task, const pz_switches *switches,
                                 const uint64_t *state)
{
    pz_derivation *derivation = pz_memory_alloc(task->arena.memory, 1, sizeof *derivation);
    if (!derivation)
        return NULL;
    derivation->switches = *switches;
    derivation->arena.memory = task->arena.memory;
    pthread_mutex_init(&derivation->lock, NULL);
    pz_rewriting *rewriting = &derivation->rewriting;
    pz_rewriting_init(rewriting, task, switches, state);
    derivation->task = rewriting->walks.task ? rewriting->walks.task : rewriting->stepwise;
    uint64_t stepwise[PZ_MAX_STATE_WORDS], composed[PZ_MAX_STATE_WORDS] = { 0 };
    pz_rewrite_state(rewriting, state, stepwise);
    derive_cheap_parts(derivation, rewriting->walks.task ? composed : stepwise);

    int64_t entries = switches->after < FIRST_ENTRIES / 2 ? 2 * switches->after : FIRST_ENTRIES;
    derivation->most_entries = entries > FEWEST_ENTRIES ? (size_t)entries : FEWEST_ENTRIES;
    derivation->invariants_price = pz_invariants_price(derivation->task);
    if (derivation->invariants_price <= GRADING_WORK && pz_grading_is_likely(derivation->task))
        derivation->invariants_price = 0;
    derivation->database_price = first_database_price(derivation);
    return derivation;
}

void pz_derivation_free(pz_derivation *derivation)
{
    if (!derivation)
        return;
    for (size_t i = 0; i < derivation->size_count; i++)
        pz_databases_free(derivation->sizes[i]);
    pz_memory_free(derivation->own_move_pruning.followers);
    pz_task_free(derivation->ground);
    pz_arena_free(&derivation->arena);
    pz_gaps_free(derivation->gaps);
    pz_fanout_free(&derivation->fanout);
    pz_orbits_free(&derivation->orbits);
    pz_memory_free(derivation->symmetries.images);
    pz_rewriting_free(&derivation->rewriting);
    pthread_mutex_destroy(&derivation->lock);
    pz_memory_free(derivation);
}

bool pz_derivation_list_goals(const pz_derivation *derivation, size_t most, pz_state_list *goals)
{
    const pz_multiset *multiset = &derivation->rewriting.multiset;
    return multiset->size ? pz_multiset_list_goals(multiset, most, goals)
                          : pz_task_list_goals(derivation->task, most, goals);
}

pz_task *pz_derivation_reverse(const pz_derivation *derivation)
{
    const pz_rewriting *rewriting = &derivation->rewriting;
    pz_task *guarded = rewriting->implications.mutexes && !rewriting->walks.task
                           ? pz_task_guard(derivation->task, rewriting->implications.mutexes,
                                           &derivation->symmetries)
                           : NULL;
    pz_task *reverse = pz_task_reverse(guarded ? guarded : derivation->task);
    pz_task_free(guarded);
    return reverse;
}

/* Finds the tokens too. The lock is held. */
static const pz_task *ground_task(pz_derivation *derivation, const uint64_t *state)
{
    if (!derivation->has_tokens)
        derivation->ground = pz_task_ground(derivation->task);
    const pz_task *task = derivation->ground ? derivation->ground : derivation->task;
    if (!derivation->has_tokens &&
        !pz_groups_find(task, state, false, &derivation->tokens, &derivation->arena))
        derivation->tokens = (pz_groups){ 0 };
    derivation->has_tokens = true;
    return task;
}

void pz_derivation_find_invariants(pz_derivation *derivation, const uint64_t *state,
                                   pz_budget *budget)
{
    if (derivation->tried_invariants || pthread_mutex_trylock(&derivation->lock) != 0)
        return;
    const pz_task *task = ground_task(derivation, state);
    if (!derivation->tried_invariants && pz_invariants_price(task) != UINT64_MAX &&
        pz_invariants_derive(&derivation->own_invariants, task, &derivation->tokens,
                             &derivation->arena, budget)) {
        if (pz_grading_derive(&derivation->own_grading, &derivation->own_invariants,
                              &derivation->arena))
            derivation->grading = &derivation->own_grading;
        derivation->invariants = &derivation->own_invariants;
    }
    derivation->tried_invariants = true;
    pthread_mutex_unlock(&derivation->lock);
}

const pz_move_pruning *pz_derivation_move_pruning(pz_derivation *derivation)
{
    static const pz_move_pruning none = { 0 };
    if (derivation->switches.move_pruning && !derivation->move_pruning &&
        pthread_mutex_trylock(&derivation->lock) == 0) {
        if (!derivation->move_pruning)
            derivation->own_move_pruning = pz_move_pruning_derive(derivation->task);
        derivation->move_pruning = &derivation->own_move_pruning;
        pthread_mutex_unlock(&derivation->lock);
    }
    return derivation->move_pruning ? derivation->move_pruning : &none;
}

/* Plans the next size up from `most_entries` that is any larger, and fits in memory. */
static bool plan_larger(const pz_derivation *derivation, const pz_pattern_plan *last,
                        size_t *most_entries, pz_pattern_plan *plan)
{
    const pz_task *task = derivation->task;
    bool needs_more = last->scheme & PZ_SCHEME_ADDITIVE || task->least_cost != task->greatest_cost;
    size_t room = pz_memory_available(derivation->arena.memory) /
                  (needs_more ? BYTES_WHILE_FILLING : BYTES_PER_ENTRY);
    while (*most_entries <= MOST_ENTRIES / GROWTH) {
        *most_entries *= GROWTH;
        if (!pz_pattern_plan_make(plan, &derivation->factors, &derivation->symmetries, last->scheme,
                                  *most_entries) ||
            plan->entries > room)
            return false;
        if (plan->entries > last->entries)
            return true;
    }
    return false;
}

/* Moves `plan` on to the largest that the cache holds, if there is one. */
static bool find_cached(pz_derivation *derivation, const pz_database_order *order,
                        pz_pattern_plan *plan)
{
    bool found = false;
    pz_pattern_plan last = *plan, next;
    for (size_t most = derivation->most_entries;
         *order->cache && plan_larger(derivation, &last, &most, &next); last = next)
        if (pz_databases_are_cached(order, &next)) {
            *plan = next;
            derivation->most_entries = most;
            found = true;
        }
    return found;
}

/* The next size is expected to take as long for each entry as this one. */
static void publish(pz_derivation *derivation, pz_databases *built)
{
    const pz_task *task = derivation->task;
    derivation->sizes[derivation->size_count++] = built;
    derivation->databases = built;
    pz_pattern_plan next;
    size_t most = derivation->most_entries;
    uint64_t steps = built->loaded ? task->max_successors : built->work / built->plan.entries + 1;
    derivation->database_price = derivation->size_count < PZ_MOST_DATABASE_SIZES &&
                                         plan_larger(derivation, &built->plan, &most, &next)
                                     ? STEP_WORK * steps * next.entries
                                     : UINT64_MAX;
}

static pz_databases *build_first(pz_derivation *derivation, const uint64_t *state,
                                 const pz_database_order *order)
{
    const pz_task *task = ground_task(derivation, state);
    if (!derivation->factors.task &&
        !pz_factors_derive(&derivation->factors, task, derivation->tokens, &derivation->arena)) {
        derivation->factors.task = NULL;
        return NULL;
    }
    pz_databases *small = pz_databases_try_schemes(order, state, derivation->most_entries);
    pz_pattern_plan plan = small ? small->plan : (pz_pattern_plan){ 0 };
    pz_databases *large =
        small && find_cached(derivation, order, &plan) ? pz_databases_build(order, &plan) : NULL;
    if (large)
        pz_databases_free(small);
    return large ? large : small;
}

static pz_databases *build_next(pz_derivation *derivation, const pz_database_order *order)
{
    pz_pattern_plan plan;
    size_t most = derivation->most_entries;
    pz_databases *built = plan_larger(derivation, &derivation->databases->plan, &most, &plan)
                              ? pz_databases_build(order, &plan)
                              : NULL;
    if (built)
        derivation->most_entries = most;
    return built;
}

static bool is_affordable(const pz_derivation *derivation, int64_t credit)
{
    return credit >= 0 && (uint64_t)credit >= derivation->database_price;
}

bool pz_derivation_grow_databases(pz_derivation *derivation, const uint64_t *state,
                                  pz_database_order order, int64_t credit)
{
    if (!is_affordable(derivation, credit) || pthread_mutex_trylock(&derivation->lock) != 0)
        return false;
    bool tries = is_affordable(derivation, credit);
    if (tries) {
        order.task = derivation->task;
        order.dispatches = derivation->switches.dispatch;
        order.factors = &derivation->factors;
        order.symmetries = &derivation->symmetries;
        pz_databases *built = derivation->databases ? build_next(derivation, &order)
                                                    : build_first(derivation, state, &order);
        if (built)
            publish(derivation, built);
        else if (order.budget->stop != PZ_STOP_NONE)
            derivation->database_price *= 2; /* another case may have more time */
        else
            derivation->database_price = UINT64_MAX;
    }
    pthread_mutex_unlock(&derivation->lock);
    return tries;
}
