/* Practice, for a small board. The player plays thousands of games from the present position in its
 * head, by the real rules, and corrects a value function by each query's expected outcome
 * (temporal- difference search; Silver, Sutton and Mueller, 2012). The function is a sum of
 * weights, one for each feature of a position, and starts as the frozen model. */
#ifndef COINS_PRACTICE_H
#define COINS_PRACTICE_H

#include "coins.h"

/* Beyond this there is too much to learn within a game, and a plan does better. */
enum { PRACTICE_MAX_SIDE = 10 };

/* It starts as practice_size zeros. */
typedef struct practice practice;

size_t practice_size(const pz_level *level);
void practice_study(practice *notes, const pz_level *level, const position *now, int effort,
                    pz_host *host);
float practice_value(const practice *notes, const position *now);

#endif
