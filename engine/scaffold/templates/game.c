/* A starting point: cross the ice from S to G. A move slides until a rock or the edge stops it.
 * Replace these rules with your own. To write them in C++, rename this file to end in .cpp. */
#include <puzzle/direction.h>
#include <puzzle/game.h>

/* What never changes during a game. */
struct pz_level {
    pz_grid map;
    int start, goal;
};

/* What a move changes. The engine compares states byte by byte, so leave no padding here. */
typedef struct state {
    int32_t cell;
} state;

/* Called for each level of a file. A helper that meets bad input tells the user where it is and
 * does not return, and the engine frees what pz_alloc gave. */
static pz_level *read_level(pz_host *host)
{
    pz_level *level = (pz_level *)pz_alloc(host, 1, sizeof *level);
    level->map.symbols = ".#SG";
    pz_read_grid(host, &level->map);
    level->start = pz_grid_find(host, &level->map, 'S', "start");
    level->goal = pz_grid_find(host, &level->map, 'G', "goal");
    return level;
}

static void describe_shape(const pz_level *level, pz_shape *shape)
{
    (void)level;
    shape->state_size = sizeof(state);
    shape->max_successors = PZ_DIRECTIONS;
    shape->costs = PZ_COSTS_UNIT;
}

static void initial(const pz_level *level, void *first)
{
    ((state *)first)->cell = level->start;
}

static bool is_goal(const pz_level *level, const void *now)
{
    return ((const state *)now)->cell == level->goal;
}

static int slide(const pz_grid *map, int cell, pz_direction direction)
{
    for (;;) {
        int next = pz_neighbour(cell, direction, map->rows, map->cols);
        if (next < 0 || map->cells[next] == '#')
            return cell;
        cell = next;
    }
}

/* Emits every legal move. Many threads may call it at once, so it writes only to `out`. */
static void successors(const pz_level *level, const void *parent, pz_successors *out)
{
    const state *now = (const state *)parent;
    for (int direction = 0; direction < PZ_DIRECTIONS; direction++) {
        int end = slide(&level->map, now->cell, (pz_direction)direction);
        if (end == now->cell)
            continue;
        state *next = (state *)pz_emit_copy(out, now, direction, 1);
        next->cell = end;
    }
}

/* A heuristic, a drawing and so on are listed here, before the row of zeros. */
static const pz_extension extensions[] = { { 0 } };

PZ_GAME = {
    .version = PZ_INTERFACE_VERSION,
    .name = "@NAME@",
    .summary = "slide over the ice, and stop on the goal",
    .read = read_level,
    .shape = describe_shape,
    .initial = initial,
    .is_goal = is_goal,
    .successors = successors,
    .move_letters = PZ_DIRECTION_LETTERS,
    .extensions = extensions,
};
