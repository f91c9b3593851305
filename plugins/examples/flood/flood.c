/* Make a board of colours one colour. A move repaints the patch that holds the top left corner, so
 * that it joins its neighbours of the new colour. A level is a grid of the letters in COLOURS, and
 * a state is that grid: a byte for each cell. */
#include <puzzle/ext/drawing.h>
#include <puzzle/ext/heuristic.h>

#define COLOURS "RGYBPC" /* in the order of pz_tint */
enum { COLOUR_COUNT = sizeof COLOURS - 1, MOST_CELLS = 10000 };

struct pz_level {
    pz_grid grid;
    int cells;
};

static pz_level *read_level(pz_host *host)
{
    pz_level *level = pz_alloc(host, 1, sizeof *level);
    level->grid.symbols = COLOURS;
    pz_read_grid(host, &level->grid);
    level->cells = level->grid.rows * level->grid.cols;
    if (level->cells > MOST_CELLS)
        pz_fail(host, NULL, "a board has at most %d cells", MOST_CELLS);
    return level;
}

static void describe_shape(const pz_level *level, pz_shape *shape)
{
    shape->state_size = level->cells;
    shape->max_successors = COLOUR_COUNT - 1;
    shape->scratch_size = level->cells * sizeof(int);
    shape->costs = PZ_COSTS_UNIT;
}

static void initial(const pz_level *level, void *state)
{
    for (int cell = 0; cell < level->cells; cell++)
        ((uint8_t *)state)[cell] = (uint8_t)(strchr(COLOURS, level->grid.cells[cell]) - COLOURS);
}

/* A move rids the board of one colour at most. */
static pz_cost colours_to_lose(const pz_level *level, const void *state, void *scratch)
{
    (void)scratch;
    unsigned seen = 0;
    for (int cell = 0; cell < level->cells; cell++)
        seen |= 1U << ((const uint8_t *)state)[cell];
    return __builtin_popcount(seen) - 1;
}

static bool is_goal(const pz_level *level, const void *state)
{
    return colours_to_lose(level, state, NULL) == 0;
}

static void repaint(const pz_grid *grid, uint8_t *board, pz_move colour, int *stack)
{
    uint8_t old = board[0];
    board[0] = (uint8_t)colour;
    stack[0] = 0;
    for (int height = 1; height > 0;) {
        int cell = stack[--height];
        for (pz_direction way = 0; way < PZ_DIRECTIONS; way++) {
            int next = pz_neighbour(cell, way, grid->rows, grid->cols);
            if (next >= 0 && board[next] == old) {
                board[next] = board[0];
                stack[height++] = next;
            }
        }
    }
}

static void successors(const pz_level *level, const void *state, pz_successors *out)
{
    const uint8_t *board = state;
    for (pz_move colour = 0; colour < COLOUR_COUNT; colour++)
        if (colour != board[0])
            repaint(&level->grid, pz_emit_copy(out, board, colour, 1), colour, out->scratch);
}

static void drawing_size(const pz_level *level, int *rows, int *cols)
{
    *rows = level->grid.rows;
    *cols = level->grid.cols;
}

static void draw(const pz_level *level, const void *state, pz_cell *cells, void *scratch)
{
    (void)scratch;
    const uint8_t *board = state;
    for (int cell = 0; cell < level->cells; cell++)
        cells[cell] = (pz_cell){ .piece = PZ_PIECE_TILE,
                                 .tint = (uint8_t)(PZ_TINT_RED + board[cell]),
                                 .label = { COLOURS[board[cell]] } };
}

static const pz_heuristic heuristic = { .estimate = colours_to_lose, .consistent = true };
static const pz_drawing drawing = { .size = drawing_size, .draw = draw };

static const pz_extension extensions[] = {
    { .name = PZ_EXT_HEURISTIC, .functions = &heuristic },
    { .name = PZ_EXT_DRAWING, .functions = &drawing },
    { 0 },
};

PZ_GAME = {
    .version = PZ_INTERFACE_VERSION,
    .name = "flood",
    .summary = "flood the board with one colour",
    .read = read_level,
    .shape = describe_shape,
    .initial = initial,
    .is_goal = is_goal,
    .successors = successors,
    .move_letters = COLOURS,
    .extensions = extensions,
};
