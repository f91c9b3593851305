/* What spreads over a level: the player's walks, and the freezing of boxes. */
#ifndef SOKOBAN_SPREAD_H
#define SOKOBAN_SPREAD_H

#include "workspace.h"

/* Sets `region` to the cells that can be walked to from `start`, and returns the first of them. */
int flood(const pz_level *level, const uint64_t *obstacles, int start, uint64_t *region,
          workspace *work);

/* Floods `work->reach` from the player, and records in `walked` and `came` the first shortest walk,
 * in move order, to each of its cells. */
void trace_walks(const pz_level *level, const uint64_t *state, workspace *work);

/* Sets `frozen` to the boxes that walls, dead squares and each other hold in place for good. False
 * if one of them is not on a goal, so that the state is lost. */
bool find_frozen(const pz_level *level, const uint64_t *state, uint64_t *frozen);

#endif
