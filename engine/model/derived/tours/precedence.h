/* What must come before what, in all that some roots lead to. Each subgoal in turn is forbidden,
 * and the walker then does all that he can, as if he could be everywhere at once and nothing were
 * ever undone. */
#ifndef PZ_MODEL_DERIVED_TOURS_PRECEDENCE_H
#define PZ_MODEL_DERIVED_TOURS_PRECEDENCE_H

#include "model/derived/tours/tours.h"

typedef struct pz_precedence {
    uint64_t needed;                    /* the subgoals that every solution has done at its end */
    uint64_t waiting[PZ_MOST_SUBGOALS]; /* by subgoal: those that cannot be done before it */
    uint32_t sites[PZ_MOST_SUBGOALS];   /* as a subgoal's own, but of the ways that come first */
} pz_precedence;

/* The roots lie end to end. */
void pz_precedence_init(pz_precedence *precedence, const pz_tours *tours, const uint64_t *roots,
                        size_t count);

#endif
