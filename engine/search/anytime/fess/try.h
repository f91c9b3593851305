/* One try of feature space search (Shoham and Schaeffer, "The FESS Algorithm", 2020).
 *
 * States fall into cells by their first few features, and the cells take turns. For each feature,
 * an advisor picks one move that improves it. Within a cell, the path of least weight goes first.
 */
#ifndef PZ_SEARCH_ANYTIME_FESS_TRY_H
#define PZ_SEARCH_ANYTIME_FESS_TRY_H

#include "search/anytime/fess/advisors.h"
#include "search/anytime/fess/cells.h"
#include "search/anytime/fess/forest.h"

typedef struct pz_fess_variant {
    const pz_guidance *guidance;
    pz_feature_layout layout;
    unsigned unadvised_weight; /* of a move that no advisor picked */
    unsigned repeat_weight;    /* of a move, for each time that its cell has made the same change */
    bool forgives;             /* a path's weight counts only from where it entered its cell */
    bool favours_best_cells;   /* every other turn goes to one of them */
} pz_fess_variant;

/* How often each cell has tried a change is counted by hash, with collisions ignored. */
enum { PZ_FESS_REPEAT_BITS = 16 };

/* One serves for try after try. */
typedef struct pz_fess_try {
    /* Set these in a zeroed struct. */
    pz_search *search;
    pz_forest *forest;
    pz_successors *successors;
    pz_random *random;
    pz_fess_candidate *candidates; /* room for all the successors of a state */

    pz_id best;         /* the state of least features that it has expanded, or PZ_NO_ID */
    uint64_t idle_work; /* since then; about the number of states whose features were asked for */
    bool is_exhausted;
    bool has_met;
    pz_meeting meeting;

    /* Private. */
    pz_fess_variant variant;
    uint32_t number;
    uint64_t best_features;
    struct pz_fess_node *nodes; /* by id in the forest */
    size_t node_capacity;
    size_t candidate_count;
    pz_cells cells;
    bool is_favoured_turn;
    uint16_t repeats[1 << PZ_FESS_REPEAT_BITS];
} pz_fess_try;

static inline pz_forest_side pz_guidance_side(const pz_guidance *guidance)
{
    return guidance->goal ? PZ_GOAL_SIDE : PZ_START_SIDE;
}

/* The functions that return a bool give false as pz_search_failure explains. */

/* Forgets the last try. The states that it reached stay in the forest. */
bool pz_fess_try_begin(pz_fess_try *self, pz_fess_variant variant);

/* Starts from a state on this try's side of the forest, and from each of its ancestors. */
bool pz_fess_try_start_from(pz_fess_try *self, pz_id id);

/* Expands one state, unless none is left. */
bool pz_fess_try_step(pz_fess_try *self);

void pz_fess_try_free(pz_fess_try *self);

#endif
