/* The walks from one particular state. They lead from a start into a composed task, and turn a
 * solution of that task back into single steps. */
#ifndef PZ_MODEL_DERIVED_REWRITING_EXCURSION_H
#define PZ_MODEL_DERIVED_REWRITING_EXCURSION_H

#include "model/derived/rewriting/walks.h"

/* One way from a state of the first task to one of the composed task. */
typedef struct pz_leg {
    uint64_t cost;
    uint32_t walker;
    uint32_t place; /* where the walk ends */
    uint32_t event; /* the action that follows it, or PZ_NONE */
} pz_leg;

/* All the legs of one walker from one state. Use one for any number of states in turn. */
typedef struct pz_excursion {
    PZ_ARRAY(pz_leg) legs;
    uint64_t *costs; /* by place */
    uint32_t *previous,
        *taken; /* by place: the place and the action before it on a cheapest walk */

    /* Private. */
    const pz_walks *walks;
    uint32_t *queue, *legal;
    uint8_t *marks;
    pz_arena arena;
} pz_excursion;

/* Both return false if memory ran out. Freeing is safe either way. */
bool pz_excursion_init(pz_excursion *excursion, const pz_walks *walks);
bool pz_excursion_survey(pz_excursion *excursion, uint32_t walker, const uint64_t *state);
void pz_excursion_free(pz_excursion *excursion);

/* The state after a leg, in the first task and in the composed one. */
void pz_leg_follow(const pz_walks *walks, const pz_leg *leg, const uint64_t *state, uint64_t *after,
                   uint64_t *composed);

#endif
