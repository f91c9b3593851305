/* Stepping a whole set of states backward from the princess. layout.h says how a set is kept. */
#include "extensions.h"
#include "layout.h"

#include <puzzle/bits.h>

enum { WORD_BITS = 64, BITS_WITHIN_WORD = 6 };
enum { BLOCK_WORDS = BLOCK_BYTES / sizeof(uint64_t) };
typedef uint64_t block __attribute__((vector_size(BLOCK_BYTES), may_alias));

/* Sets of one colour only grow, so two of equal size are the end. Counting costs as much as a step
 * does, so it is done only this often. */
enum { STEPS_BETWEEN_COUNTS = 8 };

typedef struct state_set {
    uint64_t steps;
    uint64_t last_count;
    element_set guards_gone; /* at the start */
    _Alignas(64) uint64_t words[];
} state_set;

#define KERNEL static inline __attribute__((always_inline))

static size_t slot_start(const tower_layout *layout, int slot)
{
    return (size_t)slot * (layout->slot_bytes / sizeof(uint64_t));
}

static void shape(const pz_level *level, pz_sweep_shape *shape)
{
    shape->set_size = sizeof(state_set) + (size_t)level->layout->slots * level->layout->slot_bytes;
}

static void mark_goals(const pz_level *level, state_set *set)
{
    const tower_layout *layout = level->layout;
    memcpy(set->words + slot_start(layout, layout->slot_of[level->princess]),
           set->words + slot_start(layout, WINNING_SLOT), layout->slot_bytes);
}

/* Marks each subset of the tracked elements that the hero can afford on top of `paid`. */
static void mark_affordable(const pz_level *level, element_set paid, uint64_t *words)
{
    element_set across_words = level->layout->tracked;
    for (int bit = 0; bit < BITS_WITHIN_WORD; bit++)
        across_words &= across_words - 1;
    element_set within_word = level->layout->tracked ^ across_words, subset = 0;

    purse by_bit[WORD_BITS];
    int bits = 0;
    do
        by_bit[bits++] = worth(&level->ledger, subset);
    while ((subset = next_subset(subset, within_word)));

    do {
        purse held = purse_after(&level->ledger, paid | subset);
        uint64_t word = 0;
        for (int bit = bits; bit-- > 0;)
            word = word << 1 | is_solvent(&level->ledger, held + by_bit[bit]);
        *words++ = word;
    } while ((subset = next_subset(subset, across_words)));
}

static void begin(const pz_level *level, const void *start, pz_cost cost, void *memory,
                  void *scratch)
{
    (void)cost, (void)scratch;
    const tower_layout *layout = level->layout;
    state_set *set = memory;
    set->guards_gone = ((const tower_state *)start)->gone & layout->guards;
    mark_affordable(level, set->guards_gone, set->words + slot_start(layout, SOLVENT_SLOT));
    mark_affordable(level, layout->guards, set->words + slot_start(layout, WINNING_SLOT));
    mark_goals(level, set);
}

/* Turns the subsets with which the hero may stand on an element into those with which the hero may
 * step onto it: with it or without it. The two lie `gap` bits apart. */
KERNEL void forget_element(uint64_t *words, const uint64_t *solvent, size_t count, size_t gap)
{
    block *blocks = (block *)words;
    const block *solvent_blocks = (const block *)solvent;
    size_t word_gap = gap / WORD_BITS, block_gap = word_gap / BLOCK_WORDS;
    if (word_gap == 0) {
        uint64_t upper_halves = ~(UINT64_MAX / (((uint64_t)1 << gap) + 1));
        for (size_t index = 0; index < count / BLOCK_WORDS; index++) {
            block with = blocks[index] & upper_halves;
            blocks[index] = (with | with >> gap) & solvent_blocks[index];
        }
    } else if (block_gap == 0) {
        for (size_t index = 0; index < count; index++)
            words[index] = words[index | word_gap] & solvent[index];
    } else {
        for (size_t index = 0; index < count / BLOCK_WORDS; index++)
            blocks[index] = blocks[index | block_gap] & solvent_blocks[index];
    }
}

/* Even slots lie further on than odd ones, so they are written from the last to the first. */
KERNEL void gather(block *blocks, size_t slot_blocks, const cell_colour *colour, bool even)
{
    const int count = colour->count, first_slot = colour->first_slot;
    const slot_sources *sources = colour->sources;
    for (int turn = 0; turn < count; turn++) {
        int index = even ? count - 1 - turn : turn;
        const uint16_t *from = sources[index].slots;
        const block *up = blocks + from[0] * slot_blocks, *left = blocks + from[1] * slot_blocks;
        const block *down = blocks + from[2] * slot_blocks, *right = blocks + from[3] * slot_blocks;
        block *to = blocks + (size_t)(first_slot + index) * slot_blocks;
        for (size_t at = 0; at < slot_blocks; at++)
            to[at] = up[at] | left[at] | down[at] | right[at];
    }
}

KERNEL uint64_t count_states(const tower_layout *layout, const state_set *set)
{
    const cell_colour *colour = &layout->colours[set->steps % 2];
    size_t end = slot_start(layout, colour->first_slot + colour->count);
    uint64_t count = 0;
#pragma GCC unroll BLOCK_WORDS
    for (size_t index = slot_start(layout, colour->first_slot); index < end; index++)
        count += (uint64_t)__builtin_popcountll(set->words[index]);
    return count;
}

KERNEL bool step_back(const pz_level *level, state_set *set)
{
    const tower_layout *layout = level->layout;
    for (element_set rest = layout->colours[set->steps % 2].elements; rest; rest &= rest - 1) {
        int slot = layout->slot_of[level->cell_of[lowest(rest)]];
        forget_element(set->words + slot_start(layout, slot),
                       set->words + slot_start(layout, SOLVENT_SLOT), slot_start(layout, 1),
                       number_of(&layout->subsets, only(lowest(rest))));
    }
    bool even = ++set->steps % 2 == 0;
    gather((block *)set->words, layout->slot_bytes / BLOCK_BYTES, &layout->colours[!even], even);
    if (even)
        mark_goals(level, set);

    if (set->steps % STEPS_BETWEEN_COUNTS != 0)
        return true;
    uint64_t before = set->last_count;
    set->last_count = count_states(layout, set);
    return set->last_count != before;
}

#if defined(__x86_64__)
#define WITH_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#define WITH_AVX2
#endif

WITH_AVX2 static bool step_back_with_avx2(const pz_level *level, state_set *set)
{
    return step_back(level, set);
}

WITH_AVX2 static uint64_t count_states_with_avx2(const tower_layout *layout, const state_set *set)
{
    return count_states(layout, set);
}

static bool step(const pz_level *level, void *set, void *scratch)
{
    (void)scratch;
    return level->layout->avx2 ? step_back_with_avx2(level, set) : step_back(level, set);
}

static uint64_t count(const pz_level *level, const void *set)
{
    const tower_layout *layout = level->layout;
    return layout->avx2 ? count_states_with_avx2(layout, set) : count_states(layout, set);
}

static bool contains(const pz_level *level, const void *memory, const void *state)
{
    const tower_layout *layout = level->layout;
    const state_set *set = memory;
    const tower_state *at = state;
    uint64_t distance = level->distances[at->cell];
    if (distance == UNREACHED || distance > set->steps || (set->steps - distance) % 2 != 0)
        return false;

    /* Once past a guard, the hero walks straight on. */
    bool past_guard = (at->gone & layout->guards) != set->guards_gone;
    if (past_guard && !layout->guarded[at->cell])
        return false;
    int slot = past_guard ? WINNING_SLOT : layout->slot_of[at->cell];
    return pz_bit_test(set->words + slot_start(layout, slot),
                       number_of(&layout->subsets, at->gone));
}

const pz_sweep tower_sweep = {
    .shape = shape,
    .contains = contains,
    .count = count,
    .backward = { .begin = begin, .step = step },
};
