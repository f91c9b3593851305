/* Sets of elements, and a number for each subset of a chosen few. */
#ifndef TOWER_SUBSETS_H
#define TOWER_SUBSETS_H

#include "plan.h"

/* Bit i stands for element i of the plan. */
typedef uint32_t element_set;

/* A sum over a set is looked up a few elements at a time. */
enum { GROUP_BITS = 4, GROUP_SETS = 1 << GROUP_BITS, GROUPS = (MAX_ELEMENTS - 1) / GROUP_BITS + 1 };

static inline element_set only(int element)
{
    return (element_set)1 << element;
}

static inline int lowest(element_set set)
{
    return __builtin_ctz(set);
}

/* The n-th chosen element is bit n of a subset's number, and other elements do not count. */
typedef struct numbering {
    uint32_t parts[GROUPS][GROUP_SETS];
} numbering;

/* Fills in a zeroed numbering, and returns the number of subsets. */
static inline size_t number_subsets(numbering *numbers, element_set chosen)
{
    uint32_t subsets = 1;
    for (; chosen; chosen &= chosen - 1, subsets *= 2) {
        uint32_t *parts = numbers->parts[lowest(chosen) / GROUP_BITS];
        for (element_set set = 0; set < GROUP_SETS; set++)
            parts[set] += (set >> lowest(chosen) % GROUP_BITS & 1) * subsets;
    }
    return subsets;
}

static inline size_t number_of(const numbering *numbers, element_set set)
{
    size_t number = 0;
    for (int group = 0; set; group++, set >>= GROUP_BITS)
        number += numbers->parts[group][set % GROUP_SETS];
    return number;
}

/* The subsets of `chosen` with the next higher and the next lower number. Both wrap round. */
static inline element_set next_subset(element_set set, element_set chosen)
{
    return (set - chosen) & chosen;
}

static inline element_set previous_subset(element_set set, element_set chosen)
{
    return (set - 1) & chosen;
}

#endif
