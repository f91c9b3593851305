/* A game with dice, which is right until `tosses.fault` names a mistake for it to make. The player
 * picks up a coin and tosses it, until it has shown enough heads. */
#include <puzzle/ext/chance.h>

enum { PICK, HEADS, TAILS };

struct pz_level {
    const char *fault;
    int heads;
};

typedef struct tally {
    uint8_t heads, holds_coin;
} tally;

static uint32_t global_calls;

static bool has(const pz_level *level, const char *fault)
{
    return strcmp(level->fault, fault) == 0;
}

static bool slips(const pz_level *level, const void *state, const char *fault)
{
    return ((const tally *)state)->heads == 1 && has(level, fault);
}

static pz_level *read_level(pz_host *host)
{
    pz_level *level = pz_alloc(host, 1, sizeof *level);
    level->fault = *(const char *const *)host->options;
    level->heads = (int)pz_read_integer(host, "the number of heads", 1, 100);
    return level;
}

static void shape(const pz_level *level, pz_shape *result)
{
    (void)level;
    *result = (pz_shape){ sizeof(tally), 2, .costs = PZ_COSTS_SOME_FREE };
}

static void initial(const pz_level *level, void *state)
{
    (void)level, (void)state;
}

static bool is_goal(const pz_level *level, const void *state)
{
    return ((const tally *)state)->heads == level->heads;
}

static bool is_roll(const pz_level *level, const void *state)
{
    (void)level;
    return ((const tally *)state)->holds_coin;
}

static void successors(const pz_level *level, const void *state, pz_successors *out)
{
    uint8_t heads = ((const tally *)state)->heads;
    if (!is_roll(level, state)) {
        *(tally *)pz_emit(out, PICK, 0) = (tally){ heads, true };
        if (has(level, "no-outcome")) /* so that a goal stays in reach */
            *(tally *)pz_emit(out, HEADS, 1) = (tally){ (uint8_t)level->heads };
        return;
    }
    if (slips(level, state, "no-outcome"))
        return;
    if (!slips(level, state, "no-way-out"))
        *(tally *)pz_emit(out, HEADS, !slips(level, state, "free-goal")) =
            (tally){ (uint8_t)(heads + 1) };
    *(tally *)pz_emit(out, TAILS, !slips(level, state, "endless-turn")) = (tally){ heads };
}

static uint32_t weight(const pz_level *level, const void *state, pz_move move)
{
    if (slips(level, state, "weight-changes"))
        return ++global_calls;
    return slips(level, state, "zero-weight") ? 0 : move;
}

static size_t notebook_size(const pz_level *level)
{
    (void)level;
    return sizeof(double);
}

static void study(const pz_level *level, const void *state, void *notebook, int effort,
                  pz_host *host)
{
    (void)state, (void)effort, (void)host;
    *(double *)notebook = has(level, "study-changes") ? ++global_calls : 1;
}

static double estimate(const pz_level *level, const void *state, const void *notebook)
{
    return slips(level, state, "negative-guess") ? -1 : *(const double *)notebook;
}

static void write_opening(const pz_level *level, pz_host *host)
{
    pz_print(host, "%d\n", level->heads + has(level, "wrong-opening"));
}

static void write_roll(const pz_level *level, const void *state, pz_move move, pz_host *host)
{
    pz_print(host, "%d\n", slips(level, state, "wrong-report") ? TAILS : (int)move);
}

static pz_move read_roll(const pz_level *level, const void *state, uint64_t *note, pz_host *host)
{
    (void)level, (void)state, (void)note;
    return (pz_move)pz_read_integer(host, "the side", HEADS, TAILS);
}

static const pz_protocol protocol = { write_opening, write_roll, read_roll };
static const pz_chance chance = { is_roll, weight, estimate, notebook_size, study, &protocol };
#ifndef REQUIRED
#define REQUIRED true
#endif
static const pz_extension extensions[] = { { PZ_EXT_CHANCE, &chance, .required = REQUIRED },
                                           { 0 } };
static const pz_option options[] = { { "fault", PZ_OPTION_TEXT, .help = "the mistake" }, { 0 } };

PZ_GAME = { .version = PZ_INTERFACE_VERSION,
            .name = "tosses",
            .options = options,
            .options_size = sizeof(const char *),
            .read = read_level,
            .shape = shape,
            .initial = initial,
            .is_goal = is_goal,
            .successors = successors,
            .move_letters = "pHT",
            .extensions = extensions };
