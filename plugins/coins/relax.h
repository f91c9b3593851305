/* One step of value iteration on all the patterns around one cell. */
#ifndef COINS_RELAX_H
#define COINS_RELAX_H

#include "terrain.h"

/* `values` has the expected queries of every stance, and is aligned to 64 bytes. Those of `cell`
 * are updated from each other and from where its `ways` lead, but never rise above `cap`. */
typedef void relax_function(float *values, int cell, const exits *ways, float cap);

/* The fastest version that `cpu` allows. All give the same bits. */
relax_function *relax_for(uint32_t cpu);

#endif
