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

#define PZ_MOST_PARTNERS 32
#define PZ_MOST_COUNTED_BONDS 63

/* How to find the actions that close gaps. */
typedef enum pz_gap_tactic {
    PZ_BY_TALLY, /* judge them all at once */
    PZ_BY_HUBS,  /* all couples are single, and no piece is in more than two */
    PZ_BY_COUNTS /* by hubs too, but pieces are alike, so a bond may be there too often */
} pz_gap_tactic;

typedef struct pz_gap_case {
    const pz_gaps *gaps;
    pz_piece_name pieces[PZ_MOST_PLACES]; /* by number */
    uint8_t numbers[PZ_MOST_PLACES];      /* by place, at the start */

    /* Each number is its piece's place in the goal, and each action has an inverse. */
    bool is_two_sided;

    /* The first `single_count` are the only couples of their bonds. */
    PZ_ARRAY(pz_couple) couples;
    size_t single_count;

    pz_gap_tactic tactic;

    /* The rest is by number, and not for the tally. A bond is given as 1, or under PZ_BY_COUNTS as
     * 1 more than its index; 0 is none. */
    uint8_t bond_of[PZ_MOST_PLACES][PZ_MOST_PLACES];
    uint8_t partners[PZ_MOST_PLACES][PZ_MOST_PARTNERS]; /* padded with the piece itself */
    uint8_t partner_count[PZ_MOST_PLACES];
} pz_gap_case;

/* It must be zeroed. A failure stops the budget. Free the couples either way. */
bool pz_gap_case_init(pz_gap_case *self, const pz_gaps *gaps, const uint64_t *start,
                      pz_budget *budget);

/* `numbers` is by place. */
bool pz_gap_case_is_solved(const pz_gap_case *self, const uint8_t *numbers);

#endif
