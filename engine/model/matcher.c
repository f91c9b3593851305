#include "model/task.h"

#include <puzzle/bits.h>

enum { BYTE_VALUES = 256, WORDS_AT_ONCE = 16, LISTING_WORK = 16 };

/* Eight bits of the state that are looked up together, and what one block of actions asks of them.
 * A field that fits in one window is never split between two. */
typedef struct window {
    uint32_t word, shift;
    pz_action_set refusing[8][2]; /* by bit and value */
    bool tested;
    pz_action_set *table;
} window;

typedef struct layout {
    const pz_task *task;
    window *windows;
    size_t count;
    uint32_t *first_window; /* by variable */
} layout;

static void cut_windows(layout *cut)
{
    for (size_t variable = 0; variable < cut->task->variable_count; variable++) {
        pz_field field = cut->task->fields[variable];
        unsigned end = field.shift + pz_bits_for(field.mask);
        const window *last = cut->count ? &cut->windows[cut->count - 1] : NULL;
        bool joins = last && last->word == field.word && end <= last->shift + 8;
        cut->first_window[variable] = (uint32_t)cut->count - joins;
        for (unsigned shift = field.shift; !joins && shift < end; shift += 8)
            cut->windows[cut->count++] = (window){ field.word, shift };
    }
}

static pz_action_set only(size_t action)
{
    pz_action_set set = { 0 };
    set[action / 64] = (uint64_t)1 << action % 64;
    return set;
}

static bool is_tabled_refusal(const pz_task *task, const pz_condition *condition)
{
    return condition->kind == PZ_IF_NOT && task->sizes[condition->variable] <= BYTE_VALUES;
}

static void note_conditions(const layout *cut, const pz_action *action, pz_action_set self,
                            pz_match_block *block)
{
    PZ_FOR_CONDITIONS (condition, action) {
        pz_field field = cut->task->fields[condition->variable];
        window *first = &cut->windows[cut->first_window[condition->variable]];
        if (condition->kind == PZ_IF_EQUAL) {
            for (size_t bit = 0, at = field.shift - first->shift; field.mask >> bit; bit++, at++) {
                first[at / 8].refusing[at % 8][~condition->operand >> bit & 1] |= self;
                first[at / 8].tested = true;
            }
        } else if (is_tabled_refusal(cut->task, condition)) {
            first->tested = true;
        } else {
            block->unsure |= self;
        }
    }
}

/* Each bit in turn doubles the table. */
static void fill_table(const window *byte, pz_action_set present)
{
    byte->table[0] = present;
    for (size_t bit = 0, filled = 1; bit < 8; bit++, filled *= 2)
        for (size_t value = 0; value < filled; value++) {
            byte->table[filled + value] = byte->table[value] & ~byte->refusing[bit][1];
            byte->table[value] &= ~byte->refusing[bit][0];
        }
}

static void strike_forbidden(const layout *cut, const pz_action *action, pz_action_set self)
{
    PZ_FOR_CONDITIONS (condition, action) {
        if (!is_tabled_refusal(cut->task, condition))
            continue;
        pz_field field = cut->task->fields[condition->variable];
        const window *byte = &cut->windows[cut->first_window[condition->variable]];
        uint32_t offset = field.shift - byte->shift, others = ~(field.mask << offset) & UINT8_MAX;
        uint32_t rest = 0;
        do
            byte->table[rest | condition->operand << offset] &= ~self;
        while ((rest = (rest - others) & others) != 0);
    }
}

static bool build_block(pz_match_block *block, const layout *cut, const pz_action *actions,
                        size_t count, pz_arena *arena)
{
    window *const end = cut->windows + cut->count;
    for (window *byte = cut->windows; byte < end; byte++)
        if (byte->tested)
            *byte = (window){ byte->word, byte->shift };
    for (size_t i = 0; i < count; i++) {
        block->present |= only(i);
        note_conditions(cut, &actions[i], only(i), block);
    }
    size_t tested = 0;
    for (const window *byte = cut->windows; byte < end; byte++)
        tested += byte->tested;

    pz_byte_test *test = pz_arena_alloc(arena, tested, sizeof *test);
    pz_action_set *table = pz_arena_alloc(arena, tested * BYTE_VALUES, sizeof *table);
    if (arena->failed)
        return false;
    block->tests = test;
    block->end = test + tested;
    for (window *byte = cut->windows; byte < end; byte++)
        if (byte->tested) {
            *test++ = (pz_byte_test){ table, byte->word, byte->shift };
            byte->table = table;
            fill_table(byte, block->present);
            table += BYTE_VALUES;
        }
    for (size_t i = 0; i < count; i++)
        strike_forbidden(cut, &actions[i], only(i));
    return true;
}

bool pz_choose_triggers(const pz_task *task, const pz_action *actions, size_t count,
                        uint32_t *triggers)
{
    uint32_t *users = pz_memory_alloc(task->arena.memory, task->fact_count, sizeof *users);
    if (!users)
        return false;
    for (size_t i = 0; i < count; i++)
        PZ_FOR_CONDITIONS (condition, &actions[i])
            if (condition->kind == PZ_IF_EQUAL)
                users[pz_fact(task, condition->variable, condition->operand)]++;
    for (size_t i = 0; i < count; i++) {
        uint64_t best = 0;
        triggers[i] = PZ_NONE;
        PZ_FOR_CONDITIONS (condition, &actions[i]) {
            if (condition->kind != PZ_IF_EQUAL)
                continue;
            /* A value of a large variable seldom holds. */
            uint32_t fact = pz_fact(task, condition->variable, condition->operand);
            uint64_t size = task->sizes[condition->variable], merit = users[fact] * size * size;
            triggers[i] = merit > best ? fact : triggers[i];
            best = merit > best ? merit : best;
        }
    }
    pz_memory_free(users);
    return true;
}

/* Keeps the gates only if a trigger opens few of the blocks. */
static bool build_gates(pz_matcher *matcher, size_t count, pz_arena *arena, pz_arena *scratch)
{
    const pz_task *task = matcher->task;
    uint32_t *triggers = pz_arena_alloc(scratch, count, sizeof *triggers);
    uint64_t *opens = pz_arena_alloc(arena, task->fact_count, sizeof *opens), untriggered = 0;
    if (!opens || !triggers || !PZ_ARENA_NEW(arena, matcher->gates, task->variable_count) ||
        !pz_choose_triggers(task, matcher->actions, count, triggers))
        return false;
    for (size_t i = 0; i < count; i++)
        *(triggers[i] == PZ_NONE ? &untriggered : &opens[triggers[i]]) |=
            (uint64_t)1 << (i / PZ_MATCH_BLOCK >> matcher->gate_shift);
    size_t gate_count = 0;
    double opened = __builtin_popcountll(untriggered);
    for (size_t variable = 0; variable < task->variable_count; variable++) {
        const uint64_t *own = opens + task->first_fact[variable];
        double bits = 0;
        for (size_t value = 0; value < task->sizes[variable]; value++)
            bits += __builtin_popcountll(own[value]);
        opened += bits / task->sizes[variable];
        if (bits > 0)
            matcher->gates[gate_count++] = (pz_gate){ own, task->fields[variable] };
    }
    if (2 * opened <= __builtin_popcountll(matcher->always_open)) {
        matcher->gate_count = gate_count;
        matcher->work =
            (uint32_t)(2.0 * (double)gate_count +
                       matcher->work * opened / __builtin_popcountll(matcher->always_open));
        matcher->always_open = untriggered;
    }
    return true;
}

bool pz_matcher_build(pz_matcher *matcher, const pz_task *task, const pz_action *actions,
                      size_t count, pz_arena *arena)
{
    *matcher = (pz_matcher){ .task = task,
                             .actions = actions,
                             .block_count = (count + PZ_MATCH_BLOCK - 1) / PZ_MATCH_BLOCK };
    pz_arena scratch = { .memory = arena->memory };
    layout cut = { task };
    PZ_ARENA_NEW(&scratch, cut.windows, 2 * task->variable_count);
    PZ_ARENA_NEW(&scratch, cut.first_window, task->variable_count);
    bool built = !scratch.failed && PZ_ARENA_NEW(arena, matcher->blocks, matcher->block_count);
    if (built)
        cut_windows(&cut);
    for (size_t first = 0; built && first < count; first += PZ_MATCH_BLOCK) {
        pz_match_block *block = &matcher->blocks[first / PZ_MATCH_BLOCK];
        size_t left = count - first;
        built = build_block(block, &cut, actions + first,
                            left < PZ_MATCH_BLOCK ? left : PZ_MATCH_BLOCK, arena);
        matcher->work += (uint32_t)(block->end - block->tests) * 3 / 2;
        matcher->any_unsure |= block->unsure[0] || block->unsure[1];
    }
    while (matcher->block_count > (size_t)64 << matcher->gate_shift)
        matcher->gate_shift++;
    for (size_t block = 0; block < matcher->block_count; block++)
        matcher->always_open |= (uint64_t)1 << (block >> matcher->gate_shift);
    built = built && (matcher->block_count < PZ_FEWEST_GATED ||
                      build_gates(matcher, count, arena, &scratch));
    matcher->work += LISTING_WORK;
    pz_arena_free(&scratch);
    return built;
}

pz_action_set pz_matcher_settle(const pz_matcher *matcher, size_t block, const uint64_t *state,
                                pz_action_set found)
{
    pz_action_set unsure = found & matcher->blocks[block].unsure;
    for (size_t half = 0; half < 2; half++)
        for (uint64_t bits = unsure[half]; bits; bits &= bits - 1) {
            size_t action = half * 64 + (size_t)__builtin_ctzll(bits);
            if (!pz_action_is_legal(matcher->task,
                                    &matcher->actions[block * PZ_MATCH_BLOCK + action], state))
                found &= ~only(action);
        }
    return found;
}

/* Sets of actions that are not empty, each with the number of its first action. */
typedef struct found_words {
    uint64_t bits[WORDS_AT_ONCE + 2];
    uint32_t firsts[WORDS_AT_ONCE + 2];
} found_words;

/* How many actions are legal, and in which words, is too erratic to branch on. So one loop runs
 * through all the words. */
static inline uint32_t *list_actions(found_words *found, size_t count, uint32_t *actions)
{
    found->bits[count] = 0;
    for (uint64_t at = 0, bits = found->bits[0]; bits;) {
        *actions++ = found->firsts[at] + (uint32_t)__builtin_ctzll(bits);
        bits &= bits - 1;
        uint64_t is_spent = bits == 0;
        bits |= found->bits[at + 1] & -is_spent;
        at += is_spent;
    }
    return actions;
}

size_t pz_match(const pz_matcher *matcher, const uint64_t *state, const uint64_t *among,
                uint32_t *actions)
{
    uint64_t open = matcher->always_open;
    for (size_t i = 0; i < matcher->gate_count; i++) {
        pz_field field = matcher->gates[i].field;
        open |= matcher->gates[i].opens[state[field.word] >> field.shift & field.mask];
    }
    found_words found;
    size_t count = 0;
    uint32_t *end = actions;
    for (; open; open &= open - 1) {
        uint32_t bit = (uint32_t)__builtin_ctzll(open), block = bit << matcher->gate_shift;
        do {
            pz_action_set legal = pz_match_in_block(matcher, block, state);
            for (uint32_t half = 0; half < 2; half++) {
                uint64_t bits = legal[half] & (among ? among[2 * block + half] : UINT64_MAX);
                found.bits[count] = bits;
                found.firsts[count] = block * PZ_MATCH_BLOCK + half * 64;
                count += bits != 0;
            }
            if (count >= WORDS_AT_ONCE) {
                end = list_actions(&found, count, end);
                count = 0;
            }
        } while (++block >> matcher->gate_shift == bit && block < matcher->block_count);
    }
    return (size_t)(list_actions(&found, count, end) - actions);
}
