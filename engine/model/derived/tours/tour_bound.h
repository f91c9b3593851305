/* For one search: the sum over the walkers of whichever bound on tours suits each better. */
#ifndef PZ_MODEL_DERIVED_TOURS_TOUR_BOUND_H
#define PZ_MODEL_DERIVED_TOURS_TOUR_BOUND_H

#include "model/derived/tours/crossings.h"
#include "model/derived/tours/spanning_tree.h"

typedef struct pz_walker_bound {
    bool counts_crossings;
    pz_crossings crossings;
    pz_spanning spanning;
} pz_walker_bound;

typedef struct pz_tour_bound {
    uint64_t work;            /* of one estimate, in rough nanoseconds */
    uint32_t estimates, wins; /* since it was last reviewed */
    size_t count;
    pz_walker_bound walkers[];
} pz_tour_bound;

/* It is sound only for what can be reached from the roots, which lie end to end. NULL if memory ran
 * out. Free it with pz_memory_free. */
pz_tour_bound *pz_tour_bound_new(const pz_tours *tours, size_t count, const uint64_t *roots,
                                 size_t root_count);

pz_cost pz_tour_bound_estimate(pz_tour_bound *bound, const uint64_t *state);

/* Notes whether an estimate was of use. Frees the bound and returns NULL once fewer than one in
 * `estimates_per_win` have been for a while. */
pz_tour_bound *pz_tour_bound_review(pz_tour_bound *bound, bool has_won, uint32_t estimates_per_win);

#endif
