/* Applying and undoing moves on one working position, with an estimate that follows each move. It
 * makes idastar several times faster.
 *
 * A position is the plugin's own form of a state: it need not be small or canonical. On reaching
 * one, the plugin offers its moves, each with the estimate after it. The engine applies only those
 * that fit its bound, and undoes them in the opposite order. The plugin promises:
 *
 *   1. The offers are the moves of `successors`, with the same costs and in the same order. `apply`
 *      may leave out a move that leads straight back to the state before, and any call may leave
 *      out a move after which no goal can be reached.
 *   2. After `enter`, `apply` and `undo`, `save` gives the state that the rules give.
 *   3. An estimate is at most the cost left from the state that it is for.
 *   4. Offers depend only on the database, the state entered and the moves applied and not undone.
 *
 * The engine keeps no states here, so it cannot see that it walks in circles: a level with cycles
 * and no solution ends only at a limit. Mark such a level in its shape, or let the extension's
 * `prepare` decline the levels that may be such. No move may be free. */
#ifndef PUZZLE_EXT_IN_PLACE_H
#define PUZZLE_EXT_IN_PLACE_H

#include <puzzle/ext/abstraction.h>

#define PZ_EXT_IN_PLACE "in-place/1"

typedef struct pz_choice {
    pz_cost cost;
    pz_cost estimate; /* after the move; at most PZ_COST_MAX */
    uint64_t note;    /* the plugin's own, such as what `apply` and `undo` must change */
    pz_move move;
} pz_choice;

/* The engine's buffer for choices, with room for `max_successors` more. */
typedef struct pz_offers {
    pz_choice *next;
    pz_cost allowance; /* the most that a choice's cost and estimate may add up to */
    pz_cost excess;    /* the least by which an offer went over */
    uint64_t count;    /* of all offers, kept or not */
} pz_offers;

/* Keeps the choice if it fits the allowance. Whether it does is too hard for a processor to guess,
 * so there is no branch here. */
static inline void pz_offer(pz_offers *offers, pz_move move, pz_cost cost, pz_cost estimate,
                            uint64_t note)
{
    pz_cost fits = cost + estimate <= offers->allowance;
    pz_cost excess = (cost + estimate - offers->allowance) | (0 - fits);
    pz_choice *choice = offers->next;
    offers->excess = excess < offers->excess ? excess : offers->excess;
    offers->count++;
    offers->next = choice + fits;
    choice->cost = cost;
    choice->estimate = estimate;
    choice->note = note;
    choice->move = move;
}

/* All are required, and all are [any thread]. Each thread has a position of its own, aligned to 64
 * bytes. */
typedef struct pz_in_place {
    size_t (*position_size)(const pz_level *level);

    /* Sets a zeroed position to `state` and offers its moves. `database` is NULL, or a plan of this
     * level's abstraction, for the estimates to use; it lasts as long as the position. */
    void (*enter)(const pz_level *level, void *position, const void *state,
                  const pz_database *database, pz_offers *offers);

    /* Plays a choice that was offered in this position, and offers the moves that follow it. */
    void (*apply)(const pz_level *level, void *position, const pz_choice *choice,
                  pz_offers *offers);

    /* Takes back the last choice that was applied. */
    void (*undo)(const pz_level *level, void *position, const pz_choice *choice);

    /* Writes the position's state over zeros. The engine asks where the estimate is 0, to test for
     * the goal. */
    void (*save)(const pz_level *level, const void *position, void *state);
} pz_in_place;

#endif
