/* A walker is a variable that says where someone is. Each action belongs to one walker: it requires
 * a value of that one, and says nothing of the others. */
#ifndef PZ_MODEL_DERIVED_WALKERS_H
#define PZ_MODEL_DERIVED_WALKERS_H

#include "model/task.h"

#define PZ_MOST_WALKERS 8

#define PZ_MOST_STOPS 64 /* places of one walker that tours can follow */

/* From one such place to another. */
typedef struct pz_stop_distances {
    uint32_t between[PZ_MOST_STOPS][PZ_MOST_STOPS];
} pz_stop_distances;

typedef struct pz_walkers {
    size_t count;
    uint32_t variables[PZ_MOST_WALKERS];
} pz_walkers;

/* It prefers few and large ones. There are none unless all actions only store constants. */
pz_walkers pz_walkers_find(const pz_task *task);

/* Its place in the list, or their count if the variable is no walker. */
size_t pz_walker_number(const pz_walkers *walkers, uint32_t variable);

static inline bool pz_is_walker(const pz_walkers *walkers, uint32_t variable)
{
    return pz_walker_number(walkers, variable) < walkers->count;
}

/* The variable of the one that the action belongs to, or PZ_NONE. */
uint32_t pz_walker_of(const pz_walkers *walkers, const pz_action *action);

/* For an action that requires a value of the walker, and only stores constants. */
uint32_t pz_place_after(const pz_action *action, uint32_t walker);

#endif
