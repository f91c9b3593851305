/* Lower bounds that need no table: Manhattan distance, and linear conflicts (Hansson, Mayer and
 * Yung, 1992). Tiles in their home line cannot pass each other, so each that must step out of it
 * takes two more moves. */
#include "tiles.h"

pz_cost tiles_manhattan(const pz_level *level, const uint8_t *tiles)
{
    pz_cost sum = 0;
    for (int cell = 0; cell < level->cells; cell++)
        sum += level->distance[tiles[cell]][cell];
    return sum;
}

/* Adds a tile whose home is at `place` along a line, and returns whether one more must step out.
 * That is patience sorting: `piles` has a bit for the top of each. */
static unsigned add_to_line(unsigned *piles, unsigned place, bool at_home)
{
    unsigned card = (unsigned)at_home << place, above = *piles & (0 - card);
    *piles ^= card | (above & (0 - above));
    return above != 0;
}

static pz_cost count_conflicts(const pz_level *level, const uint8_t *tiles)
{
    unsigned col_piles[MAX_SIDE] = { 0 };
    pz_cost count = 0;
    for (int row = 0; row < level->start.rows; row++) {
        unsigned row_piles = 0;
        for (int col = 0; col < level->start.cols; col++, tiles++) {
            uint8_t home_row = level->home_row[*tiles], home_col = level->home_col[*tiles];
            count += add_to_line(&row_piles, home_col, home_row == row);
            count += add_to_line(&col_piles[col], home_row, home_col == col);
        }
    }
    return count;
}

static pz_cost estimate(const pz_level *level, const void *state, void *scratch)
{
    (void)scratch;
    uint8_t tiles[MAX_CELLS];
    tiles_unpack(level->cells, state, tiles);
    return tiles_manhattan(level, tiles) +
           (level->counts_conflicts ? 2 * count_conflicts(level, tiles) : 0);
}

const pz_heuristic tiles_heuristic = { .estimate = estimate, .consistent = true };
