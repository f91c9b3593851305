/* Finds the actions whose conditions hold, 128 at a time. Each 8-bit window of the state that any
 * of them tests has a table of the actions that its value allows; the answer is the AND of those
 * rows. */
#ifndef PZ_MODEL_MATCHER_H
#define PZ_MODEL_MATCHER_H

#include "model/arena.h"

#include <puzzle/ext/model.h>

struct pz_action;
struct pz_task;

#define PZ_MATCH_BLOCK 128
#define PZ_FEWEST_GATED 3 /* blocks */

typedef uint64_t pz_action_set __attribute__((vector_size(PZ_MATCH_BLOCK / 8)));

typedef struct pz_byte_test {
    const pz_action_set *allowed; /* by the byte's value */
    uint32_t word, shift;
} pz_byte_test;

typedef struct pz_match_block {
    pz_action_set present;
    pz_action_set unsure; /* they have a condition that no one window decides */
    const pz_byte_test *tests, *end;
} pz_match_block;

/* A variable with triggers. */
typedef struct pz_gate {
    const uint64_t *opens; /* by value */
    pz_field field;
} pz_gate;

typedef struct pz_matcher {
    const struct pz_task *task;
    const struct pz_action *actions;
    pz_match_block *blocks;
    size_t block_count;
    bool any_unsure;
    uint32_t work; /* of one match, in rough nanoseconds */

    /* Each action has a trigger, one of the facts that it requires. Where those of a block are few,
     * most blocks can be passed over. With no gates, `always_open` holds all. */
    pz_gate *gates;
    size_t gate_count;
    uint64_t always_open; /* bit i stands for the blocks whose numbers, shifted right, are i */
    unsigned gate_shift;
} pz_matcher;

/* The task's fields must be laid out. False if memory ran out. */
bool pz_matcher_build(pz_matcher *matcher, const struct pz_task *task,
                      const struct pz_action *actions, size_t count, pz_arena *arena);

/* Writes for each action the required fact that most others require too, or UINT32_MAX. False if
 * memory ran out. */
bool pz_choose_triggers(const struct pz_task *task, const struct pz_action *actions, size_t count,
                        uint32_t *triggers);

/* Takes from `found` the unsure actions of a block that are not legal. */
pz_action_set pz_matcher_settle(const pz_matcher *matcher, size_t block, const uint64_t *state,
                                pz_action_set found);

static inline pz_action_set pz_match_in_block(const pz_matcher *matcher, size_t number,
                                              const uint64_t *state)
{
    const pz_match_block *block = &matcher->blocks[number];
    pz_action_set found = block->present;
    for (const pz_byte_test *test = block->tests; test < block->end; test++)
        found &= test->allowed[state[test->word] >> test->shift & UINT8_MAX];
    return matcher->any_unsure ? pz_matcher_settle(matcher, number, state, found) : found;
}

/* As pz_task_legal_among. */
size_t pz_match(const pz_matcher *matcher, const uint64_t *state, const uint64_t *among,
                uint32_t *actions);

static inline bool pz_matches_any(const pz_matcher *matcher, const uint64_t *state)
{
    for (size_t block = 0; block < matcher->block_count; block++) {
        pz_action_set found = pz_match_in_block(matcher, block, state);
        if (found[0] | found[1])
            return true;
    }
    return false;
}

#endif
