#include "model/derived/patterns/pattern_plan.h"

#include "model/derived/patterns/distance_table.h"

#include <puzzle/random.h>

enum { MOST_CANDIDATES = 128, MOST_UNADDED = 4, HUB_RATIO = 3, VARIANTS = 12, MOST_VARIED = 30 };

typedef struct planner {
    const pz_factor *candidates[MOST_CANDIDATES];
    uint32_t homes[MOST_CANDIDATES]; /* a member that the first goal allows */
    bool placed[MOST_CANDIDATES];
    size_t count;
    size_t order[MOST_CANDIDATES]; /* which breaks ties */
    uint32_t affinity[MOST_CANDIDATES][MOST_CANDIDATES];
} planner;

static bool is_in_family(const pz_factor *factor, unsigned scheme)
{
    return factor->movers > 0 &&
           (scheme & PZ_SCHEME_TOKENS ? !factor->is_covered : !factor->is_token);
}

static const pz_factor *find_hub(const pz_factors *factors, unsigned scheme)
{
    const pz_factor *busiest = NULL;
    size_t count = 0, movers = 0;
    for (const pz_factor *factor = factors->items; factor < factors->items + factors->count;
         factor++)
        if (is_in_family(factor, scheme)) {
            busiest = !busiest || factor->movers > busiest->movers ? factor : busiest;
            movers += factor->movers;
            count++;
        }
    return count > 1 && busiest->movers * (count - 1) >= HUB_RATIO * (movers - busiest->movers)
               ? busiest
               : NULL;
}

/* Takes the factors that the first goal says something about. */
static void list_candidates(planner *self, const pz_factors *factors, unsigned scheme,
                            const pz_factor *hub)
{
    for (const pz_factor *factor = factors->items;
         factor < factors->items + factors->count && self->count < MOST_CANDIDATES; factor++) {
        const uint16_t *goal = pz_factor_row(factor, factors->task->action_count);
        uint32_t allowed = 0;
        for (uint32_t member = 0; member < factor->group.size; member++)
            if (goal[member] != PZ_BLOCKED) {
                self->homes[self->count] = member;
                allowed++;
            }
        if (factor != hub && is_in_family(factor, scheme) && allowed < factor->group.size) {
            self->order[self->count] = self->count;
            self->candidates[self->count++] = factor;
        }
    }
}

/* Counts the actions that take one factor from its home, and need or take another from its own. */
static void measure_affinity(planner *self, size_t action_count)
{
    for (size_t action = 0; action < action_count; action++)
        for (size_t i = 0; i < self->count; i++) {
            uint16_t after = pz_factor_row(self->candidates[i], action)[self->homes[i]];
            for (size_t j = 0; after != PZ_BLOCKED && after != self->homes[i] && j < self->count;
                 j++)
                if (j != i &&
                    pz_factor_row(self->candidates[j], action)[self->homes[j]] != self->homes[j]) {
                    self->affinity[i][j]++;
                    self->affinity[j][i]++;
                }
        }
}

/* The candidate that is bound most to the pattern so far, and least to those that are left. */
static size_t next_candidate(const planner *self, const int64_t *attraction, size_t room)
{
    size_t best = self->count;
    int64_t best_score = INT64_MIN;
    for (size_t k = 0; k < self->count; k++) {
        size_t i = self->order[k];
        if (self->placed[i] || self->candidates[i]->group.size > room)
            continue;
        int64_t score = 2 * attraction[i];
        for (size_t j = 0; j < self->count; j++)
            score -= self->placed[j] ? 0 : self->affinity[i][j];
        score += attraction[i] > 0 ? INT32_MAX : 0;
        if (score > best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

static void include(pz_pattern_factors *pattern, const pz_factor *factor)
{
    pattern->factors[pattern->count++] = factor;
    pattern->entries *= factor->group.size;
}

/* False if no candidate was left that fits. */
static bool fill_pattern(planner *self, pz_pattern_factors *pattern, const pz_factor *hub,
                         size_t most_entries)
{
    int64_t attraction[MOST_CANDIDATES] = { 0 };
    *pattern = (pz_pattern_factors){ .entries = 1 };
    if (hub)
        include(pattern, hub);
    size_t before = pattern->count;
    for (size_t next; pattern->count < PZ_MOST_FACTORS - 1 &&
                      (next = next_candidate(self, attraction, most_entries / pattern->entries)) <
                          self->count;) {
        include(pattern, self->candidates[next]);
        self->placed[next] = true;
        for (size_t i = 0; i < self->count; i++)
            attraction[i] += self->affinity[next][i];
    }
    return pattern->count > before;
}

static size_t number_of(const planner *self, const pz_factor *factor)
{
    size_t number = 0;
    while (number < self->count && self->candidates[number] != factor)
        number++;
    return number;
}

/* How much `factor` is bound to the pattern, but for its member number `except`. */
static int64_t bond(const planner *self, const pz_factor *factor, const pz_pattern_factors *pattern,
                    size_t except)
{
    int64_t sum = 0;
    for (size_t i = 0, own = number_of(self, factor); i < pattern->count; i++) {
        size_t other = number_of(self, pattern->factors[i]);
        sum += i != except && other < self->count ? self->affinity[own][other] : 0;
    }
    return sum;
}

/* Swaps factors between two patterns wherever that binds them more tightly. Returns whether it did.
 */
static bool trade(const planner *self, pz_pattern_factors *a, pz_pattern_factors *b, size_t first)
{
    bool traded = false;
    for (size_t i = first; i < a->count; i++)
        for (size_t j = first; j < b->count; j++) {
            const pz_factor *given = a->factors[i], *taken = b->factors[j];
            if (given->group.size != taken->group.size ||
                bond(self, taken, a, i) + bond(self, given, b, j) <=
                    bond(self, given, a, i) + bond(self, taken, b, j))
                continue;
            a->factors[i] = taken;
            b->factors[j] = given;
            traded = true;
        }
    return traded;
}

static void tighten(const planner *self, pz_pattern_plan *plan)
{
    for (bool traded = true; traded;) {
        traded = false;
        for (size_t i = 0; i < plan->count; i++)
            for (size_t j = 0; j < i; j++)
                traded |= trade(self, &plan->patterns[i], &plan->patterns[j], plan->hub != NULL);
    }
}

static void partition(planner *self, pz_pattern_plan *plan, size_t most_entries)
{
    size_t most = plan->scheme & PZ_SCHEME_ADDITIVE ? PZ_MOST_PATTERNS : MOST_UNADDED;
    memset(self->placed, 0, sizeof self->placed);
    while (plan->count < most &&
           fill_pattern(self, &plan->patterns[plan->count], plan->hub, most_entries))
        plan->entries += plan->patterns[plan->count++].entries;
    tighten(self, plan);
}

/* The affinity within patterns, and once more all that either they or their mirror images hold. */
static uint64_t merit_of(const planner *self, const pz_pattern_plan *plan, const uint32_t *mirror)
{
    size_t own[MOST_CANDIDATES + 1] = { 0 }, mirrored[MOST_CANDIDATES] = { 0 };
    for (size_t number = 0; number < plan->count; number++)
        for (size_t i = 0; i < plan->patterns[number].count; i++)
            own[number_of(self, plan->patterns[number].factors[i])] = number + 1;
    for (size_t i = 0; i < self->count; i++)
        for (size_t j = 0; j < self->count; j++)
            if (mirror[self->candidates[i]->group.facts[self->homes[i]]] ==
                self->candidates[j]->group.facts[self->homes[j]])
                mirrored[i] = own[j];
    uint64_t merit = 0;
    for (size_t i = 0; i < self->count; i++)
        for (size_t j = 0; j < i; j++) {
            uint64_t together = own[i] == own[j];
            merit += self->affinity[i][j] * (together + (together || mirrored[i] == mirrored[j]));
        }
    return merit;
}

/* A partition that is its own mirror image gains nothing from a second look, so ties are broken in
 * several ways. */
static void vary(planner *self, pz_pattern_plan *best, const pz_pattern_plan *empty,
                 const uint32_t *mirror, size_t most_entries)
{
    pz_random random = pz_random_stream(0, 0);
    for (int variant = 0; variant < VARIANTS; variant++) {
        pz_pattern_plan plan = *empty;
        pz_random_shuffle(&random, self->order, self->count, sizeof *self->order);
        partition(self, &plan, most_entries);
        if (merit_of(self, &plan, mirror) > merit_of(self, best, mirror))
            *best = plan;
    }
}

/* Whether each action needs the hub in one place, and moves at most one candidate, from one
 * place. */
static bool can_hide(const planner *self, const pz_factors *factors, const pz_factor *hub)
{
    const pz_task *task = factors->task;
    if (hub->group.size > PZ_MOST_HUB_VALUES || task->least_cost != task->greatest_cost ||
        task->least_cost == 0 || !pz_factor_is_pinned(factors, hub))
        return false;
    for (size_t action = 0; action < task->action_count; action++) {
        size_t moved = 0;
        for (size_t i = 0; i < self->count; i++)
            if (pz_factor_is_moved_by(self->candidates[i], action))
                moved += pz_factor_count_allowed(self->candidates[i], action);
        if (moved > 1)
            return false;
    }
    return true;
}

bool pz_pattern_plan_make(pz_pattern_plan *plan, const pz_factors *factors,
                          const pz_symmetries *symmetries, unsigned scheme, size_t most_entries)
{
    const pz_factor *hub = find_hub(factors, scheme);
    *plan = (pz_pattern_plan){ scheme, .hub = scheme & PZ_SCHEME_HUB ? hub : NULL };
    if (factors->task->goal_count == 0 || (scheme & PZ_SCHEME_HUB && !hub) ||
        (scheme & PZ_SCHEME_TOKENS && factors->tokens.count == 0))
        return false;
    planner *self = pz_memory_alloc(factors->task->arena.memory, 1, sizeof *self);
    if (!self)
        return false;
    list_candidates(self, factors, scheme, hub);
    measure_affinity(self, factors->task->action_count);
    pz_pattern_plan empty = *plan;
    partition(self, plan, most_entries);
    if (symmetries->count > 0 && scheme & PZ_SCHEME_ADDITIVE && self->count <= MOST_VARIED)
        vary(self, plan, &empty, symmetries->images + factors->task->fact_count, most_entries);
    if (hub && !plan->hub && scheme & PZ_SCHEME_ADDITIVE && can_hide(self, factors, hub)) {
        plan->hub = hub;
        plan->hub_is_hidden = true;
    }
    pz_memory_free(self);
    return plan->count > 0;
}

/* The first pattern in which the action moves more than the hub; or else the very first. */
static size_t payer_of(const pz_pattern_plan *plan, size_t action)
{
    for (size_t number = 0; number < plan->count; number++) {
        const pz_pattern_factors *pattern = &plan->patterns[number];
        for (size_t i = 0; i < pattern->count; i++)
            if (pattern->factors[i] != plan->hub &&
                pz_factor_is_moved_by(pattern->factors[i], action))
                return number;
    }
    return 0;
}

pz_task *pz_pattern_plan_project(const pz_pattern_plan *plan, const pz_factors *factors,
                                 size_t number)
{
    const pz_task *task = factors->task;
    uint32_t *costs = pz_memory_alloc(task->arena.memory, task->action_count, sizeof *costs);
    if (!costs)
        return NULL;
    for (size_t action = 0; action < task->action_count; action++)
        if (!(plan->scheme & PZ_SCHEME_ADDITIVE) || payer_of(plan, action) == number)
            costs[action] = task->actions[action].cost;
    pz_pattern_factors pattern = plan->patterns[number];
    if (plan->hub_is_hidden)
        include(&pattern, plan->hub);
    pz_task *projection = pz_project(task, &pattern, costs);
    pz_memory_free(costs);
    return projection;
}
