/* A trial cannot show what a search from both ends would do with a far larger perimeter. But where
 * all moves cost the same and layers grow steadily, the lengths of the solutions so far tell. */
#ifndef PZ_SEARCH_DECLARED_PAYBACK_H
#define PZ_SEARCH_DECLARED_PAYBACK_H

#include "search/declared/stores/perimeter.h"

#define PZ_LONGEST_FORESEEN 63 /* moves */
#define PZ_FEWEST_FORESEEN 4   /* cases */

/* Some cases that other methods have solved. Zero it to start. */
typedef struct pz_payback {
    uint64_t cases, work;
    uint32_t lengths[PZ_LONGEST_FORESEEN + 1]; /* how many had each; the last counts longer ones */
} pz_payback;

void pz_payback_note(pz_payback *payback, uint64_t moves, uint64_t work);

/* The work to spend on the perimeter, if so many more cases like those would then take far less in
 * all. Otherwise 0. It takes the perimeter's lock. */
uint64_t pz_payback_investment(const pz_payback *payback, pz_perimeter *perimeter, uint64_t cases);

#endif
