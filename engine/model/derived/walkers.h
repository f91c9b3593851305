/* A walker is a variable that says where someone is. Each action belongs to one walker: it requires
 * a value of that one, and says nothing of the others. */
#ifndef PZ_MODEL_DERIVED_WALKERS_H
#define PZ_MODEL_DERIVED_WALKERS_H

#include "model/task.h"

#define PZ_MOST_WALKERS 8

typedef struct pz_walkers {
    size_t count;
    uint32_t variables[PZ_MOST_WALKERS];
} pz_walkers;

/* It prefers few and large ones. There are none unless all actions only store constants. */
pz_walkers pz_walkers_find(const pz_task *task);

bool pz_is_walker(const pz_walkers *walkers, uint32_t variable);

/* The variable of the one that the action belongs to, or PZ_NONE. */
uint32_t pz_walker_of(const pz_walkers *walkers, const pz_action *action);

/* For an action that requires a value of the walker, and only stores constants. */
uint32_t pz_place_after(const pz_action *action, uint32_t walker);

#endif
