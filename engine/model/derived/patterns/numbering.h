/* A number for each state of a small task: its values as digits, with the first variable as the
 * lowest. States are of one word, and no action copies. */
#ifndef PZ_MODEL_DERIVED_PATTERNS_NUMBERING_H
#define PZ_MODEL_DERIVED_PATTERNS_NUMBERING_H

#include "model/derived/patterns/index_changes.h"

typedef struct pz_numbering {
    const pz_task *task;
    size_t digits; /* the variables after these are 0 */
    size_t count;
    bool is_identity;
    pz_index_changes changes;
} pz_numbering;

/* False if memory ran out. Freeing is safe either way, and on a zeroed one. */
bool pz_numbering_init(pz_numbering *numbering, const pz_task *task, size_t digits);
void pz_numbering_free(pz_numbering *numbering);

size_t pz_number_of_state(const pz_numbering *numbering, uint64_t state);

static inline uint64_t pz_state_of_number(const pz_numbering *numbering, size_t number)
{
    if (numbering->is_identity)
        return number;
    const pz_task *task = numbering->task;
    uint64_t state = 0;
    for (uint32_t variable = 0, rest = (uint32_t)number; variable < numbering->digits; variable++) {
        state |= (uint64_t)(rest % task->sizes[variable]) << task->fields[variable].shift;
        rest /= task->sizes[variable];
    }
    return state;
}

/* The number of the state that an action leads to from `state`, whose own is `number`. */
static inline size_t pz_number_after(const pz_numbering *numbering, size_t action, uint64_t state,
                                     size_t number)
{
    pz_index_quad index = { (uint32_t)number };
    pz_indices_after(&numbering->changes, action, &state, &index, &index, 1);
    return index[0];
}

#endif
