#include "search/anytime/fess.h"

#include "search/anytime/fess/try.h"

/* The work that a try may do without finding a better state. It grows from round to round. */
enum { FIRST_PATIENCE = 10000, GROWTH_PERCENT = 20 };
#define MAX_PATIENCE ((uint64_t)1 << 32)

/* The forest is planted anew once it has this part of the memory. Copy number n gets 1 / (n + 1)^2
 * of that, so that any number of copies stay below a half together. */
enum { MEMORY_DIVISOR = 4, BYTES_BESIDE_STATE = 48 };

enum { START, FIRST_GOAL }; /* the ids of the roots */

struct pz_fess {
    pz_search *search;
    const pz_guidance *first_guidance, *guidance;
    pz_meter meter;
    pz_successors successors; /* its scratch memory keeps what the game learns from try to try */
    pz_random random;

    pz_forest forest;
    pz_id root_count;
    size_t most_states;
    pz_id best[PZ_FOREST_SIDES]; /* of the last try on each, or PZ_NO_ID */

    /* Of the round, in which each guidance gets a try. */
    uint64_t patience;
    bool varies;             /* as all do but the first */
    bool is_round_exhausted; /* each of its tries so far has run out of states */

    pz_fess_try try;
};

static bool add_root(pz_fess *self, const void *state, pz_forest_side side)
{
    pz_forest_link link = { .parent = PZ_NO_ID, .side = side };
    pz_id id;
    return pz_store_find(&self->forest.states, state) != PZ_NO_ID ||
           pz_forest_link_state(&self->forest, state, link, &id, self->search->budget);
}

static void forget_best(pz_fess *self)
{
    self->best[PZ_START_SIDE] = START;
    self->best[PZ_GOAL_SIDE] = self->root_count > FIRST_GOAL ? FIRST_GOAL : PZ_NO_ID;
}

static bool plant_forest(pz_fess *self)
{
    const pz_space *space = &self->search->space;
    pz_forest_free(&self->forest);
    self->forest = pz_forest_empty(space);
    if (!add_root(self, space->start, PZ_START_SIDE))
        return false;

    const pz_guidance *backward = self->first_guidance;
    while (backward && !backward->goal)
        backward = backward->alternative;
    for (uint64_t index = 0; backward; index++) {
        void *goal = memset(self->successors.states, 0, space->shape.state_size);
        if (!backward->goal(space->level, index, goal, self->successors.scratch))
            break;
        if (!pz_budget_poll(self->search->budget) || !add_root(self, goal, PZ_GOAL_SIDE))
            return false;
    }
    self->root_count = (pz_id)self->forest.states.count;
    forget_best(self);
    return true;
}

static bool one_in(pz_fess *self, uint64_t cases)
{
    return pz_random_below(&self->random, cases) == 0;
}

/* The first round takes the features as the game gives them. Later ones shuffle those that are not
 * axes, may make one of them an axis, and vary the weights. An aimed try is greedy: its way is
 * short, and where it ends matters more than how. */
static pz_fess_variant choose_variant(pz_fess *self)
{
    bool is_aimed = self->guidance->aim;
    pz_fess_variant way = { .guidance = self->guidance,
                            .layout = pz_feature_layout_of(self->guidance),
                            .unadvised_weight = !is_aimed,
                            .repeat_weight = 2,
                            .forgives = true,
                            .favours_best_cells = is_aimed };
    if (!self->varies)
        return way;
    unsigned lesser = way.layout.count - way.layout.axis_count;
    pz_random_shuffle(&self->random, way.layout.order + way.layout.axis_count, lesser,
                      sizeof *way.layout.order);
    way.layout.axis_count += lesser > 0 && one_in(self, 2);
    if (!is_aimed) {
        way.unadvised_weight = !one_in(self, 4);
        way.repeat_weight = (unsigned)pz_random_between(&self->random, !way.unadvised_weight, 3);
        way.forgives = !one_in(self, 3);
        way.favours_best_cells = one_in(self, 2);
    }
    return way;
}

/* The best state may be a dead end that only looks good, so any on its path will do: mostly on the
 * last half. */
static void aim(pz_fess *self, pz_id best)
{
    size_t depth = pz_forest_depth(&self->forest, best);
    size_t back =
        pz_random_below(&self->random, (self->varies && one_in(self, 3) ? depth : depth / 2) + 1);
    while (back-- > 0)
        best = self->forest.links[best].parent;
    self->guidance->aim(self->search->space.level, pz_store_state(&self->forest.states, best),
                        self->successors.scratch);
}

static bool is_forest_full(const pz_fess *self)
{
    return self->forest.states.count > self->root_count + self->most_states;
}

static bool begin_try(pz_fess *self)
{
    if (((self->root_count == 0 || is_forest_full(self)) && !plant_forest(self)) ||
        !pz_fess_try_begin(&self->try, choose_variant(self)))
        return false;
    pz_forest_side side = pz_guidance_side(self->guidance);
    if (self->guidance->aim) {
        if (self->best[PZ_GOAL_SIDE] == PZ_NO_ID)
            return true; /* with nothing to try */
        aim(self, self->best[!side]);
    }
    bool goes_on = self->guidance->aim || (self->varies && one_in(self, 2));
    if (goes_on && !pz_fess_try_start_from(&self->try, self->best[side]))
        return false;
    for (pz_id root = START; root < self->root_count; root++)
        if (self->forest.links[root].side == side && !pz_fess_try_start_from(&self->try, root))
            return false;
    return true;
}

static bool is_try_over(const pz_fess *self)
{
    uint64_t patience = self->patience * (self->guidance->patience ? self->guidance->patience : 1);
    return self->try.is_exhausted || self->try.idle_work >= patience || is_forest_full(self);
}

/* False if a whole round has run out of states. */
static bool pass_to_next_guidance(pz_fess *self)
{
    if (self->try.best != PZ_NO_ID)
        self->best[pz_guidance_side(self->guidance)] = self->try.best;
    /* Two sides that follow each other may settle on a pair of states that no path joins. */
    if (!self->guidance->aim && self->varies && one_in(self, 3))
        forget_best(self);
    self->is_round_exhausted &= self->try.is_exhausted;
    self->guidance = self->guidance->alternative;
    if (self->guidance)
        return true;
    if (self->is_round_exhausted)
        return false;
    self->guidance = self->first_guidance;
    self->is_round_exhausted = true;
    self->varies = true;
    if (self->patience < MAX_PATIENCE)
        self->patience += self->patience * GROWTH_PERCENT / 100;
    return true;
}

static pz_status search_on(pz_fess *self)
{
    pz_search *search = self->search;
    if (self->root_count == 0 && !begin_try(self))
        return pz_search_failure(search);
    while (!self->try.has_met) {
        if (!pz_meter_spend(&self->meter, 1))
            return pz_search_failure(search);
        bool is_over = is_try_over(self);
        if (is_over && !pass_to_next_guidance(self))
            return PZ_STATUS_GAVE_UP;
        if (!(is_over ? begin_try(self) : pz_fess_try_step(&self->try)))
            return pz_search_failure(search);
    }
    return pz_forest_trace(&self->forest, &self->try.meeting, &search->result->path, search->budget)
               ? PZ_STATUS_SOLVED
               : pz_search_failure(search);
}

pz_status pz_fess_run(pz_fess *self)
{
    pz_status status = search_on(self);
    pz_meter_finish(&self->meter);
    self->search->result->statistics.stored = self->forest.states.count;
    return status;
}

pz_fess *pz_fess_new(pz_search *search, const pz_guidance *guidance, unsigned copy)
{
    const pz_shape *shape = &search->space.shape;
    pz_fess *self = pz_budget_alloc(search->budget, 1, sizeof *self);
    if (!self)
        return NULL;
    self->search = self->try.search = search;
    self->first_guidance = self->guidance = guidance;
    self->meter = pz_meter_start(search->budget);
    self->most_states = search->budget->memory->limit / MEMORY_DIVISOR / (copy + 1) / (copy + 1) /
                        (shape->state_size + BYTES_BESIDE_STATE);
    self->patience = FIRST_PATIENCE;
    self->random = pz_random_stream(0, copy);
    self->varies = copy > 0;
    self->is_round_exhausted = true;
    self->try.forest = &self->forest;
    self->try.successors = &self->successors;
    self->try.random = &self->random;
    self->try.candidates =
        pz_budget_alloc(search->budget, shape->max_successors + 1, sizeof *self->try.candidates);
    if (self->try.candidates && pz_successors_init(&self->successors, &search->space, 1))
        return self;
    pz_fess_free(self);
    return NULL;
}

void pz_fess_free(pz_fess *self)
{
    if (!self)
        return;
    pz_fess_try_free(&self->try);
    pz_memory_free(self->try.candidates);
    pz_forest_free(&self->forest);
    pz_successors_free(&self->successors);
    pz_memory_free(self);
}
