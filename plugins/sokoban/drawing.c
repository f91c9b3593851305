/* How a state looks, and the keys that play it. */
#include "extensions.h"
#include "level.h"

static void size(const pz_level *level, int *rows, int *cols)
{
    *rows = level->map.rows;
    *cols = level->map.cols;
}

static pz_cell draw_square(unsigned flags)
{
    pz_cell cell = { .glyph = square_symbol(flags) };
    cell.ground = flags & WALL     ? PZ_GROUND_WALL
                  : flags & GOAL   ? PZ_GROUND_GOAL
                  : flags & INSIDE ? PZ_GROUND_FLOOR
                                   : PZ_GROUND_OUTSIDE;
    cell.piece = flags & BOX ? PZ_PIECE_BOX : flags & PLAYER ? PZ_PIECE_HERO : PZ_PIECE_NONE;
    if (flags & BOX && flags & GOAL)
        cell.tint = PZ_TINT_GREEN;
    return cell;
}

static void draw(const pz_level *level, const void *state, pz_cell *cells, void *scratch)
{
    (void)scratch;
    for (int square = 0; square < board_area(&level->map); square++)
        cells[square] = draw_square(level->map.squares[square]);
    FOR_CELLS (cell, level, level->floor)
        cells[square_of(level, cell)] = draw_square(
            INSIDE | (has_cell(level->goals, cell) ? GOAL : 0) | (has_cell(state, cell) ? BOX : 0) |
            (cell == player_of(level, state) ? PLAYER : 0));
}

static void describe(const pz_level *level, const void *state, pz_host *host)
{
    int home = 0;
    for (int square = 0; square < board_area(&level->map); square++)
        home += level->map.squares[square] == (BOX | GOAL);
    FOR_CELLS (box, level, (const uint64_t *)state)
        home += has_cell(level->goals, box);
    pz_print(host, "%d of %d boxes on goals", home, board_count(&level->map, BOX));
}

static const pz_binding bindings[] = {
    { PZ_ARROW_UP, "u" },    { PZ_ARROW_UP, "U" },    { PZ_ARROW_DOWN, "d" },
    { PZ_ARROW_DOWN, "D" },  { PZ_ARROW_LEFT, "l" },  { PZ_ARROW_LEFT, "L" },
    { PZ_ARROW_RIGHT, "r" }, { PZ_ARROW_RIGHT, "R" }, { 0 },
};

const pz_drawing drawing = {
    .size = size,
    .draw = draw,
    .describe = describe,
    .bindings = bindings,
};
