/* Depth-first search of a graded task, where any solution is optimal and no path meets itself. It
 * remembers states that have failed, for later cases too, and learns from some of them pagoda
 * functions that prove others dead. It stops at the perimeter.
 *
 * An action that has failed in a state also fails after any action that it commutes with, so it is
 * put to sleep there (Godefroid, 1996). A sleep set speaks of a state as it was reached, so only
 * the tables are given its image. */
#include "search/declared/instance.h"

#include "model/derived/tours/tour_bound.h"

enum {
    FIRST_SLOT_BITS = 12,
    MEMORY_SHARE = 4,
    PERIMETER_SHARE = 8,
    TOURS_PER_CUT = 32,

    /* In rough nanoseconds. */
    NODE_WORK = 70,
    CHILD_WORK = 25,
    WORK_PER_FAILURE = 200 /* that is spent on lessons */
};

/* A hash table in which a newer state replaces an older one. An empty slot reads as the state of
 * all zeros, so that one is never taken to have failed. */
typedef struct pz_failures {
    uint64_t *slots;
    unsigned bits;
    uint64_t count; /* ever stored */

    pz_potentials pagodas;
    uint64_t next_lesson; /* the count at which to look for another */
} pz_failures;

/* A state on the stack. Its words, those of its image and its sleep set lie in arrays of their own.
 */
typedef struct stacked_state {
    pz_sums surplus; /* of the pagoda functions, or more */
    uint64_t hash;   /* of the image */
    pz_cost left;
    bool is_open; /* it is on the path, and the states above it are its children */
} stacked_state;

typedef struct graded_search {
    pz_failures *failures;
    const pz_move_pruning *pruning;
    pz_tour_bound *tours; /* or NULL */
    size_t set_words;
    PZ_ARRAY(stacked_state) stack;
    pz_states states, images;
    PZ_ARRAY(uint64_t) awake; /* the actions that are not asleep */
    uint64_t *untried;
    uint32_t *legal; /* that of the instance */
} graded_search;

void pz_failures_free(pz_failures *failures)
{
    if (!failures)
        return;
    pz_memory_free(failures->slots);
    pz_potentials_free(&failures->pagodas);
    pz_memory_free(failures);
}

PZ_BY_WORDS uint64_t *slot_of(const pz_failures *failures, uint64_t hash, size_t words)
{
    return failures->slots + (hash >> (64 - failures->bits)) * words;
}

PZ_BY_WORDS bool is_zero(const uint64_t *state, size_t words)
{
    uint64_t bits = 0;
    for (size_t word = 0; word < words; word++)
        bits |= state[word];
    return bits == 0;
}

/* Keeps the table as large as the number of failures, as long as memory is plentiful. */
static void enlarge(pz_failures *failures, size_t words, pz_memory *memory)
{
    size_t size = words * sizeof(uint64_t), slots = (size_t)1 << failures->bits;
    if (failures->count < slots || 4 * slots * size > pz_memory_available(memory) / MEMORY_SHARE)
        return;
    pz_failures larger = { pz_memory_alloc(memory, 4 * slots, size), failures->bits + 2 };
    if (!larger.slots)
        return;
    for (const uint64_t *state = failures->slots; state < failures->slots + slots * words;
         state += words)
        if (!is_zero(state, words))
            pz_state_assign(slot_of(&larger, pz_words_hash(state, words), words), state, words);
    pz_memory_free(failures->slots);
    failures->slots = larger.slots;
    failures->bits = larger.bits;
}

static bool make_room(graded_search *self, const pz_task *task, pz_budget *budget)
{
    size_t nodes = self->stack.count + task->max_successors + 1;
    return PZ_ARRAY_RESERVE(budget, self->stack, nodes) &&
           PZ_ARRAY_RESERVE(budget, self->states, nodes * task->words) &&
           PZ_ARRAY_RESERVE(budget, self->images, nodes * task->words) &&
           PZ_ARRAY_RESERVE(budget, self->awake, nodes * self->set_words);
}

/* Lists the actions of the top state that are awake, can be paid for and pass the pagoda functions.
 */
static size_t list_hopeful(pz_run *run)
{
    graded_search *self = run->state;
    const pz_task *task = run->instance->task;
    size_t top = self->stack.count - 1;
    const uint64_t *state = self->states.items + top * task->words;
    const uint64_t *awake = self->awake.items + top * self->set_words;
    const pz_potentials *pagodas = &self->failures->pagodas;
    size_t count = pz_task_legal_among(task, state, awake, self->legal), kept = 0;
    const pz_sums *surplus = &self->stack.items[top].surplus;
    for (size_t i = 0; i < count; i++) {
        uint32_t action = self->legal[kept] = self->legal[i];
        bool is_forbidden = pagodas->count > 0 && pz_potentials_forbid(pagodas, surplus, action);
        run->instance->savings[PZ_SAVED_BY_POTENTIALS] += is_forbidden;
        kept += !is_forbidden & (task->actions[action].cost <= self->stack.items[top].left);
    }
    return kept;
}

static void work_out_surpluses(graded_search *self, size_t words)
{
    for (size_t i = 0; i < self->stack.count; i++)
        pz_potentials_surplus(&self->failures->pagodas, self->states.items + i * words,
                              &self->stack.items[i].surplus);
}

/* Lessons take a small part of the work, and less each time that one finds nothing. */
static void learn_from_failure(pz_run *run, const uint64_t *state)
{
    pz_failures *failures = ((graded_search *)run->state)->failures;
    uint64_t work = 0;
    if (pz_potentials_estimate(&failures->pagodas, state) == PZ_DEAD_END)
        return;
    bool learnt = pz_potentials_learn(&failures->pagodas, state, true, &work);
    if (learnt)
        work_out_surpluses(run->state, run->instance->task->words);
    if (failures->pagodas.count == PZ_MOST_POTENTIALS)
        failures->next_lesson = UINT64_MAX;
    else if (run->instance->derivation->switches.after > 0)
        failures->next_lesson =
            failures->count + work / WORK_PER_FAILURE + (learnt ? 0 : failures->count / 8);
}

/* A child is tried only after the actions that were listed before its own have failed. */
static void put_to_sleep(graded_search *self, const pz_task *task, size_t count)
{
    size_t width = self->set_words;
    uint64_t *awake = self->awake.items + self->stack.count * width, *untried = self->untried;
    memcpy(untried, awake - width, width * sizeof *untried);
    for (size_t i = 0; i < count; i++) {
        const uint64_t *commuting = pz_commuting(self->pruning, task, self->legal[i]);
        for (size_t word = 0; word < width; word++)
            awake[(count - 1 - i) * width + word] =
                commuting ? untried[word] | ~commuting[word] : UINT64_MAX;
        pz_bit_clear(untried, self->legal[i]);
    }
}

/* Stacks the results of the listed actions, with the first on top. */
PZ_BY_WORDS void expand(pz_run *run, size_t count, size_t words)
{
    graded_search *self = run->state;
    const pz_task *task = run->instance->task;
    const pz_perimeter *perimeter = &run->instance->shared->perimeter;
    size_t first = self->stack.count;
    stacked_state *parent = &self->stack.items[first - 1], *children = parent + 1;
    uint64_t *states = self->states.items + first * words;
    uint64_t *images = self->images.items + first * words;
    for (size_t i = 0; i < count; i++) {
        uint32_t action = self->legal[count - 1 - i];
        pz_task_apply(task, action, states - words, states + i * words, words);
        pz_state_assign(images + i * words, states + i * words, words);
        children[i].left = parent->left - task->actions[action].cost;
        children[i].is_open = false;
        if (self->failures->pagodas.count > 0)
            pz_potentials_add(&self->failures->pagodas, &parent->surplus, action,
                              &children[i].surplus);
    }
    const pz_orbits *orbits = &run->instance->derivation->orbits;
    if (pz_orbits_are_cheap(orbits))
        pz_orbits_reduce(orbits, images, count);
    for (size_t i = 0; i < count; i++) {
        children[i].hash = pz_words_hash(images + i * words, words);
        if (perimeter->exists && children[i].left < perimeter->radius)
            pz_perimeter_prefetch(perimeter, images + i * words);
        else
            __builtin_prefetch(slot_of(self->failures, children[i].hash, words));
    }
    put_to_sleep(self, task, count);
    parent->is_open = true;
    self->stack.count += count;
}

/* Whether the top state has more left to visit than it can pay for. */
static bool is_cut_by_tours(pz_run *run)
{
    graded_search *self = run->state;
    size_t top = self->stack.count - 1;
    const uint64_t *state = self->states.items + top * run->instance->task->words;
    bool is_cut = pz_tour_bound_estimate(self->tours, state) > self->stack.items[top].left;
    run->work += self->tours->work;
    run->instance->savings[PZ_SAVED_BY_TOURS] += is_cut;
    self->tours = pz_tour_bound_review(self->tours, is_cut, TOURS_PER_CUT);
    return is_cut;
}

static bool is_in_perimeter(const pz_instance *instance, uint64_t *image)
{
    pz_cost distance;
    if (!pz_orbits_are_cheap(&instance->derivation->orbits))
        pz_orbits_reduce(&instance->derivation->orbits, image, 1);
    pz_perimeter_find(&instance->shared->perimeter, image, 1, &distance);
    return distance != PZ_EXHAUSTED;
}

PZ_BY_WORDS pz_run_status descend(pz_run *run, uint64_t limit, size_t words)
{
    graded_search *self = run->state;
    pz_instance *instance = run->instance;
    const pz_perimeter *perimeter = &instance->shared->perimeter;
    while (self->stack.count > 0) {
        const stacked_state *top = &self->stack.items[self->stack.count - 1];
        uint64_t *state = self->images.items + (self->stack.count - 1) * words;
        uint64_t *slot = slot_of(self->failures, top->hash, words);
        if (top->is_open) {
            pz_state_assign(slot, state, words);
            /* What is learnt near the goal is of little use, as the perimeter covers that. */
            if (++self->failures->count >= self->failures->next_lesson &&
                3 * top->left >= 2 * run->bound)
                learn_from_failure(run, state);
        } else if (perimeter->exists && top->left < perimeter->radius) {
            if (is_in_perimeter(instance, state))
                return PZ_FOUND;
        } else if (top->left == 0) {
            if (pz_task_is_goal(instance->task, state))
                return PZ_FOUND;
        } else if (run->work >= limit) {
            return PZ_UNFINISHED;
        } else {
            /* The slot is still on its way from memory, and is not needed if nothing is listed. */
            size_t count = list_hopeful(run);
            bool has_failed =
                count > 0 && pz_states_equal(slot, state, words) && !is_zero(state, words);
            instance->savings[PZ_SAVED_BY_FAILURES] += has_failed;
            run->work += NODE_WORK + CHILD_WORK * count;
            if (!pz_instance_spend(instance, 1, count) ||
                !make_room(self, instance->task, instance->search->budget))
                return PZ_STOPPED;
            if (count > 0 && !has_failed && !(self->tours && is_cut_by_tours(run))) {
                expand(run, count, words);
                continue;
            }
        }
        self->stack.count--;
    }
    return PZ_REFUTED;
}

static bool trace(pz_run *run)
{
    graded_search *self = run->state;
    pz_instance *instance = run->instance;
    pz_states trail = { 0 };
    bool traced = true;
    for (size_t i = 0; traced && i < self->stack.count; i++)
        if (self->stack.items[i].is_open || i + 1 == self->stack.count)
            traced = pz_trail_add(instance, &trail, self->states.items + i * instance->task->words);
    traced = traced && pz_trail_add_approach(instance, &trail) && pz_trail_follow(instance, &trail);
    pz_memory_free(trail.items);
    return traced;
}

static pz_run_status advance(pz_run *run, uint64_t limit)
{
    graded_search *self = run->state;
    pz_instance *instance = run->instance;
    pz_perimeter *perimeter = &instance->shared->perimeter;
    size_t words = instance->task->words;
    enlarge(self->failures, words, instance->search->budget->memory);
    if (!pz_instance_grow_perimeter(instance, SIZE_MAX))
        return PZ_STOPPED;
    pthread_rwlock_rdlock(&perimeter->lock);
    pz_run_status progress = PZ_WITH_WORDS(words, descend, run, limit);
    if (progress == PZ_FOUND && !trace(run))
        progress = PZ_STOPPED;
    pthread_rwlock_unlock(&perimeter->lock);
    return progress;
}

/* A search that finds the shared table in use starts one of its own. */
static bool take_failures(graded_search *self, const pz_instance *instance)
{
    pz_budget *budget = instance->search->budget;
    if ((self->failures = atomic_exchange(&instance->shared->failures, NULL)))
        return true;
    if (!(self->failures = pz_budget_alloc(budget, 1, sizeof *self->failures)))
        return false;
    self->failures->pagodas.task = instance->task;
    uint64_t work = pz_instance_first_lesson(instance);
    self->failures->next_lesson = work == UINT64_MAX ? work : work / WORK_PER_FAILURE;
    self->failures->bits = FIRST_SLOT_BITS;
    self->failures->slots =
        pz_budget_alloc(budget, instance->task->words << FIRST_SLOT_BITS, sizeof(uint64_t));
    return self->failures->slots;
}

static bool begin(pz_run *run)
{
    graded_search *self = run->state;
    const pz_instance *instance = run->instance;
    const pz_task *task = instance->task;
    pz_budget *budget = instance->search->budget;
    pz_cost left = pz_grading_cost_left(instance->derivation->grading, instance->roots.items);
    self->legal = instance->legal;
    self->pruning = pz_derivation_move_pruning(instance->shared->derivation);
    self->set_words = pz_action_words(task);
    if (!take_failures(self, instance) || !make_room(self, task, budget) ||
        !(self->untried = pz_budget_alloc(budget, self->set_words, sizeof *self->untried)))
        return false;
    if (left == PZ_DEAD_END)
        return true;
    if (instance->derivation->tours)
        self->tours = pz_tour_bound_new(instance->derivation->tours,
                                        instance->derivation->tour_count, instance->roots.items, 1);
    pz_state_assign(self->states.items, instance->roots.items, task->words);
    pz_state_assign(self->images.items, instance->roots.items, task->words);
    pz_orbits_reduce(&instance->derivation->orbits, self->images.items, 1);
    memset(self->awake.items, 0xff, self->set_words * sizeof *self->awake.items);
    self->stack.items[self->stack.count++] =
        (stacked_state){ .hash = pz_words_hash(self->images.items, task->words), left };
    work_out_surpluses(self, task->words);
    run->bound = left;
    return true;
}

static void end(pz_run *run)
{
    graded_search *self = run->state;
    bool is_usable = self->failures && self->failures->slots;
    pz_failures_free(is_usable ? atomic_exchange(&run->instance->shared->failures, self->failures)
                               : self->failures);
    pz_memory_free(self->stack.items);
    pz_memory_free(self->states.items);
    pz_memory_free(self->images.items);
    pz_memory_free(self->awake.items);
    pz_memory_free(self->untried);
    pz_memory_free(self->tours);
}

static bool is_ready(pz_instance *instance)
{
    return instance->derivation->grading && instance->task->action_count > 0 &&
           !pz_instance_is_composed(instance);
}

static void grant(pz_instance *instance, int64_t work)
{
    instance->shared->perimeter.credit += work * pz_instance_leverage(instance) / PERIMETER_SHARE;
}

const pz_task_method pz_dfs_method = {
    .strategy = "dfs",
    .why = "by the declared rules, all solutions cost the same",
    .state_size = sizeof(graded_search),
    .is_ready = is_ready,
    .grant = grant,
    .begin = begin,
    .advance = advance,
    .end = end,
};
