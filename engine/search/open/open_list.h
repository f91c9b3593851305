/* A priority queue of ids. The least key comes first; among equal keys, small ties and late
 * arrivals tend to.
 *
 * A small queue is a heap. In a large one, keys a little above the last one taken go into buckets,
 * where adding and taking cost a few instructions. */
#ifndef PZ_SEARCH_OPEN_OPEN_LIST_H
#define PZ_SEARCH_OPEN_OPEN_LIST_H

#include "search/closed/store.h"

#define PZ_OPEN_LIST_BUCKETS 64

/* Set `budget` in a zeroed list. */
typedef struct pz_open_list {
    pz_budget *budget;

    /* Private. */
    struct pz_heap_entry *heap;
    size_t heap_count, heap_capacity;
    struct pz_bucket *buckets; /* a ring, for the keys from `floor` up */
    uint64_t floor;
    uint64_t filled; /* bit i: the bucket of key floor + i holds something */
} pz_open_list;

/* A failure stops the budget. */
bool pz_open_list_push(pz_open_list *list, uint64_t key, uint64_t tie, pz_id id);

/* The least key, or UINT64_MAX if the list is empty. */
uint64_t pz_open_list_least(const pz_open_list *list);

/* About how many ids have this key, which must be the least or below it. It never says too few. */
size_t pz_open_list_count(const pz_open_list *list, uint64_t key);

/* Takes an id with the least key. The list must not be empty. */
pz_id pz_open_list_pop(pz_open_list *list);

/* An id that may be taken soon, for prefetching, or PZ_NO_ID. */
pz_id pz_open_list_upcoming(const pz_open_list *list);

/* Leaves it empty, and fit for use. */
void pz_open_list_free(pz_open_list *list);

#endif
