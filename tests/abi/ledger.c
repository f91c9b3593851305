/* A game that takes its levels from malloc, and logs each one that it makes and frees. A level is
 * a number to count down from, and a word that says how `prepare` ends. */
#include <puzzle/game.h>

#include <stdio.h>
#include <stdlib.h>

typedef enum ending { RETURNS, FAILS, TIMES_OUT, RUNS_OUT_OF_MEMORY } ending;
static const char *const endings[] = { "returns", "fails", "times-out", "runs-out", NULL };

struct pz_level {
    uint8_t *end; /* from pz_alloc, so `dispose` shows whether that still stands */
    ending ending;
};

static pz_level *read_level(pz_host *host)
{
    uint8_t *end = pz_alloc(host, 1, sizeof *end);
    *end = (uint8_t)pz_read_integer(host, "the end", 1, 9);
    ending how = (ending)pz_read_keyword(host, "an ending", endings);
    pz_level *level = malloc(sizeof *level);
    if (!level)
        pz_fail(host, NULL, "out of memory");
    *level = (pz_level){ end, how };
    fprintf(stderr, "made %d\n", *end);
    return level;
}

static void prepare(pz_level *level, pz_host *host)
{
    if (level->ending == FAILS)
        pz_fail(host, NULL, "refused");
    if (level->ending == RUNS_OUT_OF_MEMORY)
        pz_alloc(host, SIZE_MAX / 4, 1);
    while (level->ending == TIMES_OUT)
        pz_poll(host);
}

static void dispose(pz_level *level)
{
    fprintf(stderr, "freed %d\n", *level->end);
    free(level);
}

static void shape(const pz_level *level, pz_shape *result)
{
    (void)level;
    result->state_size = result->max_successors = 1;
}

static void initial(const pz_level *level, void *state)
{
    *(uint8_t *)state = *level->end;
}

static bool is_goal(const pz_level *level, const void *state)
{
    (void)level;
    return *(const uint8_t *)state == 0;
}

static void successors(const pz_level *level, const void *state, pz_successors *out)
{
    if (!is_goal(level, state))
        --*(uint8_t *)pz_emit_copy(out, state, 0, 1);
}

PZ_GAME = { .version = PZ_INTERFACE_VERSION,
            .name = "ledger",
            .read = read_level,
            .prepare = prepare,
            .dispose = dispose,
            .shape = shape,
            .initial = initial,
            .is_goal = is_goal,
            .successors = successors,
            .move_letters = "x" };
