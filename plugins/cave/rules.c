/* The rules: each second the hero steps or waits, and must then be out of every monster's sight. */
#include "move_map.h"

#include <puzzle/ext/reverse.h>

/* The map is cut into tiles. A tile and the ring of cells around it make a square, whose sight at
 * one second settles every move from inside the tile. Each thread remembers the last squares that
 * it worked out, so neighbouring states share the work in whatever order they are visited. The
 * tiles follow the map of moves in scratch memory. */
enum { TILE_SIDE = CAVE_SQUARE_SIDE - 2, CACHED_SECONDS = 4 };

typedef struct cached_square {
    uint64_t key; /* the second, inverted so that zeros are no entry */
    uint64_t safe;
} cached_square;

typedef struct tile_cache {
    uint64_t open; /* the square's cells that are no wall; 0 until it is first needed */
    cached_square squares[CACHED_SECONDS];
} tile_cache;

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
    if (!level->start_is_seen && level->horizon > cave_map_size(level))
        level->exit_is_walled_off = cave_shortest_walk(level, host) == CAVE_UNREACHABLE;
}

void cave_shape(const pz_level *level, pz_shape *shape)
{
    size_t tiles = (size_t)tiles_along(level->rows) * tiles_along(level->cols);
    shape->state_size = sizeof(cave_state);
    shape->max_successors = CAVE_MOVES;
    shape->scratch_size = cave_move_map_size(level) + tiles * sizeof(tile_cache);
    shape->costs = PZ_COSTS_UNIT;
    shape->unsolvable = level->start_is_seen || level->exit_is_walled_off;
}

void cave_initial(const pz_level *level, void *state)
{
    *(cave_state *)state = cave_state_at(level->start, 0);
}

bool cave_is_goal(const pz_level *level, const void *state)
{
    return *(const cave_state *)state % CAVE_ONE_SECOND == cave_state_at(level->exit, 0);
}

static uint64_t open_in_square(const pz_level *level, cave_spot corner)
{
    uint64_t open = 0;
    for (int bit = 0; bit < CAVE_SQUARE_SIDE * CAVE_SQUARE_SIDE; bit++) {
        cave_spot spot = { corner.row + bit / CAVE_SQUARE_SIDE,
                           corner.col + bit % CAVE_SQUARE_SIDE };
        open |= (uint64_t)(cave_is_on_map(level, spot) && cave_is_open(level, spot)) << bit;
    }
    return open;
}

static __attribute__((noinline)) void work_out_square(const pz_level *level, cave_spot hero,
                                                      uint64_t second, tile_cache *tile)
{
    cave_spot corner = { hero.row - hero.row % TILE_SIDE - 1, hero.col - hero.col % TILE_SIDE - 1 };
    if (!tile->open)
        tile->open = open_in_square(level, corner);
    tile->squares[second % CACHED_SECONDS] =
        (cached_square){ ~second, tile->open & ~cave_sight_in_square(level, corner, second) };
}

/* The cells that are open and out of sight at `second`, with the hero at row 1, column 1. */
static inline uint64_t safe_around(const pz_level *level, cave_spot hero, uint64_t second,
                                   void *scratch)
{
    tile_cache *tiles = (tile_cache *)((char *)scratch + cave_move_map_size(level));
    unsigned row = (unsigned)hero.row, col = (unsigned)hero.col;
    tile_cache *tile = &tiles[row / TILE_SIDE * tiles_along(level->cols) + col / TILE_SIDE];
    const cached_square *square = &tile->squares[second % CACHED_SECONDS];
    if (square->key != ~second)
        work_out_square(level, hero, second, tile);
    return square->safe >> (row % TILE_SIDE * CAVE_SQUARE_SIDE + col % TILE_SIDE);
}

static bool is_safe_after(uint64_t square, pz_move move)
{
    return square >> (CAVE_SQUARE_SIDE + 1 + pz_cell_step((pz_direction)move, CAVE_SQUARE_SIDE)) &
           1;
}

/* Emits the hero, at `second`, on each cell within one move that is open and then out of sight. */
static inline __attribute__((always_inline)) void
emit_safe_cells(const pz_level *level, cave_spot hero, uint64_t second, pz_successors *out)
{
    uint64_t square = safe_around(level, hero, second, out->scratch);
    cave_state waited = cave_state_at(hero, second);

    /* Each move is written, and then kept or not, since a branch here could not be predicted. */
    pz_successors list = *out;
    list.state_size = sizeof waited;
#pragma GCC unroll 5
    for (pz_move move = 0; move < CAVE_MOVES; move++) {
        *(cave_state *)pz_emit(&list, move, 1) = waited + cave_state_step(move);
        list.count -= !is_safe_after(square, move);
    }
    out->count = list.count;
}

static __attribute__((noinline)) void look_around(const pz_level *level, const void *state,
                                                  pz_successors *out)
{
    uint64_t now = cave_second(state);
    if (now >= level->horizon || level->start_is_seen)
        return;
    emit_safe_cells(level, cave_hero(state), now + 1, out);
    cave_move_map_request(out->scratch, level, now + 1);
}

void cave_successors(const pz_level *level, const void *state, pz_successors *out)
{
    const cave_move_map *map = out->scratch;
    if (__builtin_expect(cave_second(state) + 1 == map->second, 1))
        cave_move_map_emit(map, *(const cave_state *)state, out);
    else
        look_around(level, state, out);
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
        is_safe_after(safe_around(level, hero, now, out->scratch), CAVE_WAIT))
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
