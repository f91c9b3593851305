/* Freeze deadlocks: boxes that can never move again. */
#ifndef SOKOBAN_FREEZE_H
#define SOKOBAN_FREEZE_H

#include "../level.h"

/* Sets `frozen` to the boxes that walls, dead squares and each other hold in place for good. False
 * if one of them is not on a goal, so that the state is lost. */
bool find_frozen(const pz_level *level, const uint64_t *state, uint64_t *frozen);

/* A quick test. If it holds for the box that was just pushed, that push has frozen nothing. */
static inline bool is_plainly_loose(const pz_level *level, const uint64_t *state, int box)
{
    for (int axis = 0; axis < AXES; axis++) {
        int step = level->step[axis_way(axis)];
        if (has_cell(level->loose[axis], box) && !has_cell(state, box - step) &&
            !has_cell(state, box + step))
            return true;
    }
    return false;
}

#endif
