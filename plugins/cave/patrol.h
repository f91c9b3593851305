/* Where a monster is at any second, and what it sees from there. */
#ifndef CAVE_PATROL_H
#define CAVE_PATROL_H

#include "cave.h"

#include <stdlib.h>

/* How many cells ahead a monster sees, and the side of the square around it that holds them. */
enum { CAVE_SIGHT = 2, CAVE_CONE_SIDE = 2 * CAVE_SIGHT + 1 };

/* That square for each way of facing, from its top row down. Bit 0 is its left column. */
#define CAVE_CONE_UP 0x1F, 0x0E, 0x04, 0x00, 0x00
#define CAVE_CONE_DOWN 0x00, 0x00, 0x04, 0x0E, 0x1F
#define CAVE_CONE_LEFT 0x01, 0x03, 0x07, 0x03, 0x01
#define CAVE_CONE_RIGHT 0x10, 0x18, 0x1C, 0x18, 0x10

static inline bool cave_sees(cave_monster monster, cave_spot spot)
{
    int down = spot.row - monster.at.row, right = spot.col - monster.at.col;
    int row_step = pz_row_step(monster.facing), col_step = pz_col_step(monster.facing);
    int ahead = down * row_step + right * col_step;
    int aside = down * col_step + right * row_step;
    return ahead <= CAVE_SIGHT && abs(aside) <= ahead;
}

static inline int cave_phase_at(const cave_patrol *patrol, uint64_t second)
{
    return (int)((patrol->phase + second) % (2 * (uint64_t)patrol->length));
}

static inline cave_monster cave_monster_at(const cave_patrol *patrol, uint64_t second)
{
    int phase = cave_phase_at(patrol, second);
    bool returning = phase >= patrol->length;
    int along = returning ? 2 * patrol->length - 1 - phase : phase;
    if (patrol->vertical)
        return (cave_monster){ { patrol->row + along, patrol->col }, returning ? PZ_UP : PZ_DOWN };
    return (cave_monster){ { patrol->row, patrol->col + along }, returning ? PZ_LEFT : PZ_RIGHT };
}

/* Fills in the level's `patrols` and `first_on_line`. */
void cave_find_patrols(pz_level *level, pz_host *host);

/* The patrol of a monster that sees `spot` at `second`, or NULL. */
const cave_patrol *cave_watcher(const pz_level *level, cave_spot spot, uint64_t second);

/* The cells in sight at `second`, in the square whose top left is `corner`: a byte for each row.
 * The square may reach off the map. */
#define CAVE_SQUARE_SIDE 8
uint64_t cave_sight_in_square(const pz_level *level, cave_spot corner, uint64_t second);

/* The period of one more patrol together with those that have `period`. It is 0, and stays so, once
 * it passes the horizon. */
uint64_t cave_joint_period(const pz_level *level, uint64_t period, const cave_patrol *patrol);

#endif
