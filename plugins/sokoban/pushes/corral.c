/* PI-corrals (Brian Damgaard's name: the Player can make all pushes, and all go Inward).
 *
 * A zone is a set of boxes and of empty cells out of the player's reach. It is grown until nothing
 * outside can touch it, but for pushes that are possible now and put one of its boxes on one of its
 * cells. If a solution has to change the zone, its first push there is one of those. Making that
 * push at once only frees a cell, so the pushes that came before it can still follow, and the count
 * stays the same. The walks between them may grow, so this holds for pushes and not for moves. */
#include "corral.h"

#include "../reach.h"
#include "../words.h"

typedef struct zone {
    const pz_level *level;
    const uint64_t *state;
    workspace *work;
    int size; /* of work->zone_queue, which lists the cells of work->zone */
    int pushes;
} zone;

/* Queues the cell if it is new. Whether it is cannot be predicted, so there is no branch. */
static inline void add_to_zone(zone *grown, int cell)
{
    grown->work->zone_queue[grown->size] = (uint16_t)cell;
    grown->size += !has_cell(grown->work->zone, cell);
    add_cell(grown->work->zone, cell);
}

/* Makes a push of one of the zone's boxes impossible or inward. False if it can be neither. */
static bool contain_push(zone *grown, int box, pz_direction way)
{
    const pz_level *level = grown->level;
    int behind = box - level->step[way], ahead = box + level->step[way];
    if (!has_exit(level, box, way) || !has_exit(level, box, pz_opposite(way)) ||
        !has_cell(level->live, ahead) || has_cell(grown->work->zone, behind))
        return true;
    bool blocked = has_cell(grown->state, ahead);
    if (blocked && has_cell(grown->work->zone, ahead))
        return true;
    if (!has_cell(grown->work->reach, behind)) {
        add_to_zone(grown, behind);
        return true;
    }
    if (has_cell(grown->work->reach, ahead))
        return false;
    add_to_zone(grown, ahead);
    grown->pushes += !blocked;
    return true;
}

/* Adds all of `work->region` at once, and the boxes around it. */
static void add_region(zone *grown)
{
    const pz_level *level = grown->level;
    const uint64_t *region = grown->work->region;
    memcpy(grown->work->zone, region, set_size(level));
    find_touching(level, grown->state, region, grown->work->fence);
    FOR_CELLS (box, level, grown->work->fence)
        add_to_zone(grown, box);
}

static bool holds_work(const pz_level *level, const uint64_t *state, const uint64_t *cells)
{
    uint64_t undone = 0;
    for (int word = 0; word < level->words; word++)
        undone |= cells[word] & (state[word] ^ level->goals[word]);
    return undone;
}

/* The pushes into the zone that grows from `work->region`; NO_CORRAL unless they are below `bar`.
 */
static int grow_zone(const pz_level *level, const uint64_t *state, int bar, workspace *work)
{
    zone grown = { level, state, work };
    add_region(&grown);
    for (int head = 0; head < grown.size; head++) {
        int cell = work->zone_queue[head];
        bool is_box = has_cell(state, cell);
        if (!is_box && has_cell(work->leaks, cell))
            return NO_CORRAL;
        for (pz_direction way = 0; way < PZ_DIRECTIONS; way++) {
            if (!is_box)
                add_to_zone(&grown, cell + has_exit(level, cell, way) * level->step[way]);
            else if (!contain_push(&grown, cell, way) || grown.pushes == bar)
                return NO_CORRAL;
        }
    }
    return grown.pushes;
}

/* Most regions have a box on their fence that can be pushed along outside them. */
static void mark_leaks(const pz_level *level, const uint64_t *state, workspace *work)
{
    memset(work->leaks, 0, set_size(level));
    for (int axis = 0; axis < AXES; axis++) {
        int step = level->step[axis_way(axis)];
        pz_direction across = axis_way(1 - axis);
        FOR_CELLS_IN_BOTH (box, level, state, level->loose[axis]) {
            if (!has_cell(work->reach, box - step) || !has_cell(work->reach, box + step))
                continue;
            if (has_exit(level, box, across))
                add_cell(work->leaks, box + level->step[across]);
            if (has_exit(level, box, pz_opposite(across)))
                add_cell(work->leaks, box - level->step[across]);
        }
    }
}

int find_corral(const pz_level *level, const uint64_t *state, workspace *work)
{
    int fewest = NO_CORRAL;
    remove_cells(level, list_free_cells(level, state, work->untried), work->reach);
    mark_leaks(level, state, work);
    while (fewest != 0 && take_region(level, state, work->untried, work->region, work) != NO_CELL) {
        bool leaks = sets_meet(level, work->region, work->leaks);
        int pushes = leaks ? NO_CORRAL : grow_zone(level, state, fewest, work);
        if (pushes != NO_CORRAL && !holds_work(level, state, work->zone))
            continue;
        /* A zone that grows into this region would hardly do better. */
        add_cells(level, work->leaks, work->region);
        if (pushes != NO_CORRAL) {
            fewest = pushes;
            memcpy(work->best_zone, work->zone, set_size(level));
        }
    }
    return fewest;
}
