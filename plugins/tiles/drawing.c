/* A board as a picture. Tiles that are at home are green. */
#include "tiles.h"

static void size(const pz_level *level, int *rows, int *cols)
{
    *rows = level->start.rows;
    *cols = level->start.cols;
}

/* A heuristic plugin has every state drawn, and snprintf would take most of its time. */
static void write_number(int tile, char *label)
{
    if (tile >= 10)
        *label++ = (char)('0' + tile / 10);
    *label = (char)('0' + tile % 10);
}

static void draw(const pz_level *level, const void *state, pz_cell *cells, void *scratch)
{
    (void)scratch;
    uint8_t tiles[MAX_CELLS];
    tiles_unpack(level->cells, state, tiles);
    for (int cell = 0; cell < level->cells; cell++) {
        if (tiles[cell] == BLANK)
            continue;
        cells[cell].piece = PZ_PIECE_TILE;
        cells[cell].tint = level->distance[tiles[cell]][cell] ? PZ_TINT_NONE : PZ_TINT_GREEN;
        write_number(tiles[cell], cells[cell].label);
    }
}

static void describe(const pz_level *level, const void *state, pz_host *host)
{
    uint8_t tiles[MAX_CELLS];
    tiles_unpack(level->cells, state, tiles);
    int at_home = 0;
    for (int cell = 0; cell < level->cells; cell++)
        at_home += tiles[cell] != BLANK && level->distance[tiles[cell]][cell] == 0;
    pz_print(host, "%d of %d tiles in place", at_home, level->cells - 1);
}

static const pz_binding bindings[] = {
    { PZ_ARROW_UP, "U" },
    { PZ_ARROW_DOWN, "D" },
    { PZ_ARROW_LEFT, "L" },
    { PZ_ARROW_RIGHT, "R" },
    { 0 },
};

const pz_drawing tiles_drawing = {
    .size = size,
    .draw = draw,
    .describe = describe,
    .bindings = bindings,
};
