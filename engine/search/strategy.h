/* What a strategy is given, and what it must say about itself. */
#ifndef PZ_SEARCH_STRATEGY_H
#define PZ_SEARCH_STRATEGY_H

#include "search/solve.h"

/* One run of one strategy. */
typedef struct pz_search {
    /* The rules to search: the macro game where that serves, with any pruning already in place of
     * `successors`. Its start is not a goal. */
    pz_space space;
    const pz_search_settings *settings;
    struct pz_tables *tables;
    pz_budget *budget;
    bool first_path; /* ties go to the first solution in move order */
    bool cost_only;  /* the path may be left empty */

    /* The strategy fills in the statistics, the lower bound and any solution, whose path is in the
     * moves of `space`. */
    pz_result *result;
} pz_search;

typedef struct pz_strategy {
    const char *name;
    const char *summary;
    bool core_only; /* never give it the macro game */

    /* Optional. What the space lacks, as a noun phrase ("the sweep extension"), or NULL. */
    const char *(*lacks)(const pz_search *search);

    pz_status (*run)(pz_search *search);
} pz_strategy;

extern const pz_strategy pz_idastar, pz_sweep_strategy, pz_mpi;

#endif
