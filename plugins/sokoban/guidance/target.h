/* A position that a search heads for, and how far others are from it. */
#ifndef SOKOBAN_TARGET_H
#define SOKOBAN_TARGET_H

#include "box_search.h"

struct target *lay_out_target(const pz_level *level, arena *from);

/* `motion` is how boxes are to get to those of `state`. */
void set_target(const pz_level *level, const uint64_t *state, box_motion motion, struct target *aim,
                box_search *search);

/* The fewest moves that take each box, as if it were alone, to one of the target's. NO_WAY or more
 * if they cannot all get there. */
int64_t distance_to_target(const pz_level *level, const uint64_t *state, struct target *aim);

int count_misplaced(const pz_level *level, const uint64_t *state, const struct target *aim);

/* The cells whose boxes are worth moving, until the next call. Most targets, at random, allow only
 * those near to where `state` differs. That spares the search the moves that have no bearing. */
const uint64_t *cells_in_focus(const pz_level *level, const uint64_t *state, struct target *aim);

#endif
