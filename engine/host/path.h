/* Lists of moves: building them, playing them through the core rules, and their text. */
#ifndef PZ_HOST_PATH_H
#define PZ_HOST_PATH_H

#include "host/walker.h"

/* A zeroed path is empty. */
typedef struct pz_path {
    pz_move *moves;
    size_t length;
    size_t capacity;
} pz_path;

/* A failure stops the budget. */
bool pz_path_push(pz_path *path, pz_move move, pz_budget *budget);
void pz_path_reverse(pz_path *path);
void pz_path_free(pz_path *path);

/* Rewrites a path that was found in `searched`, the core rules or their macro game, as core moves,
 * and proves by playing them that they reach a goal at `cost`. If not, the query's error blames the
 * plugin, or reports the limit. */
bool pz_path_confirm(pz_path *path, const pz_space *searched, const pz_space *core, pz_cost cost);

/* The same, for a path whose cost is not known yet. */
bool pz_path_replay(pz_path *path, const pz_space *searched, const pz_space *core, pz_cost *cost);

/* Adds the names of core moves, as pz_next_move_name splits them. */
void pz_path_write(const pz_path *path, const pz_case *puzzle, pz_text *text);

#endif
