/* The shortest walk from the start to the exit with no monsters about, by Hadlock's algorithm
 * (1977). Its length is the Manhattan distance plus two for each step
 * away from the exit. So the search goes depth first toward the exit, and puts such detours off. */
#include "cave.h"

#include <stdlib.h>

/* Besides the symbols of the map. A wall will do for a cell that is done with. */
enum { PUT_OFF = 0, DONE = CAVE_WALL };

typedef struct place {
    int cell, col;
} place;

typedef struct search {
    char *marks;
    place *now, *later; /* the tops of two stacks: for this number of detours, and the next */
} search;

static inline void step(search *self, place to, bool is_toward_exit)
{
    char *mark = &self->marks[to.cell];
    if (*mark == DONE)
        return;
    if (is_toward_exit) {
        *mark = DONE;
        *self->now++ = to;
    } else if (*mark != PUT_OFF) {
        *mark = PUT_OFF;
        *self->later++ = to;
    }
}

uint32_t cave_shortest_walk(const pz_level *level, pz_host *host)
{
    const size_t cells = cave_map_size(level);
    const int width = cave_width(level), exit_col = level->exit.col;
    const int exit = cave_cell(level, level->exit), exit_row_start = exit - exit_col;
    place *now = pz_alloc(host, 2 * cells, sizeof *now), *later = now + cells;
    search self = { memcpy(pz_alloc(host, cells, 1), level->map, cells), now, later };

    int length = abs(level->start.row - level->exit.row) + abs(level->start.col - exit_col) - 2;
    step(&self, (place){ cave_cell(level, level->start), level->start.col }, false);
    for (; self.later > later && self.marks[exit] != DONE; length += 2) {
        while (self.later > later)
            step(&self, *--self.later, true);
        while (self.now > now && self.marks[exit] != DONE) {
            place at = *--self.now;
            int row_start = at.cell - at.col;
            step(&self, (place){ at.cell - width, at.col }, row_start > exit_row_start);
            step(&self, (place){ at.cell + width, at.col }, row_start < exit_row_start);
            step(&self, (place){ at.cell - 1, at.col - 1 }, at.col > exit_col);
            step(&self, (place){ at.cell + 1, at.col + 1 }, at.col < exit_col);
        }
    }
    bool has_arrived = self.marks[exit] == DONE;
    pz_release(host, self.marks);
    pz_release(host, now);
    return has_arrived ? (uint32_t)length : CAVE_UNREACHABLE;
}
