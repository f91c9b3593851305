/* What a strategy for games with dice must offer. One that fails sets the query's error. */
#ifndef PZ_CHANCE_STRATEGY_H
#define PZ_CHANCE_STRATEGY_H

#include "chance/player.h"
#include "chance/turn.h"

typedef struct pz_chance_strategy {
    const char *name;
    const char *summary;
    size_t workspace_size; /* the player's `workspace` starts as this many zeros */

    /* Optional: the work for a level, the work for a game, and the end of both. `finish` is called
     * even if `prepare` failed. */
    bool (*prepare)(pz_player *player);
    bool (*begin)(pz_player *player);
    void (*finish)(pz_player *player);

    /* There are two moves or more. */
    bool (*choose)(pz_player *player, const pz_walker *walker, size_t *index);
} pz_chance_strategy;

extern const pz_chance_strategy pz_expectimax, pz_exact;

/* Sets the query's error to the reason why the budget stopped. Returns false. */
bool pz_player_stopped(pz_player *player);

/* A turn's tree, with room for its values. */
typedef struct pz_outlook {
    pz_turn turn;
    double *values, *end_values;
    size_t capacity;
} pz_outlook;

/* Unfolds the turn from `state`, and counts the work against the budget. */
bool pz_outlook_open(pz_outlook *outlook, pz_player *player, const void *state);

/* Works out `values` once the caller has filled in `end_values`. */
static inline void pz_outlook_evaluate(pz_outlook *outlook)
{
    pz_turn_evaluate(outlook->turn.nodes, outlook->turn.node_count, outlook->end_values,
                     outlook->values);
}

void pz_outlook_free(pz_outlook *outlook);

#endif
