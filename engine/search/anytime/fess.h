/* Feature space search, as a series of tries. How long one takes depends wildly on details, so many
 * short ones, each a little different, do better than a long one.
 *
 * The game's guidances get a try each in turn, forward or backward. A try that can be aimed goes on
 * from the best state on its side, and heads for the best on the other, until the two sides meet.
 */
#ifndef PZ_SEARCH_ANYTIME_FESS_H
#define PZ_SEARCH_ANYTIME_FESS_H

#include "search/strategy.h"

#include <puzzle/ext/guidance.h>

typedef struct pz_fess pz_fess;

/* `search` must stay where it is. Copies with different numbers take different courses. NULL as
 * pz_search_failure explains. */
pz_fess *pz_fess_new(pz_search *search, const pz_guidance *guidance, unsigned copy);

/* Looks for a solution, and leaves its moves in the result without a cost. After a stop at the node
 * limit it can be called again. It gives up, rather than prove anything. */
pz_status pz_fess_run(pz_fess *self);

void pz_fess_free(pz_fess *self);

#endif
