/* For puzzles whose actions only permute the variables: a row or ring of places, such that each
 * action parts few of the neighbours in it. */
#ifndef PZ_MODEL_DERIVED_GAPS_CHAIN_H
#define PZ_MODEL_DERIVED_GAPS_CHAIN_H

#include "model/derived/pieces.h"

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

/* Looks for the chain with the most pairs for each that is parted, among the places whose pieces
 * can best be told apart. False if it finds none with several. */
bool pz_chain_find(pz_chain *chain, const pz_pieces *pieces);

#endif
