/* Operations on whole words of cells. For a small level they are compiled once for each number of
 * words, so that a set stays in registers. */
#ifndef SOKOBAN_WORDS_H
#define SOKOBAN_WORDS_H

#include "level.h"

#define SPECIALISED static inline __attribute__((always_inline))

enum { MAX_SMALL_WORDS = 5 };

/* The number of words of a small level, or 0. */
static inline int small_words(const pz_level *level)
{
    return level->words <= MAX_SMALL_WORDS && level->stride < 64 ? level->words : 0;
}

/* In one word: the cells that lie `step` before or after a cell of `set`, for a step below 64. */
SPECIALISED uint64_t beside(const uint64_t *set, int words, int word, int step)
{
    uint64_t cells = set[word] << step | set[word] >> step;
    if (word > 0)
        cells |= set[word - 1] >> (64 - step);
    if (word + 1 < words)
        cells |= set[word + 1] << (64 - step);
    return cells;
}

/* In one word: the cells from which `step`, of up to a row, leads to a cell of `set`. */
static inline uint64_t leading_to(const pz_level *level, const uint64_t *set, int word, int step)
{
    enum { ROW_WORDS = MAX_SIDE / 64 + 1 }; /* added, so that `bit` is not negative */
    unsigned bit = (unsigned)((word + ROW_WORDS) * 64 + step), words = (unsigned)level->words;
    unsigned first = bit / 64 - ROW_WORDS;
    uint64_t low = first < words ? set[first] : 0, high = first + 1 < words ? set[first + 1] : 0;
    return low >> bit % 64 | high << 1 << (63 - bit % 64);
}

/* Sets `touching` to the boxes beside a cell of `cells`, or in it. */
static inline void find_touching(const pz_level *level, const uint64_t *state,
                                 const uint64_t *cells, uint64_t *touching)
{
    for (int word = 0; word < level->words; word++) {
        uint64_t near = cells[word];
#pragma GCC unroll 4
        for (pz_direction way = 0; way < PZ_DIRECTIONS; way++)
            near |= leading_to(level, cells, word, level->step[way]);
        touching[word] = near & state[word] & level->floor[word];
    }
}

#endif
