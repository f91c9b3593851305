/* Anytime's methods take turns, and share the best solution and the bound. Spare cores take turns
 * too, so that several methods run at once. */
#ifndef PZ_SEARCH_ANYTIME_TURNS_H
#define PZ_SEARCH_ANYTIME_TURNS_H

#include "search/attempt.h"

/* Goes on from the solution and the bound that the result has, if any, and from the request's
 * `start_from`. It leaves the best of them there, in core moves, though that may cost more than
 * search.max_cost. Returns whether a method has proved it optimal, or that there is none. A failure
 * sets the request's error or stops its budget. */
bool pz_anytime_take_turns(const pz_request *request, pz_result *result, bool seeks_proof);

static inline bool pz_result_meets_bound(const pz_result *result)
{
    return result->has_solution && result->lower_bound >= result->cost;
}

#endif
