/* How far boxes have cut the floor up, counted without a flood.
 *
 * Walls and boxes that touch, if only at a corner, form barriers. A box that joins a barrier to
 * itself encloses one more region. A box that joins two walls closes a way round, between rooms. */
#ifndef SOKOBAN_CONNECTIVITY_H
#define SOKOBAN_CONNECTIVITY_H

#include "../arena.h"
#include "../level.h"

typedef struct connectivity {
    int regions;
    int closed_loops;
} connectivity;

/* Disjoint sets of the cells that are not free. */
typedef struct barriers {
    uint16_t *label;  /* by cell, and a row beyond either end; 0 on a free cell */
    uint16_t *parent; /* by label; the walls have the first labels */
    int wall_count;   /* 0 until the first use */
    uint64_t *boxes;  /* that have been joined to the walls */
    connectivity cut; /* with those */
    uint64_t *region; /* the caller may keep here one that they leave; emptied when they change */
    uint64_t *others; /* scratch */
} barriers;

barriers lay_out_barriers(const pz_level *level, arena *from);

/* Makes `sets` those of the walls and `boxes`, in place of the boxes of the last call. */
void join_barriers(const pz_level *level, const uint64_t *boxes, barriers *sets);

/* Joins all boxes but one that `parent`, which may be any state, lacks. So calls are quick while
 * each has the same box moved. */
connectivity measure_connectivity(const pz_level *level, const uint64_t *state,
                                  const uint64_t *parent, barriers *sets);

static inline bool is_free(const barriers *sets, int cell)
{
    return !sets->label[cell];
}

/* With one more box on a free cell: where a player on one side of it can get to. */
typedef struct box_sides {
    uint8_t reached; /* a bit for each direction from the box */
    bool is_cut;     /* whether some free side is out of reach */
} box_sides;

box_sides sides_around(const pz_level *level, const barriers *sets, int box, pz_direction side);

#endif
