/* Writing, inventing and changing caves. A cave's parts are its monsters. */
#include "patrol.h"

#include <puzzle/ext/editing.h>

#include <inttypes.h>

enum {
    DEFAULT_SIDE = 12,
    CELLS_PER_MONSTER = 30,
    LEAST_WALL_PERCENT = 10,
    MOST_WALL_PERCENT = 30,
    ATTEMPTS = 32 /* at finding a place that suits, before making do */
};

static void write_level(const pz_level *level, const bool *removed, pz_host *host)
{
    pz_print(host, "%d %d\n", level->rows, level->cols);
    for (int row = 0; row < level->rows; row++)
        pz_print(host, "%.*s\n", level->cols, &level->map[cave_cell(level, (cave_spot){ row, 0 })]);

    int kept = 0;
    for (int i = 0; i < level->monster_count; i++)
        kept += !removed || !removed[i];
    pz_print(host, "%d\n", kept);
    for (int i = 0; i < level->monster_count; i++) {
        cave_monster monster = level->monsters[i];
        if (!removed || !removed[i])
            pz_print(host, "%d %d %d\n", monster.at.row + 1, monster.at.col + 1,
                     (int)monster.facing + 1);
    }
}

static void write_header(uint64_t count, pz_host *host)
{
    pz_print(host, "%" PRIu64 "\n", count);
}

static size_t count_parts(const pz_level *level)
{
    return (size_t)level->monster_count;
}

static void name_part(const pz_level *level, size_t part, pz_host *host)
{
    cave_spot spot = level->monsters[part].at;
    pz_print(host, "the monster at %d,%d", spot.row + 1, spot.col + 1);
}

/* ---- Random choices ---- */

static char *symbol_at(pz_level *level, cave_spot spot)
{
    return &level->map[cave_cell(level, spot)];
}

static cave_spot random_spot(const pz_level *level, pz_random *random)
{
    int row = pz_random_between(random, 0, level->rows - 1);
    return (cave_spot){ row, pz_random_between(random, 0, level->cols - 1) };
}

static pz_direction random_direction(pz_random *random)
{
    return (pz_direction)pz_random_below(random, PZ_DIRECTIONS);
}

/* On an open cell, and if possible with its back to the start. */
static cave_monster random_monster(const pz_level *level, pz_random *random)
{
    cave_monster found = { level->exit, random_direction(random) };
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        cave_spot spot = random_spot(level, random);
        cave_monster monster = { spot, random_direction(random) };
        if (!cave_is_open(level, spot))
            continue;
        found = monster;
        if (!cave_sees(monster, level->start))
            break;
    }
    return found;
}

/* ---- A new cave ---- */

/* Two places near the opposite ends of a side, in either order. */
static void pick_ends(int side, pz_random *random, int *first, int *second)
{
    bool flipped = pz_random_below(random, 2);
    *(flipped ? second : first) = pz_random_between(random, 0, side / 4);
    *(flipped ? first : second) = side - 1 - pz_random_between(random, 0, side / 4);
}

static void scatter_floor(pz_level *level, pz_random *random)
{
    int wall_percent = pz_random_between(random, LEAST_WALL_PERCENT, MOST_WALL_PERCENT);
    for (cave_spot spot = { 0, 0 }; spot.row < level->rows; spot.row++)
        for (spot.col = 0; spot.col < level->cols; spot.col++)
            if (pz_random_between(random, 1, 100) > wall_percent)
                *symbol_at(level, spot) = CAVE_FLOOR;
}

static void dig_to_exit(pz_level *level, pz_random *random)
{
    for (cave_spot spot = level->start; !cave_same_spot(spot, level->exit);) {
        *symbol_at(level, spot) = CAVE_FLOOR;
        int down = level->exit.row - spot.row, right = level->exit.col - spot.col;
        if (pz_random_between(random, 1, abs(down) + abs(right)) <= abs(down))
            spot.row += down > 0 ? 1 : -1;
        else
            spot.col += right > 0 ? 1 : -1;
    }
}

static int default_monsters(int cells)
{
    int count = 1 + cells / CELLS_PER_MONSTER;
    bool fits_contest = cells <= CAVE_CONTEST_MAX_SIDE * CAVE_CONTEST_MAX_SIDE;
    return fits_contest && count > CAVE_CONTEST_MONSTERS ? CAVE_CONTEST_MONSTERS : count;
}

static void invent(const pz_recipe *recipe, pz_random *random, pz_host *host)
{
    pz_level level = { .rows = recipe->rows ? recipe->rows : DEFAULT_SIDE,
                       .cols = recipe->cols ? recipe->cols : DEFAULT_SIDE };
    if (level.rows > CAVE_MAX_SIDE || level.cols > CAVE_MAX_SIDE || level.rows * level.cols < 2)
        pz_fail(host, NULL, "a cave has at least 2 cells, and sides of at most %d", CAVE_MAX_SIDE);
    if (recipe->parts > CAVE_MAX_MONSTERS)
        pz_fail(host, NULL, "a cave has at most %d monsters", CAVE_MAX_MONSTERS);

    cave_make_map(&level, host);
    pick_ends(level.rows, random, &level.start.row, &level.exit.row);
    pick_ends(level.cols, random, &level.start.col, &level.exit.col);
    scatter_floor(&level, random);
    dig_to_exit(&level, random);
    *symbol_at(&level, level.start) = CAVE_START;
    *symbol_at(&level, level.exit) = CAVE_EXIT;

    level.monster_count =
        recipe->parts < 0 ? default_monsters(level.rows * level.cols) : recipe->parts;
    level.monsters = pz_alloc(host, (size_t)level.monster_count, sizeof *level.monsters);
    for (int i = 0; i < level.monster_count; i++)
        level.monsters[i] = random_monster(&level, random);

    write_level(&level, NULL, host);
    pz_release(host, level.monsters);
    pz_release(host, level.map);
}

/* ---- A small change. The start and the exit stay, or a search for monsters that matter would
 * only bring the two together. ---- */

static bool is_taken(const pz_level *level, cave_spot spot)
{
    for (int i = 0; i < level->monster_count; i++)
        if (cave_same_spot(level->monsters[i].at, spot))
            return true;
    return cave_same_spot(spot, level->start) || cave_same_spot(spot, level->exit);
}

static void toggle_wall(pz_level *level, pz_random *random)
{
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        cave_spot spot = random_spot(level, random);
        if (!is_taken(level, spot)) {
            *symbol_at(level, spot) = cave_is_open(level, spot) ? CAVE_WALL : CAVE_FLOOR;
            return;
        }
    }
}

/* A step aside changes its lane, and a step along it its timing. If the way is shut, it turns. */
static void nudge_monster(const pz_level *level, cave_monster *monster, pz_random *random)
{
    cave_spot to = cave_after(monster->at, (pz_move)pz_random_below(random, CAVE_MOVES));
    int turn = pz_random_between(random, 1, PZ_DIRECTIONS - 1);
    if (cave_is_open(level, to) && !cave_same_spot(to, monster->at))
        monster->at = to;
    else
        monster->facing = (pz_direction)(((int)monster->facing + turn) % PZ_DIRECTIONS);
}

static void *copy_of(const void *original, size_t size, pz_host *host)
{
    return memcpy(pz_alloc(host, size, 1), original, size);
}

static void mutate(const pz_level *original, pz_random *random, pz_host *host)
{
    enum { TOGGLE_WALL, NUDGE_MONSTER, REPLACE_MONSTER };
    pz_level level = *original;
    size_t count = (size_t)level.monster_count;
    level.map = copy_of(level.map, cave_map_size(&level), host);
    level.monsters = copy_of(level.monsters, count * sizeof *level.monsters, host);

    int change = count ? pz_random_between(random, TOGGLE_WALL, REPLACE_MONSTER) : TOGGLE_WALL;
    if (change == TOGGLE_WALL) {
        toggle_wall(&level, random);
    } else {
        cave_monster *monster = &level.monsters[pz_random_below(random, count)];
        if (change == NUDGE_MONSTER)
            nudge_monster(&level, monster, random);
        else
            *monster = random_monster(&level, random);
    }

    write_level(&level, NULL, host);
    pz_release(host, level.monsters);
    pz_release(host, level.map);
}

const pz_editing cave_editing = {
    .write = write_level,
    .write_header = write_header,
    .count_parts = count_parts,
    .name_part = name_part,
    .invent = invent,
    .mutate = mutate,
};
