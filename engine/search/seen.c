#include "search/seen.h"

#include "search/table.h"
#include "search/turn.h"
#include "search/word_set.h"

#include <limits.h>
#include <puzzle/bits.h>

enum {
    SHARDS_PER_THREAD = 4, /* even one thread gains: a growing table is briefly there twice */
    MOST_SHARDS = 64,
    HASH_SHARD_SHIFT = 26, /* just below the bits that tables use */
    RANK_SHARD_SHIFT = 9,  /* a cache line of bits belongs to one shard */
    PREFETCH_DISTANCE = 24,
    FIRST_ROOM = 90,
    FEW_STATES = 1 << 15,    /* not worth a thread, or thrift */
    LONGEST_LEAP = 8,        /* how far beyond its need a table grows on a forecast */
    CHEAP_BITS = 4 << 20,    /* ranks that cost next to nothing to clear */
    BITS_PER_STATE = 32 * 8, /* more ranks than this for each state seen are not worth it yet */
    STATES_PER_POLL = 1 << 14
};

/* States of up to 8 bytes are their own keys, and longer ones go in a store. */
typedef struct pz_shard {
    pz_turn turn;
    pz_word_set words;
    pz_store store;
} shard;

static bool holds_words(const pz_seen *seen)
{
    return seen->state_size <= sizeof(uint64_t);
}

bool pz_sieve_resize(pz_sieve *sieve, size_t count, pz_budget *budget)
{
    pz_sieve_free(sieve);
    sieve->keys = pz_budget_alloc(
        budget, count, sizeof *sieve->keys + sizeof *sieve->order + sizeof *sieve->fresh);
    if (!sieve->keys)
        return false;
    sieve->order = (uint32_t *)(sieve->keys + count);
    sieve->fresh = (bool *)(sieve->order + count);
    return true;
}

void pz_sieve_free(pz_sieve *sieve)
{
    pz_memory_free(sieve->keys);
    *sieve = (pz_sieve){ 0 };
}

static void free_tables(pz_seen *seen)
{
    for (size_t i = 0; i < seen->shard_count; i++) {
        pz_word_set_free(&seen->shards[i].words);
        pz_store_free(&seen->shards[i].store);
    }
}

void pz_seen_close(pz_seen *seen)
{
    free_tables(seen);
    pz_memory_free(seen->shards);
    pz_memory_free(seen->bits);
}

static bool set_rank(pz_seen *seen, const void *state, size_t *moved)
{
    uint64_t rank;
    if (!pz_ranks_get(&seen->ranks, state, 1, &rank))
        return pz_ranks_blame(seen->search->space.puzzle);
    pz_bit_set(seen->bits, rank);
    return ++*moved % STATES_PER_POLL != 0 || pz_budget_poll(seen->search->budget);
}

static bool set_rank_of_word(pz_seen *seen, uint64_t word, size_t *moved)
{
    uint64_t state;
    pz_word_state(word, &state, seen->state_size);
    return set_rank(seen, &state, moved);
}

static bool move_to_bits(pz_seen *seen, const shard *from)
{
    size_t moved = 0;
    for (size_t id = 0; id < from->store.count; id++)
        if (!set_rank(seen, pz_store_state(&from->store, (pz_id)id), &moved))
            return false;
    for (size_t bucket = 0; bucket < from->words.bucket_count; bucket++) {
        const uint64_t *words = from->words.buckets[bucket].words;
        for (size_t i = 0; i < PZ_BUCKET_WORDS && words[i]; i++)
            if (!set_rank_of_word(seen, words[i], &moved))
                return false;
    }
    return !from->words.has_zero || set_rank_of_word(seen, 0, &moved);
}

static bool switch_to_bits(pz_seen *seen)
{
    seen->bits = pz_table_alloc(seen->search->budget, seen->ranks.size / 64 + 1, sizeof(uint64_t));
    if (!seen->bits)
        return false;
    for (size_t i = 0; i < seen->shard_count; i++)
        if (!move_to_bits(seen, &seen->shards[i]))
            return false;
    free_tables(seen);
    return true;
}

static bool bits_would_pay(const pz_seen *seen, uint64_t states)
{
    uint64_t size = seen->ranks.size;
    return seen->ranks.ranking && (size <= CHEAP_BITS || size / BITS_PER_STATE <= states) &&
           size / CHAR_BIT <= pz_memory_available(seen->search->budget->memory) / 3 * 2;
}

bool pz_seen_open(pz_seen *seen, pz_search *search)
{
    const pz_space *space = &search->space;
    pz_budget *budget = search->budget;
    *seen = (pz_seen){ .search = search, .state_size = space->shape.state_size };
    if (search->settings->store != PZ_STORE_HASH)
        seen->ranks = pz_ranks_of(space);
    size_t count = SHARDS_PER_THREAD;
    while (count < SHARDS_PER_THREAD * budget->cores->total && count < MOST_SHARDS)
        count *= 2;
    seen->shards = pz_budget_alloc(budget, count, sizeof *seen->shards);
    if (!seen->shards || space->puzzle->error.code != PZ_EXIT_OK)
        return false;
    seen->shard_count = count;
    if (search->settings->store == PZ_STORE_RANKED || bits_would_pay(seen, 0))
        return switch_to_bits(seen);

    for (shard *part = seen->shards; part < seen->shards + count; part++) {
        part->store = pz_store_hashed(space->puzzle, seen->state_size);
        if (holds_words(seen) ? !pz_word_set_resize(&part->words, FIRST_ROOM, budget)
                              : !pz_store_reserve(&part->store, 1))
            return false;
    }
    return true;
}

/* The room that a set should take if it needs `least` and would like `wanted`: as much as leaves
 * the other shards their share of memory. It is 0 if even the least does not fit. */
static size_t affordable_room(const pz_seen *seen, size_t least, size_t wanted)
{
    size_t available = pz_memory_available(seen->search->budget->memory);
    size_t held = pz_word_set_bytes(least);
    if (held > available / 8 * 7)
        return 0;
    while (wanted > least && pz_word_set_bytes(wanted) - held > available / 2 / seen->shard_count)
        wanted = least + (wanted - least) / 2;
    return wanted > least ? wanted : least;
}

typedef struct growth {
    pz_seen *seen;
    size_t needed, wanted; /* in each shard */
    atomic_size_t next_shard;
} growth;

static void grow_shards(void *context, unsigned member)
{
    (void)member;
    growth *plan = context;
    pz_seen *seen = plan->seen;
    for (size_t i; (i = plan->next_shard++) < seen->shard_count;) {
        shard *part = &seen->shards[i];
        if (!holds_words(seen)) {
            /* Half of the forecast, since a store cannot ask whether it would fit. */
            if (plan->needed > part->store.count)
                pz_store_reserve(&part->store, (plan->needed - part->store.count) / 2);
        } else if (part->words.room < plan->needed) {
            size_t room = affordable_room(seen, plan->needed, plan->wanted);
            if (room)
                pz_word_set_resize(&part->words, room, seen->search->budget);
        }
    }
}

static bool has_room(const pz_seen *seen, size_t needed)
{
    for (size_t i = 0; i < seen->shard_count; i++)
        if ((holds_words(seen) ? seen->shards[i].words.room : seen->shards[i].store.room) < needed)
            return false;
    return true;
}

bool pz_seen_expect(pz_seen *seen, pz_forecast forecast)
{
    if (seen->bits)
        return true;
    if (bits_would_pay(seen, forecast.soon))
        return switch_to_bits(seen);
    growth plan = { .seen = seen, .needed = forecast.soon / seen->shard_count };
    if (has_room(seen, plan.needed))
        return true;

    bool few = forecast.soon < FEW_STATES;
    size_t last = forecast.in_the_end / seen->shard_count;
    if (last >= plan.needed && last <= LONGEST_LEAP * plan.needed)
        plan.wanted = last + last / 8;
    else
        plan.wanted = plan.needed * (few ? 4 : 2);
    if (few)
        grow_shards(&plan, 0);
    else
        pz_team_run(seen->search->budget->cores, grow_shards, &plan);
    return seen->search->budget->stop == PZ_STOP_NONE;
}

static bool grow_words(const pz_seen *seen, pz_word_set *set)
{
    pz_budget *budget = seen->search->budget;
    size_t room = affordable_room(seen, set->room + set->room / 8, set->room * 2);
    return room ? pz_word_set_resize(set, room, budget) : pz_budget_stop(budget, PZ_STOP_MEMORY);
}

static size_t shard_of(const pz_seen *seen, uint64_t key)
{
    return key >> (seen->bits ? RANK_SHARD_SHIFT : HASH_SHARD_SHIFT) & (seen->shard_count - 1);
}

/* A stretch of a batch: `count` states, whose places in it are listed in `order`. */
typedef struct run {
    const unsigned char *states;
    const uint64_t *keys;
    const uint32_t *order;
    bool *fresh;
    size_t count;
} run;

static bool add_bits(const pz_seen *seen, run part)
{
    uint64_t *bits = seen->bits;
    for (size_t i = 0; i < part.count; i++) {
        if (i + PREFETCH_DISTANCE < part.count)
            __builtin_prefetch(&bits[part.keys[part.order[i + PREFETCH_DISTANCE]] / 64]);
        uint32_t at = part.order[i];
        uint64_t rank = part.keys[at];
        part.fresh[at] = !pz_bit_test(bits, rank);
        pz_bit_set(bits, rank);
    }
    return true;
}

PZ_SPECIALISED bool add_hashed(const pz_seen *seen, run part, size_t size)
{
    shard *shards = seen->shards;
    size_t mask = seen->shard_count - 1;
    bool words = size <= sizeof(uint64_t);
    for (size_t ahead = 0; ahead < part.count + PREFETCH_DISTANCE; ahead++) {
        if (ahead < part.count) {
            uint64_t hash = part.keys[part.order[ahead]];
            const shard *next = &shards[hash >> HASH_SHARD_SHIFT & mask];
            __builtin_prefetch(words ? (void *)pz_word_set_home(&next->words, hash)
                                     : (void *)pz_store_home(&next->store, hash));
        }
        if (ahead < PREFETCH_DISTANCE)
            continue;
        uint32_t at = part.order[ahead - PREFETCH_DISTANCE];
        uint64_t hash = part.keys[at];
        shard *own = &shards[hash >> HASH_SHARD_SHIFT & mask];
        const unsigned char *state = part.states + at * size;
        if (words) {
            if (own->words.count == own->words.room && !grow_words(seen, &own->words))
                return false;
            part.fresh[at] = pz_word_set_add(&own->words, pz_state_word(state, size), hash);
        } else {
            size_t known = own->store.count;
            if (known == own->store.room && !pz_store_reserve(&own->store, 1))
                return false;
            part.fresh[at] = pz_store_put(&own->store, state, hash, size) == known;
        }
    }
    return true;
}

static bool add_run(const pz_seen *seen, run part)
{
    return seen->bits ? add_bits(seen, part)
                      : PZ_FOR_SIZE(seen->state_size, add_hashed, seen, part);
}

PZ_SPECIALISED bool hash_all(const unsigned char *states, size_t count, uint64_t *hashes,
                             size_t size)
{
    for (size_t i = 0; i < count; i++)
        hashes[i] = pz_state_hash(states + i * size, size);
    return true;
}

/* A stable counting sort. Shard i then has the places from ends[i - 1] up to ends[i]. */
static void sort_by_shard(const pz_seen *seen, pz_sieve *sieve, size_t count, size_t *ends)
{
    const pz_seen local = *seen;
    for (size_t i = 0; i < count; i++)
        ends[shard_of(&local, sieve->keys[i])]++;
    for (size_t i = 0, start = 0; i < local.shard_count; i++) {
        size_t length = ends[i];
        ends[i] = start;
        start += length;
    }
    for (size_t i = 0; i < count; i++)
        sieve->order[ends[shard_of(&local, sieve->keys[i])]++] = (uint32_t)i;
}

bool pz_seen_add(pz_seen *seen, pz_sieve *sieve, const void *states, size_t count, uint64_t ticket)
{
    bool added = seen->bits ? pz_ranks_get(&seen->ranks, states, count, sieve->keys)
                            : PZ_FOR_SIZE(seen->state_size, hash_all, states, count, sieve->keys);
    sieve->bad_rank = !added;
    run part = { states, sieve->keys, sieve->order, sieve->fresh, count };
    if (ticket == PZ_ALONE) {
        for (size_t i = 0; i < count; i++)
            sieve->order[i] = (uint32_t)i;
        return added && add_run(seen, part);
    }

    size_t ends[MOST_SHARDS] = { 0 };
    sort_by_shard(seen, sieve, count, ends);
    for (size_t i = 0, start = 0; i < seen->shard_count; start = ends[i++]) {
        part.order = sieve->order + start;
        part.count = ends[i] - start;
        pz_turn_await(&seen->shards[i].turn, ticket);
        added = added && add_run(seen, part);
        pz_turn_pass(&seen->shards[i].turn, ticket);
    }
    return added;
}
