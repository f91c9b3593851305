/* The patterns of a board: its tiles, split into groups. Each group pays for the moves of its own
 * tiles, so their distances add up. A view is one such split; a square board has a second, which is
 * the first one transposed. */
#ifndef TILES_ATLAS_H
#define TILES_ATLAS_H

#include "chart.h"

enum { MAX_VIEWS = 2 };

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
    int views;
    size_t group_count;
    role roles[MAX_CELLS][MAX_VIEWS];
    group groups[PZ_MAX_LOOKUPS];
    pattern patterns[PZ_MAX_LOOKUPS];
};

/* Where each group stands on a board. */
void atlas_locate(const pz_atlas *atlas, const uint8_t *tiles, spot *spots);

#endif
