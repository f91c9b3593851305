/* Merges the variables of which every action requires a value, such as a walker's row and column,
 * into one that has a value for each combination. Walks and tours can then follow it. */
#ifndef PZ_MODEL_DERIVED_REWRITING_PRODUCT_H
#define PZ_MODEL_DERIVED_REWRITING_PRODUCT_H

#include "model/task.h"

#define PZ_MOST_MERGED 4

/* The first of the merged variables holds the combination. The others are left with one value. */
typedef struct pz_product {
    const pz_task *from;
    pz_task *task; /* its actions keep their origins; NULL if nothing was merged */
    uint32_t variables[PZ_MOST_MERGED];
    size_t count;
} pz_product;

/* If memory runs out, it merges nothing. Free the task with pz_task_free. */
void pz_product_init(pz_product *product, const pz_task *task);

/* Changes a state of `from` in place. */
void pz_product_translate(const pz_product *product, uint64_t *state);

#endif
