#include "model/derived/patterns/numbering.h"

bool pz_numbering_init(pz_numbering *numbering, const pz_task *task, size_t digits)
{
    *numbering = (pz_numbering){ task, digits, 1, true };
    pz_indices *weights = pz_memory_alloc(task->arena.memory, task->fact_count, sizeof *weights);
    if (!weights)
        return false;
    for (uint32_t variable = 0; variable < digits; variable++) {
        for (uint32_t value = 0; value < task->sizes[variable]; value++)
            weights[pz_fact(task, variable, value)].each[0] = value * (uint32_t)numbering->count;
        numbering->is_identity &= numbering->count == (size_t)1 << task->fields[variable].shift;
        numbering->count *= task->sizes[variable];
    }
    bool made = pz_index_changes_init(&numbering->changes, task, weights, 1);
    pz_memory_free(weights);
    return made;
}

void pz_numbering_free(pz_numbering *numbering)
{
    pz_arena_free(&numbering->changes.arena);
}

size_t pz_number_of_state(const pz_numbering *numbering, uint64_t state)
{
    size_t number = 0;
    for (size_t variable = numbering->digits; variable-- > 0;)
        number = number * numbering->task->sizes[variable] +
                 pz_state_get(numbering->task, &state, variable);
    return number;
}
