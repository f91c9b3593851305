#include "model/sweep.h"

#include "model/level.h"

static size_t words_of(const pz_level *level)
{
    return pz_words_for(pz_task_count_ranks(pz_task_of(level)));
}

/* The scratch has the next layer, and then a list of actions. */
static void describe(const pz_level *level, pz_sweep_shape *shape)
{
    shape->set_size = 2 * words_of(level) * sizeof(uint64_t);
    shape->scratch_size = words_of(level) * sizeof(uint64_t) +
                          pz_declared(level)->backward->task->max_successors * sizeof(uint32_t);
}

static bool contains(const pz_level *level, const void *set, const void *state)
{
    return pz_bit_test(set, pz_task_rank(pz_task_of(level), state));
}

static uint64_t count(const pz_level *level, const void *set)
{
    const uint64_t *seen = set;
    uint64_t states = 0;
    for (size_t word = 0, words = words_of(level); word < words; word++)
        states += (uint64_t)__builtin_popcountll(seen[word]);
    return states;
}

static void begin(const pz_level *level, const void *start, pz_cost cost, void *set, void *scratch)
{
    (void)start, (void)cost, (void)scratch;
    const pz_backward *backward = pz_declared(level)->backward;
    uint64_t *seen = set;
    for (size_t i = 0; i < backward->goals.count; i++)
        pz_bit_set(seen, pz_task_rank(backward->task, backward->goals.states + i));
    memcpy(seen + words_of(level), seen, words_of(level) * sizeof *seen);
}

static uint64_t state_of_rank(const pz_task *task, uint32_t rank)
{
    uint64_t state = 0;
    for (size_t variable = task->variable_count; variable-- > 0; rank /= task->sizes[variable])
        pz_state_put(task, &state, variable, rank % task->sizes[variable]);
    return state;
}

static bool step(const pz_level *level, void *set, void *scratch)
{
    const pz_task *reverse = pz_declared(level)->backward->task;
    size_t words = words_of(level);
    uint64_t *seen = set, *layer = seen + words, *next = memset(scratch, 0, words * sizeof *next);
    uint32_t *legal = (uint32_t *)(next + words);
    for (uint32_t word = 0; word < words; word++)
        for (uint64_t bits = layer[word]; bits; bits &= bits - 1) {
            uint64_t state = state_of_rank(reverse, 64 * word + (uint32_t)__builtin_ctzll(bits));
            for (size_t i = pz_task_legal(reverse, &state, legal); i-- > 0;) {
                uint64_t before;
                pz_task_apply(reverse, legal[i], &state, &before, 1);
                pz_bit_set(next, pz_task_rank(reverse, &before));
            }
        }
    uint64_t grew = 0;
    for (size_t word = 0; word < words; word++) {
        grew |= layer[word] = next[word] & ~seen[word];
        seen[word] |= next[word];
    }
    return grew != 0;
}

const pz_sweep pz_derived_sweep = { describe, contains, count, .backward = { begin, step } };
