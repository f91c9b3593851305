/* The patterns of a board: its tiles, split into groups. Each group pays for the moves of its own
 * tiles, so their distances add up. A view is one such split. There are two, which on a square
 * board are each other's transpose. */
#ifndef TILES_ATLAS_H
#define TILES_ATLAS_H

#include "chart.h"

enum { VIEWS = 2 };

/* A lookup. It sees the board through a symmetry, so that groups of one shape share a table. */
typedef struct group {
    const chart *map;
    uint8_t tiles[MAX_GROUP];
    uint8_t cell_image[MAX_CELLS];
} group;

/* What a tile is to one view. */
typedef struct role {
    const chart *map;
    uint8_t pattern, group, member;
    uint8_t heading[PZ_DIRECTIONS]; /* in which the group sees it go, by the blank's direction */
} role;

typedef struct pattern {
    const chart *map;
    spot goal;
} pattern;

struct pz_atlas {
    int cells;
    size_t group_count;
    role roles[MAX_CELLS][VIEWS];
    group groups[PZ_MAX_LOOKUPS];
    pattern patterns[PZ_MAX_LOOKUPS];
};

/* Where each group stands on a board. */
void atlas_locate(const pz_atlas *atlas, const uint8_t *tiles, spot *spots);

#endif
