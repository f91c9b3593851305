/* The sweep extension of a declared game. A set has two bits for each rank: one for the states so
 * far, and one for those of the last layer. A step takes that layer's states back one by one. */
#ifndef PZ_MODEL_SWEEP_H
#define PZ_MODEL_SWEEP_H

#include <puzzle/ext/sweep.h>

/* So that no step takes long, and a state is one word. */
#define PZ_MOST_SWEPT_RANKS (1 << 24)

/* The level must have its `backward`. */
extern const pz_sweep pz_derived_sweep;

#endif
