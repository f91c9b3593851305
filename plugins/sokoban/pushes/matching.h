/* The cheapest way to give each box a goal of its own, kept up to date as boxes come and go. */
#ifndef SOKOBAN_MATCHING_H
#define SOKOBAN_MATCHING_H

#include <stdint.h>

enum { MAX_MATCHED = 512 };

typedef struct matching {
    int size;
    const int32_t *costs; /* a row of `size` costs for each thing that may be matched */
    int32_t *row_at;      /* by column, or NO_ROW */
    int64_t *price;       /* by column: each matched row has its cheapest column at these prices */
    uint8_t *wanted;      /* by row; all zero between calls */
} matching;

/* Starts afresh, after the size or the costs have changed. */
void matching_reset(matching *pairs);

/* The least total cost of `size` different rows. The work is quadratic for each row that was not in
 * the last call. */
int64_t matching_cost(matching *pairs, const int32_t *rows);

#endif
