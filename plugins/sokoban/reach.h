/* Where the player can walk. */
#ifndef SOKOBAN_REACH_H
#define SOKOBAN_REACH_H

#include "workspace.h"

/* Sets `region` to the cells that can be walked to from `start`, and returns the first of them. */
int flood(const pz_level *level, const uint64_t *obstacles, int start, uint64_t *region,
          workspace *work);

/* Floods `region` from the first of the `untried` cells, and takes it off them. Returns that cell,
 * or NO_CELL if none is left. */
static inline int take_region(const pz_level *level, const uint64_t *obstacles, uint64_t *untried,
                              uint64_t *region, workspace *work)
{
    int seed = first_cell(level, untried);
    if (seed != NO_CELL) {
        flood(level, obstacles, seed, region, work);
        remove_cells(level, untried, region);
    }
    return seed;
}

/* Floods `work->reach` from the player, and records in `walked` and `came` the first shortest walk,
 * in move order, to each of its cells. */
void trace_walks(const pz_level *level, const uint64_t *state, workspace *work);

/* The steps that walk to `box` and push it along `way`. Returns their number, and writes them only
 * if `capacity` holds them all. */
size_t spell_push(const pz_level *level, const uint64_t *state, int box, pz_direction way,
                  pz_move *moves, size_t capacity, workspace *work);

#endif
