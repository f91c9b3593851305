/* Where a hero must let time pass, a search would as soon have it pace up and down as wait. */
#ifndef PZ_VIEW_REPLAY_CALM_H
#define PZ_VIEW_REPLAY_CALM_H

#include "search/solve.h"

/* Swaps the path of an optimal result for one of the same cost, to the same state, on which the
 * hero changes cell as seldom as it can without leaving the cells of the first. The path stays if
 * that takes too long to find, or if the settings or the game ask for the first of equal solutions.
 */
void pz_calm_solution(const pz_request *request, pz_result *result);

#endif
