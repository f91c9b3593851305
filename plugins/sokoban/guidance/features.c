#include "features.h"

#include "../reach.h"
#include "../words.h"

/* Sets `work->region`, after measure_connectivity. Moves of one box that split no region can share
 * a flood. */
static void find_reach(const pz_level *level, const uint64_t *state, int regions, workspace *work)
{
    barriers *others = &work->barriers;
    int player = player_of(level, state);
    if (regions > 1 && regions != others->cut.regions) {
        flood(level, state, player, work->region, work);
        return;
    }
    if (regions > 1 && !has_cell(others->region, player))
        flood(level, others->boxes, player, others->region, work);
    memcpy(work->region, regions > 1 ? others->region : level->floor, set_size(level));
    remove_cells(level, work->region, state);
}

static uint32_t count_shut_sides(const pz_level *level, const uint64_t *state,
                                 const uint64_t *reach)
{
    int count = PZ_DIRECTIONS * level->box_count;
    for (int word = 0; word < level->words; word++)
        for (pz_direction way = 0; state[word] && way < PZ_DIRECTIONS; way++)
            count -= __builtin_popcountll(state[word] & level->floor[word] &
                                          leading_to(level, reach, word, level->step[way]));
    return (uint32_t)count;
}

static uint32_t total_distance(const pz_level *level, const uint64_t *boxes)
{
    uint32_t sum = 0;
    FOR_CELLS_IN_BOTH (box, level, boxes, level->live)
        sum += (uint32_t)level->nearest[box];
    return sum;
}

static void measure_room(const pz_level *level, const uint64_t *state, uint32_t *values,
                         workspace *work)
{
    connectivity cut = measure_connectivity(level, state, work->expanded, &work->barriers);
    values[REGIONS] = (uint32_t)cut.regions;
    values[CLOSED_LOOPS] = (uint32_t)cut.closed_loops;
    find_reach(level, state, cut.regions, work);
    values[SHUT_SIDES] = count_shut_sides(level, state, work->region);
}

void measure_by_plan(const pz_level *level, const uint64_t *state, supply source, uint32_t *values,
                     workspace *work)
{
    packing_progress progress =
        follow_packing(level, &level->guidance->orders[source], state, work->waiting);
    values[OUT_OF_PLAN] = (uint32_t)progress.out_of_plan;
    values[STAGES_LEFT] = (uint32_t)progress.stages_left;
    values[BLOCKERS] = (uint32_t)count_blockers(level, &level->guidance->hotspots, work->waiting);
    values[DISTANCE] = total_distance(level, work->waiting);
    measure_room(level, state, values, work);
}

bool measure_by_target(const pz_level *level, const uint64_t *state, struct target *target,
                       uint32_t *values, workspace *work)
{
    int64_t distance = distance_to_target(level, state, target);
    if (distance >= NO_WAY)
        return false;
    values[DISTANCE] = (uint32_t)distance;
    values[MISPLACED] = (uint32_t)count_misplaced(level, state, target);
    measure_room(level, state, values, work);
    return true;
}
