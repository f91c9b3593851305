/* Numbers a board by the cell of its blank and the order of its tiles. Parity fixes the order of
 * the last two, so they are left out and no rank goes unused. */
#include "tiles.h"

enum { IMPLIED_TILES = 2 };

static uint64_t count_ranks(const pz_level *level)
{
    if (!is_packed(level->cells))
        return 0;
    uint64_t count = (uint64_t)level->cells;
    for (int choices = level->cells - 1; choices > IMPLIED_TILES; choices--)
        count *= (uint64_t)choices;
    return count;
}

static uint64_t rank_one(uint64_t packed, unsigned tile_count)
{
    unsigned blank = blank_shift(packed);
    uint64_t before_blank = (UINT64_C(1) << blank) - 1;
    uint64_t tiles = (packed & before_blank) | (packed >> NIBBLE & ~before_blank);
    /* Nibble t counts the tiles below t that are still to come. */
    uint64_t smaller = UINT64_C(0xEDCBA98765432100);
    uint64_t rank = blank / NIBBLE;
    for (unsigned choices = tile_count; choices > IMPLIED_TILES; choices--, tiles >>= NIBBLE) {
        unsigned shift = NIBBLE * (unsigned)(tiles & NIBBLE_MASK);
        rank = rank * choices + (smaller >> shift & NIBBLE_MASK);
        smaller -= NIBBLE_ONES << NIBBLE << shift;
    }
    return rank;
}

static void rank(const pz_level *level, const void *states, size_t count, uint64_t *ranks)
{
    const uint64_t *packed = states;
    unsigned tile_count = (unsigned)level->cells - 1;
    for (size_t index = 0; index < count; index++)
        ranks[index] = rank_one(packed[index], tile_count);
}

const pz_ranking tiles_ranking = { .size = count_ranks, .rank = rank };
