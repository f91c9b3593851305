/* The states that a breadth-first search has seen: in hash tables, or as a bit for each key.
 * The keys come from the game's ranking, or from packing the bits in which states differ. Between
 * layers the set changes to whichever form costs least.
 *
 * The set is cut into shards. Threads bring numbered batches, and each shard lets them in by
 * number, so one thread works in a shard while another works in the next, and which copy of a state
 * counts as new does not depend on their timing. */
#ifndef PZ_SEARCH_CLOSED_CLOSED_SET_H
#define PZ_SEARCH_CLOSED_CLOSED_SET_H

#include "search/closed/packing.h"
#include "search/closed/store.h"
#include "search/closed/word_set.h"
#include "support/ticket_lock.h"

/* One thread's working memory. A zeroed one has no room. */
typedef struct pz_duplicate_filter {
    uint32_t *fresh; /* the places of the new states in the last batch, in order */
    size_t fresh_count;
    bool bad_rank; /* the last batch failed by the plugin's fault */
    double waited; /* seconds spent waiting for locks, added up */

    /* Private. */
    uint64_t *keys; /* or hashes */

    /* For a shared batch. */
    uint64_t *sorted_keys; /* shard by shard */
    uint32_t *order;       /* their places in the batch */
    bool *is_fresh;        /* by place */
} pz_duplicate_filter;

/* Gives it room for batches of `count`. A failure stops the budget. */
bool pz_duplicate_filter_resize(pz_duplicate_filter *filter, size_t count, pz_budget *budget);
void pz_duplicate_filter_free(pz_duplicate_filter *filter);

#define PZ_MOST_SHARDS 64

/* About what a thread needs to expand a chunk of a layer and pass it through the set. */
#define PZ_LAYER_THREAD_BYTES ((size_t)320 << 10)

/* States of up to 8 bytes are their own keys, and longer ones go in a store. */
typedef struct pz_shard {
    pz_ticket_lock lock;
    pz_word_set words;
    pz_store store;
} pz_shard;

#define PZ_RECENT_BITS 13

/* A direct-mapped cache of the hashes of short states that were added lately. Most duplicates of a
 * narrow search are found here, which is far cheaper than in the tables. */
typedef struct pz_recent_states {
    uint64_t *hashes; /* NULL while the tables are small */
    int64_t credit;   /* rises while it pays, and falls while it does not */
    unsigned resting; /* batches for which it is left out */
} pz_recent_states;

/* How many states there are likely to be. */
typedef struct pz_forecast {
    uint64_t soon;       /* after the next layer */
    uint64_t in_the_end; /* or 0 if that is unknown */
} pz_forecast;

typedef enum pz_closed_form { PZ_HASHED, PZ_PACKED, PZ_RANKED } pz_closed_form;

typedef struct pz_closed_set {
    pz_search *search;
    size_t state_size;
    pz_closed_form form;
    pz_forecast forecast; /* the latest */
    pz_shard *shards;     /* their tables are empty unless states are hashed */
    size_t shard_count;
    pz_recent_states recent;

    uint64_t *bits; /* NULL while states are hashed */
    uint64_t bit_count;
    pz_ranks ranks;
    pz_packing packing;
    /* The packing cannot change while threads share the set, so its outliers wait here. All fall to
     * the last shard, whose lock guards them. */
    pz_store outliers;
} pz_closed_set;

/* If either fails, the query's error is set or its budget has stopped. Closing is safe either way.
 */
bool pz_closed_set_open(pz_closed_set *closed, pz_search *search);
void pz_closed_set_close(pz_closed_set *closed);

/* Changes the set's form if that pays, or grows its tables ahead of need. No batch may be under
 * way. */
bool pz_closed_set_expect(pz_closed_set *closed, pz_forecast forecast);

/* One state at a time, and no batch may be under way. */
bool pz_closed_set_has(const pz_closed_set *closed, const void *state);

/* Adds a batch of states, and lists the new ones. `ticket` is PZ_ALONE, or the number of batches
 * with tickets that come before this one. False if the budget stopped or `filter->bad_rank` is set;
 * the ticket is used up either way. [any thread] */
bool pz_closed_set_add(pz_closed_set *closed, pz_duplicate_filter *filter, const void *states,
                       size_t count, uint64_t ticket);

/* The rest joins closed_set.c, duplicate_filter.c and shards.c. On failure the query's error is set
 * or its budget has stopped. */

/* The states' keys or hashes. Returns whether each has a bit. */
bool pz_closed_set_find_keys(const pz_closed_set *closed, const void *states, size_t count,
                             uint64_t *keys);

/* As pz_closed_set_add, given the keys in the filter. The set keeps its form. */
bool pz_duplicate_filter_pass(pz_duplicate_filter *filter, pz_closed_set *closed,
                              const void *states, size_t count, bool all_have_bits,
                              uint64_t ticket);

/* How far beyond its need the set grows on a forecast. */
#define PZ_LONGEST_LEAP 8

bool pz_shards_open_tables(pz_closed_set *closed);
void pz_shards_free_tables(pz_closed_set *closed);

/* To suit the forecast, on all spare cores. */
bool pz_shards_grow_tables(pz_closed_set *closed);

/* For a table that is full in spite of that. */
bool pz_shards_grow_words(const pz_closed_set *closed, pz_word_set *set);

#endif
