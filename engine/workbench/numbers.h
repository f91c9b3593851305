/* Whole numbers of any size, for counting paths: they are only ever added and printed. */
#ifndef PZ_WORKBENCH_NUMBERS_H
#define PZ_WORKBENCH_NUMBERS_H

#include "support/budget.h"

/* Where a number lies in its pool. It is a plain value, and copies share their digits. */
typedef struct pz_number {
    uint32_t start;
    uint32_t length;
} pz_number;

#define PZ_NUMBER_ZERO ((pz_number){ 0, 0 })

/* Set `budget` in a zeroed pool. A function that returns false has stopped the budget. */
typedef struct pz_numbers {
    pz_budget *budget;

    /* Private. */
    uint64_t *limbs; /* of 18 decimal digits, the least significant first */
    size_t count, capacity;
} pz_numbers;

bool pz_numbers_make_one(pz_numbers *pool, pz_number *one);

/* Makes `*sum` a new number, greater by `term`. */
bool pz_numbers_add(pz_numbers *pool, pz_number *sum, pz_number term);

/* The number itself if it is below 10^18, or else UINT64_MAX. */
uint64_t pz_numbers_clamp(const pz_numbers *pool, pz_number number);

void pz_numbers_write(const pz_numbers *pool, pz_number number, pz_text *decimal);
void pz_numbers_free(pz_numbers *pool);

#endif
