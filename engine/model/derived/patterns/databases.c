#include "model/derived/patterns/databases.h"

#include <puzzle/random.h>

enum { SMALLEST_CACHED = 1 << 14, MOST_VIEWS = 4, SAMPLES = 200, STEPS_PER_WALK = 40 };

void pz_databases_free(pz_databases *databases)
{
    if (!databases)
        return;
    for (size_t i = 0; i < databases->plan.count; i++)
        pz_memory_free(databases->tables[i].entries);
    pz_arena_free(&databases->changes.arena);
    pz_arena_free(&databases->dispatch.arena);
    pz_memory_free(databases->weights);
    pz_memory_free(databases);
}

static bool belongs_in_cache(const pz_database_order *order, const pz_pattern_factors *pattern)
{
    return *order->cache && pattern->entries >= SMALLEST_CACHED;
}

static bool compute_table(const pz_database_order *order, pz_databases *databases,
                          pz_goal_distances *table, const pz_task *task)
{
    return databases->plan.hub_is_hidden
               ? pz_goal_distances_compute_past_hub(table, task, order->budget, &databases->work)
               : pz_goal_distances_compute(table, task, order->budget, &databases->work);
}

static bool build_table(const pz_database_order *order, pz_databases *databases, size_t number)
{
    pz_goal_distances *table = &databases->tables[number];
    pz_task *task = pz_pattern_plan_project(&databases->plan, order->factors, number);
    const pz_pattern_factors *pattern = &databases->plan.patterns[number];
    if (!task)
        return false;
    bool cached = belongs_in_cache(order, pattern);
    if (cached &&
        pz_goal_distances_load(table, task, pattern->entries, order->cache, order->cache_error))
        databases->loaded++;
    else if (compute_table(order, databases, table, task) && cached &&
             !pz_goal_distances_save(table, task, order->cache, order->cache_error))
        pz_error_append(order->cache_error, "; the pattern databases are not kept");
    pz_task_free(task);
    return table->entries;
}

bool pz_databases_are_cached(const pz_database_order *order, const pz_pattern_plan *plan)
{
    size_t wanted = 0, found = 0;
    for (size_t number = 0; number < plan->count && found == wanted; number++) {
        if (!belongs_in_cache(order, &plan->patterns[number]))
            continue;
        pz_task *task = pz_pattern_plan_project(plan, order->factors, number);
        wanted++;
        found +=
            task && pz_goal_distances_is_cached(task, plan->patterns[number].entries, order->cache);
        pz_task_free(task);
    }
    return wanted > 0 && found == wanted;
}

static void assign_weights(pz_databases *databases)
{
    const pz_pattern_plan *plan = &databases->plan;
    size_t facts = databases->factors->task->fact_count;
    for (size_t number = 0; number < plan->count; number++)
        for (uint32_t i = 0, stride = 1; i < plan->patterns[number].count; i++) {
            const pz_group *group = &plan->patterns[number].factors[i]->group;
            for (uint32_t member = 0; member < group->size; member++)
                databases->weights[group->facts[member]].each[number] += member * stride;
            stride *= group->size;
        }
    for (size_t view = 1; view < databases->view_count; view++) {
        const uint32_t *images = databases->symmetries->images + view * facts;
        for (size_t fact = 0; fact < facts; fact++)
            for (size_t number = 0; number < plan->count; number++)
                databases->weights[fact].each[view * plan->count + number] =
                    databases->weights[images[fact]].each[number];
    }
}

static bool prepare_lookups(pz_databases *databases, const pz_database_order *order)
{
    assign_weights(databases);
    databases->has_one_unit = true;
    for (size_t i = 1; i < databases->plan.count; i++)
        databases->has_one_unit &= databases->tables[i].unit == databases->tables[0].unit;
    databases->quads = databases->view_count * databases->plan.count <= PZ_MOST_PATTERNS / 2
                           ? PZ_QUADS / 2
                           : PZ_QUADS;
    if (order->dispatches)
        pz_dispatch_init(&databases->dispatch, order->factors, databases->weights,
                         databases->quads);
    return databases->dispatch.hub || pz_index_changes_init(&databases->changes, order->task,
                                                            databases->weights, databases->quads);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

pz_databases *pz_databases_build(const pz_database_order *order, const pz_pattern_plan *plan)
{
    const pz_task *task = order->factors->task;
    pz_databases *databases = pz_memory_alloc(task->arena.memory, 1, sizeof *databases);
    if (!databases)
        return NULL;
    size_t images = order->symmetries->count ? order->symmetries->count : 1;
    *databases = (pz_databases){
        order->factors, *plan, .symmetries = order->symmetries,
        .view_count = least(least(images, MOST_VIEWS), PZ_MOST_PATTERNS / plan->count),
        .weights = pz_memory_alloc(task->arena.memory, task->fact_count, sizeof(pz_indices))
    };
    bool built = databases->weights;
    for (size_t number = 0; built && number < plan->count; number++)
        built = build_table(order, databases, number);
    if (built && prepare_lookups(databases, order))
        return databases;
    pz_databases_free(databases);
    return NULL;
}

bool pz_databases_cover(const pz_databases *databases, const uint64_t *state, bool images)
{
    const pz_task *task = databases->factors->task;
    const pz_groups *tokens = &databases->factors->tokens;
    uint64_t image[PZ_MAX_STATE_WORDS];
    size_t count = images && databases->symmetries->count ? databases->symmetries->count
                                                          : databases->view_count;
    for (size_t view = 0; view < count; view++) {
        if (view > 0)
            pz_symmetry_apply(task, databases->symmetries->images + view * task->fact_count, state,
                              image);
        for (size_t i = 0; i < tokens->count; i++)
            if (pz_group_member(task, &tokens->items[i], view > 0 ? image : state) == PZ_NONE)
                return false;
    }
    return true;
}

void pz_databases_index(const pz_databases *databases, const uint64_t *state, pz_indices *indices)
{
    const pz_task *task = databases->factors->task;
    pz_indices sum = { 0 };
    for (uint32_t variable = 0; variable < task->variable_count; variable++) {
        const pz_indices *weights =
            &databases->weights[pz_fact(task, variable, pz_state_get(task, state, variable))];
#pragma GCC unroll 4
        for (size_t quad = 0; quad < PZ_QUADS; quad++)
            sum.quads[quad] += weights->quads[quad];
    }
    *indices = sum;
}

pz_cost pz_databases_look_up_plainly(const pz_databases *databases, const uint32_t *index)
{
    const pz_pattern_plan *plan = &databases->plan;
    pz_cost best = 0;
    for (size_t view = 0; view < databases->view_count; view++)
        for (pz_cost i = 0, sum = 0; i < plan->count; i++) {
            uint8_t entry = databases->tables[i].entries[*index++];
            if (entry == PZ_NO_DISTANCE)
                return PZ_DEAD_END;
            sum = (plan->scheme & PZ_SCHEME_ADDITIVE ? sum : 0) + entry * databases->tables[i].unit;
            best = sum > best ? sum : best;
        }
    return best;
}

pz_cost pz_databases_estimate(const pz_databases *databases, const uint64_t *state)
{
    pz_indices indices;
    pz_databases_index(databases, state, &indices);
    return pz_databases_look_up_plainly(databases, indices.each);
}

/* The sum of the bounds along some random walks, the same for all databases. A dead end counts as a
 * long way. */
static uint64_t score(const pz_databases *databases, const uint64_t *start, uint32_t *legal)
{
    const pz_task *task = databases->factors->task;
    pz_random random = pz_random_stream(0, 0);
    uint64_t state[PZ_MAX_STATE_WORDS], next[PZ_MAX_STATE_WORDS], sum = 0;
    for (size_t sample = 0, count = 0; sample < SAMPLES; sample++) {
        if (count == 0 || sample % STEPS_PER_WALK == 0)
            pz_state_assign(state, start, task->words);
        pz_cost bound = pz_databases_estimate(databases, state);
        sum += bound == PZ_DEAD_END ? (uint64_t)STEPS_PER_WALK * task->greatest_cost : bound;
        if ((count = pz_task_legal(task, state, legal)) > 0) {
            pz_task_apply(task, legal[pz_random_below(&random, count)], state, next, task->words);
            pz_state_assign(state, next, task->words);
        }
    }
    return sum;
}

pz_databases *pz_databases_try_schemes(const pz_database_order *order, const uint64_t *state,
                                       size_t most_entries)
{
    const pz_task *task = order->factors->task;
    uint32_t *legal = pz_memory_alloc(task->arena.memory, task->max_successors, sizeof *legal);
    pz_databases *best = NULL;
    uint64_t best_score = 0;
    for (unsigned scheme = 0; legal && scheme < PZ_SCHEME_COUNT; scheme++) {
        pz_pattern_plan plan;
        pz_databases *tried =
            pz_pattern_plan_make(&plan, order->factors, order->symmetries, scheme, most_entries)
                ? pz_databases_build(order, &plan)
                : NULL;
        uint64_t scored =
            tried && pz_databases_cover(tried, state, false) ? score(tried, state, legal) : 0;
        pz_databases_free(scored > best_score ? best : tried);
        if (scored > best_score) {
            best = tried;
            best_score = scored;
        }
    }
    pz_memory_free(legal);
    return best;
}
