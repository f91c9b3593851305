#include "search/anytime/fess/advisors.h"

pz_feature_layout pz_feature_layout_of(const pz_guidance *guidance)
{
    enum { MAX_BITS = 32 };
    unsigned bits = 64 / guidance->feature_count;
    pz_feature_layout layout = { .count = guidance->feature_count,
                                 .axis_count = guidance->axis_count,
                                 .bits = bits < MAX_BITS ? bits : MAX_BITS };
    for (unsigned feature = 0; feature < layout.count; feature++)
        layout.order[feature] = (uint8_t)feature;
    return layout;
}

uint64_t pz_features_pack(const pz_feature_layout *layout, const uint32_t *values)
{
    uint64_t packed = 0, most = ((uint64_t)1 << layout->bits) - 1;
    for (unsigned i = 0; i < layout->count; i++) {
        uint64_t value = values[layout->order[i]];
        packed |= (value < most ? value : most) << (64 - (i + 1) * layout->bits);
    }
    return packed;
}

pz_fess_candidate *pz_advisor_pick(const pz_feature_layout *layout, unsigned feature,
                                   uint64_t before, pz_fess_candidate *candidates, size_t count)
{
    unsigned axes = layout->axis_count;
    uint64_t own = pz_features_mask(layout, feature + 1) & ~pz_features_mask(layout, feature);
    uint64_t kept = pz_features_mask(layout, feature < axes ? feature : axes);
    pz_fess_candidate *best = NULL;
    for (pz_fess_candidate *child = candidates; child < candidates + count; child++)
        if ((child->features & own) < (before & own) &&
            (child->features & kept) <= (before & kept) &&
            (!best || child->features < best->features))
            best = child;
    return best;
}

static bool is_better(const pz_fess_candidate *one, const pz_fess_candidate *other)
{
    if (one->advised != other->advised)
        return one->advised;
    return one->features != other->features ? one->features < other->features
                                            : one->index < other->index;
}

pz_fess_candidate pz_candidates_take_best(pz_fess_candidate *candidates, size_t *count)
{
    pz_fess_candidate *best = candidates;
    for (pz_fess_candidate *other = best + 1; other < candidates + *count; other++)
        best = is_better(other, best) ? other : best;
    pz_fess_candidate taken = *best;
    *best = candidates[--*count];
    return taken;
}
