/* What each action does to the indices of a state into pattern databases: a fixed amount, and one
 * more for each variable that it reads or overwrites without knowing its value. */
#ifndef PZ_MODEL_DERIVED_PATTERNS_INDEX_CHANGES_H
#define PZ_MODEL_DERIVED_PATTERNS_INDEX_CHANGES_H

#include "model/derived/patterns/pattern_plan.h"

#define PZ_QUADS (PZ_MOST_PATTERNS / 4)

typedef uint32_t pz_index_quad __attribute__((vector_size(4 * sizeof(uint32_t))));

typedef union pz_indices {
    pz_index_quad quads[PZ_QUADS];
    uint32_t each[PZ_MOST_PATTERNS];
} pz_indices;

/* A change is as many quads as the indices need. */
typedef struct pz_change_table {
    const pz_index_quad *changes; /* by the value of the field */
    pz_field field;
} pz_change_table;

typedef struct pz_index_changes {
    pz_change_table *tables; /* at least one for each action; the first includes the fixed amount */
    uint32_t *first_table;   /* by action, and one more */
    pz_arena arena;
} pz_index_changes;

/* `weights` is by fact. False if memory ran out. Free the arena either way. */
bool pz_index_changes_init(pz_index_changes *changes, const pz_task *task,
                           const pz_indices *weights, size_t quads);

/* `state` is the one before the action. */
PZ_BY_WORDS void pz_indices_after(const pz_index_changes *changes, size_t action,
                                  const uint64_t *state, const pz_index_quad *before,
                                  pz_index_quad *after, size_t quads)
{
    const pz_change_table *table = changes->tables + changes->first_table[action];
    const pz_change_table *end = changes->tables + changes->first_table[action + 1];
    pz_index_quad sums[PZ_QUADS];
#pragma GCC unroll 4
    for (size_t quad = 0; quad < quads; quad++)
        sums[quad] = before[quad];
    do {
        const pz_index_quad *change =
            table->changes +
            (state[table->field.word] >> table->field.shift & table->field.mask) * quads;
#pragma GCC unroll 4
        for (size_t quad = 0; quad < quads; quad++)
            sums[quad] += change[quad];
    } while (++table < end);
#pragma GCC unroll 4
    for (size_t quad = 0; quad < quads; quad++)
        after[quad] = sums[quad];
}

#endif
