/* The ways in which the engine may look for a quick solution: forward by a packing order, or from
 * either end toward a position that it has reached from the other. */
#include "../extensions.h"
#include "features.h"
#include "macro_pushes.h"
#include "scratch.h"

bool prepare_guidance(pz_level *level, pz_host *host)
{
    if (!offer_macro_pushes(level, host))
        return false;
    guidance_tables *tables = pz_alloc(host, 1, sizeof *tables);
    for (supply source = 0; source < SUPPLY_COUNT; source++)
        tables->orders[source] = plan_packing(level, source, host);
    tables->hotspots = find_hotspots(level, host);
    level->guidance = tables;
    return true;
}

/* The features as one number, in pushes, for the searches that make one push at a time. */
static uint64_t guess(const pz_level *level, const void *state, void *scratch)
{
    const unsigned weights[PLAN_FEATURES] = {
        [OUT_OF_PLAN] = 12, [STAGES_LEFT] = 12, [REGIONS] = 4,
        [CLOSED_LOOPS] = 2, [BLOCKERS] = 2,     [DISTANCE] = 1,
    };
    uint32_t values[PLAN_FEATURES];
    measure_by_plan(level, state, FROM_STARTS, values, workspace_in(level, scratch));
    uint64_t sum = 0;
    for (feature each = 0; each < PLAN_FEATURES; each++)
        sum += (uint64_t)weights[each] * values[each];
    return sum;
}

const pz_guidance push_guidance = { .guess = guess };

static bool is_lost(const pz_level *level, const void *state, void *scratch)
{
    quick_scratch *parts = quick_scratch_in(level, scratch);
    return bound.estimate(level, state, parts->work) == PZ_DEAD_END ||
           (level->options.corrals &&
            has_corral_deadlock(level, state, parts->deadlocks, parts->work));
}

static void from_starts(const pz_level *level, const void *state, uint32_t *values, void *scratch)
{
    measure_by_plan(level, state, FROM_STARTS, values, quick_scratch_in(level, scratch)->work);
}

static void from_basin(const pz_level *level, const void *state, uint32_t *values, void *scratch)
{
    measure_by_plan(level, state, FROM_BASIN, values, quick_scratch_in(level, scratch)->work);
}

static void aim_pushes(const pz_level *level, const void *target, void *scratch)
{
    quick_scratch *parts = quick_scratch_in(level, scratch);
    set_target(level, target, BY_PUSHING, parts->target, &parts->search);
}

static void aim_pulls(const pz_level *level, const void *target, void *scratch)
{
    quick_scratch *parts = quick_scratch_in(level, scratch);
    set_target(level, target, BY_PULLING, parts->target, &parts->search);
}

enum { TARGET_FEATURES = 5 };

static void toward_target(const pz_level *level, const void *state,
                          const feature order[TARGET_FEATURES], uint32_t *values, void *scratch)
{
    quick_scratch *parts = quick_scratch_in(level, scratch);
    uint32_t all[FEATURES];
    bool is_in_reach = measure_by_target(level, state, parts->target, all, parts->work);
    if (order[0] == STAGES_DONE)
        all[STAGES_DONE] =
            (uint32_t)count_stages_done(level, &level->guidance->orders[FROM_STARTS], state);
    for (int i = 0; i < TARGET_FEATURES; i++)
        values[i] = is_in_reach ? all[order[i]] : UINT32_MAX;
}

/* In an open position most pushes can be taken back, so two such are easily joined. */
static void opening(const pz_level *level, const void *state, uint32_t *values, void *scratch)
{
    static const feature order[] = { REGIONS, CLOSED_LOOPS, SHUT_SIDES, DISTANCE, MISPLACED };
    toward_target(level, state, order, values, scratch);
}

static void placing(const pz_level *level, const void *state, uint32_t *values, void *scratch)
{
    static const feature order[] = { MISPLACED, REGIONS, CLOSED_LOOPS, DISTANCE, SHUT_SIDES };
    toward_target(level, state, order, values, scratch);
}

static void nearing(const pz_level *level, const void *state, uint32_t *values, void *scratch)
{
    static const feature order[] = { DISTANCE, REGIONS, CLOSED_LOOPS, MISPLACED, SHUT_SIDES };
    toward_target(level, state, order, values, scratch);
}

static void nearing_openly(const pz_level *level, const void *state, uint32_t *values,
                           void *scratch)
{
    static const feature order[] = { REGIONS, DISTANCE, CLOSED_LOOPS, MISPLACED, SHUT_SIDES };
    toward_target(level, state, order, values, scratch);
}

static void unpacking(const pz_level *level, const void *state, uint32_t *values, void *scratch)
{
    static const feature order[] = { STAGES_DONE, REGIONS, CLOSED_LOOPS, DISTANCE, SHUT_SIDES };
    toward_target(level, state, order, values, scratch);
}

#define BY_PLAN .feature_count = PLAN_FEATURES, .axis_count = REGIONS + 1, .is_lost = is_lost
#define AIMED .feature_count = TARGET_FEATURES, .axis_count = 2
#define FORWARD AIMED, .moves = short_pushes, .aim = aim_pushes, .is_lost = is_lost
#define BACKWARD AIMED, .moves = short_pulls, .aim = aim_pulls, .goal = solved_position

#define THEN(index) .alternative = (&macro_push_guidance[index])

/* Those that follow a packing order have the furthest to go. */
const pz_guidance macro_push_guidance[] = {
    { BY_PLAN, .features = from_starts, .patience = 3, THEN(1) },
    { BACKWARD, .features = opening, THEN(2) },
    { FORWARD, .features = opening, THEN(3) },
    { BACKWARD, .features = placing, THEN(4) },
    { FORWARD, .features = placing, THEN(5) },
    { BY_PLAN, .features = from_basin, .patience = 2, THEN(6) },
    { BACKWARD, .features = unpacking, .patience = 6, THEN(7) },
    { FORWARD, .features = nearing_openly, THEN(8) },
    { BACKWARD, .features = nearing_openly, THEN(9) },
    { FORWARD, .features = nearing, THEN(10) },
    { BACKWARD, .features = nearing },
};
