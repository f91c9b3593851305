#include "search/declared/stores/perimeter.h"

enum {
    MEMORY_SHARE = 3,
    BYTES_BESIDE_STATE = 32,
    SPARSEST = 256,    /* ranks for each state, in an array that is worth clearing */
    ARRAY_SPEEDUP = 4, /* so a layer of it counts as that much narrower */
    LOOKUP_BATCH = 128,

    /* In rough nanoseconds. */
    WORK_PER_GOAL = 200,
    WORK_PER_ACTION = 200,
    LONGEST_TURN = 4000000
};

void pz_perimeter_init(pz_perimeter *perimeter, const pz_derivation *derivation)
{
    const pz_task *task = derivation->task;
    *perimeter =
        (pz_perimeter){ .radius = task->least_cost,
                        .is_final = !derivation->switches.reverse || task->goal_count == 0,
                        .task = task,
                        .derivation = derivation,
                        .ranks = derivation->switches.ranks ? pz_depth_array_size(task) : SIZE_MAX,
                        .price = WORK_PER_ACTION * (int64_t)task->action_count };
    /* Readers come and go all the time, and would otherwise keep a writer out. */
    pthread_rwlockattr_t attributes;
    pthread_rwlockattr_init(&attributes);
    pthread_rwlockattr_setkind_np(&attributes, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
    pthread_rwlock_init(&perimeter->lock, &attributes);
    pthread_rwlockattr_destroy(&attributes);
}

void pz_perimeter_free(pz_perimeter *perimeter)
{
    pz_tree_free(&perimeter->tree);
    pz_depth_array_free(&perimeter->array);
    pz_fanout_free(&perimeter->fanout);
    pz_memory_free(perimeter->pruning.followers);
    pz_task_free(perimeter->reverse);
    pthread_rwlock_destroy(&perimeter->lock);
}

static bool plant(pz_perimeter *perimeter, const pz_state_list *goals, pz_budget *budget)
{
    const pz_task *task = perimeter->task;
    bool layered = task->least_cost == task->greatest_cost;
    bool planted = pz_tree_init(&perimeter->tree, perimeter->reverse, layered, budget) &&
                   pz_tree_reserve(&perimeter->tree);
    perimeter->tree.orbits = &perimeter->derivation->orbits;
    for (size_t i = 0; planted && i < goals->count; i++)
        planted = pz_tree_add_root(&perimeter->tree, goals->states + i * task->words, 0) &&
                  pz_tree_queue(&perimeter->tree);
    if (!planted)
        pz_tree_free(&perimeter->tree);
    return planted;
}

/* Where there are more goals than the credit pays for, it waits for more. */
static bool try_to_make(pz_perimeter *perimeter, pz_budget *budget)
{
    size_t most = (size_t)perimeter->credit / WORK_PER_GOAL + 1;
    pz_state_list goals;
    bool listed = pz_derivation_list_goals(
        perimeter->derivation, most < PZ_MOST_GOAL_STATES ? most : PZ_MOST_GOAL_STATES, &goals);
    perimeter->price = 2 * perimeter->credit + 1;
    if (listed && !perimeter->reverse)
        perimeter->reverse = pz_derivation_reverse(perimeter->derivation);
    perimeter->is_final = listed ? !perimeter->reverse : most >= PZ_MOST_GOAL_STATES;
    bool going = true;
    if (listed && perimeter->reverse && (going = plant(perimeter, &goals, budget))) {
        pz_fanout_init(&perimeter->fanout, perimeter->reverse);
        perimeter->tree.fanout = &perimeter->fanout;
        perimeter->exists = true;
        perimeter->price = 1;
        perimeter->width = perimeter->full_width = perimeter->size = perimeter->tree.store.count;
        perimeter->credit -= WORK_PER_GOAL * (int64_t)goals.count;
    }
    pz_memory_free(goals.states);
    return going;
}

/* A state nearer than the top and one move has a successor that is expanded already. */
static void note_progress(pz_perimeter *perimeter, pz_cost top, size_t width, size_t size)
{
    pz_cost radius = top == PZ_EXHAUSTED ? top : top + perimeter->task->least_cost;
    if (radius > perimeter->radius) {
        perimeter->growth = (double)width / (double)(perimeter->full_width + 1);
        perimeter->width = perimeter->full_width = width;
        perimeter->searches = perimeter->search_widths = 0;
    }
    perimeter->radius = radius;
    perimeter->size = size;
    if (top == PZ_EXHAUSTED)
        perimeter->is_final = true;
}

typedef struct progress {
    uint64_t work, expanded, generated;
} progress;

static bool advance_array(pz_perimeter *perimeter, pz_budget *budget, progress *made)
{
    pz_depth_array *array = &perimeter->array;
    if (!pz_depth_array_advance(array, budget))
        return false;
    note_progress(perimeter,
                  array->layer.count ? (pz_cost)array->depth * perimeter->task->least_cost
                                     : PZ_EXHAUSTED,
                  array->layer.count / ARRAY_SPEEDUP, array->count);
    if (array->depth == PZ_DEEPEST)
        perimeter->is_final = true;
    *made = (progress){ pz_depth_array_work(array), array->expanded, array->generated };
    return true;
}

static bool is_dense(const pz_perimeter *perimeter, const pz_memory *memory)
{
    return !perimeter->is_final && perimeter->tree.layered &&
           perimeter->tree.layer_ends.count < PZ_DEEPEST &&
           perimeter->ranks / SPARSEST < perimeter->size &&
           perimeter->ranks < pz_memory_available(memory) / MEMORY_SHARE / sizeof(uint16_t);
}

bool pz_perimeter_has_room(const pz_perimeter *perimeter, double states)
{
    const pz_task *task = perimeter->task;
    return states * (double)(task->words * sizeof(uint64_t) + BYTES_BESIDE_STATE) <=
           (double)task->arena.memory->limit / MEMORY_SHARE;
}

static bool advance_tree(pz_perimeter *perimeter, pz_budget *budget, progress *made)
{
    pz_tree *tree = &perimeter->tree;
    pz_tree_lend(tree, budget);
    if (!tree->pruning && perimeter->derivation->switches.move_pruning &&
        pz_tree_is_worth_pruning(tree)) {
        perimeter->pruning = pz_move_pruning_derive(perimeter->reverse);
        tree->pruning = &perimeter->pruning;
    }
    if (!pz_tree_reserve(tree))
        return false;
    if (!pz_tree_advance(tree)) {
        perimeter->is_final = true; /* some states are lost, but none within the radius */
        return false;
    }
    note_progress(perimeter, pz_tree_top(tree), tree->store.count - tree->next, tree->store.count);
    *made = (progress){ pz_tree_work(tree), tree->expanded, tree->generated };
    if (is_dense(perimeter, budget->memory)) {
        bool moved = pz_depth_array_init(&perimeter->array, tree, budget);
        if (moved)
            pz_tree_free(tree);
        else
            pz_depth_array_free(&perimeter->array);
        return moved;
    }
    if (tree->layered)
        perimeter->width = tree->layer_ends.items[tree->layer_ends.count - 1] - tree->next;
    /* A layer that cannot be finished is not worth beginning. */
    double states = (double)perimeter->size +
                    (tree->layered ? (double)perimeter->width * perimeter->growth / 2 : 0);
    if (!pz_perimeter_has_room(perimeter, states))
        perimeter->is_final = true;
    return true;
}

static bool expand(pz_perimeter *perimeter, size_t widest, pz_budget *budget, pz_meter *meter,
                   pz_statistics *statistics)
{
    int64_t allowed = perimeter->credit < LONGEST_TURN ? perimeter->credit : LONGEST_TURN,
            spent = 0;
    bool going = true;
    while (going && spent < allowed && !perimeter->is_final && perimeter->width <= widest) {
        progress made = { 0 };
        going = (perimeter->array.seen ? advance_array : advance_tree)(perimeter, budget, &made) &&
                pz_meter_spend(meter, (int64_t)made.expanded);
        spent += (int64_t)made.work;
        perimeter->work_per_state = made.work / (made.expanded ? made.expanded : 1);
        statistics->expanded += made.expanded;
        statistics->generated += made.generated;
    }
    perimeter->credit -= spent;
    return going;
}

bool pz_perimeter_grow(pz_perimeter *perimeter, size_t widest, pz_budget *budget, pz_meter *meter,
                       pz_statistics *statistics)
{
    if (perimeter->is_final || perimeter->credit < perimeter->price || perimeter->width > widest)
        return true;
    pthread_rwlock_wrlock(&perimeter->lock);
    bool going = true;
    if (!perimeter->exists && !perimeter->is_final && perimeter->credit >= perimeter->price)
        going = try_to_make(perimeter, budget);
    if (going && perimeter->exists)
        going = expand(perimeter, widest, budget, meter, statistics);
    if (!going && pz_budget_retry(budget)) {
        perimeter->is_final = true;
        going = true;
    }
    pthread_rwlock_unlock(&perimeter->lock);
    return going;
}

void pz_perimeter_prefetch(const pz_perimeter *perimeter, const uint64_t *state)
{
    const pz_state_set *store = &perimeter->tree.store;
    if (perimeter->array.seen)
        __builtin_prefetch(&perimeter->array.seen[pz_depth_rank(&perimeter->array, *state) / 64]);
    else
        __builtin_prefetch(pz_state_set_line(store, pz_words_hash(state, store->words)));
}

void pz_perimeter_find(const pz_perimeter *perimeter, const uint64_t *states, size_t count,
                       pz_cost *distances)
{
    const pz_tree *tree = &perimeter->tree;
    for (size_t i = 0; perimeter->array.seen && i < count; i++) {
        pz_cost depth = pz_depth_of(&perimeter->array, states[i]);
        distances[i] = depth == PZ_NONE ? PZ_EXHAUSTED : depth * perimeter->task->least_cost;
    }
    for (size_t done = 0; !perimeter->array.seen && done < count; done += LOOKUP_BATCH) {
        size_t length = count - done < LOOKUP_BATCH ? count - done : LOOKUP_BATCH;
        pz_id ids[LOOKUP_BATCH];
        pz_state_set_find_all(&tree->store, states + done * tree->store.words, length, ids);
        for (size_t i = 0; i < length; i++)
            distances[done + i] = ids[i] == PZ_NO_ID ? PZ_EXHAUSTED : pz_tree_cost(tree, ids[i]);
    }
}

static bool approach_by_depth(const pz_perimeter *perimeter, uint64_t *state, uint32_t *legal)
{
    uint32_t depth = pz_depth_of(&perimeter->array, *state);
    for (size_t i = depth > 0 ? pz_task_legal(perimeter->task, state, legal) : 0; i-- > 0;) {
        uint64_t next;
        pz_task_apply(perimeter->task, legal[i], state, &next, 1);
        pz_orbits_reduce(&perimeter->derivation->orbits, &next, 1);
        if (pz_depth_of(&perimeter->array, next) == depth - 1) {
            *state = next;
            return true;
        }
    }
    return false;
}

bool pz_perimeter_approach(const pz_perimeter *perimeter, uint64_t *state, uint32_t *legal)
{
    const pz_tree *tree = &perimeter->tree;
    if (perimeter->array.seen)
        return approach_by_depth(perimeter, state, legal);
    pz_id id;
    pz_state_set_find_all(&tree->store, state, 1, &id);
    if (tree->links[id].parent == PZ_NO_ID)
        return false;
    pz_state_assign(state, pz_tree_state(tree, tree->links[id].parent), tree->store.words);
    return true;
}
