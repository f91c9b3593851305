#include "reach.h"

#include "rules.h"
#include "words.h"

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

/* The runs of `open` cells in one word that hold one of `seeds`. */
static uint64_t fill_runs(uint64_t open, uint64_t seeds)
{
    seeds |= ((open + seeds) ^ open) & open;
    for (int shift = 1; shift < 64; shift *= 2) {
        seeds |= seeds >> shift & open;
        open &= open >> shift;
    }
    return seeds;
}

/* A flood over any number of words, which visits only those that have gained cells. */
typedef struct large_flood {
    const pz_level *level;
    const uint64_t *obstacles;
    uint64_t *region;
    uint64_t *pending; /* cells of the region whose neighbours are still to be tried */
    uint16_t *stack;   /* the words that have some */
    int depth;
} large_flood;

static inline void flood_into(large_flood *water, int word, uint64_t cells)
{
    if (word < 0 || word >= water->level->words)
        return;
    uint64_t dry = water->level->floor[word] & ~water->obstacles[word] & ~water->region[word];
    if (!(cells & dry))
        return;
    if (!water->pending[word])
        water->stack[water->depth++] = (uint16_t)word;
    water->pending[word] |= cells & dry;
    water->region[word] |= cells & dry;
}

/* Spreads the pending cells as far as they go in their own word, and returns them all. */
static uint64_t flood_within(large_flood *water, int word)
{
    int stride = water->level->stride;
    uint64_t open = water->level->floor[word] & ~water->obstacles[word], wet = water->pending[word];
    for (uint64_t more = wet; more;) {
        wet = fill_runs(open, wet | more);
        more = stride < 64 ? (wet << stride | wet >> stride) & open & ~wet : 0;
    }
    water->pending[word] = 0;
    water->region[word] |= wet;
    return wet;
}

static void flood_large(const pz_level *level, const uint64_t *obstacles, int start,
                        uint64_t *region, workspace *work)
{
    large_flood water = { level, obstacles, region, work->pending, work->flood_queue };
    int row_words = level->stride / 64, row_bits = level->stride % 64;
    memset(region, 0, set_size(level));
    flood_into(&water, start / 64, (uint64_t)1 << start % 64);
    while (water.depth > 0) {
        int word = water.stack[--water.depth];
        uint64_t cells = flood_within(&water, word);
        uint64_t up = row_bits ? cells << (64 - row_bits) : 0;
        uint64_t down = row_bits ? cells >> (64 - row_bits) : 0;
        if (row_words == 0) {
            flood_into(&water, word - 1, cells << 63 | up);
            flood_into(&water, word + 1, cells >> 63 | down);
            continue;
        }
        flood_into(&water, word - 1, cells << 63);
        flood_into(&water, word + 1, cells >> 63);
        flood_into(&water, word - row_words, cells >> row_bits);
        flood_into(&water, word + row_words, cells << row_bits);
        flood_into(&water, word - row_words - 1, up);
        flood_into(&water, word + row_words + 1, down);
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
        flood_large(level, obstacles, start, region, work);
    }
    return first_cell(level, region);
}

/* Breadth first, until `target` is reached or nothing more can be. */
static void trace_walks_to(const pz_level *level, const uint64_t *state, int target,
                           workspace *work)
{
    int player = player_of(level, state);
    uint16_t *queue = work->flood_queue;
    memset(work->reach, 0, set_size(level));
    add_cell(work->reach, player);
    work->walked[player] = 0;
    work->came[player] = PZ_DIRECTIONS;
    queue[0] = (uint16_t)player;
    for (int head = 0, queued = 1; head < queued && queue[head] != target; head++)
        for (pz_direction way = 0; way < PZ_DIRECTIONS; way++) {
            int cell = queue[head], next = cell + level->step[way];
            if (!can_step(level, state, cell, way) || has_cell(work->reach, next))
                continue;
            add_cell(work->reach, next);
            queue[queued++] = (uint16_t)next;
            work->walked[next] = (uint16_t)(work->walked[cell] + 1);
            work->came[next] = (uint8_t)way;
        }
}

void trace_walks(const pz_level *level, const uint64_t *state, workspace *work)
{
    trace_walks_to(level, state, NO_CELL, work);
}

size_t spell_push(const pz_level *level, const uint64_t *state, int box, pz_direction way,
                  pz_move *moves, size_t capacity, workspace *work)
{
    int cell = box - level->step[way];
    trace_walks_to(level, state, cell, work);
    size_t walk = work->walked[cell];
    if (walk < capacity) {
        moves[walk] = way + PUSHING;
        for (size_t index = walk; index > 0; cell -= level->step[work->came[cell]])
            moves[--index] = work->came[cell];
    }
    return walk + 1;
}
