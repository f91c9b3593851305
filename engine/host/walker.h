/* Plays moves one at a time, and always knows the legal ones. */
#ifndef PZ_HOST_WALKER_H
#define PZ_HOST_WALKER_H

#include "host/move_list.h"
#include "host/shared_names.h"
#include "host/space.h"

typedef struct pz_walker {
    pz_space space;
    void *state;
    pz_successors legal;
    pz_cost cost; /* stays at UINT64_MAX once it passes PZ_COST_MAX */
    size_t steps;
    bool folds_case;
    pz_interpretation meant; /* of the last list, which began at step `list_start` */
    size_t list_start;
    char refusal[200]; /* why the game left a move out of `legal`; empty if it did not */
} pz_walker;

/* Stands at the space's start. A failure stops the budget. Freeing is safe either way. */
bool pz_walker_init(pz_walker *walker, const pz_space *space);
void pz_walker_free(pz_walker *walker);

/* Jumps to `state`, leaving the cost and the count of steps as they are. */
void pz_walker_place(pz_walker *walker, const void *state);

/* Plays the legal move at `index`. */
void pz_walker_take(pz_walker *walker, size_t index);

/* Both return false, and stay in place, if the move is not legal. */
bool pz_walker_play(pz_walker *walker, pz_move move);
bool pz_walker_play_named(pz_walker *walker, const char *name, pz_move *move);

/* Readies the walker for a user's list of moves, and adds that to `plain`, for pz_next_move_name.
 */
bool pz_walker_take_list(pz_walker *walker, pz_span list, pz_text *plain);

static inline bool pz_walker_at_goal(const pz_walker *walker)
{
    return walker->space.is_goal(walker->space.level, walker->state);
}

/* Adds why the move called `name` cannot be played where the walker stands. */
void pz_walker_explain(const pz_walker *walker, const char *name, pz_text *reason);

#endif
