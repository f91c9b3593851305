/* How far a position is from any other: the least moves of lone boxes that take each box to one of
 * the other's. */
#ifndef SOKOBAN_TARGET_H
#define SOKOBAN_TARGET_H

#include "box_search.h"

struct target *lay_out_target(const pz_level *level, arena *from);

/* `motion` is how boxes are to get to those of `state`. */
void set_target(const pz_level *level, const uint64_t *state, box_motion motion,
                struct target *target, box_search *search);

/* NO_WAY or more if the boxes cannot all get there. */
int64_t distance_to_target(const pz_level *level, const uint64_t *state, struct target *target);

int count_misplaced(const pz_level *level, const uint64_t *state, const struct target *target);

#endif
