/* Numbers a board by the cell of its blank and the order of its tiles. Parity fixes the order of
 * the last two, so they are left out and no rank goes unused. */
#include "tiles.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { IMPLIED_TILES = 2 };

/* Nibble t counts the tiles below t that are still to come. */
#define ALL_TO_COME UINT64_C(0xEDCBA98765432100)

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
    uint64_t smaller = ALL_TO_COME;
    uint64_t rank = blank / NIBBLE;
    for (unsigned choices = tile_count; choices > IMPLIED_TILES; choices--, tiles >>= NIBBLE) {
        unsigned shift = NIBBLE * (unsigned)(tiles & NIBBLE_MASK);
        rank = rank * choices + (smaller >> shift & NIBBLE_MASK);
        smaller -= NIBBLE_ONES << NIBBLE << shift;
    }
    return rank;
}

#ifdef __x86_64__
/* The multiplication takes 32 bits. */
enum { LANES = 4, MAX_VECTOR_CELLS = 13 };
#define BYTE_ONES UINT64_C(0x0101010101010101)

/* As rank_one, for several states at once. Returns how many it did. */
__attribute__((target("avx2"))) static size_t rank_lanes(const uint64_t *states, size_t count,
                                                         unsigned tile_count, uint64_t *ranks)
{
    typedef uint64_t lanes __attribute__((vector_size(LANES * sizeof(uint64_t))));
    size_t done = 0;
    for (; done + LANES <= count; done += LANES) {
        lanes packed;
        memcpy(&packed, states + done, sizeof packed);
        lanes zeros = (packed - NIBBLE_ONES) & ~packed & NIBBLE_ONES << (NIBBLE - 1);
        lanes before_blank = (~zeros & (zeros - 1)) >> (NIBBLE - 1);
        lanes tiles = (packed & before_blank) | (packed >> NIBBLE & ~before_blank);
        lanes in_each_byte = (before_blank & BYTE_ONES) + (before_blank >> NIBBLE & BYTE_ONES);
        lanes rank = (lanes)_mm256_sad_epu8((__m256i)in_each_byte, _mm256_setzero_si256());
        lanes smaller = (lanes){ 0 } + ALL_TO_COME, choices = (lanes){ 0 } + tile_count;
        for (unsigned left = tile_count; left > IMPLIED_TILES; left--) {
            lanes shift = (tiles & NIBBLE_MASK) * NIBBLE;
            rank = (lanes)_mm256_mul_epu32((__m256i)rank, (__m256i)choices) +
                   (smaller >> shift & NIBBLE_MASK);
            smaller -= NIBBLE_ONES << NIBBLE << shift;
            tiles >>= NIBBLE;
            choices -= 1;
        }
        memcpy(ranks + done, &rank, sizeof rank);
    }
    return done;
}
#endif

static void rank(const pz_level *level, const void *states, size_t count, uint64_t *ranks)
{
    const uint64_t *packed = states;
    unsigned tile_count = (unsigned)level->cells - 1;
    size_t index = 0;
#ifdef __x86_64__
    if (level->cpu & PZ_CPU_AVX2 && level->cells <= MAX_VECTOR_CELLS)
        index = rank_lanes(packed, count, tile_count, ranks);
#endif
    for (; index < count; index++)
        ranks[index] = rank_one(packed[index], tile_count);
}

const pz_ranking tiles_ranking = { .size = count_ranks, .rank = rank };
