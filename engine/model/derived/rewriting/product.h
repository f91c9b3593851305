/* Merges variables that are only ever used together into one that has a value for each combination:
 * the row and column of a tile, the digits of a number, or a walker's cell and heading. An action
 * that leaves part of a combination open becomes one for each. */
#ifndef PZ_MODEL_DERIVED_REWRITING_PRODUCT_H
#define PZ_MODEL_DERIVED_REWRITING_PRODUCT_H

#include "model/task.h"

/* The first variable of a bundle holds the combination. The others are left with one value. */
typedef struct pz_product {
    const pz_task *from;
    pz_task *task;     /* its actions keep their origins; NULL if nothing was merged */
    uint32_t *holders; /* by variable: the first of its bundle, or PZ_NONE */
    uint32_t *weights; /* by variable: what its value counts for in the combination */
    size_t bundle_count, merged_count;
    pz_arena arena;
} pz_product;

/* If memory runs out, it merges nothing. */
void pz_product_init(pz_product *product, const pz_task *task);
void pz_product_free(pz_product *product);

/* Changes a state of `from` in place. */
void pz_product_translate(const pz_product *product, uint64_t *state);

#endif
