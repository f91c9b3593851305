/* One plan's place among the shared tables. Threads agree here on who builds it. */
#ifndef PZ_PATTERNS_SHELF_H
#define PZ_PATTERNS_SHELF_H

#include "patterns/fill.h"
#include "patterns/tables.h"

/* A plan that is laid out, with tables that may be partly filled. */
typedef struct pz_stock {
    pz_case *owner; /* of the plugin's atlas */
    pz_database database;
    uint8_t *tables[PZ_MAX_LOOKUPS];
    pz_filling progress;
} pz_stock;

typedef struct pz_shelf {
    const pz_game *game;
    pz_plan plan;
    _Atomic uint64_t effort; /* that searches have spent without it */
    _Atomic size_t bytes;    /* that its tables need, once known */
    atomic_bool ready;       /* `stock` is complete, and will not change while it is held */
    pz_stock *stock;         /* or NULL; until it is ready, for the thread that has claimed it */

    /* Private. */
    bool claimed, charged;
    unsigned holders;
    struct pz_shelf *next;
} pz_shelf;

/* Finds or adds the shelf of a plan, which stays until it is released. NULL if memory ran out. */
pz_shelf *pz_shelf_hold(pz_tables *tables, const pz_game *game, const pz_plan *plan);
void pz_shelf_release(pz_tables *tables, pz_shelf *shelf);

/* Waits for the sole right to work on a held shelf, and lends this thread's core meanwhile. False
 * if the budget stopped first. */
bool pz_shelf_claim(pz_tables *tables, pz_shelf *shelf, pz_budget *budget);
void pz_shelf_unclaim(pz_tables *tables, pz_shelf *shelf);

/* The most that all tables together may take. */
size_t pz_tables_share(const pz_tables *tables);

/* Allocates the tables of a claimed shelf's stock, clearing out shelves that nobody holds if need
 * be. False if they do not fit. */
bool pz_shelf_allocate(pz_tables *tables, pz_shelf *shelf);

/* NULL is safe. */
void pz_stock_free(pz_stock *stock);

#endif
