/* Taking a case into the terms of a derivation, and its solution back out; and what several methods
 * ask of the shared resources. A function that fails has stopped the budget. */
#ifndef PZ_SEARCH_DECLARED_INSTANCE_H
#define PZ_SEARCH_DECLARED_INSTANCE_H

#include "search/declared/method.h"

/* The start is borrowed. Freeing is safe either way. */
bool pz_instance_init(pz_instance *instance, pz_search *search, pz_resources *shared,
                      const uint64_t *stepwise_start);
void pz_instance_free(pz_instance *instance);

static inline bool pz_instance_is_composed(const pz_instance *instance)
{
    return instance->derivation->rewriting.walks.task;
}

/* Counts states in the statistics, and against the budget. */
static inline bool pz_instance_spend(pz_instance *instance, uint64_t expanded, uint64_t generated)
{
    instance->search->result->statistics.expanded += expanded;
    instance->search->result->statistics.generated += generated;
    return pz_meter_spend(&instance->meter, (int64_t)expanded);
}

/* How many times the work done so far may be spent on tables, in view of the cases ahead. */
int64_t pz_instance_leverage(const pz_instance *instance);

void pz_instance_grant_databases(pz_instance *instance, int64_t work);

/* The work at which the first potential is worth its price, or UINT64_MAX. */
uint64_t pz_instance_first_lesson(const pz_instance *instance);

bool pz_instance_grow_perimeter(pz_instance *instance, size_t widest);

/* The largest databases that the credit allows, or NULL if none cover the case. */
const pz_databases *pz_instance_databases(pz_instance *instance);

/* A trail is the states of a solution from a root on, each up to symmetry. */
bool pz_trail_add(pz_instance *instance, pz_states *trail, const uint64_t *state);

/* Adds the states from the root of `tree` to `id`. */
bool pz_trail_add_branch(pz_instance *instance, pz_states *trail, const pz_tree *tree, pz_id id);

/* Adds the way to a goal from the last state, which is a goal or lies in the perimeter. The
 * perimeter's lock is held. */
bool pz_trail_add_approach(pz_instance *instance, pz_states *trail);

/* Makes the result's path the cheapest that follows the trail, whose states it may replace by
 * images. */
bool pz_trail_follow(pz_instance *instance, pz_states *trail);

#endif
