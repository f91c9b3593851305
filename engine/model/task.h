/* A task is the compiled form of a model: variables, actions and goals, with states packed into
 * words and tables that find and apply the legal actions. A fact is one value of one variable.
 *
 * Derivations read tasks, and some build new ones. A finished task never changes. [any thread] */
#ifndef PZ_MODEL_TASK_H
#define PZ_MODEL_TASK_H

#include "model/arena.h"
#include "model/matcher.h"

#include <puzzle/bits.h>
#include <puzzle/ext/model.h>

/* No variable, value, fact or action. */
#define PZ_NONE UINT32_MAX

#define PZ_MAX_STATE_WORDS (PZ_MAX_VARIABLES / 4)

/* For a function that is compiled once for each constant number of words that it is called with. */
#define PZ_BY_WORDS static inline __attribute__((always_inline))

/* Calls such a function with its other arguments and then `words`. */
#define PZ_WITH_WORDS(words, function, ...)    \
    ((words) == 1   ? function(__VA_ARGS__, 1) \
     : (words) == 2 ? function(__VA_ARGS__, 2) \
                    : function(__VA_ARGS__, words))

typedef struct pz_condition {
    pz_statement_kind kind; /* PZ_IF_EQUAL, PZ_IF_NOT or PZ_IF_SAME */
    uint32_t variable, operand;
} pz_condition;

typedef struct pz_action_effect {
    uint32_t variable;
    uint32_t source; /* PZ_NONE: the effect stores `value` */
    uint32_t value;  /* with a source: where its table starts, or PZ_NONE for a plain copy */
} pz_action_effect;

/* A goal is an action with no effects. Actions are in a normal form: no conditions contradict each
 * other outright, a variable with a required value is in no other condition and is the source of
 * no effect, and no effect is sure to change nothing. */
typedef struct pz_action {
    const pz_condition *conditions;
    const pz_action_effect *effects;
    uint32_t condition_count, effect_count;
    uint32_t cost;
    uint32_t origin; /* the number of the declared operator, in a task compiled from a model */
} pz_action;

#define PZ_FOR_CONDITIONS(name, action)                     \
    for (const pz_condition *(name) = (action)->conditions; \
         (name) < (action)->conditions + (action)->condition_count; (name)++)

#define PZ_FOR_EFFECTS(name, action)                         \
    for (const pz_action_effect *(name) = (action)->effects; \
         (name) < (action)->effects + (action)->effect_count; (name)++)

/* Copies to one word all the fields that come from another by the same distance. */
typedef struct pz_shift {
    uint64_t mask;
    uint32_t from, rotation;
} pz_shift;

typedef struct pz_task {
    size_t variable_count, fact_count;
    uint32_t *sizes;
    uint32_t *first_fact;  /* by variable, and one more */
    uint32_t *variable_of; /* by fact */
    pz_field *fields;
    size_t words; /* of a state */

    pz_action *actions, *goals;
    size_t action_count, goal_count;
    pz_value *tables;
    size_t table_size;

    uint32_t least_cost, greatest_cost;
    size_t max_successors;
    bool copies, maps; /* whether any effect does */

    pz_matcher action_matcher, goal_matcher;
    uint64_t *masks; /* by action: a state of the bits to keep, and one of those to set */
    pz_shift *shifts;
    uint32_t *first_shift; /* by action and then by the word written, and one more */

    pz_arena arena;
} pz_task;

static inline bool pz_task_only_sets(const pz_task *task)
{
    return !task->copies && !task->maps;
}

/* NULL is safe. */
void pz_task_free(pz_task *task);

static inline uint32_t pz_fact(const pz_task *task, uint32_t variable, uint32_t value)
{
    return task->first_fact[variable] + value;
}

static inline uint32_t pz_fact_value(const pz_task *task, uint32_t fact)
{
    return fact - task->first_fact[task->variable_of[fact]];
}

static inline uint32_t pz_state_get(const pz_task *task, const uint64_t *state, size_t variable)
{
    pz_field field = task->fields[variable];
    return (uint32_t)(state[field.word] >> field.shift) & field.mask;
}

static inline void pz_state_put(const pz_task *task, uint64_t *state, size_t variable,
                                uint32_t value)
{
    pz_field field = task->fields[variable];
    state[field.word] &= ~((uint64_t)field.mask << field.shift);
    state[field.word] |= (uint64_t)value << field.shift;
}

static inline bool pz_fact_holds(const pz_task *task, const uint64_t *state, uint32_t fact)
{
    return pz_state_get(task, state, task->variable_of[fact]) == pz_fact_value(task, fact);
}

/* The bits that a variable of this size takes. */
static inline unsigned pz_field_width(uint32_t size)
{
    return size > 1 ? pz_bits_for(size - 1) : 0;
}

/* That the fields of a state take. */
size_t pz_task_bits(const pz_task *task);

void pz_task_pack(const pz_task *task, const pz_value *values, uint64_t *state);

/* A state's rank has its values as digits. The count is 0 if it does not fit. */
uint64_t pz_task_count_ranks(const pz_task *task);
uint64_t pz_task_rank(const pz_task *task, const uint64_t *state);

/* Cuts a state into slices: runs of whole fields, of at most `widest` bits unless one field is
 * wider. Returns how many there are, or 0 if that is more than `most`. */
size_t pz_task_slice(const pz_task *task, unsigned widest, pz_field *slices, size_t most);

static inline bool pz_slice_holds(pz_field slice, pz_field field)
{
    return slice.word == field.word && slice.shift <= field.shift &&
           (uint64_t)slice.mask >> (field.shift - slice.shift) != 0;
}

/* What an effect stores if its source has the value `old`. */
static inline uint32_t pz_effect_result(const pz_task *task, const pz_action_effect *effect,
                                        uint32_t old)
{
    if (effect->source == PZ_NONE)
        return effect->value;
    return effect->value == PZ_NONE ? old : task->tables[effect->value + old];
}

/* The value that the action requires of a variable, or PZ_NONE. */
uint32_t pz_action_requires(const pz_action *action, uint32_t variable);

/* Whether the conditions on this variable alone leave it free to have the value. */
bool pz_action_allows(const pz_action *action, uint32_t variable, uint32_t value);

/* The effect on a variable, or NULL. */
const pz_action_effect *pz_action_effect_on(const pz_action *action, uint32_t variable);

/* Whether `second` puts back just what `first` has overwritten or moved. */
bool pz_action_undoes(const pz_task *task, size_t second, size_t first);

/* Tests the conditions one by one: the plain twin of the matchers. */
bool pz_action_is_legal(const pz_task *task, const pz_action *action, const uint64_t *state);

/* The words in a set with a bit for each action. */
static inline size_t pz_action_words(const pz_task *task)
{
    return task->action_matcher.block_count * (PZ_MATCH_BLOCK / 64);
}

/* Lists the legal actions in order, in room for `max_successors`, and counts them. `among` is the
 * set of those to consider, or NULL for all. */
static inline size_t pz_task_legal_among(const pz_task *task, const uint64_t *state,
                                         const uint64_t *among, uint32_t *actions)
{
    const pz_matcher *matcher = &task->action_matcher;
    if (matcher->block_count != 1)
        return pz_match(matcher, state, among, actions);
    pz_action_set legal = pz_match_in_block(matcher, 0, state);
    uint64_t low = legal[0] & (among ? among[0] : UINT64_MAX);
    uint64_t high = legal[1] & (among ? among[1] : UINT64_MAX);
    size_t count = 0;
    if (task->action_count <= 64)
        for (; low; low &= low - 1)
            actions[count++] = (uint32_t)__builtin_ctzll(low);
    /* How the actions fall between the two words is too erratic to branch on. */
    for (; low | high; low &= low - 1) {
        uint64_t is_high = low == 0;
        actions[count++] =
            (uint32_t)__builtin_ctzll(low | (high & -is_high)) + 64 * (uint32_t)is_high;
        high &= high - is_high;
    }
    return count;
}

static inline size_t pz_task_legal(const pz_task *task, const uint64_t *state, uint32_t *actions)
{
    return pz_task_legal_among(task, state, NULL, actions);
}

static inline bool pz_task_is_goal(const pz_task *task, const uint64_t *state)
{
    return pz_matches_any(&task->goal_matcher, state);
}

void pz_task_apply_maps(const pz_task *task, size_t action, const uint64_t *from, uint64_t *to);

/* `words` is that of the task. The two states must not overlap. */
PZ_BY_WORDS void pz_task_apply(const pz_task *task, size_t action, const uint64_t *from,
                               uint64_t *restrict to, size_t words)
{
    const uint64_t *keep = task->masks + 2 * words * action, *set = keep + words;
    for (size_t word = 0; word < words; word++) {
        uint64_t result = (from[word] & keep[word]) | set[word];
        const uint32_t *range = task->first_shift + action * words + word;
        for (size_t i = task->copies ? range[0] : 0, end = task->copies ? range[1] : 0; i < end;
             i++) {
            pz_shift shift = task->shifts[i];
            uint64_t bits = from[words == 1 ? 0 : shift.from] & shift.mask;
            result |= bits << (shift.rotation & 63) | bits >> (-shift.rotation & 63);
        }
        to[word] = result;
    }
    if (task->maps)
        pz_task_apply_maps(task, action, from, to);
}

PZ_BY_WORDS bool pz_states_equal(const uint64_t *a, const uint64_t *b, size_t words)
{
    uint64_t difference = 0;
    for (size_t word = 0; word < words; word++)
        difference |= a[word] ^ b[word];
    return difference == 0;
}

PZ_BY_WORDS void pz_state_assign(uint64_t *to, const uint64_t *from, size_t words)
{
    for (size_t word = 0; word < words; word++)
        to[word] = from[word];
}

#endif
