/* Dijkstra's algorithm from the start, until it meets the perimeter, or a goal where there is none.
 *
 * Take the first state on an optimal path that is not expanded. If it is within the radius, and has
 * been looked up, the best path is known. If not, the path costs at least the top and the radius.
 */
#include "search/declared/instance.h"

enum { LOOKUP_BATCH = 128, LOOKUP_WORK = 16, GOAL_WORK = 4 };

typedef struct meeting {
    pz_tree tree;
    pz_cost best;
    pz_id met;             /* where the best path meets the perimeter, or a goal */
    pz_cost radius;        /* at the time when all states that wait had been looked up */
    size_t perimeter_size; /* at that time */
    pz_cost top;
    size_t width; /* the states that waited when the top last grew */
} meeting;

static void note_path(meeting *self, pz_id id, pz_cost left)
{
    pz_cost cost = pz_tree_cost(&self->tree, id) + left;
    self->met = cost < self->best ? id : self->met;
    self->best = cost < self->best ? cost : self->best;
}

/* `states` are those of the ids, end to end. */
static void look_up(pz_run *run, const pz_id *ids, const uint64_t *states, size_t count)
{
    meeting *self = run->state;
    const pz_perimeter *perimeter = &run->instance->shared->perimeter;
    const pz_tree *tree = &self->tree;
    const pz_orbits *orbits = &run->instance->derivation->orbits;
    size_t words = tree->task->words;
    run->work += (perimeter->exists ? LOOKUP_WORK : GOAL_WORK) * count;
    for (size_t i = 0; !perimeter->exists && i < count; i++)
        if (pz_task_is_goal(tree->task, states + i * words))
            note_path(self, ids[i], 0);
    for (size_t done = 0; perimeter->exists && done < count; done += LOOKUP_BATCH) {
        size_t length = count - done < LOOKUP_BATCH ? count - done : LOOKUP_BATCH;
        const uint64_t *sought = states + done * words;
        uint64_t images[LOOKUP_BATCH * PZ_MOST_ORBIT_WORDS];
        if (!tree->orbits && orbits->group_size > 0) {
            sought = memcpy(images, sought, length * words * sizeof *images);
            pz_orbits_reduce(orbits, images, length);
            run->work += pz_orbits_work(orbits) * length;
        }
        pz_cost distances[LOOKUP_BATCH];
        pz_perimeter_find(perimeter, sought, length, distances);
        for (size_t i = 0; i < length; i++)
            if (distances[i] != PZ_EXHAUSTED)
                note_path(self, ids[done + i], distances[i]);
    }
}

/* Looks up the states that wait again, if the perimeter has grown enough to be worth it. */
static void catch_up(pz_run *run)
{
    meeting *self = run->state;
    const pz_perimeter *perimeter = &run->instance->shared->perimeter;
    const pz_tree *tree = &self->tree;
    size_t size = perimeter->size;
    pz_id count;
    if (perimeter->radius == self->radius ||
        (!perimeter->is_final && size < self->perimeter_size + self->perimeter_size / 8))
        return;
    pz_id ids[LOOKUP_BATCH];
    for (pz_id first = tree->layered ? tree->next : 0; first < tree->store.count; first += count) {
        for (count = 0; count < LOOKUP_BATCH && first + count < tree->store.count; count++)
            ids[count] = first + count;
        look_up(run, ids, pz_tree_state(tree, first), count);
    }
    self->radius = perimeter->radius;
    self->perimeter_size = size;
}

static pz_run_status conclude(pz_run *run)
{
    meeting *self = run->state;
    if (self->best == PZ_EXHAUSTED)
        return PZ_REFUTED;
    run->bound = self->best;
    pz_states trail = { 0 };
    bool traced = pz_trail_add_branch(run->instance, &trail, &self->tree, self->met) &&
                  pz_trail_add_approach(run->instance, &trail) &&
                  pz_trail_follow(run->instance, &trail);
    pz_memory_free(trail.items);
    return traced ? PZ_FOUND : PZ_STOPPED;
}

static pz_run_status search_forward(pz_run *run, uint64_t limit)
{
    meeting *self = run->state;
    pz_tree *tree = &self->tree;
    catch_up(run);
    for (;;) {
        pz_cost top = pz_tree_top(tree);
        if (top == PZ_EXHAUSTED || self->radius == PZ_EXHAUSTED || self->best <= top + self->radius)
            return conclude(run);
        run->bound = top + self->radius;
        if (top > self->top)
            self->width = tree->store.count - tree->next;
        self->top = top;
        if (run->work >= limit)
            return PZ_UNFINISHED;
        if (!pz_tree_advance(tree))
            return PZ_STOPPED;
        look_up(run, tree->reached, tree->children, tree->reached_count);
        run->work += pz_tree_work(tree);
        run->stored = tree->store.count;
        if (!pz_instance_spend(run->instance, tree->expanded, tree->generated))
            return PZ_STOPPED;
    }
}

/* A layer of the perimeter spares this case and each later one a layer of its own, whose states
 * are cheaper as there are fewer to look among. */
static size_t widest_perimeter(const pz_run *run)
{
    const pz_perimeter *perimeter = &run->instance->shared->perimeter;
    size_t own = ((const meeting *)run->state)->width;
    size_t mean = (perimeter->search_widths + own) / (perimeter->searches + 1);
    return own + mean * run->instance->cases_ahead * 2 / 5;
}

static pz_run_status advance(pz_run *run, uint64_t limit)
{
    meeting *self = run->state;
    pz_perimeter *perimeter = &run->instance->shared->perimeter;
    if (!pz_instance_grow_perimeter(run->instance, widest_perimeter(run)))
        return PZ_STOPPED;
    if (!self->tree.pruning && pz_tree_is_worth_pruning(&self->tree))
        self->tree.pruning = pz_derivation_move_pruning(run->instance->shared->derivation);
    pthread_rwlock_rdlock(&perimeter->lock);
    pz_run_status progress = search_forward(run, limit);
    pthread_rwlock_unlock(&perimeter->lock);
    return progress;
}

/* A search that ends at the perimeter seldom meets an image of one of its own states, unless its
 * start is symmetric. */
static bool meets_images(const pz_instance *instance)
{
    return (!instance->shared->perimeter.exists &&
            pz_orbits_are_cheap(&instance->derivation->orbits)) ||
           pz_symmetries_fix(&instance->derivation->symmetries, instance->task,
                             instance->roots.items);
}

static bool begin(pz_run *run)
{
    meeting *self = run->state;
    pz_instance *instance = run->instance;
    const pz_task *task = instance->task;
    pz_perimeter *perimeter = &instance->shared->perimeter;
    bool layered = task->least_cost == task->greatest_cost && !pz_instance_is_composed(instance);
    bool going = pz_tree_init(&self->tree, task, layered, instance->search->budget);
    self->tree.orbits = meets_images(instance) ? &instance->derivation->orbits : NULL;
    self->tree.fanout = &instance->derivation->fanout;
    self->best = PZ_EXHAUSTED;
    self->width = instance->root_costs.count;
    pthread_rwlock_rdlock(&perimeter->lock);
    self->radius = perimeter->radius;
    self->perimeter_size = perimeter->size;
    for (size_t i = 0; going && i < instance->root_costs.count; i++) {
        going = pz_tree_add_root(&self->tree, instance->roots.items + i * task->words,
                                 instance->root_costs.items[i]) &&
                pz_tree_queue(&self->tree);
        look_up(run, self->tree.reached, self->tree.children, self->tree.reached_count);
    }
    pthread_rwlock_unlock(&perimeter->lock);
    return going;
}

static void end(pz_run *run)
{
    meeting *self = run->state;
    pz_resources *shared = run->instance->shared;
    shared->perimeter.searches++;
    shared->perimeter.search_widths += self->width;
    if (!shared->perimeter.exists && self->tree.orbits && self->tree.store.count > 0)
        pz_regions_note_search(&shared->regions, &self->tree.store, run->work);
    pz_tree_free(&self->tree);
}

static bool is_ready(pz_instance *instance)
{
    (void)instance;
    return true;
}

static void grant(pz_instance *instance, int64_t work)
{
    instance->shared->perimeter.credit += work * pz_instance_leverage(instance);
}

const pz_task_method pz_bidirectional_method = {
    .strategy = "bidirectional",
    .why = "no derived bound has beaten a blind search of the declared rules",
    .state_size = sizeof(meeting),
    .is_ready = is_ready,
    .grant = grant,
    .begin = begin,
    .advance = advance,
    .end = end,
};
