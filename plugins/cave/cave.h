/* The cave: reach the exit without being seen by the monsters that patrol it. */
#ifndef CAVE_H
#define CAVE_H

#include <puzzle/direction.h>
#include <puzzle/game.h>

enum {
    CAVE_MAX_SIDE = 1024,
    CAVE_MAX_MONSTERS = 100000,
    CAVE_CONTEST_CASES = 90,
    CAVE_CONTEST_MIN_SIDE = 2,
    CAVE_CONTEST_MAX_SIDE = 50,
    CAVE_CONTEST_MONSTERS = 50,
    CAVE_CONTEST_HORIZON = 1000
};

enum cave_symbol { CAVE_FLOOR = '.', CAVE_WALL = '*', CAVE_START = 'A', CAVE_EXIT = 'B' };

/* Moves are the four pz_directions, and then this. */
enum { CAVE_WAIT = PZ_DIRECTIONS, CAVE_MOVES };
#define CAVE_MOVE_LETTERS "^v<>."

typedef struct cave_options {
    int64_t horizon;
} cave_options;

/* From 0. */
typedef struct cave_spot {
    int row, col;
} cave_spot;

typedef struct cave_monster {
    cave_spot at;
    pz_direction facing;
} cave_monster;

/* A monster walks up and down a lane of `length` cells, and so repeats itself every 2 * `length`
 * seconds. In phase 0 it stands on the lane's first cell and faces down or right. */
typedef struct cave_patrol {
    uint16_t row, col; /* the first cell */
    uint16_t length;
    uint16_t phase; /* at second 0 */
    bool vertical;
} cave_patrol;

struct pz_level {
    int rows, cols;
    char *map; /* inside a ring of walls: see cave_cell */
    cave_spot start, exit;
    int monster_count;
    cave_monster *monsters; /* as in the file */
    uint64_t horizon;

    /* Set by `prepare`. The patrols are sorted by line: those along each row, then each column. */
    cave_patrol *patrols;
    int *first_on_line;
    bool start_is_seen;
    bool exit_is_walled_off; /* false may also mean that nobody looked */

    /* Built for whatever needs them. */
    uint32_t *distances;        /* to the exit, with no monsters about; laid out as the map */
    uint64_t period;            /* of all patrols together */
    struct cave_boards *boards; /* for the sweep */
};

/* ---- The map ---- */

static inline int cave_width(const pz_level *level)
{
    return level->cols + 2;
}

static inline size_t cave_map_size(const pz_level *level)
{
    return (size_t)(level->rows + 2) * (size_t)cave_width(level);
}

static inline int cave_cell(const pz_level *level, cave_spot spot)
{
    return (spot.row + 1) * cave_width(level) + spot.col + 1;
}

/* `spot` may be one step off the map. */
static inline bool cave_is_open(const pz_level *level, cave_spot spot)
{
    return level->map[cave_cell(level, spot)] != CAVE_WALL;
}

static inline bool cave_is_on_map(const pz_level *level, cave_spot spot)
{
    return spot.row >= 0 && spot.row < level->rows && spot.col >= 0 && spot.col < level->cols;
}

static inline bool cave_same_spot(cave_spot a, cave_spot b)
{
    return a.row == b.row && a.col == b.col;
}

/* Waiting steps along neither axis. */
static inline cave_spot cave_after(cave_spot spot, pz_move move)
{
    return (cave_spot){ spot.row + pz_row_step((pz_direction)move),
                        spot.col + pz_col_step((pz_direction)move) };
}

/* ---- States: the second, the hero's row and the hero's column, in one word ---- */

typedef uint64_t cave_state;

#define CAVE_SIDE_BITS 10
#define CAVE_ONE_SECOND ((cave_state)1 << 2 * CAVE_SIDE_BITS)
#define CAVE_LAST_SECOND (UINT64_MAX >> 2 * CAVE_SIDE_BITS)

static inline cave_state cave_state_at(cave_spot hero, uint64_t second)
{
    return second << 2 * CAVE_SIDE_BITS | (uint64_t)hero.row << CAVE_SIDE_BITS | (uint64_t)hero.col;
}

/* What a move adds to a state, apart from the second that it takes. */
static inline cave_state cave_state_step(pz_move move)
{
    return (cave_state)pz_cell_step((pz_direction)move, CAVE_MAX_SIDE);
}

static inline uint64_t cave_second(const void *state)
{
    return *(const cave_state *)state >> 2 * CAVE_SIDE_BITS;
}

static inline cave_spot cave_hero(const void *state)
{
    cave_state packed = *(const cave_state *)state;
    return (cave_spot){ (int)((packed >> CAVE_SIDE_BITS) % CAVE_MAX_SIDE),
                        (int)(packed % CAVE_MAX_SIDE) };
}

/* ---- read.c ---- */

pz_level *cave_read(pz_host *host);
bool cave_skip_level(pz_host *host);

/* Gives a level that has its size a map of nothing but walls. */
void cave_make_map(pz_level *level, pz_host *host);

/* ---- rules.c ---- */

void cave_prepare(pz_level *level, pz_host *host);
void cave_shape(const pz_level *level, pz_shape *shape);
void cave_initial(const pz_level *level, void *state);
bool cave_is_goal(const pz_level *level, const void *state);
void cave_successors(const pz_level *level, const void *state, pz_successors *out);
bool cave_prepare_reverse(pz_level *level, pz_host *host);

/* ---- walk.c ---- */

#define CAVE_UNREACHABLE UINT32_MAX

/* The seconds from the start to the exit with no monsters about, or CAVE_UNREACHABLE. */
uint32_t cave_shortest_walk(const pz_level *level, pz_host *host);

/* ---- bounds.c ---- */

/* These fill in `distances` and `period`. Each returns whether what it found is of use. */
bool cave_prepare_distances(pz_level *level, pz_host *host);
bool cave_prepare_period(pz_level *level, pz_host *host);

/* ---- sweep.c ---- */

bool cave_prepare_sweep(pz_level *level, pz_host *host);

extern const struct pz_sweep cave_sweep;
extern const struct pz_heuristic cave_heuristic;
extern const struct pz_ranking cave_ranking;
extern const struct pz_dominance cave_dominance;
extern const struct pz_reverse cave_reverse;
extern const struct pz_notation cave_notation;
extern const struct pz_diagnosis cave_diagnosis;
extern const struct pz_drawing cave_drawing;
extern const struct pz_graphics cave_graphics;
extern const struct pz_editing cave_editing;

#endif
