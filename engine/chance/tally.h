/* The costs of many games, summed up as they come. */
#ifndef PZ_CHANCE_TALLY_H
#define PZ_CHANCE_TALLY_H

#include <puzzle/game.h>

/* A zeroed tally is empty. */
typedef struct pz_tally {
    uint64_t games;
    double mean;
    double spread; /* the sum of the squared distances from the mean */
    pz_cost worst;
    uint64_t worst_game; /* the first of that cost, from 1 */
} pz_tally;

void pz_tally_add(pz_tally *tally, pz_cost cost);

/* Of the mean; 0 for a single game. */
double pz_tally_standard_error(const pz_tally *tally);

#endif
