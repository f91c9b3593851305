#include "chance/tally.h"

/* Welford's method, which loses no digits to cancellation. */
void pz_tally_add(pz_tally *tally, pz_cost cost)
{
    double distance = (double)cost - tally->mean;
    tally->mean += distance / (double)++tally->games;
    tally->spread += distance * ((double)cost - tally->mean);
    if (tally->games == 1 || cost > tally->worst) {
        tally->worst = cost;
        tally->worst_game = tally->games;
    }
}

/* Newton's method from above, since the engine does without libm. */
static double square_root(double square)
{
    for (double root = square + 1;;) {
        double better = (root + square / root) / 2;
        if (better >= root)
            return root;
        root = better;
    }
}

double pz_tally_standard_error(const pz_tally *tally)
{
    double games = (double)tally->games;
    return tally->spread > 0 ? square_root(tally->spread / (games - 1) / games) : 0;
}
