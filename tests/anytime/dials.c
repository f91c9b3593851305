/* A test game with very many states and little to go by: a lock of twelve dials, each from 0 to 99.
 *
 * A level is the numbers that the first few dials must show; the others may show anything. A move
 * turns one dial up by one, and from 99 to 0. `hints` says which guidance the game offers. */
#include <puzzle/ext/guidance.h>
#include <puzzle/ext/quick_macro.h>
#include <stdlib.h>

enum { DIALS = 12, POSITIONS = 100 };
enum { NO_HINTS, GUESS, FEATURES, FALSE_DEAD_ENDS, QUICK_MACRO, WRONG_EXPANSION };

typedef struct options {
    int hints;
} options;

struct pz_level {
    int hints;
    int count;
    uint8_t wanted[DIALS];
};

static pz_level *read_level(pz_host *host)
{
    pz_level *level = pz_alloc(host, 1, sizeof *level);
    level->hints = ((const options *)host->options)->hints;
    level->count = (int)pz_read_integer(host, "the number of dials", 1, DIALS);
    for (int dial = 0; dial < level->count; dial++)
        level->wanted[dial] = (uint8_t)pz_read_integer(host, "a position", 0, POSITIONS - 1);
    return level;
}

static void shape(const pz_level *level, pz_shape *shape)
{
    (void)level;
    *shape = (pz_shape){
        .state_size = DIALS, .max_successors = DIALS, .scratch_size = DIALS, .costs = PZ_COSTS_UNIT
    };
}

static void initial(const pz_level *level, void *state)
{
    (void)level, (void)state;
}

static bool is_goal(const pz_level *level, const void *state)
{
    return memcmp(state, level->wanted, (size_t)level->count) == 0;
}

static void successors(const pz_level *level, const void *state, pz_successors *out)
{
    (void)level;
    for (pz_move dial = 0; dial < DIALS; dial++) {
        uint8_t *child = pz_emit_copy(out, state, dial, 1);
        child[dial] = (child[dial] + 1) % POSITIONS;
    }
}

static unsigned turns_left(const pz_level *level, const uint8_t *state, pz_move dial)
{
    return (unsigned)(level->wanted[dial] + POSITIONS - state[dial]) % POSITIONS;
}

/* Far more than the cost left, so it would not do as a heuristic. */
static uint64_t guess(const pz_level *level, const void *state, void *scratch)
{
    (void)scratch;
    uint64_t sum = 0;
    for (pz_move dial = 0; dial < (pz_move)level->count; dial++)
        sum += turns_left(level, state, dial);
    return sum * POSITIONS;
}

static uint64_t no_idea(const pz_level *level, const void *state, void *scratch)
{
    (void)level, (void)state, (void)scratch;
    return 0;
}

static void features(const pz_level *level, const void *state, uint32_t *values, void *scratch)
{
    values[0] = 0;
    for (pz_move dial = 0; dial < (pz_move)level->count; dial++)
        values[0] += turns_left(level, state, dial) != 0;
    values[1] = (uint32_t)guess(level, state, scratch);
}

static bool is_lost(const pz_level *level, const void *state, void *scratch)
{
    (void)state, (void)scratch;
    return level->hints == FALSE_DEAD_ENDS;
}

/* From the start only the even dials are turned, and from the goal only the odd ones, so neither
 * search can do without the other. The target is kept in scratch memory. */
static void turn_up_even(const pz_level *level, const void *state, pz_successors *out)
{
    for (pz_move dial = 0; dial < (pz_move)level->count; dial += 2)
        if (((const uint8_t *)state)[dial] < POSITIONS - 1)
            ((uint8_t *)pz_emit_copy(out, state, dial, 1))[dial]++;
}

static void turn_down_odd(const pz_level *level, const void *state, pz_successors *out)
{
    for (pz_move dial = 1; dial < (pz_move)level->count; dial += 2)
        if (((const uint8_t *)state)[dial] > 0)
            ((uint8_t *)pz_emit_copy(out, state, dial, 1))[dial]--;
}

static bool goal(const pz_level *level, uint64_t index, void *state, void *scratch)
{
    (void)scratch;
    memcpy(state, level->wanted, DIALS);
    return index == 0;
}

static void aim(const pz_level *level, const void *target, void *scratch)
{
    (void)level;
    memcpy(scratch, target, DIALS);
}

static void distance(const pz_level *level, const void *state, uint32_t *values, void *scratch)
{
    values[0] = 0;
    for (int dial = 0; dial < level->count; dial++)
        values[0] += (uint32_t)abs(((const uint8_t *)state)[dial] - ((uint8_t *)scratch)[dial]);
}

/* The quick macro game sets a dial in one move. */
static void set_dials(const pz_level *level, const void *state, pz_successors *out)
{
    for (pz_move dial = 0; dial < (pz_move)level->count; dial++)
        ((uint8_t *)pz_emit_copy(out, state, dial, 1))[dial] = level->wanted[dial];
}

static void project(const pz_level *level, const void *core_state, void *state, void *scratch)
{
    (void)level, (void)scratch;
    memcpy(state, core_state, DIALS);
}

static size_t expand(const pz_level *level, const void *core_state, pz_move dial, pz_move *moves,
                     size_t capacity, void *scratch)
{
    (void)scratch;
    size_t count = turns_left(level, core_state, dial) + (level->hints == WRONG_EXPANSION);
    for (size_t i = 0; i < count && i < capacity; i++)
        moves[i] = dial;
    return count;
}

const pz_guidance by_guess = { .guess = guess };
static const pz_guidance by_features = {
    .guess = no_idea, .features = features, .feature_count = 2, .axis_count = 1, .is_lost = is_lost
};

#define AIMED .features = distance, .feature_count = 1, .axis_count = 1, .aim = aim
static const pz_guidance backward = { AIMED, .moves = turn_down_odd, .goal = goal };
const pz_guidance forward = { AIMED, .guess = no_idea, .moves = turn_up_even,
                              .alternative = &backward };

static const pz_extension macro_extensions[] = { { PZ_EXT_GUIDANCE, &by_features }, { 0 } };
static const pz_macro quick_macro = {
    shape, is_goal, set_dials, project, expand, macro_extensions
};

static bool has_guidance(pz_level *level, pz_host *host)
{
    (void)host;
    return level->hints != NO_HINTS && level->hints < QUICK_MACRO;
}

static bool has_quick_macro(pz_level *level, pz_host *host)
{
    (void)host;
    return level->hints >= QUICK_MACRO;
}

static const char *const hints[] = { "none",  "guess",           "features", "false-dead-ends",
                                     "macro", "wrong-expansion", NULL };

static const pz_option option_table[] = {
    { .name = "hints",
      .kind = PZ_OPTION_CHOICE,
      .choices = hints,
      .fallback = "none",
      .help = "the guidance to offer" },
    { 0 },
};

/* The game is built with each of by_features, by_guess and forward. */
#ifndef GUIDANCE
#define GUIDANCE by_features
#endif

static const pz_extension extensions[] = {
    { PZ_EXT_GUIDANCE, &GUIDANCE, has_guidance },
    { PZ_EXT_QUICK_MACRO, &quick_macro, has_quick_macro },
    { 0 },
};

PZ_GAME = {
    .version = PZ_INTERFACE_VERSION,
    .name = "dials",
    .summary = "open a lock",
    .options = option_table,
    .options_size = sizeof(options),
    .read = read_level,
    .shape = shape,
    .initial = initial,
    .is_goal = is_goal,
    .successors = successors,
    .move_letters = "abcdefghijkl",
    .extensions = extensions,
};
