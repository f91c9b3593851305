/* What a search of the quick macro game may use in place of its successors. Each is a callback of
 * pz_guidance. */
#ifndef SOKOBAN_MACRO_PUSHES_H
#define SOKOBAN_MACRO_PUSHES_H

#include <puzzle/game.h>

/* Of the boxes in the target's focus. The more boxes a level has, the shorter these are. */
void short_pushes(const pz_level *level, const void *state, pz_successors *out);
void short_pulls(const pz_level *level, const void *state, pz_successors *out);

/* There is one for each region that the full goals leave to the player. */
bool solved_position(const pz_level *level, uint64_t index, void *state, void *scratch);

#endif
