#include "model/derived/tours/tour_bound.h"

enum { WORK_PER_SUBGOAL = 8, WORK_PER_CUT = 10, ESTIMATES_PER_REVIEW = 1024 };

pz_tour_bound *pz_tour_bound_new(const pz_tours *tours, size_t count, const uint64_t *roots,
                                 size_t root_count)
{
    pz_tour_bound *bound = pz_memory_alloc(tours->task->arena.memory, 1,
                                           sizeof *bound + count * sizeof *bound->walkers);
    for (; bound && bound->count < count; tours++) {
        pz_walker_bound *own = &bound->walkers[bound->count++];
        pz_precedence precedence;
        pz_precedence_init(&precedence, tours, roots, root_count);
        pz_spanning_init(&own->spanning, tours, precedence.needed, roots);
        pz_crossings_init(&own->crossings, tours, &precedence);
        own->counts_crossings = pz_crossings_estimate(&own->crossings, roots) >
                                pz_spanning_estimate(&own->spanning, roots);
        bound->work += own->counts_crossings ? WORK_PER_CUT * own->crossings.cut_count
                                             : WORK_PER_SUBGOAL * tours->subgoal_count;
    }
    return bound;
}

pz_cost pz_tour_bound_estimate(pz_tour_bound *bound, const uint64_t *state)
{
    pz_cost sum = 0;
    for (pz_walker_bound *own = bound->walkers; own < bound->walkers + bound->count; own++) {
        pz_cost part = own->counts_crossings ? pz_crossings_estimate(&own->crossings, state)
                                             : pz_spanning_estimate(&own->spanning, state);
        if (part == PZ_DEAD_END)
            return part;
        sum += part;
    }
    return sum;
}

pz_tour_bound *pz_tour_bound_review(pz_tour_bound *bound, bool has_won, uint32_t estimates_per_win)
{
    bound->wins += has_won;
    if (++bound->estimates < ESTIMATES_PER_REVIEW)
        return bound;
    if (bound->wins * estimates_per_win < bound->estimates) {
        pz_memory_free(bound);
        return NULL;
    }
    bound->estimates = bound->wins = 0;
    return bound;
}
