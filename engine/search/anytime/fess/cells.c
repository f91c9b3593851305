#include "search/anytime/fess/cells.h"

/* In a key the weight goes above the features, and pushes their last bits down into the tie. */
enum { WEIGHT_SHIFT = 64 - PZ_CELL_WEIGHT_BITS, TIE_MASK = (1 << PZ_CELL_WEIGHT_BITS) - 1 };

enum { DRAWS = 7 };

pz_cells pz_cells_empty(pz_query query)
{
    return (pz_cells){ .budget = query.budget, .axes = pz_store_hashed(query, sizeof(uint64_t)) };
}

void pz_cells_free(pz_cells *cells)
{
    for (size_t cell = 0; cell < cells->axes.count; cell++)
        pz_open_list_free(&cells->queues[cell]);
    pz_memory_free(cells->queues);
    pz_store_free(&cells->axes);
}

bool pz_cells_find(pz_cells *cells, uint64_t axes, pz_id *cell)
{
    size_t known = cells->axes.count;
    if (!pz_budget_reserve(cells->budget, &cells->queues, &cells->capacity, known + 1,
                           sizeof *cells->queues) ||
        !pz_store_add(&cells->axes, &axes, 1, cell))
        return false;
    if (*cell == known)
        cells->queues[known] = (pz_open_list){ .budget = cells->budget };
    return true;
}

uint64_t pz_cells_axes(const pz_cells *cells, pz_id cell)
{
    return pz_state_word(pz_store_state(&cells->axes, cell), sizeof(uint64_t));
}

pz_id pz_cells_next(pz_cells *cells)
{
    for (size_t tried = 0; tried < cells->axes.count; tried++) {
        cells->turn = cells->turn + 1 < cells->axes.count ? cells->turn + 1 : 0;
        if (pz_open_list_least(&cells->queues[cells->turn]) != UINT64_MAX)
            return cells->turn;
    }
    return PZ_NO_ID;
}

pz_id pz_cells_draw(const pz_cells *cells, pz_random *random)
{
    pz_id best = PZ_NO_ID;
    for (int draw = 0; draw < DRAWS && cells->axes.count > 0; draw++) {
        pz_id cell = (pz_id)((pz_random_next(random) >> 32) * cells->axes.count >> 32);
        if (best == PZ_NO_ID || pz_cells_axes(cells, cell) < pz_cells_axes(cells, best))
            best = cell;
    }
    return best;
}

bool pz_cells_put(pz_cells *cells, pz_cell_entry entry)
{
    uint64_t key = entry.weight << WEIGHT_SHIFT | entry.features >> PZ_CELL_WEIGHT_BITS;
    return pz_open_list_push(&cells->queues[entry.cell], key, entry.features & TIE_MASK, entry.id);
}

bool pz_cells_take(pz_cells *cells, pz_id cell, pz_cell_entry *entry)
{
    uint64_t key = pz_open_list_least(&cells->queues[cell]);
    if (key == UINT64_MAX)
        return false;
    *entry = (pz_cell_entry){ .cell = cell,
                              .id = pz_open_list_pop(&cells->queues[cell]),
                              .weight = key >> WEIGHT_SHIFT,
                              .features = key << PZ_CELL_WEIGHT_BITS };
    return true;
}
