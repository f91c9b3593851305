/* Pruning by dominance: a node need not be expanded if one that is at least as good was expanded
 * at no greater cost. */
#ifndef PZ_SEARCH_PRUNING_DOMINANCE_TABLE_H
#define PZ_SEARCH_PRUNING_DOMINANCE_TABLE_H

#include "search/closed/graph.h"

#include <puzzle/ext/dominance.h>

/* The expanded nodes, by group. Zeroed, it drops nothing. */
typedef struct pz_dominance_table {
    const pz_dominance *dominance;
    bool strict; /* new entries drop only nodes that cost more than they do */
    pz_store groups;
    uint32_t *firsts; /* by group */
    size_t firsts_capacity;
    struct pz_dominance_entry *entries;
    size_t count, capacity;
} pz_dominance_table;

/* False, with the query's error set, if the game's set-up for dominance fails. */
bool pz_dominance_table_open(pz_dominance_table *table, const pz_search *search);
void pz_dominance_table_close(pz_dominance_table *table);

/* Says whether the node is dominated. If not, it joins the table, and the caller must expand it.
 * A failure stops the budget. */
bool pz_dominance_table_insert(pz_dominance_table *table, const pz_graph *graph, pz_id id,
                               bool *dominated);

/* From now on, the entries so far drop only nodes that cost strictly more. One that costs the same
 * may lie on an earlier path. */
void pz_dominance_table_keep_ties(pz_dominance_table *table);

#endif
