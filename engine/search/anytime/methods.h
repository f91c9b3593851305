/* The searches that anytime takes turns between. */
#ifndef PZ_SEARCH_ANYTIME_METHODS_H
#define PZ_SEARCH_ANYTIME_METHODS_H

#include "search/strategy.h"

/* What a method works with. It stays in place from the first turn to the last. */
typedef struct pz_method_run {
    /* Aimed like anytime's own search, but with a budget and a result of its own. A solution is
     * left in the moves of this search's space, which the method may change. */
    pz_search search;
    pz_space core;
    const pz_result *best; /* what anytime knows so far */
    uint64_t effort;       /* roughly the states to expand; the method sets any limit */
    unsigned copy;         /* 0, or more for the further copies of a method that has them */

    void *state;   /* the method's, between turns */
    bool is_spent; /* set by a method that more effort would not help */
} pz_method_run;

typedef struct pz_anytime_method {
    pz_status (*take_turn)(pz_method_run *run);
    bool (*suits)(const pz_method_run *run); /* optional; whether the game has what it needs */
    /* Only for a method that resumes where it stopped: frees its `state`. Its turns are kept short.
     */
    void (*release)(void *state);

    /* Its part of the time, beside the other methods': until there is a solution, and after. */
    double finding_share, improving_share;

    uint64_t first_effort;
    unsigned growth; /* of the effort from turn to turn, for a method that starts afresh */
    bool repeats;    /* after a turn that brought a better solution, the effort stays */
    bool has_copies; /* each thread runs one, and they take different courses */
    bool proves;     /* its solutions are optimal */
} pz_anytime_method;

enum { PZ_ANYTIME_METHODS = 5 };
extern const pz_anytime_method pz_anytime_methods[PZ_ANYTIME_METHODS];

#endif
