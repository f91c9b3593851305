/* What a strategy is given, and what it must say about itself. A new strategy is one file that
 * defines a pz_strategy, and one row in PZ_STRATEGIES. It may build on these parts:
 *
 *   closed/state.h          hashing, comparing and copying states
 *   closed/store.h          a number for each state
 *   closed/graph.h          the cheapest known path to each state
 *   heuristics/evaluator.h  lower bounds, from the heuristic and pattern databases
 *   open/open_list.h        a priority queue
 *   best_first.h            the main loop of A* and its relatives
 *   parallel/hda.h          the same on many threads or ranks
 *   first_optimal_path.h    the first optimal path in move order
 *   plugins/strategy_host.h all of the above, as a strategy plugin sees them
 *   layers.h                breadth-first layers, on many threads
 *
 * A part that fails returns false, having set the query's error or stopped its budget. The strategy
 * then returns pz_search_failure, which is the status for whichever of the two it was.
 */
#ifndef PZ_SEARCH_STRATEGY_H
#define PZ_SEARCH_STRATEGY_H

#include "search/solve.h"
#include "support/names.h"

struct pz_layer_counts;
typedef struct pz_search pz_search;

/* One run of one strategy. */
struct pz_search {
    /* The rules to search: the macro game where that serves, with any pruning already in place of
     * `successors`. Its start is not a goal. */
    pz_space space;
    pz_successors_fn *unpruned; /* what pruning replaced, or NULL */
    const pz_search_settings *settings;
    struct pz_tables *tables;
    pz_budget *budget;
    pz_cost max_cost;     /* solutions that cost more are of no use; at most PZ_COST_MAX */
    bool first_path;      /* ties go to the first solution in move order */
    bool cost_only;       /* the path may be left empty, if the space is the core rules */
    bool no_statistics;   /* nobody reads them */
    unsigned other_ranks; /* that share the search, and whose work the statistics include */
    bool own_tables;      /* what other searches have built must not change this one's course */

    pz_heuristic_use *heuristic_use; /* as in the request */
    bool has_estimated;    /* set by the evaluator, so that the solution is held against it */
    bool was_inconclusive; /* set by pz_search_inconclusive */

    /* Optional; see pz_search_should_yield. */
    bool (*should_yield)(void *context, const pz_search *search);
    void *yield_context;

    /* The strategy adds to the statistics, and fills in any solution, whose path is in the moves of
     * `space`. The status and `strategy` are set for it, and so is `optimal`: a solution is optimal
     * if the strategy has proved its cost a lower bound. */
    pz_result *result;
};

typedef struct pz_strategy {
    const char *name;
    const char *summary;
    bool satisficing;  /* it settles for a solution that may not be optimal */
    bool counts_moves; /* its solutions are optimal only if every move costs 1 */
    bool core_only;    /* never give it the macro game */
    bool resumable;    /* it heeds search.checkpoint */
    bool unpruned;     /* never give it pruned successors */

    /* Optional, from PZ_NAMES. The keys of [search] that it heeds and not all strategies do. */
    const char *const *heeds;

    /* Optional. What the space lacks, as a noun phrase ("the sweep extension"), or NULL. */
    const char *(*lacks)(const pz_search *search);

    pz_status (*run)(pz_search *search);

    /* In place of `run`, for a strategy that runs others. It completes the result itself. */
    void (*run_others)(const pz_request *request, pz_result *result);

    /* Optional. Stands in for pz_explore, given the core rules and a zeroed counts. */
    pz_status (*explore)(pz_search *search, struct pz_layer_counts *counts);
} pz_strategy;

/* The table of strategies: X(name) stands for pz_name_strategy. */
#define PZ_STRATEGIES(X) \
    X(bfs)               \
    X(dijkstra)          \
    X(astar)             \
    X(idastar)           \
    X(bidirectional)     \
    X(sweep)             \
    X(dfs)               \
    X(greedy)            \
    X(wastar)            \
    X(beam)              \
    X(anytime)           \
    X(bnb)               \
    X(mpi)

#define PZ_DECLARE_STRATEGY(name) extern const pz_strategy pz_##name##_strategy;
PZ_STRATEGIES(PZ_DECLARE_STRATEGY)

/* NULL if there is none of that name. */
const pz_strategy *pz_strategy_find(const char *name);

/* Whether strategies differ in heeding this key of [search], and if so whether this one does. */
bool pz_key_depends_on_strategy(const char *key);
bool pz_strategy_heeds(const pz_strategy *strategy, const char *key);

/* A search of the request's own space. Clears the query's error. */
pz_search pz_search_begin(const pz_request *request, pz_result *result);

/* The space with all its moves. */
pz_space pz_search_unpruned(const pz_search *search);

/* Says in the query's error that `user` cannot do without `lack`, unless it has a better reason. */
pz_status pz_search_refuse(const pz_search *search, const char *user, const char *lack);

/* Adds a warning to the case. Not while other threads are at work on it. */
PZ_PRINTF(2, 3) void pz_search_warn(const pz_search *search, const char *format, ...);

/* How many threads may work at once, if each takes `bytes` more. Together they get so small a part
 * of the memory that is left that they do not crowd out the states. At least 1. */
unsigned pz_search_most_threads(const pz_search *search, size_t bytes);

/* A budget for playing through a solution, which is worth a moment beyond any limit. Ending it
 * passes any stop on to the search's own budget. */
pz_budget pz_search_overtime(const pz_search *search);
void pz_search_end_overtime(const pz_search *search, const pz_budget *overtime);

/* Declares the result's path a solution that costs `cost`. Returns PZ_STATUS_SOLVED. */
pz_status pz_search_solved(pz_search *search, pz_cost cost);

/* The same, and records that no solution costs less. */
pz_status pz_search_solved_optimally(pz_search *search, pz_cost cost);

/* Plays a path as far as it is legal, to learn what it costs and whether it solves the level. A
 * failure stops the budget. */
bool pz_search_play(const pz_search *search, const pz_path *path, pz_cost *cost, bool *solves);

/* As pz_search_solved, but plays the path to learn its cost, and so may fail. */
pz_status pz_search_price(pz_search *search);

/* Records that no solution costs less than `bound`, unless more is known already. False, with the
 * budget stopped, if that is past search.max_cost. */
bool pz_search_prove(pz_search *search, pz_cost bound);

/* The status after a failure: PZ_STATUS_ERROR if the query has an error other than a limit, or else
 * PZ_STATUS_LIMIT. */
pz_status pz_search_failure(const pz_search *search);

/* Whether the game has refused to work out a move, so that nothing is proved. If so, the query's
 * error is set to the game's reason. */
bool pz_search_was_refused(const pz_search *search);

/* Whether `auto` would rather try another strategy; this one then returns PZ_STATUS_GAVE_UP. Those
 * that it watches ask now and then, on one thread and with the statistics up to date. */
static inline bool pz_search_should_yield(const pz_search *search)
{
    return search->should_yield && search->should_yield(search->yield_context, search);
}

/* Blames the plugin unless the `count` steps from one state keep the promises of the shape: how
 * many there may be, and what they may cost. */
bool pz_steps_check(const pz_space *space, const pz_step *steps, size_t count);

/* The status of a search that has proved that no solution is within `max_cost`. */
pz_status pz_search_too_costly(pz_search *search);

/* The status of a search that met only paths beyond `max_cost`, but did not look for the cheapest.
 * A strategy that does is then run in its place. */
pz_status pz_search_inconclusive(pz_search *search);

#endif
