/* How feature space search ranks the children of a state. */
#ifndef PZ_SEARCH_ANYTIME_FESS_ADVISORS_H
#define PZ_SEARCH_ANYTIME_FESS_ADVISORS_H

#include <puzzle/ext/guidance.h>

/* A state's features are packed into one word, the first at the top, so that less is better. */
typedef struct pz_feature_layout {
    uint8_t order[PZ_MAX_FEATURES]; /* the game's number for each */
    unsigned count, axis_count;
    unsigned bits; /* of each */
} pz_feature_layout;

/* As the game gives them. */
pz_feature_layout pz_feature_layout_of(const pz_guidance *guidance);

uint64_t pz_features_pack(const pz_feature_layout *layout, const uint32_t *values);

/* The bits of the first `count` features. */
static inline uint64_t pz_features_mask(const pz_feature_layout *layout, unsigned count)
{
    return count ? UINT64_MAX << (64 - count * layout->bits) : 0;
}

typedef struct pz_fess_candidate {
    uint64_t features;
    uint32_t index; /* among the successors */
    bool advised;
} pz_fess_candidate;

/* The advice for one feature: the best candidate that improves it from `before`, and gives up
 * nothing on the axes that precede it. NULL if there is none. */
pz_fess_candidate *pz_advisor_pick(const pz_feature_layout *layout, unsigned feature,
                                   uint64_t before, pz_fess_candidate *candidates, size_t count);

/* Removes the best of `*count` candidates, of which there must be one. The advised come first. */
pz_fess_candidate pz_candidates_take_best(pz_fess_candidate *candidates, size_t *count);

#endif
