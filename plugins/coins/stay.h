/* The piece's stay on one cell, solved in full: the value of each pattern that it can make around
 * itself, where leaving is worth the frozen value times the worth of every change left behind. */
#ifndef COINS_STAY_H
#define COINS_STAY_H

#include "worth.h"

/* The model is changed on the way, and put back. */
void stay_solve(float values[PATTERNS], model *frozen, const worth *changes, int cell);

#endif
