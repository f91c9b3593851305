/* The steps that turn a declared task into the one that is searched. Each works on the result of
 * the one before, and several rest on a start, so the result need not serve every other. */
#ifndef PZ_MODEL_DERIVED_REWRITING_REWRITING_H
#define PZ_MODEL_DERIVED_REWRITING_REWRITING_H

#include "model/derived/multiset.h"
#include "model/derived/rewriting/avatar.h"
#include "model/derived/rewriting/census.h"
#include "model/derived/rewriting/implications.h"
#include "model/derived/rewriting/narrowing.h"
#include "model/derived/rewriting/product.h"
#include "model/derived/rewriting/recoding.h"
#include "model/derived/rewriting/walks.h"
#include "model/switches.h"

typedef struct pz_rewriting {
    const pz_task *declared;
    const pz_task *stepwise; /* after all but the walks: each action is one declared move */

    pz_narrowing narrowing;
    pz_recoding merged, dual;
    pz_avatar avatar;
    pz_product product;
    pz_implications implications;
    pz_census census;
    pz_task *safe; /* without the actions that lead into traps, or NULL */
    size_t trapped_actions;
    pz_task *sorted; /* or NULL */
    pz_walks walks;
    pz_multiset multiset; /* none where walks are composed */
} pz_rewriting;

/* `declared` is a start. A step that runs out of memory is left out. */
void pz_rewriting_init(pz_rewriting *self, const pz_task *task, const pz_switches *switches,
                       const uint64_t *declared);
void pz_rewriting_free(pz_rewriting *self);

/* Writes the state of `stepwise` for a declared state. False if the rewriting does not serve it. */
bool pz_rewrite_state(const pz_rewriting *self, const uint64_t *state, uint64_t *stepwise);

#endif
