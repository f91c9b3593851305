/* A board as the planner sees it: for each cell, the blocks around it and where each move ends. */
#ifndef COINS_TERRAIN_H
#define COINS_TERRAIN_H

#include "coins.h"

/* A pattern has bit d set if the cell in direction d holds a block. */
enum { PATTERNS = 1 << DIRECTIONS };

/* A stance is a cell together with a pattern around it. */
typedef uint32_t stance;

static inline stance stance_at(int cell, unsigned pattern)
{
    return (stance)cell * PATTERNS + pattern;
}

static inline int cell_of(stance where)
{
    return (int)(where / PATTERNS);
}

static inline stance stance_of(const pz_level *level, const position *now)
{
    unsigned pattern = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        int beside = level->next[now->piece][direction];
        if (beside != OFF_BOARD && pz_bit_test(now->blocks, beside))
            pattern |= 1U << direction;
    }
    return stance_at(now->piece, pattern);
}

/* The piece does not move. */
#define STAY UINT32_MAX

/* Where the piece lands in each direction, whatever the pattern that it starts from. */
typedef struct exits {
    stance slide[DIRECTIONS];    /* if the neighbouring cell is free */
    stance ram_far[DIRECTIONS];  /* likewise */
    stance ram_near[DIRECTIONS]; /* if it holds a block */
} exits;

typedef struct terrain_cell {
    uint16_t stop[DIRECTIONS]; /* where something that starts here comes to rest */
    uint8_t pattern;
    bool blocked;
} terrain_cell;

typedef struct terrain {
    const pz_level *level;
    terrain_cell *cells;
} terrain;

/* The cell with the pattern that the board has around it. */
static inline stance terrain_stance(const terrain *board, int cell)
{
    return stance_at(cell, board->cells[cell].pattern);
}

/* Makes it the board with no blocks. */
void terrain_clear(terrain *board);

/* Puts a block on a free cell, or takes it off. */
void terrain_flip(terrain *board, int cell);

/* Takes on the blocks of a position. */
void terrain_follow(terrain *board, const position *now);

/* The blocks that a RAM from `cell` may shift, each OFF_BOARD if nothing would move. */
typedef struct rams {
    int near_stop;           /* where a block on the neighbouring cell would stop */
    int far_block, far_stop; /* the first block beyond that cell, and where it would stop */
} rams;

rams terrain_rams(const terrain *board, int cell, int direction);

void terrain_exits(const terrain *board, int cell, exits *result);

#endif
