/* Runs the methods on a case in turns, as the standings say. The cases of one derivation share a
 * portfolio. [any thread] */
#ifndef PZ_SEARCH_DECLARED_PORTFOLIO_H
#define PZ_SEARCH_DECLARED_PORTFOLIO_H

#include "search/declared/method.h"
#include "search/declared/payback.h"
#include "search/declared/standings.h"

typedef struct pz_portfolio {
    pz_resources shared;

    pthread_mutex_t lock; /* over what follows */
    pz_standings standings;
    pz_payback payback; /* the cases since it was last weighed */
    uint64_t savings[PZ_SAVING_COUNT];
} pz_portfolio;

/* `state` is as for pz_derivation_new. NULL if memory ran out. */
pz_portfolio *pz_portfolio_new(const pz_task *task, const pz_switches *switches,
                               const uint64_t *state);

/* NULL is safe. */
void pz_portfolio_free(pz_portfolio *portfolio);

/* Solves from a state of the derivation's stepwise task that is no goal. The path is in declared
 * operators. It gives up once it has expanded about `most_expanded` states. */
pz_status pz_portfolio_solve(pz_portfolio *portfolio, pz_search *search, const uint64_t *start,
                             uint64_t most_expanded);

#endif
