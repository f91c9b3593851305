/* Whether a heuristic saves more than it costs. While A* runs, this notes what it took to prove
 * some of its lower bounds. Much later, so that the question is cheap by comparison, it lets a
 * search with no heuristic try to prove as much with no more work. Work is counted both in nodes,
 * which repeat from run to run, and in time, which alone shows that a heuristic is slow. */
#ifndef PZ_SEARCH_HEURISTICS_PAYOFF_H
#define PZ_SEARCH_HEURISTICS_PAYOFF_H

#include "search/strategy.h"

/* Zero it, and set `blind`. */
typedef struct pz_payoff {
    const pz_strategy *blind; /* it uses no heuristic, and proves bounds on the same space */
    /* Optional. The seconds that this thread has worked, or 0 while that is not worth asking. */
    double (*clock)(const pz_search *search);

    /* Private. */
    struct {
        uint64_t earlier; /* the expansions of strategies that ran before A* */
        uint64_t due;     /* the count at which there is next something to do; 0 at first */
        pz_cost last_bound;
        pz_cost bound; /* of the milestone; 0 while none is noted */
        uint64_t expanded;
    } nodes;
    struct {
        uint64_t next_look; /* as a count of expansions */
        double started, due;
        struct pz_milestone {
            pz_cost bound; /* one beyond what A* had proved, or 0 */
            double seconds;
        } older, newer;
    } time;
    uint64_t trial_nodes; /* that the blind search expanded last time */
    bool is_poor;
} pz_payoff;

/* For A* to ask before each expansion, always on the same thread. True from when the blind search
 * has kept up. */
bool pz_payoff_is_poor(pz_payoff *self, const pz_search *search);

#endif
