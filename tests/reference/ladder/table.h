/* A hash table from 64-bit states to costs: open addressing, at most half full. */
#pragma once

#include <stdint.h>

#include "checked.h"

enum { FIRST_BITS = 10 };

typedef struct __attribute__((packed)) {
    uint64_t key;
    uint32_t value; /* the cost plus 1, so that 0 marks a free slot */
} entry;

typedef struct {
    entry *slots;
    size_t used;
    int bits;
} table;

static inline entry *find(const table *t, uint64_t key)
{
    size_t at = (key ^ key >> 29) * 0x9e3779b97f4a7c15 >> (64 - t->bits);
    while (t->slots[at].value && t->slots[at].key != key)
        at = (at + 1) & (((size_t)1 << t->bits) - 1);
    return &t->slots[at];
}

/* Empties a table. One that is all zeros needs this before its first use. */
static inline void reset(table *t)
{
    free(t->slots);
    *t = (table){ checked(calloc(1 << FIRST_BITS, sizeof *t->slots)), 0, FIRST_BITS };
}

static inline void grow(table *t)
{
    table old = *t;
    t->slots = checked(calloc((size_t)1 << ++t->bits, sizeof *t->slots));
    for (size_t i = 0; i < (size_t)1 << old.bits; i++)
        if (old.slots[i].value)
            *find(t, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

/* The recorded cost of a state, or -1. */
static inline int cost_of(const table *t, uint64_t state)
{
    return (int)find(t, state)->value - 1;
}

/* Records a cost if it is the best so far for the state, and says whether it was. */
static inline int improve(table *t, uint64_t state, uint32_t cost)
{
    entry *slot = find(t, state);
    if (slot->value && slot->value <= cost + 1)
        return 0;
    t->used += !slot->value;
    *slot = (entry){ state, cost + 1 };
    if (t->used >> (t->bits - 1))
        grow(t);
    return 1;
}
