/* Charts of the pushes that a lone box needs to reach each goal.
 *
 * A box in a passage splits the floor, and what it can do depends on which part the player is in.
 * A stance is a box's cell together with that part. Frozen boxes are as good as walls, so each area
 * that they leave to the player has a chart of its own. The atlas keeps the recent ones. */
#ifndef SOKOBAN_ATLAS_H
#define SOKOBAN_ATLAS_H

#include "matching.h"
#include "workspace.h"

/* A cell in the tree of a depth-first walk over the area. */
typedef struct spot {
    uint16_t entered, left; /* the cells below it were entered between these two times */
    uint8_t branches;       /* the directions of children that only this cell joins to the rest */
    int32_t stance;         /* with the player in the rest */
    int32_t from[PZ_DIRECTIONS]; /* the stance with the player on each neighbour, or NO_STANCE */
} spot;

enum { NO_STANCE = -1 };

typedef struct chart {
    uint64_t *area;
    spot *spots;     /* by cell */
    int32_t *pushes; /* for each stance, to each goal in the area; or NO_WAY */
    matching pairs;  /* of stances to goals */
} chart;

/* NULL if the level has no use for one, or is too large. */
struct atlas *carve_atlas(const pz_level *level, carver *from);

/* Whether charts are small enough to be drawn anew as boxes freeze. */
bool atlas_follows_freezing(const pz_level *level);

/* The chart of a connected area, valid until the next call. */
chart *atlas_chart(const pz_level *level, struct atlas *book, const uint64_t *area);

static inline int32_t stance_of(const pz_level *level, const chart *map, int box, int player)
{
    const spot *here = &map->spots[box];
    int entered = map->spots[player].entered;
    for (unsigned left = here->branches; left; left &= left - 1) {
        int way = __builtin_ctz(left);
        const spot *branch = &map->spots[box + level->step[way]];
        if (entered >= branch->entered && entered < branch->left)
            return here->from[way];
    }
    return here->stance;
}

#endif
