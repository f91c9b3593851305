/* Linear probing over tags and ids, beside one array of states. */
#include "search/closed/store.h"

#include "search/closed/prefault.h"

enum {
    FIRST_SLOTS = 256,
    FEW_SLOTS = 1 << 16, /* below this, memory matters less than the time spent growing */
    BATCH = 64,          /* cache misses to have under way at once */
    FEW_STATES = 8,      /* in a batch: the processor overlaps their misses by itself */
    POLL_MASK = (1 << 18) - 1
};

/* Three quarters of the most slots that a tag can tell apart. */
#define MOST_STATES ((size_t)3 << 30)

pz_ranks pz_ranks_of(const pz_space *space)
{
    const pz_ranking *ranking = pz_space_extension(space, PZ_EXT_RANKING);
    uint64_t size = ranking ? ranking->size(space->level) : 0;
    return (pz_ranks){ size ? ranking : NULL, space->level, size };
}

const char *pz_store_lacks(const pz_search *search)
{
    if (search->settings->store == PZ_STORE_RANKED && !pz_ranks_of(&search->space).ranking)
        return "the ranking extension (for search.store=ranked)";
    return NULL;
}

bool pz_ranks_get(const pz_ranks *ranks, const void *states, size_t count, uint64_t *out)
{
    ranks->ranking->rank(ranks->level, states, count, out);
    uint64_t size = ranks->size;
    for (size_t i = 0; i < count; i++)
        if (out[i] >= size)
            return false;
    return true;
}

bool pz_ranks_blame(pz_query query)
{
    return pz_error_set(query.error, PZ_ERROR_PLUGIN,
                        "%s gave a state a rank beyond the size of its ranking",
                        query.puzzle->setup->game->name);
}

pz_store pz_store_hashed(pz_query query, size_t state_size)
{
    return (pz_store){ .query = query, .state_size = state_size };
}

bool pz_store_use_ranks(pz_store *store, const pz_ranks *ranks)
{
    store->ranks = *ranks;
    store->by_rank = pz_alloc_prefaulted(store->query.budget, ranks->size, sizeof *store->by_rank);
    if (!store->by_rank)
        return false;
    pz_memory_free(store->slots);
    store->slots = NULL;
    store->slot_count = 0;

    for (size_t first = 0; first < store->count; first += BATCH) {
        uint64_t batch[BATCH];
        size_t length = store->count - first < BATCH ? store->count - first : BATCH;
        if (!pz_ranks_get(ranks, pz_store_state(store, (pz_id)first), length, batch))
            return pz_ranks_blame(store->query);
        for (size_t i = 0; i < length; i++)
            store->by_rank[batch[i]] = (uint32_t)(first + i + 1);
        if ((first & POLL_MASK) == 0 && !pz_budget_poll(store->query.budget))
            return false;
    }
    return true;
}

void pz_store_free(pz_store *store)
{
    pz_memory_free(store->states);
    pz_memory_free(store->slots);
    pz_memory_free(store->by_rank);
    *store = (pz_store){ 0 };
}

static size_t most_in(size_t slot_count)
{
    return slot_count / 4 * 3;
}

/* Slots lie in the order of their tags, so this reads and writes memory from front to back. */
static bool grow_slots(pz_store *store, size_t needed)
{
    pz_budget *budget = store->query.budget;
    pz_store grown = { .slot_count = store->slot_count ? store->slot_count : FIRST_SLOTS };
    while (most_in(grown.slot_count) < needed)
        grown.slot_count *= grown.slot_count < FEW_SLOTS ? 4 : 2;
    grown.slots = pz_alloc_prefaulted(budget, grown.slot_count, sizeof *grown.slots);
    if (!grown.slots)
        return false;

    for (size_t from = 0; from < store->slot_count; from++) {
        if ((from & POLL_MASK) == POLL_MASK && !pz_budget_poll(budget)) {
            pz_memory_free(grown.slots);
            return false;
        }
        pz_store_slot slot = store->slots[from];
        if (!slot.number)
            continue;
        pz_store_slot *to = pz_store_home(&grown, (uint64_t)slot.tag << 32);
        while (to->number)
            to = pz_store_next(&grown, to);
        *to = slot;
    }
    pz_memory_free(store->slots);
    store->slots = grown.slots;
    store->slot_count = grown.slot_count;
    return true;
}

bool pz_store_reserve(pz_store *store, size_t more)
{
    size_t needed = store->count + more;
    if (needed <= store->room)
        return true;
    pz_budget *budget = store->query.budget;
    if (needed > MOST_STATES)
        return pz_budget_stop(budget, PZ_STOP_MEMORY);
    if (!store->by_rank && needed > most_in(store->slot_count) && !grow_slots(store, needed))
        return false;
    size_t wanted = needed > most_in(FIRST_SLOTS) ? needed : most_in(FIRST_SLOTS);
    if (!pz_budget_reserve(budget, &store->states, &store->capacity, wanted, store->state_size))
        return false;
    size_t findable = store->by_rank ? MOST_STATES : most_in(store->slot_count);
    store->room = store->capacity < findable ? store->capacity : findable;
    return true;
}

PZ_SPECIALISED bool add_hashed(pz_store *store, const unsigned char *states, size_t count,
                               pz_id *ids, size_t size)
{
    uint64_t hashes[BATCH];
    pz_store_slot *places[BATCH]; /* no slot before these can hold the states */
    for (size_t i = 0; i < count; i++) {
        hashes[i] = pz_state_hash(states + i * size, size);
        __builtin_prefetch(places[i] = pz_store_home(store, hashes[i]));
    }
    /* A state that is known already is a second miss, to compare it. */
    for (size_t i = 0; count > FEW_STATES && i < count; i++) {
        pz_store_slot *slot = places[i];
        while (slot->number && slot->tag != (uint32_t)(hashes[i] >> 32))
            slot = pz_store_next(store, slot);
        places[i] = slot;
        __builtin_prefetch(store->states + (slot->number - (slot->number != 0)) * size);
    }
    for (size_t i = 0; i < count; i++)
        ids[i] = pz_store_put_from(store, places[i], states + i * size, hashes[i], size);
    return true;
}

static bool add_ranked(pz_store *store, const unsigned char *states, size_t count, pz_id *ids)
{
    uint64_t ranks[BATCH];
    if (!pz_ranks_get(&store->ranks, states, count, ranks))
        return pz_ranks_blame(store->query);
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&store->by_rank[ranks[i]]);
    size_t size = store->state_size;
    for (size_t i = 0; i < count; i++) {
        uint32_t *number = &store->by_rank[ranks[i]];
        if (!*number) {
            memcpy(store->states + store->count * size, states + i * size, size);
            *number = (uint32_t)++store->count;
        }
        ids[i] = *number - 1;
    }
    return true;
}

bool pz_store_add(pz_store *store, const void *states, size_t count, pz_id *ids)
{
    if (!pz_store_reserve(store, count))
        return false;
    size_t size = store->state_size;
    for (size_t done = 0; done < count; done += BATCH) {
        const unsigned char *batch = (const unsigned char *)states + done * size;
        size_t length = count - done < BATCH ? count - done : BATCH;
        bool added = store->by_rank
                         ? add_ranked(store, batch, length, ids + done)
                         : PZ_FOR_SIZE(size, add_hashed, store, batch, length, ids + done);
        if (!added)
            return false;
    }
    return true;
}

pz_id pz_store_find(const pz_store *store, const void *state)
{
    if (store->count == 0)
        return PZ_NO_ID;
    if (store->by_rank) {
        uint64_t rank;
        return pz_ranks_get(&store->ranks, state, 1, &rank) ? store->by_rank[rank] - 1 : PZ_NO_ID;
    }
    size_t size = store->state_size;
    uint64_t hash = pz_state_hash(state, size);
    return pz_store_probe(store, pz_store_home(store, hash), state, hash, size)->number - 1;
}
