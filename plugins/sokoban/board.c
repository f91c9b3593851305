/* Boards: their symbols, and which squares are in play. */
#include "board.h"

#include <string.h>

int square_from_symbol(char symbol)
{
    switch (symbol) {
    case ' ':
    case '-':
    case '_':
        return 0;
    case '#':
        return WALL;
    case '.':
        return GOAL;
    case '$':
    case 'b':
        return BOX;
    case '*':
    case 'B':
        return BOX | GOAL;
    case '@':
    case 'p':
        return PLAYER;
    case '+':
    case 'P':
        return PLAYER | GOAL;
    default:
        return -1;
    }
}

char square_symbol(unsigned flags)
{
    const char *symbols = flags & WALL ? "##" : flags & BOX ? "$*" : flags & PLAYER ? "@+" : " .";
    return symbols[(flags & GOAL) != 0];
}

board board_new(pz_host *host, int rows, int cols)
{
    return (board){ rows, cols, pz_alloc(host, (size_t)rows, (size_t)cols) };
}

board board_copy(pz_host *host, const board *map)
{
    board copy = board_new(host, map->rows, map->cols);
    memcpy(copy.squares, map->squares, (size_t)board_area(map));
    return copy;
}

int board_find(const board *map, unsigned flag, int square)
{
    for (; square < board_area(map); square++)
        if (map->squares[square] & flag)
            return square;
    return NO_SQUARE;
}

int board_count(const board *map, unsigned flag)
{
    int count = 0;
    for (int square = 0; square < board_area(map); square++)
        count += (map->squares[square] & flag) != 0;
    return count;
}

static bool is_solid(const board *map, int row, int col)
{
    if (row < 0 || row >= map->rows || col < 0 || col >= map->cols)
        return false;
    unsigned flags = map->squares[row * map->cols + col];
    return flags & WALL || (flags & BOX && flags & GOAL);
}

/* A box on a goal in a solid 2x2 block never moves. Some levels use such boxes as outer walls. */
static bool is_fixed(const board *map, int square)
{
    if (!(map->squares[square] & BOX && map->squares[square] & GOAL))
        return map->squares[square] & WALL;
    int row = square / map->cols, col = square % map->cols;
    for (int other_row = row - 1; other_row <= row + 1; other_row += 2)
        for (int other_col = col - 1; other_col <= col + 1; other_col += 2)
            if (is_solid(map, other_row, col) && is_solid(map, row, other_col) &&
                is_solid(map, other_row, other_col))
                return true;
    return false;
}

int board_enclose(pz_host *host, board *map)
{
    for (int square = 0; square < board_area(map); square++)
        map->squares[square] &= (uint8_t)~INSIDE;

    int *queue = pz_alloc(host, (size_t)board_area(map), sizeof *queue);
    int queued = 1, gap = NO_SQUARE;
    queue[0] = board_find(map, PLAYER, 0);
    map->squares[queue[0]] |= INSIDE;
    for (int head = 0; head < queued; head++) {
        if (board_on_edge(map, queue[head])) {
            gap = queue[head];
            break;
        }
        for (pz_direction way = 0; way < PZ_DIRECTIONS; way++) {
            int next = queue[head] + pz_cell_step(way, map->cols);
            if (!(map->squares[next] & INSIDE) && !is_fixed(map, next)) {
                map->squares[next] |= INSIDE;
                queue[queued++] = next;
            }
        }
    }
    pz_release(host, queue);
    return gap;
}

/* Returns the length. A blank line would end the board, so an empty row is a dash. */
static int spell_row(const board *map, int row, char line[MAX_SIDE])
{
    int length = 0;
    for (int col = 0; col < map->cols; col++) {
        line[col] = square_symbol(map->squares[row * map->cols + col]);
        if (line[col] != ' ')
            length = col + 1;
    }
    if (length == 0)
        line[length++] = '-';
    return length;
}

static bool starts_with_wall(const board *map, int row)
{
    int square = board_find(map, WALL | GOAL | BOX | PLAYER, row * map->cols);
    return square != NO_SQUARE && square / map->cols == row && map->squares[square] & WALL;
}

void board_print(const board *map, pz_host *host)
{
    /* On a line of its own, a row with scenery outside the wall could be taken for a title. */
    char between_rows = '\n';
    for (int row = 0; row < map->rows; row++)
        if (!starts_with_wall(map, row))
            between_rows = '|';

    for (int row = 0; row < map->rows; row++) {
        char line[MAX_SIDE];
        int length = spell_row(map, row, line);
        pz_print(host, "%.*s%c", length, line, row + 1 < map->rows ? between_rows : '\n');
    }
}
