/* A path through some subgoals costs at least a spanning tree of them, and the ways to the first
 * and from the last. A penalty on each one adds the same to every such path, and well-chosen
 * penalties make the tree look more like one (Held and Karp, 1970). */
#ifndef PZ_MODEL_DERIVED_TOURS_SPANNING_TREE_H
#define PZ_MODEL_DERIVED_TOURS_SPANNING_TREE_H

#include "model/derived/tours/tours.h"

#define PZ_TREES_KEPT 4096

/* The penalties for one search, and the trees that it has worked out lately. */
typedef struct pz_spanning {
    const pz_tours *tours;
    uint64_t needed; /* the subgoals that count */
    int64_t penalties[PZ_MOST_SUBGOALS];
    /* The cheaper direction, with both penalties; and in the low bits the first index. */
    int64_t links[PZ_MOST_SUBGOALS][PZ_MOST_SUBGOALS];
    struct {
        uint64_t left;
        int64_t cost;
    } trees[PZ_TREES_KEPT];
} pz_spanning;

/* Chooses the penalties that suit `state`, in a zeroed bound. It is sound where those subgoals are
 * needed. */
void pz_spanning_init(pz_spanning *bound, const pz_tours *tours, uint64_t needed,
                      const uint64_t *state);

pz_cost pz_spanning_estimate(pz_spanning *bound, const uint64_t *state);

#endif
