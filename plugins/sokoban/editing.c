/* Writes a level, whole or without some of its parts. A part is a box together with a goal. */
#include "extensions.h"
#include "invent.h"
#include "level.h"

#include <stdlib.h>

typedef struct part {
    int box, goal;
} part;

static int distance_between(const board *map, int one, int other)
{
    return abs(one / map->cols - other / map->cols) + abs(one % map->cols - other % map->cols);
}

/* In reading order of the boxes. A box on a goal keeps it; each other takes the nearest one left.
 */
static part *list_parts(const board *map, pz_host *host)
{
    int count = 0, spare_count = 0, spare[MAX_BOXES];
    part *parts = pz_alloc(host, (size_t)board_count(map, BOX) + 1, sizeof *parts);
    for (int square = 0; square < board_area(map); square++) {
        if (map->squares[square] & BOX)
            parts[count++] = (part){ square, square };
        else if (map->squares[square] & GOAL)
            spare[spare_count++] = square;
    }
    for (part *next = parts; spare_count > 0; next++) {
        if (map->squares[next->box] & GOAL)
            continue;
        int best = 0;
        for (int i = 1; i < spare_count; i++)
            if (distance_between(map, next->box, spare[i]) <
                distance_between(map, next->box, spare[best]))
                best = i;
        next->goal = spare[best];
        spare[best] = spare[--spare_count];
    }
    return parts;
}

static size_t count_parts(const pz_level *level)
{
    return (size_t)board_count(&level->map, BOX);
}

static void name_part(const pz_level *level, size_t index, pz_host *host)
{
    part *parts = list_parts(&level->map, host), named = parts[index];
    int cols = level->map.cols;
    pz_print(host, "the box at %d,%d", named.box / cols + 1, named.box % cols + 1);
    if (named.goal == named.box)
        pz_print(host, " and its goal");
    else
        pz_print(host, " and the goal at %d,%d", named.goal / cols + 1, named.goal % cols + 1);
    pz_release(host, parts);
}

static void write_level(const pz_level *level, const bool *removed, pz_host *host)
{
    board map = board_copy(host, &level->map);
    part *parts = list_parts(&map, host);
    for (size_t i = 0, count = removed ? count_parts(level) : 0; i < count; i++) {
        if (!removed[i])
            continue;
        map.squares[parts[i].box] &= (uint8_t)~BOX;
        map.squares[parts[i].goal] &= (uint8_t)~GOAL;
        /* A box that served as the outer wall leaves a wall. */
        if (!(level->map.squares[parts[i].box] & INSIDE) && board_enclose(host, &map) != NO_SQUARE)
            map.squares[parts[i].box] = WALL;
    }
    board_print(&map, host);
    pz_release(host, parts);
    pz_release(host, map.squares);
}

const pz_editing editing = {
    .write = write_level,
    .between_levels = "\n",
    .count_parts = count_parts,
    .name_part = name_part,
    .invent = invent,
    .mutate = mutate,
};
