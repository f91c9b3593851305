/* The rules: each second the hero steps or waits, and must then be out of every monster's sight. */
#include "patrol.h"

/* The map is cut into tiles. A tile and the ring of cells around it make a square, whose sight at
 * one second settles every move from inside the tile. Each thread remembers the last squares that
 * it worked out, so neighbouring states share the work in whatever order they are visited. */
enum { TILE_SIDE = CAVE_SQUARE_SIDE - 2, CACHED_SECONDS = 4 };

typedef struct cached_sight {
    cave_state key; /* the tile and the second; 0 is no entry, since moves never end at second 0 */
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
static uint64_t sight_around(const pz_level *level, cave_spot hero, uint64_t second,
                             cached_sight *cache)
{
    cave_spot tile = { hero.row / TILE_SIDE, hero.col / TILE_SIDE };
    cave_spot origin = { tile.row * TILE_SIDE, tile.col * TILE_SIDE };
    size_t number = (size_t)tile.row * tiles_along(level->cols) + (size_t)tile.col;
    cached_sight *entry = &cache[number * CACHED_SECONDS + second % CACHED_SECONDS];
    if (entry->key != cave_state_at(tile, second)) {
        cave_spot corner = { origin.row - 1, origin.col - 1 };
        entry->key = cave_state_at(tile, second);
        entry->seen = cave_sight_in_square(level, corner, second);
    }
    return entry->seen >> ((hero.row - origin.row) * CAVE_SQUARE_SIDE + hero.col - origin.col);
}

void cave_successors(const pz_level *level, const void *state, pz_successors *out)
{
    uint64_t now = cave_second(state);
    if (now >= level->horizon || level->start_is_seen)
        return;

    cave_spot hero = cave_hero(state);
    uint64_t seen = sight_around(level, hero, now + 1, out->scratch);
    const char *here = &level->map[cave_cell(level, hero)];
    int width = cave_width(level);
    cave_state waited = cave_state_at(hero, now + 1);

    /* Each move is written, and then kept or not, since a branch here could not be predicted. */
    pz_successors list = *out;
#pragma GCC unroll 5
    for (pz_move move = 0; move < CAVE_MOVES; move++) {
        pz_direction direction = (pz_direction)move;
        bool is_wall = here[pz_cell_step(direction, width)] == CAVE_WALL;
        bool is_seen =
            seen >> (CAVE_SQUARE_SIDE + 1 + pz_cell_step(direction, CAVE_SQUARE_SIDE)) & 1;
        *(cave_state *)pz_emit(&list, move, 1) =
            waited + (cave_state)pz_cell_step(direction, CAVE_MAX_SIDE);
        list.count -= is_wall | is_seen;
    }
    out->count = list.count;
}
