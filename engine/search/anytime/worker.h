/* One of anytime's methods, and the account by which it gets its share of the time. */
#ifndef PZ_SEARCH_ANYTIME_WORKER_H
#define PZ_SEARCH_ANYTIME_WORKER_H

#include "search/anytime/methods.h"

#define PZ_MOST_EFFORT ((uint64_t)1 << 56)

typedef struct pz_anytime_worker {
    const pz_anytime_method *method;
    pz_method_run run;
    bool is_active; /* it has a share, and is neither spent nor out of memory */
    bool is_busy;   /* in a turn */
    enum { PZ_WORKER_UNSET, PZ_WORKER_FINDING, PZ_WORKER_IMPROVING } phase;

    /* For one turn. */
    pz_budget budget;
    pz_result result;
    pz_result known; /* a copy of the best solution and the bound */

    /* Private. */
    uint64_t effort;      /* for the next turn */
    double share;         /* of the time, before any credit */
    double seconds;       /* that it has had */
    double credit;        /* 1 for each turn that improved the solution, halved at each turn */
    double per_effort;    /* seconds, in the last turn */
    uint64_t last_effort; /* that a new turn must exceed to be of use */
} pz_anytime_worker;

/* Gives it a new share, if it is of use: at the start, and again once `search` has a solution. */
void pz_anytime_worker_enter_phase(pz_anytime_worker *self, const pz_search *search,
                                   const pz_space *core);

/* Frees what the method keeps between turns. */
void pz_anytime_worker_release(pz_anytime_worker *self);

/* Sets the effort of the next turn. Returns the time that it will then have had for each unit of
 * its share, or infinity if no turn that ends by the deadline would be of use. */
double pz_anytime_worker_plan(pz_anytime_worker *self, double deadline);

void pz_anytime_worker_charge(pz_anytime_worker *self, double seconds, bool has_improved);

#endif
