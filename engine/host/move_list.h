/* The names of moves, and lists of them as people write them. */
#ifndef PZ_HOST_MOVE_LIST_H
#define PZ_HOST_MOVE_LIST_H

#include "host/case.h"

void pz_move_name(const pz_case *puzzle, pz_move move, char name[PZ_MOVE_NAME_SIZE]);

/* Adds the list to `plain`, cleaned as a file would be. Where moves are letters, it also writes out
 * run lengths ("3r", "2(dr)") and drops the "*" that marks a current position, unless the game uses
 * those characters for moves. What makes no sense stays, for the caller to refuse at its step. */
bool pz_moves_clean(const pz_setup *setup, pz_span list, pz_text *plain, pz_error *error);

/* Whether a move of this list may stand for one whose name differs only in letter case. */
bool pz_moves_may_fold_case(const pz_game *game, pz_span list);

/* Takes the first name off a list of moves; false if none is left. White space and commas separate
 * names, and letters need no separator. A name that is too long is cut, and marked with "...". */
bool pz_next_move_name(const pz_game *game, pz_span *list, char name[PZ_MOVE_NAME_SIZE]);

#endif
