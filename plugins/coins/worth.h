/* What a change to the board is worth later, which the frozen model forgets. Each change that the
 * piece can make from its cell is tried: the model is solved again for a while with the change in
 * place, and the ratio of the new values to the old is kept for every cell. */
#ifndef COINS_WORTH_H
#define COINS_WORTH_H

#include "model.h"

/* First one for each key cell: those are wide and long, and are kept until a key cell changes.
 * Then, for each direction, the neighbour, and a RAM with and without a block on it. */
enum { TRIALS = KEY_CELLS + 3 * DIRECTIONS };

typedef struct worth {
    float *ratios[TRIALS]; /* each by cell */
    uint8_t *trial_of;     /* by cell: 1 + the trial that flips it, or 0 */
    int trials;
    unsigned key_blocks; /* those that the key trials were made with */
    region near;
    float *before, *baseline; /* the values of a region */
} worth;

void worth_lay_out(worth *changes, const pz_level *level, shelf *memory);

/* Tries the changes that the piece can make from `cell`. The model gets better on the way. */
void worth_assess(worth *changes, model *frozen, int cell, int effort, pz_host *host);

/* What flipping `changed` does to the value of standing on `cell`. A block that a RAM shifts is
 * tried as one change, under the cell that it leaves. */
static inline float worth_ratio(const worth *changes, int changed, int cell)
{
    int trial = changed == OFF_BOARD ? 0 : changes->trial_of[changed];
    return trial ? changes->ratios[trial - 1][cell] : 1;
}

#endif
