/* The pattern databases of one plan, and how to look a state up in them. They never change.
 *
 * An index into a table is a sum of weights, one for each fact that holds. So a search keeps the
 * indices of all lookups side by side, and an action changes them all in a few additions. */
#ifndef PZ_MODEL_DERIVED_PATTERNS_DATABASES_H
#define PZ_MODEL_DERIVED_PATTERNS_DATABASES_H

#include "model/derived/patterns/dispatch.h"
#include "model/derived/patterns/distance_table.h"
#include "model/derived/symmetry.h"

#include <puzzle/ext/heuristic.h>

typedef struct pz_databases {
    const pz_factors *factors;
    pz_pattern_plan plan;
    pz_goal_distances tables[PZ_MOST_PATTERNS];
    uint64_t work; /* that computing them took, in steps */
    size_t loaded; /* from the table cache */

    /* A view is the state itself or an image of it, and has a lookup for each table. */
    const pz_symmetries *symmetries;
    size_t view_count;
    bool has_one_unit;        /* in all tables */
    pz_indices *weights;      /* by fact */
    size_t quads;             /* that the indices take: PZ_QUADS, or half of that */
    pz_index_changes changes; /* where there is no dispatch */
    pz_dispatch dispatch;
} pz_databases;

/* What building may use. */
typedef struct pz_database_order {
    const pz_task *task; /* to be searched: that of the factors, but perhaps with other actions */
    const pz_factors *factors;
    const pz_symmetries *symmetries;
    bool dispatches;
    const char *cache; /* a folder, or empty */
    pz_budget *budget;
    pz_error *cache_error; /* set if a file is damaged, or cannot be written */
} pz_database_order;

/* NULL as for pz_goal_distances_compute. */
pz_databases *pz_databases_build(const pz_database_order *order, const pz_pattern_plan *plan);

/* Builds small databases by each scheme, and returns those that give the best bounds near `state`,
 * or NULL. */
pz_databases *pz_databases_try_schemes(const pz_database_order *order, const uint64_t *state,
                                       size_t most_entries);

bool pz_databases_are_cached(const pz_database_order *order, const pz_pattern_plan *plan);

/* NULL is safe. */
void pz_databases_free(pz_databases *databases);

/* Whether they may be asked about this state, and so about all that it leads to. With `images`,
 * also about every image of those under the symmetries, as a search that stores one for all will
 * do. */
bool pz_databases_cover(const pz_databases *databases, const uint64_t *state, bool images);

void pz_databases_index(const pz_databases *databases, const uint64_t *state, pz_indices *indices);

/* A lower bound, or PZ_DEAD_END. */
pz_cost pz_databases_look_up_plainly(const pz_databases *databases, const uint32_t *index);

/* The greatest bound from some of the views, in the one unit of the tables, whose number is
 * `tables`. It may stand for a dead end unless it is less than PZ_NO_DISTANCE. No branch depends on
 * an entry, so all lookups are under way at once. */
PZ_BY_WORDS unsigned pz_databases_look_up(const pz_databases *databases, const uint32_t *index,
                                          size_t views, size_t tables)
{
    const uint32_t *end = index + views * tables;
    unsigned best = 0;
    for (; databases->plan.scheme & PZ_SCHEME_ADDITIVE && index < end; index += tables) {
        unsigned sum = 0;
#pragma GCC unroll 6
        for (size_t i = 0; i < tables; i++)
            sum += databases->tables[i].entries[index[i]];
        best = sum > best ? sum : best;
    }
    for (; index < end; index += tables)
#pragma GCC unroll 6
        for (size_t i = 0; i < tables; i++) {
            unsigned entry = databases->tables[i].entries[index[i]];
            best = entry > best ? entry : best;
        }
    return best;
}

pz_cost pz_databases_estimate(const pz_databases *databases, const uint64_t *state);

#endif
