/* A small dense linear program: maximise c·y where A y <= b and y >= 0, with b >= 0. The answer is
 * in floating point, so it is only a suggestion, for the caller to check exactly. */
#ifndef PZ_MODEL_DERIVED_LINEAR_SIMPLEX_H
#define PZ_MODEL_DERIVED_LINEAR_SIMPLEX_H

#include "model/arena.h"

#include <stdint.h>

typedef struct pz_tableau {
    size_t rows, columns;
    double *cells; /* the rows of A, each followed by its b; then c, followed by 0 */
    uint32_t *basic, *nonbasic;
} pz_tableau;

typedef enum pz_tableau_outcome {
    PZ_TABLEAU_OPTIMAL,
    PZ_TABLEAU_UNBOUNDED, /* the solution is a direction in which c·y grows for ever */
    PZ_TABLEAU_STALLED
} pz_tableau_outcome;

/* The cells start as zeros. */
bool pz_tableau_init(pz_tableau *program, size_t rows, size_t columns, pz_arena *arena);

static inline double *pz_tableau_row(const pz_tableau *program, size_t row)
{
    return program->cells + row * (program->columns + 1);
}

/* Destroys the cells. Adds the number of steps to `work`. */
pz_tableau_outcome pz_tableau_solve(pz_tableau *program, double *solution, uint64_t *work);

#endif
