/* Proofs that a start has no solution, from linear algebra.
 *
 * Write a state as a vector with a 1 for each fact that holds. Each action adds one of a few
 * vectors to it, so the difference between a start and a goal that it reaches is a sum of those,
 * modulo any prime. Modulo a large one that finds counts that never change. Modulo 2 it finds
 * colourings; and where the state is a permutation, the parity of that is one more entry of the
 * vector. */
#ifndef PZ_MODEL_DERIVED_LINEAR_INVARIANTS_H
#define PZ_MODEL_DERIVED_LINEAR_INVARIANTS_H

#include "model/derived/linear/span.h"
#include "model/derived/rewriting/groups.h"
#include "support/budget.h"

/* Variables that hold one token each. */
typedef struct pz_arrangement {
    uint32_t *token_of; /* by fact, or PZ_NONE; NULL if there is no arrangement */
    uint32_t *variables;
    size_t count;
} pz_arrangement;

typedef struct pz_invariants {
    const pz_task *task;
    pz_modular_span counts;   /* the last column is the cost */
    pz_modular_span parities; /* the last column is the parity of the arrangement */
    pz_arrangement arrangement;
    uint64_t work; /* of testing one state, in rough nanoseconds */
} pz_invariants;

/* Roughly the steps that deriving them takes, or UINT64_MAX if the task is too large. */
uint64_t pz_invariants_price(const pz_task *task);

/* False if memory ran out, or the budget stopped. */
bool pz_invariants_derive(pz_invariants *invariants, const pz_task *task, const pz_groups *tokens,
                          pz_arena *arena, pz_budget *budget);

bool pz_invariants_refute(const pz_invariants *invariants, const uint64_t *state);

#endif
