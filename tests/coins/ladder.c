/* A dice game whose value is known in closed form. A level is a number of lots, K.
 *
 * On rung h, from 0, the player either climbs, which costs 2 and succeeds two times in three, or
 * draws, which costs 1 and wins with h + 1 of the K lots. A rung therefore costs 3 on average, and
 * best play costs the least of 3h + K/(h + 1) over the rungs 0 to K - 2.
 *
 * The option `fault` breaks one promise of ext/chance.h. */
#include <puzzle/ext/chance.h>
#include <puzzle/read.h>

enum move { CLIMB, DRAW, HIT, MISS };
enum phase { CHOOSING, CLIMBING, DRAWING, WON };
enum fault { NONE, TRAP, ZERO_WEIGHT, ENDLESS_TURN, FREE_WIN, BAD_ESTIMATE };

struct pz_level {
    int lots, fault;
};

typedef struct ladder {
    uint8_t rung, phase;
} ladder;

static pz_level *read_level(pz_host *host)
{
    pz_level *level = pz_alloc(host, 1, sizeof *level);
    level->lots = (int)pz_read_integer(host, "the number of lots", 2, UINT8_MAX);
    level->fault = *(const int *)host->options;
    return level;
}

static void shape(const pz_level *level, pz_shape *result)
{
    (void)level;
    *result = (pz_shape){ sizeof(ladder), .max_successors = 2, .costs = PZ_COSTS_SOME_FREE };
}

static void initial(const pz_level *level, void *state)
{
    (void)level;
    *(ladder *)state = (ladder){ .phase = CHOOSING };
}

static bool is_goal(const pz_level *level, const void *state)
{
    (void)level;
    return ((const ladder *)state)->phase == WON;
}

static void emit(pz_successors *out, pz_move move, pz_cost cost, int rung, int phase)
{
    *(ladder *)pz_emit(out, move, cost) = (ladder){ (uint8_t)rung, (uint8_t)phase };
}

static void successors(const pz_level *level, const void *state, pz_successors *out)
{
    const ladder *now = state;
    bool at_top = now->rung == level->lots - 2;
    if (now->phase == CHOOSING) {
        if (!at_top)
            emit(out, CLIMB, 0, now->rung, CLIMBING);
        emit(out, DRAW, 0, now->rung, DRAWING);
    } else if (now->phase == CLIMBING) {
        emit(out, HIT, 2, now->rung + 1, CHOOSING);
        emit(out, MISS, level->fault == ENDLESS_TURN ? 0 : 2, now->rung, CHOOSING);
    } else if (now->phase == DRAWING) {
        if (!(level->fault == TRAP && at_top))
            emit(out, HIT, level->fault != FREE_WIN, 0, WON);
        emit(out, MISS, 1, now->rung, CHOOSING);
    }
}

static bool is_roll(const pz_level *level, const void *state)
{
    (void)level;
    return ((const ladder *)state)->phase != CHOOSING;
}

static uint32_t weight(const pz_level *level, const void *state, pz_move move)
{
    const ladder *now = state;
    if (now->phase == CLIMBING)
        return move == HIT ? 2 : level->fault != ZERO_WEIGHT;
    return move == HIT ? now->rung + 1 : level->lots - now->rung - 1;
}

/* The cost of never climbing again. */
static double estimate(const pz_level *level, const void *state, const void *notebook)
{
    (void)notebook;
    return level->fault == BAD_ESTIMATE ? -1 : level->lots / (((const ladder *)state)->rung + 1.0);
}

static const pz_chance chance = { .is_roll = is_roll, .weight = weight, .estimate = estimate };
static const pz_extension extensions[] = { { PZ_EXT_CHANCE, &chance, .required = true }, { 0 } };

static const char *const faults[] = { "none",     "trap",         "zero-weight", "endless-turn",
                                      "free-win", "bad-estimate", NULL };
static const pz_option options[] = {
    { "fault", PZ_OPTION_CHOICE, .fallback = "none", .help = "for tests", .choices = faults },
    { 0 },
};

PZ_GAME = {
    .version = PZ_INTERFACE_VERSION,
    .name = "ladder",
    .summary = "climb for better odds, or draw a lot",
    .options = options,
    .options_size = sizeof(int),
    .read = read_level,
    .shape = shape,
    .initial = initial,
    .is_goal = is_goal,
    .successors = successors,
    .move_letters = "cd+-",
    .extensions = extensions,
};
