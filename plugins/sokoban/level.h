/* A level made ready for play, and its states.
 *
 * Cells number the rectangle around the squares in play, row by row, with one spare column so that
 * a step never wraps. A set of cells is `words` 64-bit words. A state, of the core game and of the
 * macro game alike, is the set of boxes with the player's cell in the top bits of its last word;
 * masking a state with any set of floor cells leaves only boxes. */
#ifndef SOKOBAN_LEVEL_H
#define SOKOBAN_LEVEL_H

#include "board.h"

#include <puzzle/bits.h>
#include <puzzle/game.h>
#include <puzzle/random.h>

enum { PLAYER_BITS = 16, PLAYER_SHIFT = 64 - PLAYER_BITS, AXES = 2, MAX_SYMMETRIES = 7 };
enum { NO_CELL = -1 };
enum { NO_WAY = 1 << 24 }; /* as a number of pushes: more than any bound can add up to */

typedef enum metric {
    METRIC_PUSHES,
    METRIC_MOVES,
    METRIC_PUSHES_MOVES, /* costs are pushes, and the engine breaks ties by the next */
    METRIC_COMBINED      /* a step costs 1, and a push PUSH_SCALE more */
} metric;
typedef enum bound_kind { BOUND_MATCHING, BOUND_NEAREST, BOUND_NONE } bound_kind;

typedef struct options {
    int metric;
    int heuristic; /* a bound_kind */
    bool dead_squares;
    bool freeze;
    bool corrals;
    bool symmetry;
    bool circular;
} options;

typedef struct symmetry {
    uint16_t *image, *source; /* by cell: where it goes, and where it comes from */
} symmetry;

struct pz_level {
    options options;
    board map;
    struct stored_solution *solutions; /* that its file holds */
    const char *xml_title;             /* NULL if its file is not XML */

    int top, left; /* of cell 0 on the board */
    int stride, cells, words;
    int step[PZ_DIRECTIONS];
    int floor_count, box_count;
    bool hopeless; /* a box or a goal that is out of play lacks its partner */
    /* In a circular level, the bit in a state's last word that stays set until the first push, so
     * that the start is no goal. Otherwise 0. */
    uint64_t unpushed;

    uint64_t *start;
    uint64_t *floor, *goals;
    uint64_t *live;        /* where a box may stand and still reach a goal */
    uint64_t *range;       /* where a box, or its image under a symmetry, can ever come */
    uint64_t *loose[AXES]; /* where a lone box can be pushed along the axis to a live cell */
    uint8_t *exits;        /* of each cell: a bit for each direction that leads to floor */
    int32_t *nearest;      /* pushes from each cell to the nearest goal, or NO_WAY */

    symmetry symmetries[MAX_SYMMETRIES];
    int symmetry_count;
    struct rank_tables *ranks;
    struct guidance_tables *guidance;
};

void prepare_level(pz_level *level, pz_host *host);
/* The `prepare` of the extensions that do not know the `unpushed` bit. */
bool is_not_circular(pz_level *level, pz_host *host);

static inline bool has_cell(const uint64_t *set, int cell)
{
    return pz_bit_test(set, (unsigned)cell);
}

static inline void add_cell(uint64_t *set, int cell)
{
    pz_bit_set(set, (unsigned)cell);
}

static inline void remove_cell(uint64_t *set, int cell)
{
    pz_bit_clear(set, (unsigned)cell);
}

/* Runs the statement that follows for each cell in both of two sets, in order. `break` does not
 * leave it. */
#define FOR_CELLS_IN_BOTH(cell, level, one, other)             \
    for (int word_ = 0, cell; word_ < (level)->words; word_++) \
        for (uint64_t bits_ = (one)[word_] & (other)[word_];   \
             bits_ && ((cell) = word_ * 64 + __builtin_ctzll(bits_), true); bits_ &= bits_ - 1)

#define FOR_CELLS(cell, level, set) FOR_CELLS_IN_BOTH (cell, level, set, (level)->floor)

static inline size_t set_size(const pz_level *level)
{
    return (size_t)level->words * sizeof(uint64_t);
}

static inline bool same_set(const pz_level *level, const uint64_t *one, const uint64_t *other)
{
    uint64_t difference = 0;
    for (int word = 0; word < level->words; word++)
        difference |= one[word] ^ other[word];
    return !difference;
}

static inline bool sets_meet(const pz_level *level, const uint64_t *one, const uint64_t *other)
{
    uint64_t common = 0;
    for (int word = 0; word < level->words; word++)
        common |= one[word] & other[word];
    return common;
}

static inline void add_cells(const pz_level *level, uint64_t *set, const uint64_t *cells)
{
    for (int word = 0; word < level->words; word++)
        set[word] |= cells[word];
}

static inline void remove_cells(const pz_level *level, uint64_t *set, const uint64_t *cells)
{
    for (int word = 0; word < level->words; word++)
        set[word] &= ~cells[word];
}

/* The floor that `obstacles` leave. */
static inline uint64_t *list_free_cells(const pz_level *level, const uint64_t *obstacles,
                                        uint64_t *set)
{
    for (int word = 0; word < level->words; word++)
        set[word] = level->floor[word] & ~obstacles[word];
    return set;
}

/* NO_CELL if the set is empty. */
static inline int first_cell(const pz_level *level, const uint64_t *set)
{
    size_t first = pz_bit_next(set, (size_t)level->words, 0);
    return first == SIZE_MAX ? NO_CELL : (int)first;
}

static inline int count_common(const pz_level *level, const uint64_t *one, const uint64_t *other)
{
    int count = 0;
    for (int word = 0; word < level->words; word++)
        count += __builtin_popcountll(one[word] & other[word]);
    return count;
}

static inline uint64_t hash_set(const pz_level *level, const uint64_t *set)
{
    uint64_t hash = 0;
    for (int word = 0; word < level->words; word++)
        hash = pz_mix(hash ^ set[word]);
    return hash;
}

static inline pz_direction axis_way(int axis)
{
    return axis ? PZ_DOWN : PZ_RIGHT;
}

static inline bool has_exit(const pz_level *level, int cell, pz_direction way)
{
    return level->exits[cell] >> way & 1;
}

/* Whether the cell beside `cell` is floor with no box on it. */
static inline bool can_step(const pz_level *level, const uint64_t *state, int cell,
                            pz_direction way)
{
    return has_exit(level, cell, way) && !has_cell(state, cell + level->step[way]);
}

/* `reach` is the player's region. */
static inline bool can_push(const pz_level *level, const uint64_t *state, const uint64_t *reach,
                            int box, pz_direction way)
{
    return has_exit(level, box, pz_opposite(way)) && has_cell(reach, box - level->step[way]) &&
           can_step(level, state, box, way);
}

static inline int player_of(const pz_level *level, const uint64_t *state)
{
    return (int)(state[level->words - 1] >> PLAYER_SHIFT);
}

static inline void place_player(const pz_level *level, uint64_t *state, int cell)
{
    uint64_t *last = &state[level->words - 1];
    *last = (*last & UINT64_MAX >> PLAYER_BITS) | (uint64_t)cell << PLAYER_SHIFT;
}

static inline void move_box(uint64_t *state, int from, int to)
{
    remove_cell(state, from);
    add_cell(state, to);
}

static inline void push_box(const pz_level *level, uint64_t *state, int from, int to)
{
    move_box(state, from, to);
    state[level->words - 1] &= ~level->unpushed;
}

static inline int square_of(const pz_level *level, int cell)
{
    return (level->top + cell / level->stride) * level->map.cols + level->left +
           cell % level->stride;
}

#endif
