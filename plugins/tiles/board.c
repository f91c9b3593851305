/* Boards: their packing into states, their goals, and which of them can be solved. */
#include "tiles.h"

#include <stdlib.h>

void tiles_pack(int cells, const uint8_t *tiles, void *state)
{
    if (!is_packed(cells)) {
        memcpy(state, tiles, (size_t)cells);
        return;
    }
    uint64_t packed = 0;
    for (int cell = 0; cell < cells; cell++)
        packed |= (uint64_t)tiles[cell] << NIBBLE * cell;
    memcpy(state, &packed, sizeof packed);
}

void tiles_unpack(int cells, const void *state, uint8_t *tiles)
{
    if (!is_packed(cells)) {
        memcpy(tiles, state, (size_t)cells);
        return;
    }
    uint64_t packed = *(const uint64_t *)state;
    for (int cell = 0; cell < cells; cell++, packed >>= NIBBLE)
        tiles[cell] = packed & NIBBLE_MASK;
}

int tiles_find_blank(const uint8_t *tiles)
{
    int cell = 0;
    while (tiles[cell] != BLANK)
        cell++;
    return cell;
}

int tiles_distance(int from, int to, int cols)
{
    return abs(from / cols - to / cols) + abs(from % cols - to % cols);
}

board tiles_goal(int rows, int cols, enum goal goal)
{
    board solved = { .rows = rows, .cols = cols };
    for (int tile = 0; tile < rows * cols; tile++)
        solved.tiles[home_of(tile, rows * cols, goal)] = (uint8_t)tile;
    return solved;
}

static int count_inversions(const board *start)
{
    int inversions = 0;
    for (int cell = 0; cell < start->rows * start->cols; cell++)
        for (int earlier = 0; earlier < cell; earlier++)
            inversions += start->tiles[cell] != BLANK && start->tiles[earlier] > start->tiles[cell];
    return inversions;
}

/* A move along a row keeps the order of the tiles, and any other takes a tile past `cols` - 1 of
 * them. Every board that this parity allows can be solved (Johnson and Story, 1879), unless it is
 * too narrow for tiles to pass each other. */
bool tiles_solvable(const board *start, enum goal goal)
{
    int inversions = count_inversions(start);
    if (start->rows == 1 || start->cols == 1)
        return inversions == 0;
    int blank_row = tiles_find_blank(start->tiles) / start->cols;
    int rows_to_go = goal == BLANK_FIRST ? blank_row : start->rows - 1 - blank_row;
    return (inversions + rows_to_go * (start->cols - 1)) % 2 == 0;
}
