/* Variables that only pass values among themselves never hold any that they did not start with, and
 * one that no action writes keeps its value. Leaving the other values out gives shorter states and
 * fewer actions. A tight narrowing also leaves out those that only illegal actions would store, as
 * far as that shows when no value is ever lost. It seldom serves another start.
 *
 * Values that no condition tells apart become one. */
#ifndef PZ_MODEL_DERIVED_REWRITING_NARROWING_H
#define PZ_MODEL_DERIVED_REWRITING_NARROWING_H

#include "model/task.h"

typedef struct pz_narrowing {
    const pz_task *from;
    pz_task *task;    /* its actions keep their origins; NULL if no value was left out */
    uint32_t *values; /* by fact: its value in the new task, or PZ_NONE */
} pz_narrowing;

/* It keeps the values of `state` and of the goals. If memory runs out, all. */
void pz_narrowing_init(pz_narrowing *narrowing, const pz_task *task, const uint64_t *state,
                       bool is_tight);
void pz_narrowing_free(pz_narrowing *narrowing);

/* The bits of a state after a tight narrowing, or SIZE_MAX if memory ran out. */
size_t pz_narrowest_bits(const pz_task *task, const uint64_t *state);

/* Changes a state of `from` in place. False if it has a value that was left out. */
bool pz_narrow(const pz_narrowing *narrowing, uint64_t *state);

#endif
