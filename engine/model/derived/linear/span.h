/* The sums of multiples of some vectors, modulo a prime, kept in reduced row echelon form. */
#ifndef PZ_MODEL_DERIVED_LINEAR_SPAN_H
#define PZ_MODEL_DERIVED_LINEAR_SPAN_H

#include "model/arena.h"

#include <stdint.h>

/* The only prime beside 2 that is used. */
#define PZ_LARGE_PRIME 2147483647u

typedef struct pz_modular_span {
    size_t width;
    uint32_t prime;
    uint32_t *rows; /* row i is zero, or has its first entry, a 1, in column i */
} pz_modular_span;

bool pz_modular_span_init(pz_modular_span *span, size_t width, uint32_t prime, pz_arena *arena);

static inline uint32_t *pz_modular_row(const pz_modular_span *span, size_t column)
{
    return span->rows + column * span->width;
}

/* Adds a small number to one entry of a vector. */
static inline void pz_modular_add(const pz_modular_span *span, uint32_t *entry, int64_t amount)
{
    *entry = (uint32_t)((*entry + amount % span->prime + span->prime) % span->prime);
}

/* Takes from the vector all that the span holds of it. Returns its first column that is then not
 * zero, or `width`. */
size_t pz_modular_reduce(const pz_modular_span *span, uint32_t *vector);

/* Leaves the vector zero. */
void pz_modular_include(pz_modular_span *span, uint32_t *vector);

#endif
