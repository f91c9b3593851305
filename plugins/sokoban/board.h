/* A level as its file draws it: a rectangle of squares, scenery included. */
#ifndef SOKOBAN_BOARD_H
#define SOKOBAN_BOARD_H

#include <puzzle/direction.h>
#include <puzzle/host.h>

enum { MAX_SIDE = 250, MAX_BOXES = 1000, NO_SQUARE = -1 };

enum square_flag {
    WALL = 1 << 0,
    GOAL = 1 << 1,
    BOX = 1 << 2,
    PLAYER = 1 << 3,
    INSIDE = 1 << 4 /* the player could come here if the loose boxes were gone */
};

typedef struct board {
    int rows, cols;
    uint8_t *squares; /* square_flag bits, row by row */
} board;

static inline int board_area(const board *map)
{
    return map->rows * map->cols;
}

static inline bool board_on_edge(const board *map, int square)
{
    int row = square / map->cols, col = square % map->cols;
    return row == 0 || row == map->rows - 1 || col == 0 || col == map->cols - 1;
}

/* The flags that a character of a file stands for, or -1. */
int square_from_symbol(char symbol);
char square_symbol(unsigned flags);

board board_new(pz_host *host, int rows, int cols);
board board_copy(pz_host *host, const board *map);

/* The first square from `square` on that has `flag`, or NO_SQUARE. */
int board_find(const board *map, unsigned flag, int square);
int board_count(const board *map, unsigned flag);

/* Sets INSIDE on the player's surroundings. Returns a square on the edge by which the player could
 * leave, or NO_SQUARE if the level is closed. */
int board_enclose(pz_host *host, board *map);

void board_print(const board *map, pz_host *host);

#endif
