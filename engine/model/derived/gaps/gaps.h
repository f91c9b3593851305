/* The gap heuristic (Helmert, 2010), on any chain. A goal has certain pieces side by side, and a
 * state has a gap for each such pair that it lacks. An action that parts only k pairs of neighbours
 * closes at most k gaps. */
#ifndef PZ_MODEL_DERIVED_GAPS_GAPS_H
#define PZ_MODEL_DERIVED_GAPS_GAPS_H

#include "model/derived/gaps/chain.h"
#include "model/derived/move_pruning.h"

#define PZ_MOST_HUBS 2

/* Sets of actions, and rows with a byte for each, come in whole groups of so many. */
#define PZ_ACTION_GROUP 64

/* Two pieces that some goal has side by side. */
typedef struct pz_bond {
    pz_piece_name a, b;
    uint32_t wanted; /* the most times that any goal has them so */
} pz_bond;

/* Pairs of places before an action, which are neighbours only before it, and only after it. */
typedef struct pz_rewiring {
    pz_pair parted, joined;
} pz_rewiring;

typedef struct pz_gaps {
    const pz_task *task;
    pz_pieces pieces;
    pz_chain chain;
    size_t places, groups;

    pz_bond *bonds; /* in order */
    size_t bond_count;
    size_t wanted; /* every goal has at least so many pairs that are bonds */

    /* By two places and then by action: 1 if their contents are neighbours after it. */
    uint8_t *meetings;

    /* Where an action parts one pair, and the pair that it joins holds one of a few places, the
     * hubs. Otherwise there are none. */
    size_t hub_count;
    uint8_t hubs[PZ_MOST_HUBS];
    uint64_t *joining[PZ_MOST_HUBS]; /* by the other place: a set of actions */
    pz_rewiring *rewirings;          /* by action */

    /* By action, if each has an inverse and there is one goal; or else NULL. */
    uint16_t *inverses;

    /* By the last action, and then for none: the set of those that may follow it. The second is for
     * the inverses of a solution, which come in the opposite order. */
    uint64_t *followers[2];
    pz_arena arena;
} pz_gaps;

/* NULL if the task has no such bound worth using, or memory ran out. */
pz_gaps *pz_gaps_derive(const pz_task *task);

/* NULL is safe. */
void pz_gaps_free(pz_gaps *gaps);

/* Fills in the followers. */
void pz_gaps_prune(pz_gaps *gaps, const pz_move_pruning *pruning);

/* Writes the piece at each place. False if the goal leaves some open. */
bool pz_gaps_unpack_goal(const pz_gaps *gaps, const pz_action *goal, pz_piece_name *pieces);

/* The number of the bond of two pieces in this order, or PZ_NONE. */
uint32_t pz_gaps_bond_of(const pz_gaps *gaps, pz_piece_name a, pz_piece_name b);

/* The neighbours that are bonds, each as often as it is wanted at most. */
size_t pz_gaps_count_bonds(const pz_gaps *gaps, const pz_piece_name *pieces);

uint64_t pz_gaps_estimate(const pz_gaps *gaps, const uint64_t *state);

#endif
