/* States in the order of their arrival, of which none dominates another. A state is compared with
 * all of its group, however many there are. One thread at a time. */
#ifndef PZ_SEARCH_MAXIMISE_PARETO_SET_H
#define PZ_SEARCH_MAXIMISE_PARETO_SET_H

#include "search/maximise/objective.h"

/* How a state was reached. */
typedef struct pz_last_move {
    uint32_t parent; /* the caller's own number for it */
    pz_move move;
} pz_last_move;

typedef struct pz_pareto_entry {
    pz_score bound;
    pz_last_move arrival;
    uint32_t next; /* in its group: an index plus one, or 0 */
    bool dominated;
    _Alignas(8) unsigned char state[];
} pz_pareto_entry;

typedef struct pz_pareto_set {
    size_t count;
    /* Entries from here on are overwritten by those that dominate them; the others are marked. */
    size_t frozen;
    uint64_t comparisons;

    /* Private. */
    const pz_objective *objective;
    unsigned char *entries;
    size_t entry_size, capacity;
    struct pz_pareto_group *groups;
    size_t group_count, group_slots;
} pz_pareto_set;

/* It allocates nothing yet. */
pz_pareto_set pz_pareto_set_empty(const pz_objective *objective);
void pz_pareto_set_free(pz_pareto_set *set);

/* Adds a state from outside the set, unless one in it dominates that. False if the budget stopped.
 */
bool pz_pareto_set_add(pz_pareto_set *set, const void *state, pz_last_move arrival, pz_score bound);

/* Borrowed until the next addition. */
static inline pz_pareto_entry *pz_pareto_set_entry(const pz_pareto_set *set, size_t index)
{
    return (pz_pareto_entry *)(set->entries + index * set->entry_size);
}

#endif
