/* Running one strategy on a request: choosing the rules that it searches, and checking its answer.
 */
#ifndef PZ_SEARCH_ATTEMPT_H
#define PZ_SEARCH_ATTEMPT_H

#include "search/strategy.h"

typedef struct pz_attempt {
    pz_search search; /* first, so that it leads back here; its space is the one last aimed at */
    pz_space core;

    /* Private. */
    pz_space macro;
    enum { PZ_MACRO_UNASKED, PZ_MACRO_ABSENT, PZ_MACRO_READY } macro_state;
    uint64_t probed; /* the most states that `auto` has looked for an end among */
} pz_attempt;

pz_attempt pz_attempt_begin(const pz_request *request, pz_result *result);

/* Aims at the macro game. False if there is none that may be used. */
bool pz_attempt_aim_at_macro(pz_attempt *attempt);

/* Aims at the rules that suit the strategy best. Returns NULL, or else what they all lack. */
const char *pz_attempt_aim(pz_attempt *attempt, const pz_strategy *strategy);

/* Runs the strategy where the attempt is aimed, and completes the result. A solution that the
 * result has already stays, unless a better one turns up. */
void pz_attempt_run(pz_attempt *attempt, const pz_strategy *strategy);

/* Picks strategies and runs them, until one ends for a reason other than memory. */
void pz_attempt_auto(pz_attempt *attempt);

#endif
