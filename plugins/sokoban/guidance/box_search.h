/* Breadth-first search for where one box can be pushed or pulled while all others stand still. */
#ifndef SOKOBAN_BOX_SEARCH_H
#define SOKOBAN_BOX_SEARCH_H

#include "../pushes/cuts.h"
#include "../workspace.h"

typedef enum box_motion { BY_PUSHING, BY_PULLING } box_motion;

enum { ANY_DISTANCE = INT32_MAX };

typedef struct box_visit {
    uint16_t box;
    uint16_t moves; /* from a source */
    box_sides sides;
    uint8_t way;    /* of the last move */
    int32_t parent; /* the index of a visit */
} box_visit;

typedef struct box_search {
    barriers others;   /* the walls and the boxes that stand still */
    uint8_t *seen;     /* by cell: the sides of its visits */
    box_visit *visits; /* the sources, then the rest as they were found */
    int count;
    int first_free; /* after search_box: the player's first cell, if the box were taken away */
    uint64_t *obstacles;
} box_search;

box_search lay_out_box_search(const pz_level *level, arena *from);

/* Whether the box has a first move that is of any use. `reach` is the player's region. */
bool can_move_box(const pz_level *level, const uint64_t *state, const uint64_t *reach, int box,
                  box_motion motion);

/* Moves a box of `state` that touches `reach`, the player's region. The first visit is where it
 * stands. Only the first `limit` visits are moved on from. */
void search_box(const pz_level *level, const uint64_t *state, int box, const uint64_t *reach,
                box_motion motion, int limit, box_search *search, workspace *work);

/* Moves a lone box between `walls`, from any of `sources`, with the player on any side of it. */
void search_lone_box(const pz_level *level, const uint64_t *walls, const uint64_t *sources,
                     box_motion motion, box_search *search);

/* Sets `basin` to the cells from which a lone box can be pushed to one of `targets`. */
void find_basin(const pz_level *level, const uint64_t *walls, const uint64_t *targets,
                uint64_t *basin, box_search *search);

/* After search_box: the first cell of the player's region in `moved`, which has the box as `visit`
 * left it. */
int first_cell_after(const pz_level *level, const uint64_t *moved, const box_search *search,
                     const box_visit *visit, workspace *work);

#endif
