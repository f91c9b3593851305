#include "model/derived/linear/span.h"

#include <string.h>

bool pz_modular_span_init(pz_modular_span *span, size_t width, uint32_t prime, pz_arena *arena)
{
    *span = (pz_modular_span){ width, prime };
    return PZ_ARENA_NEW(arena, span->rows, width * width);
}

/* Subtracts a multiple of `row`, so that the vector is zero in the row's first column. */
static void eliminate(const pz_modular_span *span, uint32_t *vector, const uint32_t *row,
                      size_t column)
{
    uint64_t factor = span->prime - vector[column];
    if (span->prime == 2)
        for (; column < span->width; column++)
            vector[column] ^= row[column];
    for (; column < span->width; column++)
        if (row[column])
            vector[column] = (uint32_t)((vector[column] + factor * row[column]) % PZ_LARGE_PRIME);
}

size_t pz_modular_reduce(const pz_modular_span *span, uint32_t *vector)
{
    size_t first = span->width;
    for (size_t column = 0; column < span->width; column++) {
        if (vector[column] && pz_modular_row(span, column)[column])
            eliminate(span, vector, pz_modular_row(span, column), column);
        else if (vector[column] && column < first)
            first = column;
    }
    return first;
}

/* By Fermat's little theorem. */
static uint64_t inverse(uint64_t value, uint32_t prime)
{
    uint64_t result = 1;
    for (uint32_t exponent = prime - 2; exponent > 0; exponent /= 2, value = value * value % prime)
        if (exponent % 2)
            result = result * value % prime;
    return result;
}

void pz_modular_include(pz_modular_span *span, uint32_t *vector)
{
    size_t first = pz_modular_reduce(span, vector);
    if (first == span->width)
        return;
    uint32_t *row = pz_modular_row(span, first);
    uint64_t scale = inverse(vector[first], span->prime);
    for (size_t column = first; column < span->width; column++)
        row[column] = vector[column] ? (uint32_t)(vector[column] * scale % span->prime) : 0;
    for (size_t other = 0; other < first; other++)
        if (pz_modular_row(span, other)[first])
            eliminate(span, pz_modular_row(span, other), row, first);
    memset(vector, 0, span->width * sizeof *vector);
}
