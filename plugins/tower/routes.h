/* The map as a small graph. Its nodes are the elements that matter, the princess and the start. A
 * road is the first shortest walk from one node to another that steps on no third. */
#ifndef TOWER_ROUTES_H
#define TOWER_ROUTES_H

#include "level.h"

/* An element's node has the element's number; the princess and the start come next. */
typedef element_set node_set;
enum { MAX_NODES = 32, NO_NODE = -1 };

/* Longer than any walk, and small enough that a walk can be added to it. */
enum { NO_WAY = 28000 };

/* A number of steps for each node. */
typedef struct node_lengths {
    _Alignas(16) int16_t to[MAX_NODES];
} node_lengths;

/* The roads that leave one cell. */
typedef struct junction {
    node_lengths length;
    node_set neighbours;
    /* Those through which a first shortest walk may go on to another node. */
    node_set passed_through;
    uint8_t count;
    uint8_t order[MAX_NODES]; /* the neighbours, in the move order of their roads */
} junction;

typedef struct tower_routes {
    int princess, start, nodes;
    node_set targets; /* all but the start, to which no road leads */
    int cell_of[MAX_NODES];
    /* For each cell: the nodes that it has no road to, and the two bits of the first move of each
     * road that it has. */
    node_set *cut_off, *high_bit, *low_bit;
    junction from[];
} tower_routes;

/* Fills in the level's `routes`. */
bool tower_find_routes(pz_level *level, pz_host *host);

static inline int node_at(const pz_level *level, int cell)
{
    if (element_on(level, cell) & elements_that_matter(level))
        return level->board[cell];
    if (cell == level->princess)
        return level->routes->princess;
    return cell == level->hero ? level->routes->start : NO_NODE;
}

/* The roads from a cell that is no node. */
void tower_survey_cell(const pz_level *level, int cell, junction *roads);

/* Writes as many moves of the road from `cell` to `node` as fit, and returns its length. */
size_t tower_follow_road(const pz_level *level, int cell, int node, pz_move *moves,
                         size_t capacity);

/* The nodes beside those of `set`. */
static inline node_set neighbours_of(const tower_routes *routes, node_set set)
{
    node_set beside = 0;
    for (; set; set &= set - 1)
        beside |= routes->from[lowest(set)].neighbours;
    return beside;
}

/* The nodes that the start is joined to by way of `open` ones. */
node_set tower_flood(const tower_routes *routes, node_set open);

/* Fills in the shortest walks to each node but the start, by way of `open` nodes alone. */
void tower_measure_walks(const tower_routes *routes, node_set open, node_lengths to[MAX_NODES]);

#endif
