/* A potential is a weight on each fact, such that no action raises their sum by more than a fixed
 * rate times its cost. What a state's sum lacks of a goal's then bounds the cost left. At a rate of
 * 0, any lack is a dead end: that is a pagoda function. A linear program finds the weights that are
 * best for one state (Pommerening and others, 2015), and they are checked in whole numbers. */
#ifndef PZ_MODEL_DERIVED_LINEAR_POTENTIALS_H
#define PZ_MODEL_DERIVED_LINEAR_POTENTIALS_H

#include "model/task.h"

#include <puzzle/ext/heuristic.h>

#define PZ_MOST_POTENTIALS 32

#define PZ_SUM_OCTETS (PZ_MOST_POTENTIALS / 8)

typedef int16_t pz_sum_octet __attribute__((vector_size(8 * sizeof(int16_t))));

/* One for each potential. They are small enough that any two can be added. */
typedef union pz_sums {
    pz_sum_octet octets[PZ_SUM_OCTETS];
    int16_t each[PZ_MOST_POTENTIALS];
} pz_sums;

/* Several side by side. A zeroed one, with `task` set, has none. */
typedef struct pz_potentials {
    pz_sums at_goal;
    const pz_task *task;
    pz_sums *weights; /* by fact */
    pz_sums *gains;   /* by action: the most that it adds to each sum */
    uint32_t rates[PZ_MOST_POTENTIALS];
    size_t count;
} pz_potentials;

void pz_potentials_free(pz_potentials *potentials);

/* Roughly the steps that one linear program takes, or UINT64_MAX if the task does not suit. */
uint64_t pz_potentials_price(const pz_task *task);

/* Adds the potential that is best for the state, if that beats those there are, and there is room.
 * With `only_dead_ends`, one of rate 0 or none. Adds the number of steps to `work`. */
bool pz_potentials_learn(pz_potentials *potentials, const uint64_t *state, bool only_dead_ends,
                         uint64_t *work);

/* Writes by how much each sum exceeds that of the goal. */
void pz_potentials_surplus(const pz_potentials *potentials, const uint64_t *state,
                           pz_sums *surplus);

/* The surplus after an action is at most what this writes. */
static inline void pz_potentials_add(const pz_potentials *potentials, const pz_sums *surplus,
                                     size_t action, pz_sums *after)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < PZ_SUM_OCTETS; i++)
        after->octets[i] = surplus->octets[i] + potentials->gains[action].octets[i];
}

/* For potentials that are all of rate 0, and at least one. */
static inline bool pz_potentials_forbid(const pz_potentials *potentials, const pz_sums *surplus,
                                        size_t action)
{
    pz_sum_octet signs = { 0 };
#pragma GCC unroll 4
    for (size_t i = 0; i < PZ_SUM_OCTETS; i++)
        signs |= surplus->octets[i] + potentials->gains[action].octets[i];
    uint64_t halves[2];
    memcpy(halves, &signs, sizeof halves);
    return (halves[0] | halves[1]) & UINT64_C(0x8000800080008000);
}

pz_cost pz_potentials_estimate(const pz_potentials *potentials, const uint64_t *state);

#endif
