/* For puzzles whose actions only permute the variables: a row or ring of places, such that each
 * action parts few of the neighbours in it. */
#ifndef PZ_MODEL_DERIVED_GAPS_CHAIN_H
#define PZ_MODEL_DERIVED_GAPS_CHAIN_H

#include "model/task.h"

/* The places are the variables, and then two anchors for the ends of a row, which never move. */
#define PZ_MOST_PLACES 128
#define PZ_ANCHORS 2

typedef struct pz_permutation {
    uint8_t sources[PZ_MOST_PLACES]; /* by place: where its content comes from */
    uint8_t targets[PZ_MOST_PLACES]; /* and where it goes */
} pz_permutation;

typedef struct pz_pair {
    uint8_t a, b;
} pz_pair;

typedef struct pz_chain {
    pz_pair pairs[PZ_MOST_PLACES];
    size_t count;
    size_t most_parted; /* by one action */
    bool is_directed;   /* a pair that is turned round counts as parted */
    bool linked[PZ_MOST_PLACES][PZ_MOST_PLACES];
} pz_chain;

/* False unless the action is always legal, and only permutes the variables. */
bool pz_permutation_read(pz_permutation *permutation, const pz_action *action);

/* `actions` are those of the task, here and below. */
bool pz_place_moves(const pz_task *task, const pz_permutation *actions, uint8_t place);

/* Looks among the variables of one size for the chain with the most pairs for each that is parted.
 * False if it finds none with several. */
bool pz_chain_find(pz_chain *chain, const pz_task *task, const pz_permutation *actions,
                   uint32_t size);

#endif
