/* Where a strategy gets its lower bounds: the better of the game's heuristic and the host's pattern
 * databases. */
#ifndef PZ_SEARCH_GUIDE_H
#define PZ_SEARCH_GUIDE_H

#include "patterns/patterns.h"
#include "search/strategy.h"

/* A zeroed guide estimates 0 everywhere, and need not be closed. */
typedef struct pz_guide {
    const pz_level *level;
    const pz_heuristic *heuristic; /* or NULL */
    pz_patterns patterns;
    bool open;
} pz_guide;

/* For pz_strategy.lacks. */
const char *pz_guide_lacks(const pz_search *search);

/* Takes what the space offers, if anything. False as pz_search_failure explains. Closing is safe
 * either way. */
bool pz_guide_open(pz_guide *guide, const pz_search *search);
void pz_guide_close(pz_guide *guide, const pz_search *search);

/* Builds larger pattern databases once the statistics show that they would pay. Estimates may then
 * change, and the old ones stay admissible. False as pz_search_failure explains. */
bool pz_guide_review(pz_guide *guide, const pz_search *search);

/* At most the cost left from `state`, or PZ_DEAD_END. [any thread] */
static inline pz_cost pz_guide_estimate(const pz_guide *guide, const void *state, void *scratch)
{
    pz_cost own = guide->heuristic ? guide->heuristic->estimate(guide->level, state, scratch) : 0;
    if (!guide->patterns.database)
        return own;
    pz_cost looked_up = pz_patterns_estimate(&guide->patterns, state);
    return looked_up > own ? looked_up : own;
}

#endif
