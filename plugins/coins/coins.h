/* The coin maze: what the files of the plugin share. */
#ifndef COINS_H
#define COINS_H

#include <puzzle/bits.h>
#include <puzzle/ext/chance.h>
#include <puzzle/ext/drawing.h>
#include <puzzle/ext/editing.h>
#include <puzzle/ext/notation.h>
#include <puzzle/game.h>

enum { MIN_SIDE = 2, MAX_SIDE = 200, CONTEST_MIN_SIDE = 5, CONTEST_MAX_SIDE = 40 };

/* Cells are numbered row by row. */
#define OFF_BOARD UINT16_MAX

/* N, S, W and E, which are the sides of the small die, then NW, NE, SW and SE. */
enum { STRAIGHTS = 4, DIRECTIONS = 8 };

static inline int opposite(int direction)
{
    return direction ^ (direction < STRAIGHTS ? 1 : 3);
}

enum move {
    COIN1,
    COIN2,
    SLIDE,
    RAM,
    PLACE,
    REMOVE,
    DICE1,
    DICE2,
    FIRST_DIRECTION,
    MOVES = FIRST_DIRECTION + DIRECTIONS
};

extern const char *const coins_move_names[MOVES];

/* The four steps of a query. */
enum stage { PICK_COIN, TOSS_COIN, PICK_DIE, ROLL_DIE };

typedef struct position {
    uint16_t piece;
    uint8_t stage;
    uint8_t coin, action, die; /* moves; each is 0 until its step is done */
    uint16_t padding;
    uint64_t blocks[];
} position;

enum finish_place { FINISH_ANYWHERE, FINISH_CENTRE };

typedef struct coins_options {
    double density;
    int finish;
    bool filler;
} coins_options;

struct pz_level {
    int side, cells;
    int start, finish;
    const char *map;              /* '.' or '#' for each cell */
    uint16_t (*next)[DIRECTIONS]; /* the cell beside each cell, or OFF_BOARD */
    uint32_t cpu;
};

/* The moves of one step, which are numbered consecutively. */
typedef struct move_range {
    pz_move first, count;
} move_range;

/* What a roll of the die does. A block leaves one cell, arrives on one, or both; the other is
 * OFF_BOARD. */
typedef struct outcome {
    int piece;
    int emptied, filled;
} outcome;

move_range coins_legal_moves(const position *now);
outcome coins_outcome(const pz_level *level, const position *now, int direction);

/* Both count from 1, as the contest does. */
static inline int row_of(const pz_level *level, int cell)
{
    return cell / level->side + 1;
}

static inline int col_of(const pz_level *level, int cell)
{
    return cell % level->side + 1;
}

pz_level *coins_read(pz_host *host);
bool coins_skip_level(pz_host *host);

/* Prints the board as a file holds it. `removed` is as in pz_editing. */
void coins_write(const pz_level *level, const bool *removed, pz_host *host);

size_t coins_notebook_size(const pz_level *level);
void coins_study(const pz_level *level, const void *state, void *notebook, int effort,
                 pz_host *host);
double coins_estimate(const pz_level *level, const void *state, const void *notebook);

extern const pz_protocol coins_protocol;
extern const pz_notation coins_notation;
extern const pz_drawing coins_drawing;
extern const pz_editing coins_editing;

#endif
