/* Choosing the form of the closed set, and moving its states from one form to another.
 * duplicate_filter.c adds states to it, and shards.c grows its hash tables. */
#include "search/closed/closed_set.h"

#include "search/closed/cached_bits.h"
#include "search/closed/prefault.h"

#include <limits.h>
#include <puzzle/bits.h>

enum {
    SHARDS_PER_THREAD = 4,      /* even one thread gains: a growing table is briefly there twice */
    FEWEST_STATES = 512,        /* a smaller search is over before another form has paid */
    FEW_RANKS = 256 << 10,      /* whose bits are cheaper to set up than hash tables */
    CHEAP_BITS = 4 << 20,       /* that cost next to nothing to clear */
    BITS_PER_STATE = 256,       /* more than this for each state seen are not worth it yet */
    HASHED_BITS_PER_STATE = 64, /* the least that a hash table takes */
    BATCH = 512
};

/* ---- Going through the states of a set ---- */

/* Is given at most BATCH states at a time, and returns whether to go on. */
typedef struct visitor {
    bool (*visit)(void *context, const void *states, size_t count);
    void *context;
} visitor;

static bool show(const pz_closed_set *closed, visitor to, const void *states, size_t count)
{
    return count == 0 ||
           (to.visit(to.context, states, count) && pz_budget_poll(closed->search->budget));
}

static bool visit_store(const pz_closed_set *closed, const pz_store *store, visitor to)
{
    for (size_t id = 0; id < store->count; id += BATCH) {
        size_t left = store->count - id;
        if (!show(closed, to, pz_store_state(store, (pz_id)id), left < BATCH ? left : BATCH))
            return false;
    }
    return true;
}

static bool visit_words(const pz_closed_set *closed, const pz_word_set *set, visitor to)
{
    alignas(uint64_t) unsigned char states[BATCH * sizeof(uint64_t)];
    size_t size = closed->state_size;
    size_t count = 0;
    if (set->has_zero)
        pz_word_state(0, states + count++ * size, size);
    for (size_t bucket = 0; bucket < set->bucket_count; bucket++) {
        const uint64_t *words = set->buckets[bucket].words;
        for (size_t i = 0; i < PZ_BUCKET_WORDS && words[i]; i++)
            pz_word_state(words[i], states + count++ * size, size);
        if (count + PZ_BUCKET_WORDS <= BATCH)
            continue;
        if (!show(closed, to, states, count))
            return false;
        count = 0;
    }
    return show(closed, to, states, count);
}

static bool visit_tables(const pz_closed_set *closed, visitor to)
{
    for (size_t i = 0; i < closed->shard_count; i++)
        if (!visit_store(closed, &closed->shards[i].store, to) ||
            !visit_words(closed, &closed->shards[i].words, to))
            return false;
    return true;
}

static bool visit_packed_bits(const pz_closed_set *closed, visitor to)
{
    uint64_t keys[BATCH], states[BATCH * PZ_MOST_PACKED_WORDS];
    for (size_t word = 0, words = pz_words_for(closed->bit_count); word < words;) {
        size_t count = 0;
        for (; word < words && count + 64 <= BATCH; word++)
            for (uint64_t rest = closed->bits[word]; rest; rest &= rest - 1)
                keys[count++] = word * 64 + (size_t)__builtin_ctzll(rest);
        pz_packing_unpack(&closed->packing, keys, count, states);
        if (!show(closed, to, states, count))
            return false;
    }
    return true;
}

/* Those that its packing may have no key for. */
static bool visit_unpacked(const pz_closed_set *closed, visitor to)
{
    return closed->form == PZ_HASHED ? visit_tables(closed, to)
                                     : visit_store(closed, &closed->outliers, to);
}

/* ---- Changing form ---- */

/* The set in its new form. It has the shards of the old one, as only one of the two is hashed. */
typedef struct new_form {
    pz_closed_set closed;
    pz_duplicate_filter filter;
} new_form;

static bool take_over(void *context, const void *states, size_t count)
{
    new_form *next = context;
    return pz_closed_set_add(&next->closed, &next->filter, states, count, PZ_ALONE) ||
           (next->filter.bad_rank && pz_ranks_blame(next->closed.search->space.query));
}

static bool open_form(pz_closed_set *closed, pz_closed_form form)
{
    closed->form = form;
    closed->outliers = pz_store_hashed(closed->search->space.query, closed->state_size);
    closed->recent = (pz_recent_states){ 0 };
    closed->bits = NULL;
    if (form == PZ_HASHED)
        return pz_shards_open_tables(closed) && pz_shards_grow_tables(closed);
    closed->bit_count = form == PZ_PACKED ? closed->packing.size : closed->ranks.size;
    closed->bits = pz_alloc_prefaulted(closed->search->budget, pz_words_for(closed->bit_count),
                                       sizeof *closed->bits);
    return closed->bits != NULL;
}

static void close_form(pz_closed_set *closed)
{
    if (closed->form == PZ_HASHED)
        pz_shards_free_tables(closed);
    pz_memory_free(closed->bits);
    pz_store_free(&closed->outliers);
}

static bool move_states(const pz_closed_set *closed, new_form *next)
{
    visitor to = { take_over, next };
    if (closed->form == PZ_PACKED) {
        if (next->closed.form == PZ_PACKED &&
            pz_packing_keeps_keys(&closed->packing, &next->closed.packing))
            memcpy(next->closed.bits, closed->bits, closed->bit_count / CHAR_BIT);
        else if (!visit_packed_bits(closed, to))
            return false;
    }
    return visit_unpacked(closed, to);
}

/* On failure the set is as it was. */
static bool change_form(pz_closed_set *closed, pz_closed_form form, const pz_packing *packing)
{
    new_form next = { *closed };
    next.closed.packing = *packing;
    bool moved = open_form(&next.closed, form) &&
                 pz_duplicate_filter_resize(&next.filter, BATCH, closed->search->budget) &&
                 move_states(closed, &next);
    pz_duplicate_filter_free(&next.filter);
    close_form(moved ? closed : &next.closed);
    if (moved)
        *closed = next.closed;
    return moved;
}

/* ---- Choosing a form ---- */

/* `bit_count` is 0 for a form that is not to be had. */
static bool bits_would_pay(const pz_closed_set *closed, uint64_t bit_count, uint64_t states)
{
    return bit_count > 0 && (bit_count <= CHEAP_BITS || bit_count / BITS_PER_STATE <= states) &&
           bit_count / CHAR_BIT <= pz_memory_available(closed->search->budget->memory) / 3 * 2;
}

static bool ranks_would_pay(const pz_closed_set *closed)
{
    pz_forecast forecast = closed->forecast;
    uint64_t within_leap = PZ_LONGEST_LEAP * forecast.soon;
    return bits_would_pay(closed, closed->ranks.size,
                          forecast.in_the_end >= within_leap ? within_leap : forecast.soon);
}

/* A packing may double again and again. So one that takes more than hashing would is not begun
 * unless it is cheap, and not kept unless there is memory to spare. */
static bool packing_would_pay(const pz_closed_set *closed, uint64_t size)
{
    uint64_t states = closed->forecast.soon;
    if (!bits_would_pay(closed, size, states))
        return false;
    return size / HASHED_BITS_PER_STATE <= states ||
           ((closed->form == PZ_PACKED || size <= CHEAP_BITS) &&
            size / CHAR_BIT <= pz_memory_available(closed->search->budget->memory) / 8);
}

/* A packed key is quicker to make than a rank, which counts until the bits leave the cache. */
static pz_closed_form best_form(const pz_closed_set *closed, const pz_packing *packing)
{
    bool ranks_pay = ranks_would_pay(closed);
    if (packing_would_pay(closed, packing->size) && (!ranks_pay || packing->size <= PZ_CACHED_BITS))
        return PZ_PACKED;
    return ranks_pay ? PZ_RANKED : PZ_HASHED;
}

static bool widen(void *packing, const void *states, size_t count)
{
    pz_packing_widen(packing, states, count);
    return true;
}

/* Takes the form that is best for the set's states and these as well. It must not be ranked, and no
 * other batch may be under way. */
static bool reform(pz_closed_set *closed, const void *states, size_t count)
{
    pz_packing wider = closed->packing;
    pz_packing_widen(&wider, states, count);
    /* A packing only ever grows, so it is brought up to date only while it still looks best. */
    pz_closed_form form = best_form(closed, &wider);
    if (form == PZ_PACKED) {
        if (!visit_unpacked(closed, (visitor){ widen, &wider }))
            return false;
        form = best_form(closed, &wider);
    }
    if (form != PZ_HASHED || closed->form != PZ_HASHED)
        return change_form(closed, form, &wider);
    closed->packing = wider;
    return true;
}

static bool may_change_form(const pz_closed_set *closed)
{
    if (closed->form != PZ_HASHED)
        return closed->outliers.count > 0;
    return closed->forecast.soon >= FEWEST_STATES &&
           best_form(closed, &closed->packing) != PZ_HASHED;
}

bool pz_closed_set_expect(pz_closed_set *closed, pz_forecast forecast)
{
    closed->forecast = forecast;
    if (may_change_form(closed) && !reform(closed, NULL, 0))
        return false;
    return closed->form != PZ_HASHED || pz_shards_grow_tables(closed);
}

bool pz_closed_set_add(pz_closed_set *closed, pz_duplicate_filter *filter, const void *states,
                       size_t count, uint64_t ticket)
{
    bool all_have_bits = pz_closed_set_find_keys(closed, states, count, filter->keys);
    if (!all_have_bits && closed->form == PZ_PACKED && ticket == PZ_ALONE) {
        if (!reform(closed, states, count))
            return false;
        all_have_bits = pz_closed_set_find_keys(closed, states, count, filter->keys);
    }
    return pz_duplicate_filter_pass(filter, closed, states, count, all_have_bits, ticket);
}

bool pz_closed_set_open(pz_closed_set *closed, pz_search *search)
{
    const pz_space *space = &search->space;
    int store = search->settings->store;
    *closed = (pz_closed_set){ .search = search, .state_size = space->shape.state_size };
    if (store != PZ_STORE_HASH) {
        closed->ranks = pz_ranks_of(space);
        pz_packing_init(&closed->packing, space->start, closed->state_size,
                        space->query.puzzle->setup->cpu);
    }
    size_t count = SHARDS_PER_THREAD;
    unsigned threads = pz_search_most_threads(search, PZ_LAYER_THREAD_BYTES);
    while (count < SHARDS_PER_THREAD * threads && count < PZ_MOST_SHARDS)
        count *= 2;
    closed->shards = pz_budget_alloc(search->budget, count, sizeof *closed->shards);
    if (!closed->shards || space->query.error->kind != PZ_ERROR_NONE)
        return false;
    closed->shard_count = count;
    bool has_few_ranks = closed->ranks.size <= FEW_RANKS && ranks_would_pay(closed);
    return open_form(closed, store == PZ_STORE_RANKED || has_few_ranks ? PZ_RANKED : PZ_HASHED);
}

void pz_closed_set_close(pz_closed_set *closed)
{
    close_form(closed);
    pz_memory_free(closed->shards);
}
