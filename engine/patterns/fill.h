/* Fills the tables of a plan with distances, by breadth-first search on all spare cores. */
#ifndef PZ_PATTERNS_FILL_H
#define PZ_PATTERNS_FILL_H

#include "host/case.h"

#include <puzzle/ext/abstraction.h>

/* A table has room for a whole number of these. */
#define PZ_TABLE_LINE 64

/* How far the work has got. It starts as zeros. */
typedef struct pz_filling {
    bool begun;
    size_t pattern;
    int stage;
    unsigned depth;
    _Atomic uint64_t next_chunk;
    atomic_bool found_any; /* at this depth */
} pz_filling;

/* Goes on from `progress`. False if the case's budget stopped, or with its error set. */
bool pz_fill_tables(pz_filling *progress, const pz_abstraction *abstraction,
                    const pz_layout *layout, uint8_t *const *tables, pz_case *puzzle);

#endif
