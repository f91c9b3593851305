/* A stranger's plugin: the core vtable and nothing else. Its options make it misbehave, and so do
 * the macros with which the tests compile it again. */
#include <puzzle/direction.h>
#include <puzzle/game.h>
#include <puzzle/read.h>

#include <stdlib.h>
#include <threads.h>

#ifndef SYMBOLS
#define SYMBOLS "SG.#!~8"
#endif

enum { FINE, NULL_POINTER, STACK_OVERFLOW, ABORT, EXIT };
static const char *const faults[] = { "none", "null", "stack", "abort", "exit", NULL };

typedef struct options {
    int fault;      /* in a level with a '!' */
    double pause;   /* before each state of a level with a '~' */
    int64_t tables; /* that each level builds */
    bool ponders;   /* for ever, in set-up */
} options;

struct pz_level {
    const options *options;
    pz_grid grid;
    int start;
    bool is_faulty, is_slow;
    bool is_endless; /* an '8' makes states remember the way to them */
};

typedef struct state {
    int32_t cell;
    uint32_t history;
} state;

static pz_level *read_level(pz_host *host)
{
    pz_level *level = pz_alloc(host, 1, sizeof *level);
    level->options = host->options;
    if (*pz_peek(host) == '"')
        pz_set_title(host, pz_read_line(host));
    level->grid.symbols = SYMBOLS;
    pz_read_grid(host, &level->grid);
    level->start = pz_grid_find(host, &level->grid, 'S', "start");
    level->is_faulty = strchr(level->grid.cells, '!');
    level->is_slow = strchr(level->grid.cells, '~');
    level->is_endless = strchr(level->grid.cells, '8');
    return level;
}

static void prepare(pz_level *level, pz_host *host)
{
    size_t size = (size_t)level->options->tables;
    memset(pz_alloc(host, size, 1), 1, size);
    while (level->options->ponders)
        pz_poll(host);
}

static void shape(const pz_level *level, pz_shape *shape)
{
    (void)level;
    *shape = (pz_shape){ sizeof(state), PZ_DIRECTIONS, .costs = PZ_COSTS_UNIT };
}

static void initial(const pz_level *level, void *first)
{
    ((state *)first)->cell = level->start;
}

static bool is_goal(const pz_level *level, const void *now)
{
    return level->grid.cells[((const state *)now)->cell] == 'G';
}

static int descend(const volatile char *above, int depth)
{
    volatile char frame[512] = { *above };
    return depth < 0 ? 0 : descend(frame, depth + 1) + frame[0];
}

__attribute__((no_sanitize("undefined"))) static void misbehave(int fault)
{
    volatile int *volatile nowhere = NULL;
    if (fault == NULL_POINTER)
        *nowhere = 1; /* NOLINT(clang-analyzer-core.NullDereference) */
    if (fault == STACK_OVERFLOW)
        descend("", 0);
    if (fault == ABORT)
        abort();
    if (fault == EXIT)
        exit(0);
}

#ifdef UNRESOLVED
void written_nowhere(void);
#endif

static void successors(const pz_level *level, const void *parent, pz_successors *out)
{
#ifdef UNRESOLVED
    written_nowhere();
#endif
    if (level->is_faulty)
        misbehave(level->options->fault);
    if (level->is_slow)
        thrd_sleep(&(struct timespec){ .tv_nsec = (long)(level->options->pause * 1e9) }, NULL);

    const state *now = parent;
    for (pz_direction way = 0; way < PZ_DIRECTIONS; way++) {
        int cell = pz_neighbour(now->cell, way, level->grid.rows, level->grid.cols);
        if (cell >= 0 && level->grid.cells[cell] != '#')
            *(state *)pz_emit(out, way, 1) =
                (state){ cell, level->is_endless ? now->history * 5 + way + 1 : 0 };
    }
}

static const pz_option option_table[] = {
    { "fault", PZ_OPTION_CHOICE, offsetof(options, fault), .choices = faults },
    { "pause", PZ_OPTION_DURATION, offsetof(options, pause), .fallback = "10ms" },
    { "tables", PZ_OPTION_SIZE, offsetof(options, tables) },
    { "ponders", PZ_OPTION_SWITCH, offsetof(options, ponders) },
    { 0 },
};

#ifdef DRAWN
#include <puzzle/ext/drawing.h>

static void drawing_size(const pz_level *level, int *rows, int *cols)
{
    *rows = level->grid.rows;
    *cols = level->grid.cols;
}

static void draw(const pz_level *level, const void *now, pz_cell *cells, void *scratch)
{
    (void)scratch;
    for (int cell = 0; cell < level->grid.rows * level->grid.cols; cell++)
        cells[cell].ground_tint = level->grid.cells[cell] == '~' ? PZ_TINT_BLUE : PZ_TINT_NONE;
    cells[((const state *)now)->cell].piece = PZ_PIECE_HERO;
}

static const pz_drawing drawing = { .size = drawing_size, .draw = draw };
static const pz_extension extensions[] = { { PZ_EXT_DRAWING, &drawing }, { 0 } };
#define OVERRIDES .extensions = extensions
#endif

#ifndef OVERRIDES
#define OVERRIDES
#endif

PZ_GAME = { .version = PZ_INTERFACE_VERSION,
            .name = "maze",
            .options = option_table,
            .options_size = sizeof(options),
            .read = read_level,
            .prepare = prepare,
            .shape = shape,
            .initial = initial,
            .is_goal = is_goal,
            .successors = successors,
            .move_letters = "UDLR",
            OVERRIDES };
