/* The estimate of a position: value iteration on the board as it stands. */
#include "relax.h"

enum { FIRST_SWEEPS = 100, SWEEPS = 2, CAP = 10000 };

size_t coins_notebook_size(const pz_level *level)
{
    return level->cells * (PATTERNS * sizeof(float) + sizeof(terrain_cell));
}

void coins_study(const pz_level *level, const void *state, void *notebook, int effort,
                 pz_host *host)
{
    (void)effort;
    const position *now = state;
    float *values = notebook;
    terrain board = { level, (terrain_cell *)(values + stance_at(level->cells, 0)) };
    terrain_clear(&board);
    for (int cell = 0; cell < level->cells; cell++)
        if (pz_bit_test(now->blocks, cell))
            terrain_flip(&board, cell);
    for (int sweeps = values[stance_at(now->piece, 0)] > 0 ? SWEEPS : FIRST_SWEEPS; sweeps--;) {
        for (int cell = 0; cell < level->cells; cell++) {
            exits ways;
            terrain_exits(&board, cell, &ways);
            if (cell != level->finish)
                relax_for(level->cpu)(values, cell, &ways, CAP);
        }
        pz_poll(host);
    }
}

double coins_estimate(const pz_level *level, const void *state, const void *notebook)
{
    const position *now = state;
    unsigned pattern = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        int beside = level->next[now->piece][direction];
        if (beside != OFF_BOARD && pz_bit_test(now->blocks, beside))
            pattern |= 1U << direction;
    }
    return ((const float *)notebook)[stance_at(now->piece, pattern)];
}
