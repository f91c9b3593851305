/* Where every action is always legal, and each effect reads one variable, a few table rows give all
 * the successors of a state at once: each slice of the state adds its part to every one of them. */
#ifndef PZ_MODEL_DERIVED_FANOUT_H
#define PZ_MODEL_DERIVED_FANOUT_H

#include "model/task.h"

/* Two words of the successors. */
typedef uint64_t pz_word_pair __attribute__((vector_size(16), aligned(8)));

#define PZ_MOST_SLICES 32

typedef struct pz_fanout {
    size_t slice_count; /* 0 if the task does not suit */
    size_t row_pairs;
    pz_field slices[PZ_MOST_SLICES];
    pz_word_pair *rows[PZ_MOST_SLICES]; /* by the value of the slice */
    pz_arena arena;
} pz_fanout;

/* If memory runs out, the task does not suit. */
void pz_fanout_init(pz_fanout *fanout, const pz_task *task);
void pz_fanout_free(pz_fanout *fanout);

/* The words that may be overwritten after the last successor. */
#define PZ_FANOUT_OVERRUN 8

/* Writes the result of each action, end to end. */
void pz_fanout_expand(const pz_fanout *fanout, const uint64_t *state, uint64_t *successors);

#endif
