/* Passing a batch of states through the closed set: the inner loop of bfs and explore. Whether a
 * state is new is too hard for a processor to guess, so nothing here branches on it. */
#include "search/closed/closed_set.h"

#include "search/closed/cached_bits.h"

#include <puzzle/bits.h>

enum {
    HASH_SHARD_SHIFT = 26, /* just below the bits that tables use */
    BIT_SHARD_SHIFT = 9,   /* a cache line of bits belongs to one shard */
    BURST = 16,
    /* Many machines hold back a load until they know where each earlier store goes. A loop whose
     * stores go where its loads say therefore does a group of loads, and then the stores. */
    GROUP = 8
};

bool pz_duplicate_filter_resize(pz_duplicate_filter *filter, size_t count, pz_budget *budget)
{
    pz_duplicate_filter_free(filter);
    size_t room = count + GROUP;
    size_t bytes = 2 * sizeof(uint64_t) + 2 * sizeof(uint32_t) + sizeof(bool);
    filter->keys = pz_budget_alloc(budget, room, bytes);
    if (!filter->keys)
        return false;
    filter->sorted_keys = filter->keys + room;
    filter->order = (uint32_t *)(filter->sorted_keys + room);
    filter->fresh = filter->order + room;
    filter->is_fresh = (bool *)(filter->fresh + room);
    return true;
}

void pz_duplicate_filter_free(pz_duplicate_filter *filter)
{
    pz_memory_free(filter->keys);
    *filter = (pz_duplicate_filter){ 0 };
}

/* A stretch of a batch. A thread that is alone takes the whole batch in order; one that shares the
 * set takes a shard's states at a time. */
typedef struct stretch {
    const unsigned char *states;
    size_t first, end;
} stretch;

PZ_SPECIALISED size_t place_of(const pz_duplicate_filter *filter, size_t index, bool shared)
{
    return shared ? filter->order[index] : index;
}

PZ_SPECIALISED uint64_t key_of(const pz_duplicate_filter *filter, size_t index, bool shared)
{
    return shared ? filter->sorted_keys[index] : filter->keys[index];
}

PZ_SPECIALISED void note(pz_duplicate_filter *filter, size_t place, bool fresh, bool shared)
{
    if (shared) {
        filter->is_fresh[place] = fresh;
    } else {
        filter->fresh[filter->fresh_count] = (uint32_t)place;
        filter->fresh_count += fresh;
    }
}

/* In a tight loop, a processor has more misses under way than it would between additions. */
PZ_SPECIALISED void prefetch(const pz_closed_set *closed, const pz_duplicate_filter *filter,
                             size_t first, size_t end, bool shared)
{
    size_t mask = closed->shard_count - 1;
    for (size_t i = first; i < end; i++) {
        uint64_t key = key_of(filter, i, shared);
        const pz_shard *shard = &closed->shards[key >> HASH_SHARD_SHIFT & mask];
        if (closed->bits)
            __builtin_prefetch(&closed->bits[key == PZ_OUTLIER ? 0 : key / 64]);
        else if (closed->state_size <= sizeof(uint64_t))
            __builtin_prefetch(pz_word_set_home(&shard->words, key));
        else
            __builtin_prefetch(pz_store_home(&shard->store, key));
    }
}

PZ_SPECIALISED bool add_bits(pz_closed_set *closed, pz_duplicate_filter *filter, stretch part,
                             bool shared)
{
    uint64_t *bits = closed->bits;
    for (size_t i = part.first; i < part.end; i++) {
        size_t place = place_of(filter, i, shared);
        uint64_t key = key_of(filter, i, shared);
        bool fresh;
        if (__builtin_expect(key == PZ_OUTLIER, 0)) {
            size_t known = closed->outliers.count;
            pz_id id;
            if (!pz_store_add(&closed->outliers, part.states + place * closed->state_size, 1, &id))
                return false;
            fresh = id == known;
        } else {
            fresh = !pz_bit_test(bits, key);
            pz_bit_set(bits, key);
        }
        note(filter, place, fresh, shared);
    }
    return true;
}

PZ_SPECIALISED bool add_hashed(const pz_closed_set *closed, pz_duplicate_filter *filter,
                               stretch part, bool shared, size_t size)
{
    pz_shard *shards = closed->shards;
    size_t mask = closed->shard_count - 1;
    for (size_t i = part.first; i < part.end; i++) {
        size_t place = place_of(filter, i, shared);
        uint64_t hash = key_of(filter, i, shared);
        pz_shard *own = &shards[hash >> HASH_SHARD_SHIFT & mask];
        const unsigned char *state = part.states + place * size;
        bool fresh;
        if (size <= sizeof(uint64_t)) {
            if (own->words.count == own->words.room && !pz_shards_grow_words(closed, &own->words))
                return false;
            fresh = pz_word_set_add(&own->words, pz_state_word(state, size), hash);
        } else {
            size_t known = own->store.count;
            if (known == own->store.room && !pz_store_reserve(&own->store, 1))
                return false;
            fresh = pz_store_put(&own->store, state, hash, size) == known;
        }
        note(filter, place, fresh, shared);
    }
    return true;
}

static bool has_cached_bits(const pz_closed_set *closed)
{
    return closed->bits && closed->bit_count <= PZ_CACHED_BITS;
}

/* Each burst is fetched while the one before it is added. */
PZ_SPECIALISED bool add(pz_closed_set *closed, pz_duplicate_filter *filter, stretch whole,
                        bool shared)
{
    pz_duplicate_filter copy = *filter; /* it can stay in registers */
    bool added = true;
    stretch part = { whole.states, whole.first, has_cached_bits(closed) ? whole.end : whole.first };
    while (added && part.first < whole.end) {
        size_t next_end = whole.end - part.end < BURST ? whole.end : part.end + BURST;
        prefetch(closed, &copy, part.end, next_end, shared);
        added = closed->bits
                    ? add_bits(closed, &copy, part, shared)
                    : PZ_FOR_SIZE(closed->state_size, add_hashed, closed, &copy, part, shared);
        part = (stretch){ whole.states, part.end, next_end };
    }
    *filter = copy;
    return added;
}

PZ_SPECIALISED void hash_all(const unsigned char *states, size_t count, uint64_t *hashes,
                             size_t size)
{
    for (size_t i = 0; i < count; i++)
        hashes[i] = pz_state_hash(states + i * size, size);
}

/* A stable counting sort. Shard i then has the stretch from starts[i] up to starts[i + 1]. */
static void sort_by_shard(const pz_closed_set *closed, pz_duplicate_filter filter, size_t count,
                          uint32_t *starts)
{
    unsigned shift = closed->bits ? BIT_SHARD_SHIFT : HASH_SHARD_SHIFT;
    size_t mask = closed->shard_count - 1;
    uint32_t *offsets = filter.fresh;
    for (size_t i = 0; i < count; i++)
        offsets[i] = starts[(filter.keys[i] >> shift & mask) + 1]++;
    for (size_t shard = 0; shard <= mask; shard++)
        starts[shard + 1] += starts[shard];
    /* The last group is filled up with keys that go just past the end. */
    for (size_t i = count; i < count + GROUP; i++) {
        filter.keys[i] = 0;
        offsets[i] = (uint32_t)count;
    }
    for (size_t first = 0; first < count; first += GROUP) {
        uint32_t targets[GROUP];
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++)
            targets[i] = starts[filter.keys[first + i] >> shift & mask] + offsets[first + i];
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++) {
            filter.sorted_keys[targets[i]] = filter.keys[first + i];
            filter.order[targets[i]] = (uint32_t)(first + i);
        }
    }
}

static size_t list_fresh(pz_duplicate_filter filter, size_t count)
{
    memset(filter.is_fresh + count, false, GROUP);
    for (size_t first = 0; first < count; first += GROUP) {
        bool flags[GROUP];
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++)
            flags[i] = filter.is_fresh[first + i];
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++)
            note(&filter, first + i, flags[i], false);
    }
    return filter.fresh_count;
}

static bool add_shared(pz_closed_set *closed, pz_duplicate_filter *filter, stretch whole,
                       uint64_t ticket)
{
    uint32_t starts[PZ_MOST_SHARDS + 1] = { 0 };
    sort_by_shard(closed, *filter, whole.end, starts);
    bool added = true;
    for (size_t shard = 0; shard < closed->shard_count; shard++) {
        stretch part = { whole.states, starts[shard], starts[shard + 1] };
        filter->waited += pz_ticket_lock_acquire(&closed->shards[shard].lock, ticket);
        added = added && add(closed, filter, part, true);
        pz_ticket_lock_release(&closed->shards[shard].lock, ticket);
    }
    filter->fresh_count = list_fresh(*filter, whole.end);
    return added;
}

/* Lists the states that the cache does not know, as sort_by_shard lists a shard's, and counts them.
 * No two short states have the same hash. */
static size_t drop_recent(uint64_t *recent, pz_duplicate_filter filter, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = filter.keys[i], *entry = &recent[hash >> (64 - PZ_RECENT_BITS)];
        bool is_known = *entry == hash;
        *entry = filter.sorted_keys[kept] = hash;
        filter.order[kept] = (uint32_t)i;
        kept += !is_known;
    }
    return kept;
}

static bool add_alone(pz_closed_set *closed, pz_duplicate_filter *filter, stretch whole)
{
    enum { STATES_PER_HIT = 3, MOST_CREDIT = 1 << 15, RESTING_BATCHES = 512 };
    pz_recent_states *recent = &closed->recent;
    if (!recent->hashes || recent->resting > 0) {
        recent->resting -= recent->resting > 0;
        return add(closed, filter, whole, false);
    }
    size_t count = whole.end;
    whole.end = drop_recent(recent->hashes, *filter, count);
    recent->credit += STATES_PER_HIT * (int64_t)(count - whole.end) - (int64_t)count;
    if (recent->credit > MOST_CREDIT)
        recent->credit = MOST_CREDIT;
    if (recent->credit < -MOST_CREDIT)
        *recent = (pz_recent_states){ recent->hashes, .resting = RESTING_BATCHES };

    memset(filter->is_fresh, false, count);
    bool added = add(closed, filter, whole, true);
    filter->fresh_count = list_fresh(*filter, count);
    return added;
}

bool pz_closed_set_find_keys(const pz_closed_set *closed, const void *states, size_t count,
                             uint64_t *keys)
{
    if (closed->form == PZ_PACKED)
        return pz_packing_pack(&closed->packing, states, count, keys);
    if (closed->form == PZ_RANKED)
        return pz_ranks_get(&closed->ranks, states, count, keys);
    PZ_FOR_SIZE(closed->state_size, hash_all, states, count, keys);
    return false;
}

bool pz_duplicate_filter_pass(pz_duplicate_filter *filter, pz_closed_set *closed,
                              const void *states, size_t count, bool all_have_bits, uint64_t ticket)
{
    if (all_have_bits && ticket == PZ_ALONE && has_cached_bits(closed)) {
        filter->fresh_count =
            pz_cached_bits_set(closed->bits, filter->keys, count, filter->fresh, filter->order);
        return true;
    }
    filter->fresh_count = 0;
    filter->bad_rank = !all_have_bits && closed->form == PZ_RANKED;
    stretch whole = { states, 0, filter->bad_rank ? 0 : count };
    bool added = ticket == PZ_ALONE ? add_alone(closed, filter, whole)
                                    : add_shared(closed, filter, whole, ticket);
    return added && !filter->bad_rank;
}

bool pz_closed_set_has(const pz_closed_set *closed, const void *state)
{
    uint64_t key;
    pz_closed_set_find_keys(closed, state, 1, &key);
    if (closed->bits)
        return key < closed->bit_count ? pz_bit_test(closed->bits, key)
                                       : pz_store_find(&closed->outliers, state) != PZ_NO_ID;
    size_t size = closed->state_size;
    const pz_shard *shard = &closed->shards[key >> HASH_SHARD_SHIFT & (closed->shard_count - 1)];
    return size <= sizeof(uint64_t) ? pz_word_set_has(&shard->words, pz_state_word(state, size))
                                    : pz_store_find(&shard->store, state) != PZ_NO_ID;
}
