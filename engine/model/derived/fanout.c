#include "model/derived/fanout.h"

enum { SLICE_BITS = 6, PAIRS_AT_ONCE = PZ_FANOUT_OVERRUN / 2, MOST_BYTES = 1 << 20 };

static bool suits(pz_fanout *fanout, const pz_task *task)
{
    for (size_t i = 0; i < task->action_count; i++)
        if (task->actions[i].condition_count > 0)
            return false;
    fanout->slice_count = pz_task_slice(task, SLICE_BITS, fanout->slices, PZ_MOST_SLICES);
    if (pz_task_only_sets(task) || task->words > PZ_MOST_SLICES)
        return false;
    size_t rows = 0;
    for (size_t i = 0; i < fanout->slice_count; i++)
        rows += fanout->slices[i].mask + 1u;
    return rows * fanout->row_pairs * sizeof(pz_word_pair) <= MOST_BYTES;
}

static bool is_valid(const pz_task *task, const uint64_t *state)
{
    for (size_t variable = 0; variable < task->variable_count; variable++)
        if (pz_state_get(task, state, variable) >= task->sizes[variable])
            return false;
    return true;
}

/* A row holds how its slice makes the successors differ from those of the state of all zeros. The
 * rows of the first slice hold those as well. */
static void fill_slice(const pz_fanout *fanout, size_t number, const pz_task *task)
{
    pz_field slice = fanout->slices[number];
    size_t words = task->words;
    for (uint64_t value = 0; value <= slice.mask; value++) {
        uint64_t state[PZ_MOST_SLICES] = { 0 }, zeros[PZ_MOST_SLICES] = { 0 };
        pz_word_pair *row = fanout->rows[number] + value * fanout->row_pairs;
        state[slice.word] = value << slice.shift;
        for (size_t action = 0, at = 0; action < task->action_count && is_valid(task, state);
             action++) {
            uint64_t result[PZ_MOST_SLICES], base[PZ_MOST_SLICES] = { 0 };
            pz_task_apply(task, action, state, result, words);
            if (number > 0)
                pz_task_apply(task, action, zeros, base, words);
            for (size_t word = 0; word < words; word++, at++)
                row[at / 2][at % 2] = result[word] ^ base[word];
        }
    }
}

void pz_fanout_init(pz_fanout *fanout, const pz_task *task)
{
    size_t groups = (task->action_count * task->words + PZ_FANOUT_OVERRUN - 1) / PZ_FANOUT_OVERRUN;
    *fanout =
        (pz_fanout){ .row_pairs = groups * PAIRS_AT_ONCE, .arena.memory = task->arena.memory };
    bool usable = suits(fanout, task);
    for (size_t i = 0; usable && i < fanout->slice_count; i++)
        if ((usable = PZ_ARENA_NEW(&fanout->arena, fanout->rows[i],
                                   (fanout->slices[i].mask + 1u) * fanout->row_pairs)))
            fill_slice(fanout, i, task);
    fanout->slice_count = usable ? fanout->slice_count : 0;
}

void pz_fanout_free(pz_fanout *fanout)
{
    pz_arena_free(&fanout->arena);
}

void pz_fanout_expand(const pz_fanout *fanout, const uint64_t *state, uint64_t *successors)
{
    const pz_word_pair *rows[PZ_MOST_SLICES];
    size_t slices = fanout->slice_count, pairs = fanout->row_pairs;
    for (size_t i = 0; i < slices; i++) {
        pz_field bits = fanout->slices[i];
        rows[i] = fanout->rows[i] + (state[bits.word] >> bits.shift & bits.mask) * pairs;
    }
    for (size_t first = 0; first < pairs; first += PAIRS_AT_ONCE) {
        pz_word_pair sums[PAIRS_AT_ONCE] = { 0 };
        for (size_t i = 0; i < slices; i++)
#pragma GCC unroll 4
            for (size_t pair = 0; pair < PAIRS_AT_ONCE; pair++)
                sums[pair] ^= rows[i][first + pair];
        memcpy(successors + 2 * first, sums, sizeof sums);
    }
}
