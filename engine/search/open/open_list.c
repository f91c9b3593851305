#include "search/open/open_list.h"

enum {
    SMALL_HEAP = 256,
    TIE_CLASSES = 256, /* ties beyond these are not told apart in a bucket */
    MOST_SORTED = 1 << 22,
    LOOKAHEAD = 2
};

typedef struct pz_heap_entry {
    uint64_t key;
    uint64_t order; /* the tie, above the complement of the id */
} heap_entry;

typedef struct bucket_entry {
    uint32_t tie;
    pz_id id;
} bucket_entry;

/* A stack. It is sorted once, when its turn comes; what arrives later is the child of its best
 * entry, and belongs on top. */
typedef struct pz_bucket {
    bucket_entry *entries;
    size_t count, capacity;
} bucket;

static bool precedes(heap_entry a, heap_entry b)
{
    return (a.key < b.key) | ((a.key == b.key) & (a.order < b.order));
}

static void sift_up(heap_entry *heap, size_t at, heap_entry entry)
{
    for (; at > 0 && precedes(entry, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
}

static bool heap_push(pz_open_list *list, heap_entry entry)
{
    size_t needed = list->heap_count < SMALL_HEAP ? SMALL_HEAP : list->heap_count + 1;
    if (needed > list->heap_capacity &&
        !pz_budget_reserve(list->budget, &list->heap, &list->heap_capacity, needed, sizeof entry))
        return false;
    sift_up(list->heap, list->heap_count++, entry);
    return true;
}

/* The hole sinks to the bottom before the last entry fills it, which saves comparisons. */
static pz_id heap_pop(pz_open_list *list)
{
    heap_entry *heap = list->heap;
    pz_id id = ~(pz_id)heap[0].order;
    size_t count = --list->heap_count;
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += precedes(heap[child + 1], heap[child]) & (child + 1 < count);
        heap[hole] = heap[child];
        hole = child;
    }
    sift_up(heap, hole, heap[count]);
    return id;
}

static bucket *bucket_of(const pz_open_list *list, uint64_t key)
{
    return &list->buckets[key % PZ_OPEN_LIST_BUCKETS];
}

static bool bucket_push(pz_open_list *list, uint64_t key, bucket_entry entry)
{
    bucket *stack = bucket_of(list, key);
    if (stack->count == stack->capacity &&
        !pz_budget_reserve(list->budget, &stack->entries, &stack->capacity, stack->count + 1,
                           sizeof entry))
        return false;
    stack->entries[stack->count++] = entry;
    list->filled |= (uint64_t)1 << (key - list->floor);
    return true;
}

bool pz_open_list_push(pz_open_list *list, uint64_t key, uint64_t tie, pz_id id)
{
    if (!list->buckets && list->heap_count >= SMALL_HEAP) {
        list->buckets = pz_budget_alloc(list->budget, PZ_OPEN_LIST_BUCKETS, sizeof(bucket));
        if (!list->buckets)
            return false;
    }
    if (list->buckets && key >= list->floor && key - list->floor < PZ_OPEN_LIST_BUCKETS)
        return bucket_push(
            list, key, (bucket_entry){ tie < TIE_CLASSES ? (uint32_t)tie : TIE_CLASSES - 1, id });
    uint64_t high = tie < UINT32_MAX ? tie : UINT32_MAX;
    return heap_push(list, (heap_entry){ key, high << 32 | (pz_id)~id });
}

/* Puts the small ties on top. The order is only a hint, so this does nothing without spare memory,
 * and leaves the bottom of a huge bucket alone rather than hold up the time limit. */
static void sort_bucket(bucket *stack, pz_memory *memory)
{
    size_t count = stack->count < MOST_SORTED ? stack->count : MOST_SORTED;
    bucket_entry *copy = count > 1 ? pz_memory_alloc(memory, count, sizeof *copy) : NULL;
    if (!copy)
        return;
    bucket_entry *entries = stack->entries + stack->count - count;
    size_t places[TIE_CLASSES] = { 0 };
    for (size_t i = 0; i < count; i++) {
        copy[i] = entries[i];
        places[entries[i].tie]++;
    }
    for (size_t tie = 0, end = count; tie < TIE_CLASSES; tie++)
        end = places[tie] = end - places[tie];
    for (size_t i = 0; i < count; i++)
        entries[places[copy[i].tie]++] = copy[i];
    pz_memory_free(copy);
}

static uint64_t least_in_buckets(const pz_open_list *list)
{
    return list->filled ? list->floor + (uint64_t)__builtin_ctzll(list->filled) : UINT64_MAX;
}

uint64_t pz_open_list_least(const pz_open_list *list)
{
    uint64_t key = least_in_buckets(list);
    return list->heap_count && list->heap[0].key < key ? list->heap[0].key : key;
}

size_t pz_open_list_count(const pz_open_list *list, uint64_t key)
{
    size_t in_bucket =
        list->filled && least_in_buckets(list) == key ? bucket_of(list, key)->count : 0;
    return in_bucket + (list->heap_count && list->heap[0].key == key ? list->heap_count : 0);
}

/* `key` is the least of all, so the buckets that the floor passes are empty. */
static void raise_floor(pz_open_list *list, uint64_t key)
{
    if (list->buckets) {
        bucket *spent = bucket_of(list, list->floor);
        pz_memory_free(spent->entries);
        *spent = (bucket){ 0 };
    }
    list->filled = list->filled ? list->filled >> (key - list->floor) : 0;
    list->floor = key;
    if (list->buckets)
        sort_bucket(bucket_of(list, key), list->budget->memory);
}

pz_id pz_open_list_pop(pz_open_list *list)
{
    uint64_t key = pz_open_list_least(list);
    if (key > list->floor)
        raise_floor(list, key);
    if (key != least_in_buckets(list))
        return heap_pop(list);
    bucket *stack = bucket_of(list, key);
    if (--stack->count == 0)
        list->filled &= ~(uint64_t)1;
    return stack->entries[stack->count].id;
}

pz_id pz_open_list_upcoming(const pz_open_list *list)
{
    if (!(list->filled & 1))
        return list->heap_count ? ~(pz_id)list->heap[0].order : PZ_NO_ID;
    const bucket *stack = bucket_of(list, list->floor);
    return stack->entries[stack->count > LOOKAHEAD ? stack->count - LOOKAHEAD : 0].id;
}

void pz_open_list_free(pz_open_list *list)
{
    for (size_t i = 0; list->buckets && i < PZ_OPEN_LIST_BUCKETS; i++)
        pz_memory_free(list->buckets[i].entries);
    pz_memory_free(list->buckets);
    pz_memory_free(list->heap);
    *list = (pz_open_list){ .budget = list->budget };
}
