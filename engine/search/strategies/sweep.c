/* Breadth-first search on whole sets of states, which the plugin moves a step at a time. One sweep
 * finds the cost and keeps nothing. If the moves are wanted, a second one guides a walk through the
 * core rules. */
#include "host/extension.h"
#include "search/strategies/sweep_replay.h"
#include "search/strategy.h"

#include <puzzle/ext/model.h>

/* A refutation is interleaved with the main sweep, while its set is this many times the
 * smaller. It needs many steps where it helps, but each is cheap. */
enum { MAIN_STEPS = 32, REFUTATION_STEPS = 16, REFUTATION_SLICES = 64, SMALLER_BY = 8 };

typedef enum outcome {
    GOING_ON,
    FOUND,     /* the set holds a goal (forward) or the start (backward) */
    EXHAUSTED, /* no set ever will */
    STOPPED    /* by the budget */
} outcome;

/* A sweep under way. */
typedef struct front {
    const pz_sweep_pass *pass;
    void *set;
    void *scratch;
    void *earlier; /* for `repeats`: the set after the last power of two steps (Brent, 1980) */
    pz_cost steps;
    uint64_t states; /* in the set, if they are counted */
} front;

typedef struct sweeper {
    pz_search *search;
    const pz_level *level;
    const pz_sweep *sweep;
    pz_sweep_shape shape;
    pz_meter meter;
    bool counts_states;
    front main, refutation;
} sweeper;

static void front_free(front *self)
{
    pz_memory_free(self->set);
    pz_memory_free(self->scratch);
    pz_memory_free(self->earlier);
}

static inline outcome look_at(const sweeper *self, const front *current)
{
    bool found = current->pass == &self->sweep->forward
                     ? self->sweep->holds_goal(self->level, current->set)
                     : self->sweep->contains(self->level, current->set, self->search->space.start);
    return found ? FOUND : GOING_ON;
}

static outcome begin(sweeper *self, front *current, const pz_sweep_pass *pass)
{
    pz_budget *budget = self->search->budget;
    current->pass = pass;
    current->set = pz_budget_alloc(budget, 1, self->shape.set_size);
    current->scratch = pz_budget_alloc(budget, 1, self->shape.scratch_size);
    if (self->sweep->repeats)
        current->earlier = pz_budget_alloc(budget, 1, self->shape.set_size);
    if (!current->set || !current->scratch || (self->sweep->repeats && !current->earlier))
        return STOPPED;

    pass->begin(self->level, self->search->space.start, 0, current->set, current->scratch);
    if (self->counts_states)
        current->states = self->sweep->count(self->level, current->set);
    return look_at(self, current);
}

static bool goes_in_circles(const sweeper *self, front *current)
{
    if (current->steps > 1 && self->sweep->repeats(self->level, current->earlier, current->set))
        return true;
    if ((current->steps & (current->steps - 1)) == 0)
        memcpy(current->earlier, current->set, self->shape.set_size);
    return false;
}

/* A step expands every state of one set and generates those of the next, with no duplicates. */
static void count_step(const sweeper *self, front *current, bool goes_on)
{
    pz_statistics *statistics = &self->search->result->statistics;
    statistics->expanded += current->states;
    current->states = goes_on ? self->sweep->count(self->level, current->set) : 0;
    statistics->generated += current->states;
    if (statistics->stored < current->states)
        statistics->stored = current->states;
}

static outcome advance(sweeper *self, front *current, int steps)
{
    for (; steps > 0; steps--) {
        /* Even an empty set takes time, so the meter must hear of it. */
        if (!pz_meter_spend(&self->meter, current->states ? (int64_t)current->states : 1))
            return STOPPED;
        bool goes_on = current->pass->step(self->level, current->set, current->scratch);
        if (self->counts_states)
            count_step(self, current, goes_on);
        if (!goes_on)
            return EXHAUSTED;
        current->steps++;
        if (look_at(self, current) == FOUND)
            return FOUND;
        if (current->earlier && goes_in_circles(self, current))
            return EXHAUSTED;
    }
    /* The meter paces itself by recent steps, and those of the other sweep may be far slower. */
    return pz_budget_poll(self->search->budget) ? GOING_ON : STOPPED;
}

static outcome try_to_refute(sweeper *self)
{
    front *refutation = &self->refutation;
    uint64_t small = self->sweep->count(self->level, self->main.set) / SMALLER_BY;
    outcome state = GOING_ON;
    if (small > 0 && !refutation->pass)
        state = begin(self, refutation, &self->sweep->refutation);
    for (int slice = 0; slice < REFUTATION_SLICES && state == GOING_ON; slice++) {
        if (small == 0 || self->sweep->count(self->level, refutation->set) >= small)
            break;
        state = advance(self, refutation, REFUTATION_STEPS);
    }
    return state;
}

static outcome find_cost(sweeper *self)
{
    const pz_sweep *sweep = self->sweep;
    bool may_refute = sweep->forward.step && sweep->refutation.step;
    outcome state =
        begin(self, &self->main, sweep->forward.step ? &sweep->forward : &sweep->backward);
    while (state == GOING_ON) {
        state = advance(self, &self->main, MAIN_STEPS);
        if (state != EXHAUSTED &&
            !pz_search_prove(self->search, self->main.steps + (state != FOUND)))
            return STOPPED;
        if (state == GOING_ON && may_refute) {
            outcome verdict = try_to_refute(self);
            may_refute = verdict == GOING_ON;
            if (verdict != FOUND)
                state = verdict;
        }
    }
    return state;
}

/* Plays the first legal move that leads into `set`, and adds it to the path. */
static bool move_into(const sweeper *self, const void *set, pz_walker *walker)
{
    for (size_t i = 0; i < walker->legal.count; i++)
        if (self->sweep->contains(self->level, set, pz_successor_state(&walker->legal, i))) {
            pz_move move = walker->legal.steps[i].move;
            pz_walker_take(walker, i);
            return pz_path_push(&self->search->result->path, move, self->search->budget);
        }
    return false;
}

static bool find_path(const sweeper *self, pz_cost cost)
{
    const pz_space *space = &self->search->space;
    pz_walker walker;
    pz_sweep_replay replay = { 0 };
    bool ok =
        pz_walker_init(&walker, space) && pz_sweep_replay_init(&replay, space, self->sweep, cost);
    for (pz_cost left = cost; ok && left > 0; left--) {
        const void *set = pz_sweep_replay_set(&replay, left - 1);
        ok = set && move_into(self, set, &walker);
    }
    if (!ok && self->search->budget->stop == PZ_STOP_NONE)
        pz_error_set(space->query.error, PZ_ERROR_PLUGIN,
                     "the sweep of %s promised a solution of %llu moves, but its rules go no "
                     "further than move %zu",
                     space->query.puzzle->setup->game->name, (unsigned long long)cost,
                     walker.steps);
    pz_sweep_replay_free(&replay);
    pz_walker_free(&walker);
    return ok;
}

static pz_status run(pz_search *search)
{
    sweeper self = { .search = search,
                     .level = search->space.level,
                     .sweep = pz_space_extension(&search->space, PZ_EXT_SWEEP),
                     .meter = pz_meter_start(search->budget),
                     .counts_states = !search->no_statistics || search->settings->node_limit };
    if (!self.sweep)
        return pz_search_failure(search);
    self.sweep->shape(self.level, &self.shape);
    if (self.shape.set_size == 0) {
        pz_error_set(search->space.query.error, PZ_ERROR_PLUGIN,
                     "the sweep of %s has sets of 0 bytes",
                     search->space.query.puzzle->setup->game->name);
        return PZ_STATUS_ERROR;
    }

    outcome state = find_cost(&self);
    pz_meter_finish(&self.meter);
    front_free(&self.main);
    front_free(&self.refutation);
    if (state == EXHAUSTED)
        return PZ_STATUS_UNSOLVABLE;
    if (state == STOPPED || (!search->cost_only && !find_path(&self, self.main.steps)))
        return pz_search_failure(search);

    return pz_search_solved(search, self.main.steps);
}

static const char *lacks(const pz_search *search)
{
    if (search->space.shape.costs != PZ_COSTS_UNIT)
        return "moves that all cost 1";
    if (pz_space_extension(&search->space, PZ_EXT_SWEEP))
        return NULL;
    return pz_extension_find(search->space.extensions, PZ_EXT_MODEL)
               ? "a model of at most 2^24 states, with at most 65,536 goals (bfs has no such limit)"
               : "the sweep extension";
}

const pz_strategy pz_sweep_strategy = {
    .name = "sweep",
    .summary = "breadth-first on whole bitsets of states",
    .core_only = true,
    .unpruned = true,
    .lacks = lacks,
    .run = run,
};
