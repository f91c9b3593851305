/* The cells of feature space search: a queue of states for each combination of values on the axes.
 * They take turns, so that progress on any one axis gets its share of the time. */
#ifndef PZ_SEARCH_ANYTIME_FESS_CELLS_H
#define PZ_SEARCH_ANYTIME_FESS_CELLS_H

#include "search/open/open_list.h"

#include <puzzle/random.h>

enum { PZ_CELL_WEIGHT_BITS = 14, PZ_CELL_MAX_WEIGHT = (1 << PZ_CELL_WEIGHT_BITS) - 2 };

typedef struct pz_cells {
    pz_budget *budget;
    pz_store axes; /* of each: packed features, with those that are not axes set to 0 */
    pz_open_list *queues;
    size_t capacity;
    pz_id turn;
} pz_cells;

/* A state in a queue. The least weight comes first, and then the least features. */
typedef struct pz_cell_entry {
    pz_id cell, id;
    uint64_t weight;
    uint64_t features; /* an entry that has been taken has lost their last bits */
} pz_cell_entry;

pz_cells pz_cells_empty(pz_query query);
void pz_cells_free(pz_cells *cells);

/* Makes the cell if it is new. False if the budget stopped, as for pz_cells_put. */
bool pz_cells_find(pz_cells *cells, uint64_t axes, pz_id *cell);
uint64_t pz_cells_axes(const pz_cells *cells, pz_id cell);

/* The next cell in turn that is not empty, or PZ_NO_ID. */
pz_id pz_cells_next(pz_cells *cells);

/* The best of a few cells drawn at random, empty or not. PZ_NO_ID if there are none. */
pz_id pz_cells_draw(const pz_cells *cells, pz_random *random);

bool pz_cells_put(pz_cells *cells, pz_cell_entry entry);

/* False if the cell is empty. */
bool pz_cells_take(pz_cells *cells, pz_id cell, pz_cell_entry *entry);

#endif
