/* A queue of 64-bit states, with a bucket for each priority (Dial, 1969). The newest of a bucket
 * comes out first. */
#pragma once

#include <stdint.h>

#include "checked.h"

enum { PRIORITIES = 1 << 16 };

typedef struct {
    uint64_t *items;
    size_t size, room;
} list;

typedef struct {
    list bucket[PRIORITIES];
    int least, most;
} queue;

static inline void append(list *l, uint64_t item)
{
    if (l->size == l->room) {
        l->room = 2 * l->room + 16;
        l->items = checked(realloc(l->items, l->room * sizeof *l->items));
    }
    l->items[l->size++] = item;
}

static inline void push(queue *q, int priority, uint64_t state)
{
    if (priority >= PRIORITIES)
        exit(2);
    append(&q->bucket[priority], state);
    q->least = priority < q->least ? priority : q->least;
    q->most = priority > q->most ? priority : q->most;
}

/* Returns the priority of the state that it takes, or -1 if there is none. */
static inline int pop(queue *q, uint64_t *state)
{
    for (; q->least <= q->most; q->least++) {
        list *b = &q->bucket[q->least];
        if (b->size) {
            *state = b->items[--b->size];
            return q->least;
        }
    }
    return -1;
}

static inline void drain(queue *q)
{
    for (int i = q->least; i <= q->most; i++)
        q->bucket[i].size = 0;
    q->least = q->most = 0;
}
