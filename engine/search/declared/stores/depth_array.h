/* A breadth-first search that has reached a good part of all states goes on in an array with the
 * depth of each. It keeps no hashes, no links, and only the states of two layers. */
#ifndef PZ_SEARCH_DECLARED_STORES_DEPTH_ARRAY_H
#define PZ_SEARCH_DECLARED_STORES_DEPTH_ARRAY_H

#include "search/declared/stores/tree.h"

#define PZ_DEEPEST (UINT16_MAX - 2)
#define PZ_MOST_RANK_SLICES 8

typedef struct pz_depth_array {
    /* By rank. The depths are small until they must be large, and the other is NULL. */
    uint64_t *seen;
    uint8_t *small_depths;
    uint16_t *large_depths;

    size_t count; /* of the states that are seen */
    pz_states layer, next_layer;
    size_t done;                /* the states of `layer` that are expanded */
    uint32_t depth;             /* of `layer`; it must not be expanded beyond PZ_DEEPEST */
    size_t expanded, generated; /* by the last call */

    /* Private. */
    const pz_task *task;
    const pz_orbits *orbits;
    size_t slice_count; /* 0 if a state is its own rank */
    pz_field slices[PZ_MOST_RANK_SLICES];
    uint32_t *ranks[PZ_MOST_RANK_SLICES]; /* by the value of the slice */
    uint32_t *legal;
    pz_arena arena;
} pz_depth_array;

/* The number of ranks, or SIZE_MAX if the task does not suit. */
size_t pz_depth_array_size(const pz_task *task);

/* Takes over the search of a layered tree. A failure stops the budget. Freeing is safe either way,
 * and on a zeroed array. */
bool pz_depth_array_init(pz_depth_array *array, const pz_tree *tree, pz_budget *budget);
void pz_depth_array_free(pz_depth_array *array);

static inline size_t pz_depth_rank(const pz_depth_array *array, uint64_t state)
{
    size_t rank = array->slice_count ? 0 : state;
    for (size_t i = 0; i < array->slice_count; i++)
        rank += array->ranks[i][state >> array->slices[i].shift & array->slices[i].mask];
    return rank;
}

/* PZ_NONE for a state that is not seen. */
static inline uint32_t pz_depth_of(const pz_depth_array *array, uint64_t state)
{
    size_t rank = pz_depth_rank(array, state);
    if (!pz_bit_test(array->seen, rank))
        return PZ_NONE;
    return array->large_depths ? array->large_depths[rank] : array->small_depths[rank];
}

/* Expands some states of the layer, which must not be empty. A failure stops the budget, and leaves
 * the array as it was. */
bool pz_depth_array_advance(pz_depth_array *array, pz_budget *budget);

/* The work of the last call, in rough nanoseconds. */
static inline uint64_t pz_depth_array_work(const pz_depth_array *array)
{
    return array->task->action_matcher.work * array->expanded / 2 +
           (4 + pz_orbits_work(array->orbits)) * array->generated;
}

#endif
