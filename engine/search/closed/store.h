/* A set of states that numbers them 0, 1, 2... as they arrive. Each is kept once, and whatever else
 * is known about it goes in the caller's own arrays, under its number. One thread at a time.
 *
 *     pz_id ids[count];
 *     size_t known = store.count;
 *     if (!pz_store_add(&store, successors.states, count, ids)) ...
 *     // States from `known` up to store.count are new.
 */
#ifndef PZ_SEARCH_CLOSED_STORE_H
#define PZ_SEARCH_CLOSED_STORE_H

#include "search/closed/state.h"
#include "search/strategy.h"

#include <puzzle/ext/ranking.h>

typedef uint32_t pz_id;
#define PZ_NO_ID UINT32_MAX

/* A space's ranking, with its size. */
typedef struct pz_ranks {
    const pz_ranking *ranking; /* NULL if the level has none */
    const pz_level *level;
    uint64_t size;
} pz_ranks;

pz_ranks pz_ranks_of(const pz_space *space);

/* For pz_strategy.lacks: what the kind of store that the settings ask for needs. */
const char *pz_store_lacks(const pz_search *search);

/* False if the plugin gave a rank that is out of range; pz_ranks_blame says so in the error. */
bool pz_ranks_get(const pz_ranks *ranks, const void *states, size_t count, uint64_t *out);
bool pz_ranks_blame(pz_query query);

typedef struct pz_store_slot {
    uint32_t tag;    /* the top of the hash, so that growing reads no states */
    uint32_t number; /* the id plus one; 0 in an empty slot */
} pz_store_slot;

typedef struct pz_store {
    size_t count;
    size_t state_size;

    /* Private. */
    pz_query query;
    unsigned char *states;
    size_t capacity;
    size_t room; /* the count at which something must grow */
    pz_store_slot *slots;
    size_t slot_count;
    pz_ranks ranks;
    uint32_t *by_rank; /* in place of `slots`: the id plus one */
} pz_store;

/* An empty store, on the query's budget, that finds states by hashing. It allocates nothing yet. */
pz_store pz_store_hashed(pz_query query, size_t state_size);

/* Makes the store find states by rank from now on, in 4 bytes for each rank. On failure the query's
 * error is set or its budget has stopped, and the store is then fit only to be read by id. */
bool pz_store_use_ranks(pz_store *store, const pz_ranks *ranks);

/* Safe on a zeroed store. */
void pz_store_free(pz_store *store);

/* Gives the id of each of `count` states that lie end to end, outside the store, adding those that
 * are new. Many at once are quicker. False if the budget stopped, or the query's error is set. */
bool pz_store_add(pz_store *store, const void *states, size_t count, pz_id *ids);

/* PZ_NO_ID if the state is not there. */
pz_id pz_store_find(const pz_store *store, const void *state);

/* Borrowed until the next addition. */
static inline const void *pz_store_state(const pz_store *store, pz_id id)
{
    return store->states + (size_t)id * store->state_size;
}

/* The rest is for a caller that has the hashes already, in a store that hashes. */

/* Makes room for `more` states. A failure stops the budget. */
bool pz_store_reserve(pz_store *store, size_t more);

static inline pz_store_slot *pz_store_home(const pz_store *store, uint64_t hash)
{
    return &store->slots[(hash >> 32) * store->slot_count >> 32];
}

static inline pz_store_slot *pz_store_next(const pz_store *store, pz_store_slot *slot)
{
    return slot + 1 == store->slots + store->slot_count ? store->slots : slot + 1;
}

/* The slot that holds the state, or the empty one where it belongs. The search starts at `slot`:
 * the state's home, or one that a probe from there would come to. */
PZ_SPECIALISED pz_store_slot *pz_store_probe(const pz_store *store, pz_store_slot *slot,
                                             const void *state, uint64_t hash, size_t size)
{
    uint32_t tag = (uint32_t)(hash >> 32);
    for (;; slot = pz_store_next(store, slot)) {
        if (!slot->number ||
            (slot->tag == tag &&
             pz_state_equal(store->states + (slot->number - 1) * size, state, size)))
            return slot;
    }
}

/* There must be room. */
PZ_SPECIALISED pz_id pz_store_put_from(pz_store *store, pz_store_slot *from, const void *state,
                                       uint64_t hash, size_t size)
{
    pz_store_slot *slot = pz_store_probe(store, from, state, hash, size);
    if (!slot->number) {
        memcpy(store->states + store->count * size, state, size);
        *slot = (pz_store_slot){ (uint32_t)(hash >> 32), (uint32_t)++store->count };
    }
    return slot->number - 1;
}

PZ_SPECIALISED pz_id pz_store_put(pz_store *store, const void *state, uint64_t hash, size_t size)
{
    return pz_store_put_from(store, pz_store_home(store, hash), state, hash, size);
}

#endif
