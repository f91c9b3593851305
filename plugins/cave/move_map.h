/* The safe moves from every cell of the cave, for one second.
 *
 * A search that goes layer by layer asks about the same second again and again. Drawing the whole
 * map once is then far cheaper than looking around each state, so a thread does that as soon as it
 * has asked often enough to pay for it. */
#ifndef CAVE_MOVE_MAP_H
#define CAVE_MOVE_MAP_H

#include "patrol.h"

/* Bit i stands for move i. */
typedef uint8_t cave_move_set;

/* A set of moves, ready to be copied into a list of successors. */
typedef struct cave_move_list {
    pz_step steps[CAVE_MOVES];
    cave_state offsets[CAVE_MOVES]; /* from a state to each successor */
    size_t count;
} cave_move_list;

/* A monster spoils moves from this far away. */
enum { CAVE_REACH = CAVE_SIGHT + 1, CAVE_STENCIL_SIDE = 2 * CAVE_REACH + 1 };

/* It lives in scratch memory, and starts as zeros. */
typedef struct cave_move_map {
    cave_move_list lists[1 << CAVE_MOVES];
    uint64_t second; /* at which the moves end; 0 until the first drawing */
    size_t width;    /* of `cells` */
    uint64_t wanted_second, requests;

    /* The moves that a monster leaves safe from the cells around it, for each way of facing. A word
     * holds a row of move sets. */
    uint64_t stencils[PZ_DIRECTIONS][CAVE_STENCIL_SIDE];
    /* The map, inside a margin. A second one follows it, of the moves that walls allow. */
    cave_move_set cells[];
} cave_move_map;

/* A multiple of 8. */
size_t cave_move_map_size(const pz_level *level);

/* Counts a request for a second that the map does not show, and may draw that second. */
void cave_move_map_request(cave_move_map *map, const pz_level *level, uint64_t second);

static inline size_t cave_move_map_place(size_t width, cave_spot spot)
{
    return ((size_t)spot.row + CAVE_REACH) * width + (size_t)spot.col + CAVE_REACH;
}

/* `from` is one second before the map's. All five places are written, however many are kept. */
static inline void cave_move_map_emit(const cave_move_map *map, cave_state from, pz_successors *out)
{
    typedef cave_state pair __attribute__((vector_size(16), aligned(8), may_alias));
    const cave_move_list *list =
        &map->lists[map->cells[cave_move_map_place(map->width, cave_hero(&from))]];
    cave_state *states = (cave_state *)out->states + out->count;
    pz_step *steps = out->steps + out->count;
    out->count += list->count;
    *(pair *)&states[0] = from + *(const pair *)&list->offsets[0];
    *(pair *)&states[2] = from + *(const pair *)&list->offsets[2];
    states[4] = from + list->offsets[4];
    memcpy(steps, list->steps, sizeof list->steps);
}

#endif
