/* The rules: each second the hero steps or waits, and must then be out of every monster's sight. */
#include "patrol.h"

#include <puzzle/ext/reverse.h>

/* The map is cut into tiles. A tile and the ring of cells around it make a square, whose sight at
 * one second settles every move from inside the tile. Each thread remembers the last squares that
 * it worked out, so neighbouring states share the work in whatever order they are visited. */
enum { TILE_SIDE = CAVE_SQUARE_SIDE - 2, CACHED_SECONDS = 4 };

typedef struct cached_sight {
    cave_state key; /* the tile and the second, inverted so that zeros are no entry */
    uint64_t seen;
} cached_sight;

static unsigned tiles_along(int cells)
{
    return (unsigned)(cells + TILE_SIDE - 1) / TILE_SIDE;
}

void cave_prepare(pz_level *level, pz_host *host)
{
    cave_find_patrols(level, host);
    level->start_is_seen = cave_watcher(level, level->start, 0) != NULL;
    /* With more seconds than cells, a look at the walls costs little beside the search it may save.
     */
    if (!level->start_is_seen && level->horizon > cave_map_size(level)) {
        cave_prepare_distances(level, host);
        level->exit_is_walled_off =
            level->distances[cave_cell(level, level->start)] == CAVE_UNREACHABLE;
    }
}

void cave_shape(const pz_level *level, pz_shape *shape)
{
    size_t tiles = (size_t)tiles_along(level->rows) * tiles_along(level->cols);
    shape->state_size = sizeof(cave_state);
    shape->max_successors = CAVE_MOVES;
    shape->scratch_size = tiles * CACHED_SECONDS * sizeof(cached_sight);
    shape->costs = PZ_COSTS_UNIT;
    shape->unsolvable = level->start_is_seen || level->exit_is_walled_off;
}

void cave_initial(const pz_level *level, void *state)
{
    *(cave_state *)state = cave_state_at(level->start, 0);
}

bool cave_is_goal(const pz_level *level, const void *state)
{
    return cave_same_spot(cave_hero(state), level->exit);
}

/* What is in sight around the hero at `second`, as a square with the hero at row 1, column 1. */
static inline uint64_t sight_around(const pz_level *level, cave_spot hero, uint64_t second,
                                    cached_sight *cache)
{
    cave_spot tile = { hero.row / TILE_SIDE, hero.col / TILE_SIDE };
    cave_spot origin = { tile.row * TILE_SIDE, tile.col * TILE_SIDE };
    size_t number = (size_t)tile.row * tiles_along(level->cols) + (size_t)tile.col;
    cached_sight *entry = &cache[number * CACHED_SECONDS + second % CACHED_SECONDS];
    cave_state key = ~cave_state_at(tile, second);
    if (entry->key != key) {
        cave_spot corner = { origin.row - 1, origin.col - 1 };
        entry->key = key;
        entry->seen = cave_sight_in_square(level, corner, second);
    }
    return entry->seen >> ((hero.row - origin.row) * CAVE_SQUARE_SIDE + hero.col - origin.col);
}

static bool is_seen_after(uint64_t sight, pz_move move)
{
    return sight >> (CAVE_SQUARE_SIDE + 1 + pz_cell_step((pz_direction)move, CAVE_SQUARE_SIDE)) & 1;
}

/* Emits the hero, at `second`, on each cell within one move that is open and then out of sight. */
static void emit_safe_cells(const pz_level *level, cave_spot hero, uint64_t second,
                            pz_successors *out)
{
    uint64_t sight = sight_around(level, hero, second, out->scratch);
    const char *here = &level->map[cave_cell(level, hero)];
    int width = cave_width(level);
    cave_state waited = cave_state_at(hero, second);

    /* Each move is written, and then kept or not, since a branch here could not be predicted. */
    pz_successors list = *out;
    list.state_size = sizeof waited;
#pragma GCC unroll 5
    for (pz_move move = 0; move < CAVE_MOVES; move++) {
        pz_direction direction = (pz_direction)move;
        bool is_wall = here[pz_cell_step(direction, width)] == CAVE_WALL;
        *(cave_state *)pz_emit(&list, move, 1) =
            waited + (cave_state)pz_cell_step(direction, CAVE_MAX_SIDE);
        list.count -= is_wall | is_seen_after(sight, move);
    }
    out->count = list.count;
}

void cave_successors(const pz_level *level, const void *state, pz_successors *out)
{
    uint64_t now = cave_second(state);
    if (now < level->horizon && !level->start_is_seen)
        emit_safe_cells(level, cave_hero(state), now + 1, out);
}

/* ---- The same rules, backward ---- */

/* There is a goal for each second, and the engine lists them all. */
enum { MOST_GOALS = 1000000 };

bool cave_prepare_reverse(pz_level *level, pz_host *host)
{
    (void)host;
    return level->horizon <= MOST_GOALS;
}

static bool goal(const pz_level *level, uint64_t index, void *state, void *scratch)
{
    (void)scratch;
    *(cave_state *)state = cave_state_at(level->exit, index + 1);
    return index < level->horizon;
}

static void predecessors(const pz_level *level, const void *state, pz_successors *out)
{
    cave_spot hero = cave_hero(state);
    uint64_t now = cave_second(state);
    if (now > 0 && !level->start_is_seen &&
        !is_seen_after(sight_around(level, hero, now, out->scratch), CAVE_WAIT))
        emit_safe_cells(level, hero, now - 1, out);
}

static size_t max_predecessors(const pz_level *level)
{
    (void)level;
    return CAVE_MOVES;
}

const pz_reverse cave_reverse = {
    .goal = goal,
    .predecessors = predecessors,
    .max_predecessors = max_predecessors,
};
