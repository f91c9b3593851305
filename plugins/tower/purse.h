/* The hero's health and keys, which depend only on the set of elements that are gone. */
#ifndef TOWER_PURSE_H
#define TOWER_PURSE_H

#include "subsets.h"

/* All that the hero holds, as one number to which each element adds a constant. The low KEY_BITS
 * have a counter for each colour, biased so that its top bit is set unless doors outnumber keys.
 * The rest is the health less 1, with room for the sum of 27 numbers of 64 bits. */
__extension__ typedef __int128 purse;

enum { KEY_BITS = 2 * MAX_ELEMENTS };

typedef struct tower_ledger {
    purse opening;
    uint64_t counter_tops;
    /* What each subset of each group of elements adds. */
    purse sums[GROUPS][GROUP_SETS];
} tower_ledger;

/* Fills in a zeroed ledger. */
void tower_open_ledger(tower_ledger *ledger, const tower_plan *plan);

static inline purse worth(const tower_ledger *ledger, element_set set)
{
    purse total = 0;
    for (int group = 0; set; group++, set >>= GROUP_BITS)
        total += ledger->sums[group][set % GROUP_SETS];
    return total;
}

static inline purse purse_after(const tower_ledger *ledger, element_set gone)
{
    return ledger->opening + worth(ledger, gone);
}

static inline bool is_solvent(const tower_ledger *ledger, purse held)
{
    return (held >= 0) & (((uint64_t)held & ledger->counter_tops) == ledger->counter_tops);
}

/* Whether the hero is alive, and owes no key, once these elements are gone. */
static inline bool can_afford(const tower_ledger *ledger, element_set gone)
{
    return is_solvent(ledger, purse_after(ledger, gone));
}

/* The elements of one kind and colour. Monsters and herbs have the colour NULL. */
element_set tower_of_colour(const tower_plan *plan, element_kind kind, const char *colour);

/* Prints the health of a living hero, which may need more than 64 bits. */
void tower_print_health(purse held, pz_host *host);

#endif
