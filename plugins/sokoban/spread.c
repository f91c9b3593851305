/* Floods and freezes. On a small level they move whole words of cells at a time, in code that is
 * compiled for each number of words. */
#include "spread.h"

#define SPECIALISED static inline __attribute__((always_inline))

enum { MAX_SMALL_WORDS = 5 };

/* The number of words of a small level, or 0. */
static int small_words(const pz_level *level)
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

SPECIALISED void flood_words(const pz_level *level, const uint64_t *obstacles, int start,
                             uint64_t *region, int words)
{
    uint64_t open[MAX_SMALL_WORDS], wet[MAX_SMALL_WORDS], gained;
    int stride = level->stride;
#pragma GCC unroll MAX_SMALL_WORDS
    for (int word = 0; word < words; word++) {
        open[word] = level->floor[word] & ~obstacles[word];
        wet[word] = (uint64_t)(start / 64 == word) << start % 64;
    }
    do {
        gained = 0;
#pragma GCC unroll MAX_SMALL_WORDS
        for (int word = 0; word < words; word++) {
            /* The carry of the sum runs along a row as far as it is open. */
            uint64_t next = ((open[word] + wet[word]) ^ open[word]) | beside(wet, words, word, 1) |
                            beside(wet, words, word, stride);
            next &= open[word] & ~wet[word];
            gained |= next;
            wet[word] |= next;
        }
    } while (gained);
#pragma GCC unroll MAX_SMALL_WORDS
    for (int word = 0; word < words; word++)
        region[word] = wet[word];
}

/* Breadth first. Records the walks if `traced`. */
SPECIALISED void flood_cells(const pz_level *level, const uint64_t *obstacles, int start,
                             uint64_t *region, workspace *work, bool traced)
{
    uint16_t *queue = work->flood_queue;
    memset(region, 0, set_size(level));
    add_cell(region, start);
    queue[0] = (uint16_t)start;
    for (int head = 0, queued = 1; head < queued; head++)
        for (pz_direction way = 0; way < PZ_DIRECTIONS; way++) {
            int cell = queue[head], next = cell + level->step[way];
            if (!can_step(level, obstacles, cell, way) || has_cell(region, next))
                continue;
            add_cell(region, next);
            queue[queued++] = (uint16_t)next;
            if (traced) {
                work->walked[next] = (uint16_t)(work->walked[cell] + 1);
                work->came[next] = (uint8_t)way;
            }
        }
}

int flood(const pz_level *level, const uint64_t *obstacles, int start, uint64_t *region,
          workspace *work)
{
    switch (small_words(level)) {
    case 1:
        flood_words(level, obstacles, start, region, 1);
        break;
    case 2:
        flood_words(level, obstacles, start, region, 2);
        break;
    case 3:
        flood_words(level, obstacles, start, region, 3);
        break;
    case 4:
        flood_words(level, obstacles, start, region, 4);
        break;
    case MAX_SMALL_WORDS:
        flood_words(level, obstacles, start, region, MAX_SMALL_WORDS);
        break;
    default:
        flood_cells(level, obstacles, start, region, work, false);
    }
    return (int)pz_bit_next(region, (size_t)level->words, 0);
}

void trace_walks(const pz_level *level, const uint64_t *state, workspace *work)
{
    int player = player_of(level, state);
    work->walked[player] = 0;
    work->came[player] = PZ_DIRECTIONS;
    flood_cells(level, state, player, work->reach, work, true);
}

/* Both ways of thawing start from all boxes, and take away each that is loose along an axis and has
 * none of the rest beside it there, until no more go. */
SPECIALISED void thaw_words(const pz_level *level, uint64_t *frozen, int words)
{
    uint64_t held[MAX_SMALL_WORDS], thawed;
#pragma GCC unroll MAX_SMALL_WORDS
    for (int word = 0; word < words; word++)
        held[word] = frozen[word];
    do {
        thawed = 0;
#pragma GCC unroll MAX_SMALL_WORDS
        for (int word = 0; word < words; word++) {
            uint64_t movable = (level->loose[0][word] & ~beside(held, words, word, 1)) |
                               (level->loose[1][word] & ~beside(held, words, word, level->stride));
            thawed |= held[word] & movable;
            held[word] &= ~movable;
        }
    } while (thawed);
#pragma GCC unroll MAX_SMALL_WORDS
    for (int word = 0; word < words; word++)
        frozen[word] = held[word];
}

static void thaw_cells(const pz_level *level, uint64_t *frozen)
{
    const int steps[AXES] = { level->step[axis_way(0)], level->step[axis_way(1)] };
    for (bool thawed = true; thawed;) {
        thawed = false;
        for (int axis = 0; axis < AXES; axis++)
            FOR_CELLS_IN_BOTH (box, level, frozen, level->loose[axis])
                if (!has_cell(frozen, box - steps[axis]) && !has_cell(frozen, box + steps[axis])) {
                    remove_cell(frozen, box);
                    thawed = true;
                }
    }
}

bool find_frozen(const pz_level *level, const uint64_t *state, uint64_t *frozen)
{
    for (int word = 0; word < level->words; word++)
        frozen[word] = state[word] & level->floor[word];
    switch (small_words(level)) {
    case 1:
        thaw_words(level, frozen, 1);
        break;
    case 2:
        thaw_words(level, frozen, 2);
        break;
    case 3:
        thaw_words(level, frozen, 3);
        break;
    case 4:
        thaw_words(level, frozen, 4);
        break;
    case MAX_SMALL_WORDS:
        thaw_words(level, frozen, MAX_SMALL_WORDS);
        break;
    default:
        thaw_cells(level, frozen);
    }
    uint64_t astray = 0;
    for (int word = 0; word < level->words; word++)
        astray |= frozen[word] & ~level->goals[word];
    return !astray;
}
