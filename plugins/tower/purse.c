/* Packing health and keys into a purse, and reading them back. */
#include "purse.h"

#include <inttypes.h>
#include <puzzle/bits.h>

#define ONE_HEALTH ((purse)1 << KEY_BITS)

element_set tower_of_colour(const tower_plan *plan, element_kind kind, const char *colour)
{
    element_set set = 0;
    for (int index = 0; index < plan->count; index++)
        if (plan->elements[index].kind == kind && plan->elements[index].colour == colour)
            set |= only(index);
    return set;
}

/* Lays out the counters, and gives each key and door the value of one key in its own. A colour
 * with n elements takes at most 2n bits. */
static void count_colours(tower_ledger *ledger, const tower_plan *plan, purse *units)
{
    unsigned used = 0;
    for (int index = 0; index < plan->count; index++) {
        const char *colour = plan->elements[index].colour;
        if (!colour || units[index])
            continue;
        element_set all = tower_of_colour(plan, KEY, colour) | tower_of_colour(plan, DOOR, colour);
        for (element_set rest = all; rest; rest &= rest - 1)
            units[lowest(rest)] = (purse)1 << used;
        used += pz_bits_for((uint64_t)__builtin_popcount(all));
        ledger->counter_tops |= (uint64_t)1 << used++;
    }
}

void tower_open_ledger(tower_ledger *ledger, const tower_plan *plan)
{
    purse units[MAX_ELEMENTS] = { 0 };
    count_colours(ledger, plan, units);
    ledger->opening = (plan->health - 1) * ONE_HEALTH + ledger->counter_tops;

    for (int index = 0; index < plan->count; index++) {
        const tower_element *element = &plan->elements[index];
        purse value = element->colour ? units[index] : element->amount * ONE_HEALTH;
        if (element->kind == MONSTER || element->kind == DOOR)
            value = -value;
        purse *sums = ledger->sums[index / GROUP_BITS];
        element_set bit = only(index % GROUP_BITS);
        for (element_set others = 0; others < bit; others++)
            sums[bit | others] = sums[others] + value;
    }
}

void tower_print_health(purse held, pz_host *host)
{
    const int64_t ten_digits = INT64_C(10000000000);
    purse health = held / ONE_HEALTH + 1;
    int64_t high = (int64_t)(health / ten_digits), low = (int64_t)(health % ten_digits);
    if (high)
        pz_print(host, "%" PRId64 "%010" PRId64, high, low);
    else
        pz_print(host, "%" PRId64, low);
}
