/* Lower bounds that need no table: Manhattan distance, and linear conflicts (Hansson, Mayer and
 * Yung, 1992). Tiles in their home line cannot pass each other, so each that must step out of it
 * takes two more moves. */
#include "tiles.h"

static pz_cost manhattan(const pz_level *level, const uint8_t *tiles)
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

pz_cost tiles_estimate(const pz_level *level, const uint8_t *tiles)
{
    return manhattan(level, tiles) +
           (level->counts_conflicts ? 2 * count_conflicts(level, tiles) : 0);
}

/* A slide keeps the order of the tiles along it. Across it, only the tile's home line can change.
 */
int tiles_conflict_change(const pz_level *level, const uint8_t *tiles, int from, int to)
{
    const int cols = level->start.cols, tile = tiles[from];
    const bool in_column = from / cols == to / cols;
    const uint8_t *home_line = in_column ? level->home_col : level->home_row;
    const uint8_t *home_place = in_column ? level->home_row : level->home_col;
    const int line = home_line[tile];
    const bool leaves = (in_column ? from % cols : from / cols) == line;
    if (!leaves && (in_column ? to % cols : to / cols) != line)
        return 0;

    unsigned piles_with = 0, piles_without = 0;
    int added = 0, length = in_column ? level->start.rows : cols;
    for (int place = 0; place < length; place++) {
        int cell = in_column ? place * cols + line : line * cols + place;
        int here = cell == to ? tile : tiles[cell];
        bool at_home = home_line[here] == line;
        added += (int)add_to_line(&piles_with, home_place[here], at_home);
        added -= (int)add_to_line(&piles_without, home_place[here], at_home && here != tile);
    }
    return leaves ? -2 * added : 2 * added;
}

static pz_cost estimate(const pz_level *level, const void *state, void *scratch)
{
    (void)scratch;
    uint8_t tiles[MAX_CELLS];
    tiles_unpack(level->cells, state, tiles);
    return tiles_estimate(level, tiles);
}

/* A beam that goes by the bound brings most tiles home and leaves a few far off, with no way to
 * them. So here a tile's distance counts for more the greater it is. The weights were fitted on 5x5
 * boards. */
enum { PER_STEP = 10, PER_SQUARED_STEP = 3, FIRST_STEP_DISCOUNT = 7, PER_CONFLICT = 26 };

bool tiles_prepare_guidance(pz_level *level, pz_host *host)
{
    level->weighted = pz_alloc(host, (size_t)level->cells, sizeof *level->weighted);
    for (int tile = 1; tile < level->cells; tile++)
        for (int cell = 0; cell < level->cells; cell++) {
            int down = cell / level->start.cols - level->home_row[tile];
            int across = cell % level->start.cols - level->home_col[tile];
            int steps = level->distance[tile][cell];
            level->weighted[tile][cell] =
                (uint16_t)(PER_STEP * steps + PER_SQUARED_STEP * (down * down + across * across) -
                           (steps ? FIRST_STEP_DISCOUNT : 0));
        }
    return level->counts_conflicts;
}

static uint64_t guess(const pz_level *level, const void *state, void *scratch)
{
    (void)scratch;
    uint8_t tiles[MAX_CELLS];
    tiles_unpack(level->cells, state, tiles);
    uint64_t sum = PER_CONFLICT * count_conflicts(level, tiles);
    for (int cell = 0; cell < level->cells; cell++)
        sum += level->weighted[tiles[cell]][cell];
    return sum;
}

const pz_guidance tiles_guidance = { .guess = guess };

const pz_heuristic tiles_heuristic = { .estimate = estimate, .consistent = true };
