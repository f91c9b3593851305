/* Two facts are mutex if no state that a start leads to has both. The pairs that may hold together
 * are worked out as if no pair were ever lost (Haslum and Geffner, 2000). */
#ifndef PZ_MODEL_DERIVED_MUTEXES_H
#define PZ_MODEL_DERIVED_MUTEXES_H

#include "model/task.h"

#define PZ_MOST_MUTEX_FACTS 1024

typedef struct pz_fact_set {
    uint64_t bits[PZ_MOST_MUTEX_FACTS / 64];
} pz_fact_set;

typedef struct pz_mutexes {
    const pz_task *task;
    pz_fact_set reached;
    pz_fact_set company[]; /* by fact: those that may hold with it */
} pz_mutexes;

/* NULL if that takes too long, or memory ran out. Free it with pz_memory_free. */
pz_mutexes *pz_mutexes_find(const pz_task *task, const uint64_t *start);

/* Whether they are true of this state too, and so of all that it leads to. */
bool pz_mutexes_hold(const pz_mutexes *mutexes, const uint64_t *state);

/* Writes the facts that may hold where the action is legal. Conditions on the variables that
 * `ignored` marks do not count; it may be NULL. False if it is never legal. */
bool pz_mutexes_allow(const pz_mutexes *mutexes, const pz_action *action, const bool *ignored,
                      pz_fact_set *allowed);

#endif
