/* A method is a search on a compiled task that can stop after any amount of work and go on later,
 * so that several can be tried on one case. Work is counted in rough nanoseconds. */
#ifndef PZ_SEARCH_DECLARED_METHOD_H
#define PZ_SEARCH_DECLARED_METHOD_H

#include "model/derived/derivation.h"
#include "model/derived/linear/potentials.h"
#include "search/declared/stores/perimeter.h"
#include "search/declared/stores/regions.h"

/* What the derivations have saved, for --stats. Bounds count the states that they cut off. */
typedef enum pz_saving {
    PZ_SAVED_BY_INVARIANTS, /* starts */
    PZ_SAVED_BY_REGIONS,    /* starts */
    PZ_SAVED_BY_PERIMETER,  /* starts whose solution ran through it */
    PZ_SAVED_BY_PATTERNS,
    PZ_SAVED_BY_GAPS,
    PZ_SAVED_BY_TOURS,
    PZ_SAVED_BY_POTENTIALS,
    PZ_SAVED_BY_FAILURES,
    PZ_SAVING_COUNT
} pz_saving;

/* What the cases of one derivation share. */
typedef struct pz_resources {
    pz_derivation *derivation;
    pz_perimeter perimeter;
    pz_regions regions;
    _Atomic uint64_t cases; /* that have begun */
    /* The work granted to pattern databases since they last grew, and the cases begun till then. */
    _Atomic int64_t database_grants;
    _Atomic uint64_t database_cases;
    struct pz_failures *_Atomic failures; /* of dfs, while no search has them */
} pz_resources;

/* One case, in the terms of the derivation. */
typedef struct pz_instance {
    pz_search *search;
    pz_resources *shared;
    const pz_derivation *derivation;
    const pz_task *task;
    const uint64_t *stepwise_start;
    uint64_t cases_ahead; /* that are expected to use the same resources */

    /* Where walks are composed a search begins at any of several states, each at some cost.
     * Otherwise there is one, at no cost. */
    pz_states roots;
    PZ_ARRAY(pz_cost) root_costs;

    const pz_databases *databases; /* the largest that are known to cover the roots, or NULL */
    int64_t database_grants;       /* the part of those of the resources that came from this case */
    uint32_t *legal;               /* room for the successors of one state */
    pz_meter meter;
    uint64_t savings[PZ_SAVING_COUNT];
} pz_instance;

typedef enum pz_run_status {
    PZ_UNFINISHED,
    PZ_FOUND,   /* the result's path, in declared operators, is optimal, and `bound` is its cost */
    PZ_REFUTED, /* there is no solution */
    PZ_STOPPED  /* the budget says why */
} pz_run_status;

/* One method at work on one case. */
typedef struct pz_run {
    pz_instance *instance;
    void *state; /* the method's own, zeroed at first */
    uint64_t work;
    pz_cost bound; /* proved */
    uint64_t stored;
} pz_run;

typedef struct pz_task_method {
    const char *strategy; /* the general strategy that it is a form of */
    const char *why;
    size_t state_size;

    /* Whether it can serve the case now. It may spend credit on becoming able to. */
    bool (*is_ready)(pz_instance *instance);
    /* Optional. Lets the tables that it shares with other cases grow by so much work. */
    void (*grant)(pz_instance *instance, int64_t work);

    bool (*begin)(pz_run *run);
    /* Returns once `work` has passed `limit`. */
    pz_run_status (*advance)(pz_run *run, uint64_t limit);
    /* It is called even if `begin` failed. */
    void (*end)(pz_run *run);
} pz_task_method;

extern const pz_task_method pz_gap_method, pz_dfs_method, pz_idastar_method, pz_astar_method,
    pz_bidirectional_method;

/* NULL is safe. */
void pz_failures_free(struct pz_failures *failures);

#endif
