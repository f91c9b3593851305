/* Blocks of memory that are freed together. A failure is remembered, so that a caller can make
 * several requests and test `failed` once, before it uses any of them. */
#ifndef PZ_MODEL_ARENA_H
#define PZ_MODEL_ARENA_H

#include "support/budget.h"

/* Set `memory` in a zeroed arena. */
typedef struct pz_arena {
    pz_memory *memory;
    bool failed;

    /* Private. */
    void **blocks;
    size_t count, capacity;
} pz_arena;

/* A zeroed block, aligned to 64 bytes, or NULL. */
void *pz_arena_alloc(pz_arena *arena, size_t count, size_t size);

/* Points `pointer` at `count` zeroed items of its type. */
#define PZ_ARENA_NEW(arena, pointer, count) \
    ((pointer) = pz_arena_alloc(arena, count, sizeof *(pointer)))

/* Leaves it empty, and fit for use. */
void pz_arena_free(pz_arena *arena);

/* A growing array, whose `items` its owner frees with pz_memory_free. A zeroed one is empty. */
#define PZ_ARRAY(type)          \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Appends an item. False if memory ran out. */
#define PZ_ARRAY_PUSH(memory, array, ...)                                             \
    (((array).count < (array).capacity ||                                             \
      pz_memory_reserve(memory, &(array).items, &(array).capacity, (array).count + 1, \
                        sizeof *(array).items)) &&                                    \
     ((array).items[(array).count++] = (__VA_ARGS__), true))

/* Makes room for `needed` items. A failure stops the budget. */
#define PZ_ARRAY_RESERVE(budget, array, needed) \
    ((needed) <= (array).capacity ||            \
     pz_budget_reserve(budget, &(array).items, &(array).capacity, needed, sizeof *(array).items))

#endif
