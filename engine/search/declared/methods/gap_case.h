/* One start, as the gap search sees it. Its pieces are numbered, so that equal ones can be told
 * apart, and the bonds are restated as pairs of those numbers. */
#ifndef PZ_SEARCH_DECLARED_METHODS_GAP_CASE_H
#define PZ_SEARCH_DECLARED_METHODS_GAP_CASE_H

#include "model/derived/gaps/gaps.h"
#include "support/budget.h"

/* Two numbered pieces that make a bond. */
typedef struct pz_couple {
    pz_pair pieces;
    uint8_t wanted; /* in the last couple of a bond: how many of them count; otherwise 0 */
} pz_couple;

typedef struct pz_gap_case {
    const pz_gaps *gaps;
    pz_gap_piece pieces[PZ_MOST_PLACES]; /* by number */
    uint8_t numbers[PZ_MOST_PLACES];     /* by place, at the start */

    /* Each number is its piece's place in the goal, and each action has an inverse. */
    bool is_two_sided;

    /* The first `single_count` are the only couples of their bonds. */
    PZ_ARRAY(pz_couple) couples;
    size_t single_count;

    /* The hubs serve if all couples are single, and no piece is in more than two. */
    bool has_hubs;
    uint8_t partners[PZ_MOST_PLACES][2]; /* padded with the piece itself */
    uint8_t is_couple[PZ_MOST_PLACES][PZ_MOST_PLACES];
} pz_gap_case;

/* It must be zeroed. A failure stops the budget. Free the couples either way. */
bool pz_gap_case_init(pz_gap_case *self, const pz_gaps *gaps, const uint64_t *start,
                      pz_budget *budget);

/* `numbers` is by place. */
bool pz_gap_case_is_solved(const pz_gap_case *self, const uint8_t *numbers);

#endif
