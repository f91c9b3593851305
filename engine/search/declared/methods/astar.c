/* A* on the greatest of the derived bounds. They need not be consistent, as a state that is reached
 * more cheaply is queued again; and they may grow during the search. */
#include "search/declared/instance.h"

#include "model/derived/tours/tour_bound.h"

/* In rough nanoseconds. */
enum { QUEUE_WORK = 80, WORK_PER_VARIABLE = 5, TUNING_WORK = 100000 };

enum { ESTIMATES_PER_WIN = 4 };

typedef struct bounded_search {
    pz_potentials potentials;
    pz_tree tree;
    pz_open_list open;
    PZ_ARRAY(bool) expanded; /* by id: at its present cost */
    const pz_databases *databases;
    pz_tour_bound *tours;
    uint64_t next_lesson; /* the work at which to look for another potential */
} bounded_search;

/* Credits the bound that is greatest with the state, if that state need not be expanded yet. */
static pz_cost estimate(pz_run *run, const uint64_t *state, pz_cost cost)
{
    bounded_search *self = run->state;
    const pz_task *task = run->instance->task;
    pz_cost bounds[PZ_SAVING_COUNT] = { 0 };
    size_t scans = 0;
    if (self->tours) {
        bounds[PZ_SAVED_BY_TOURS] = pz_tour_bound_estimate(self->tours, state);
        run->work += self->tours->work;
    }
    if (self->databases) {
        bounds[PZ_SAVED_BY_PATTERNS] = pz_databases_estimate(self->databases, state);
        scans++;
    }
    if (self->potentials.count > 0) {
        bounds[PZ_SAVED_BY_POTENTIALS] = pz_potentials_estimate(&self->potentials, state);
        scans++;
    }
    run->work += QUEUE_WORK + WORK_PER_VARIABLE * scans * task->variable_count;
    size_t best = PZ_SAVED_BY_PATTERNS;
    for (size_t i = best + 1; i < PZ_SAVING_COUNT; i++)
        best = bounds[i] > bounds[best] ? i : best;
    if (self->tours && scans > 0)
        self->tours =
            pz_tour_bound_review(self->tours, best == PZ_SAVED_BY_TOURS, ESTIMATES_PER_WIN);
    run->instance->savings[best] += bounds[best] == PZ_DEAD_END || cost + bounds[best] > run->bound;
    return bounds[best];
}

static bool queue_reached(pz_run *run)
{
    bounded_search *self = run->state;
    const pz_tree *tree = &self->tree;
    if (!PZ_ARRAY_RESERVE(self->open.budget, self->expanded, tree->store.count))
        return false;
    for (size_t i = 0; i < tree->reached_count; i++) {
        pz_id id = tree->reached[i];
        pz_cost left = estimate(run, pz_tree_state(tree, id), tree->costs[id]);
        self->expanded.items[id] = false;
        if (left == PZ_DEAD_END)
            continue;
        pz_cost total = tree->costs[id] + left;
        if (!pz_open_list_push(&self->open, total > run->bound ? total : run->bound, left, id))
            return false;
    }
    run->stored = tree->store.count;
    return true;
}

static pz_run_status conclude(pz_run *run, pz_id goal)
{
    bounded_search *self = run->state;
    pz_states trail = { 0 };
    bool traced = pz_trail_add_branch(run->instance, &trail, &self->tree, goal) &&
                  pz_trail_follow(run->instance, &trail);
    pz_memory_free(trail.items);
    run->bound = self->tree.costs[goal];
    return traced ? PZ_FOUND : PZ_STOPPED;
}

/* Each lesson waits until the search has done several times the work of the last. */
static void learn_potential(pz_run *run, const uint64_t *state)
{
    enum { PATIENCE = 4, PATIENCE_AFTER_FAILURE = 4 };
    bounded_search *self = run->state;
    uint64_t work = 0;
    bool learnt = pz_potentials_learn(&self->potentials, state, false, &work);
    run->work += work;
    self->next_lesson = learnt ? run->work + PATIENCE * work : PATIENCE_AFTER_FAILURE * run->work;
}

/* Where each subgoal has one site, patterns have little to add. */
static bool has_close_tours(const pz_derivation *derivation)
{
    for (size_t i = 0; i < derivation->tour_count; i++)
        PZ_FOR_BITS (k, derivation->tours[i].of_goal)
            if (derivation->tours[i].subgoals[k].site == PZ_NONE)
                return false;
    return derivation->tours;
}

static pz_run_status advance(pz_run *run, uint64_t limit)
{
    bounded_search *self = run->state;
    pz_tree *tree = &self->tree;
    if (!has_close_tours(run->instance->derivation))
        self->databases = pz_instance_databases(run->instance);
    while (run->work < limit) {
        pz_cost least = pz_open_list_least(&self->open);
        if (least == PZ_EXHAUSTED)
            return PZ_REFUTED;
        run->bound = least;
        pz_id id = pz_open_list_pop(&self->open);
        if (self->expanded.items[id])
            continue;
        self->expanded.items[id] = true;
        if (pz_task_is_goal(tree->task, pz_tree_state(tree, id)))
            return conclude(run, id);
        if (run->work >= self->next_lesson)
            learn_potential(run, pz_tree_state(tree, id));
        if (!pz_tree_expand(tree, id) || !queue_reached(run) ||
            !pz_instance_spend(run->instance, 1, tree->generated))
            return PZ_STOPPED;
        run->work += pz_tree_work(tree);
    }
    return PZ_UNFINISHED;
}

static uint64_t first_lesson(const pz_instance *instance)
{
    return instance->derivation->tours ? UINT64_MAX : pz_instance_first_lesson(instance);
}

static bool begin(pz_run *run)
{
    bounded_search *self = run->state;
    pz_instance *instance = run->instance;
    const pz_derivation *derivation = instance->derivation;
    pz_budget *budget = instance->search->budget;
    self->open.budget = budget;
    self->potentials.task = instance->task;
    self->next_lesson = first_lesson(instance);
    self->databases = pz_instance_databases(instance);
    run->work += TUNING_WORK * derivation->tour_count;
    if (derivation->tours &&
        !(self->tours = pz_tour_bound_new(derivation->tours, derivation->tour_count,
                                          instance->roots.items, instance->root_costs.count)))
        return pz_budget_stop(budget, PZ_STOP_MEMORY);
    bool going = pz_tree_init(&self->tree, instance->task, false, budget);
    /* The order of subgoals holds for the states that the start reaches, not for their images. */
    self->tree.orbits =
        pz_orbits_are_cheap(&derivation->orbits) && !derivation->tours ? &derivation->orbits : NULL;
    for (size_t i = 0; going && i < instance->root_costs.count; i++)
        going = pz_tree_add_root(&self->tree, instance->roots.items + i * instance->task->words,
                                 instance->root_costs.items[i]) &&
                queue_reached(run);
    return going;
}

static void end(pz_run *run)
{
    bounded_search *self = run->state;
    pz_tree_free(&self->tree);
    pz_open_list_free(&self->open);
    pz_memory_free(self->expanded.items);
    pz_memory_free(self->tours);
    pz_potentials_free(&self->potentials);
}

static bool is_ready(pz_instance *instance)
{
    return instance->derivation->tours || pz_instance_databases(instance) ||
           first_lesson(instance) != UINT64_MAX;
}

const pz_task_method pz_astar_method = {
    .strategy = "astar",
    .why = "a bound that was derived from the declared rules pays",
    .state_size = sizeof(bounded_search),
    .is_ready = is_ready,
    .grant = pz_instance_grant_databases,
    .begin = begin,
    .advance = advance,
    .end = end,
};
