#include "search/declared/stores/depth_array.h"

#include "search/closed/prefault.h"

#include <puzzle/bits.h>

enum { BATCH = 128, SLICE_BITS = 11, MOST_RANKS = INT32_MAX };

size_t pz_depth_array_size(const pz_task *task)
{
    pz_field slices[PZ_MOST_RANK_SLICES];
    uint64_t size = pz_task_count_ranks(task);
    return task->words == 1 && size > 0 && size <= MOST_RANKS &&
                   pz_task_slice(task, SLICE_BITS, slices, PZ_MOST_RANK_SLICES) > 0
               ? size
               : SIZE_MAX;
}

/* The values of a state are the digits of its rank. */
static bool list_ranks(pz_depth_array *array)
{
    const pz_task *task = array->task;
    size_t count = pz_task_slice(task, SLICE_BITS, array->slices, PZ_MOST_RANK_SLICES);
    for (size_t i = 0; i < count; i++) {
        if (!PZ_ARENA_NEW(&array->arena, array->ranks[i], array->slices[i].mask + 1u))
            return false;
        for (uint64_t bits = 0; bits <= array->slices[i].mask; bits++) {
            uint64_t state = bits << array->slices[i].shift;
            uint32_t *rank = &array->ranks[i][bits];
            for (size_t variable = task->variable_count; variable-- > 0;)
                *rank = *rank * task->sizes[variable] + pz_state_get(task, &state, variable);
        }
    }
    for (size_t variable = 0; variable < task->variable_count; variable++)
        if (task->sizes[variable] != task->fields[variable].mask + 1u)
            array->slice_count = count;
    return true;
}

static bool copy_states(pz_states *copy, const pz_tree *tree, pz_id first, size_t end,
                        pz_budget *budget)
{
    if (!PZ_ARRAY_RESERVE(budget, *copy, end - first + 1))
        return false;
    copy->count = end - first;
    memcpy(copy->items, pz_tree_state(tree, first), copy->count * sizeof *copy->items);
    return true;
}

/* Makes room for the depth of the next layer. */
static bool deepen(pz_depth_array *array, pz_budget *budget)
{
    if (array->depth < UINT8_MAX || array->large_depths)
        return true;
    size_t size = pz_depth_array_size(array->task);
    if (!(array->large_depths = pz_budget_alloc(budget, size, sizeof *array->large_depths)))
        return false;
    for (size_t word = 0; word < pz_words_for(size); word++)
        for (uint64_t bits = array->seen[word]; bits; bits &= bits - 1) {
            size_t rank = 64 * word + (size_t)__builtin_ctzll(bits);
            array->large_depths[rank] = array->small_depths[rank];
        }
    pz_memory_free(array->small_depths);
    array->small_depths = NULL;
    return true;
}

static inline void set_depth(const pz_depth_array *array, size_t rank, uint32_t depth)
{
    if (array->large_depths)
        array->large_depths[rank] = (uint16_t)depth;
    else
        array->small_depths[rank] = (uint8_t)depth;
}

bool pz_depth_array_init(pz_depth_array *array, const pz_tree *tree, pz_budget *budget)
{
    const pz_task *task = tree->task;
    const pz_id *ends = tree->layer_ends.items;
    *array = (pz_depth_array){ .count = tree->store.count,
                               .depth = (uint32_t)tree->layer_ends.count - 1,
                               .task = task,
                               .orbits = tree->orbits,
                               .arena.memory = budget->memory };
    if (!list_ranks(array) || !PZ_ARENA_NEW(&array->arena, array->legal, task->max_successors))
        return pz_budget_stop(budget, PZ_STOP_MEMORY);
    if (!copy_states(&array->layer, tree, tree->next, ends[array->depth], budget) ||
        !copy_states(&array->next_layer, tree, ends[array->depth], array->count, budget) ||
        !(array->seen = pz_alloc_prefaulted(budget, pz_words_for(pz_depth_array_size(task)),
                                            sizeof *array->seen)) ||
        !(array->small_depths = pz_budget_alloc(budget, pz_depth_array_size(task), 1)) ||
        !deepen(array, budget))
        return false;
    for (pz_id id = 0, depth = 0; id < array->count; id++) {
        depth += depth <= array->depth && id == ends[depth];
        size_t rank = pz_depth_rank(array, *pz_tree_state(tree, id));
        pz_bit_set(array->seen, rank);
        set_depth(array, rank, depth);
    }
    return true;
}

void pz_depth_array_free(pz_depth_array *array)
{
    pz_memory_free(array->small_depths);
    pz_memory_free(array->large_depths);
    pz_memory_free(array->seen);
    pz_memory_free(array->layer.items);
    pz_memory_free(array->next_layer.items);
    pz_arena_free(&array->arena);
    *array = (pz_depth_array){ 0 };
}

/* Each of these writes the successors of `count` states, and returns how many there are. */

static size_t expand_plainly(const pz_depth_array *array, const uint64_t *states, size_t count,
                             uint64_t *children)
{
    size_t written = 0;
    for (const uint64_t *state = states; state < states + count; state++)
        for (size_t i = 0, legal = pz_task_legal(array->task, state, array->legal); i < legal; i++)
            pz_task_apply(array->task, array->legal[i], state, &children[written++], 1);
    return written;
}

/* For one block of actions that store constants, and that the tables decide. Each pass is a short
 * loop whose steps do not wait for each other. */
static size_t expand_by_masks(const pz_task *task, size_t number, const uint64_t *restrict states,
                              size_t count, uint64_t *restrict children)
{
    const pz_match_block *block = &task->action_matcher.blocks[number];
    const uint64_t *masks = task->masks + 2 * number * PZ_MATCH_BLOCK;
    pz_action_set legal[BATCH];
    for (size_t i = 0; i < count; i++)
        legal[i] = block->present;
    for (const pz_byte_test *each = block->tests; each < block->end; each++) {
        const pz_byte_test test = *each;
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            legal[i] &= test.allowed[states[i] >> test.shift & UINT8_MAX];
    }
    uint64_t *child = children;
    for (size_t i = 0; i < count; i++)
        for (uint64_t low = legal[i][0], high = legal[i][1]; low | high; low &= low - 1) {
            uint64_t is_high = low == 0;
            size_t action = (size_t)__builtin_ctzll(low | (high & -is_high)) + 64 * is_high;
            high &= high - is_high;
            *child++ = (states[i] & masks[2 * action]) | masks[2 * action + 1];
        }
    return (size_t)(child - children);
}

/* Moves the states that are new to the front, and gives them their depth. Returns how many. */
PZ_BY_WORDS size_t keep_unseen(const pz_depth_array *restrict array, uint64_t *restrict states,
                               size_t count, bool are_ranks)
{
    uint64_t *restrict seen = array->seen;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&seen[(are_ranks ? states[i] : pz_depth_rank(array, states[i])) / 64]);
    for (size_t i = 0; i < count; i++) {
        uint64_t state = states[kept] = states[i];
        size_t rank = are_ranks ? state : pz_depth_rank(array, state);
        kept += !pz_bit_test(seen, rank);
        pz_bit_set(seen, rank);
    }
    for (size_t i = 0; i < kept; i++) {
        size_t rank = are_ranks ? states[i] : pz_depth_rank(array, states[i]);
        if (array->large_depths)
            __builtin_prefetch(&array->large_depths[rank], 1);
        else
            __builtin_prefetch(&array->small_depths[rank], 1);
    }
    for (size_t i = 0; i < kept; i++)
        set_depth(array, are_ranks ? states[i] : pz_depth_rank(array, states[i]), array->depth + 1);
    return kept;
}

bool pz_depth_array_advance(pz_depth_array *array, pz_budget *budget)
{
    pz_states *next = &array->next_layer;
    const pz_task *task = array->task;
    const uint64_t *parents = array->layer.items + array->done;
    size_t most = task->max_successors <= PZ_MATCH_BLOCK * 2 ? BATCH : 1;
    size_t left = array->layer.count - array->done, taken = left < most ? left : most;
    if (!deepen(array, budget) ||
        !PZ_ARRAY_RESERVE(budget, *next, next->count + taken * task->max_successors + 1))
        return false;
    uint64_t *children = next->items + next->count;
    const pz_matcher *matcher = &task->action_matcher;
    bool suits_masks = pz_task_only_sets(task) && matcher->gate_count == 0 && !matcher->any_unsure;
    size_t count = suits_masks ? 0 : expand_plainly(array, parents, taken, children);
    for (size_t block = 0; suits_masks && block < matcher->block_count; block++)
        count += expand_by_masks(task, block, parents, taken, children + count);
    array->done += array->expanded = taken;
    array->generated = count;
    pz_orbits_reduce(array->orbits, children, count);
    size_t kept = array->slice_count ? keep_unseen(array, children, count, false)
                                     : keep_unseen(array, children, count, true);
    next->count += kept;
    array->count += kept;
    if (array->done == array->layer.count) {
        pz_states spent = { array->layer.items, 0, array->layer.capacity };
        array->layer = *next;
        *next = spent;
        array->done = 0;
        array->depth++;
    }
    return true;
}
