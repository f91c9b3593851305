/* The hash tables of a closed set, one in each shard: opening them, and growing them. */
#include "search/closed/closed_set.h"

enum {
    FIRST_ROOM = 90,
    FEW_STATES = 1 << 15 /* not worth a thread, or thrift */
};

static bool holds_words(const pz_closed_set *closed)
{
    return closed->state_size <= sizeof(uint64_t);
}

bool pz_shards_open_tables(pz_closed_set *closed)
{
    const pz_search *search = closed->search;
    for (pz_shard *part = closed->shards; part < closed->shards + closed->shard_count; part++) {
        part->store = pz_store_hashed(search->space.query, closed->state_size);
        if (holds_words(closed) ? !pz_word_set_resize(&part->words, FIRST_ROOM, search->budget)
                                : !pz_store_reserve(&part->store, 1))
            return false;
    }
    return true;
}

void pz_shards_free_tables(pz_closed_set *closed)
{
    for (size_t i = 0; i < closed->shard_count; i++) {
        pz_word_set_free(&closed->shards[i].words);
        pz_store_free(&closed->shards[i].store);
    }
    pz_memory_free(closed->recent.hashes);
    closed->recent = (pz_recent_states){ 0 };
}

/* The room that a set should take if it needs `least` and would like `wanted`: as much as leaves
 * the other shards their share of memory. It is 0 if even the least does not fit. */
static size_t affordable_room(const pz_closed_set *closed, size_t least, size_t wanted)
{
    size_t available = pz_memory_available(closed->search->budget->memory);
    size_t held = pz_word_set_bytes(least);
    if (held > available / 8 * 7)
        return 0;
    while (wanted > least && pz_word_set_bytes(wanted) - held > available / 2 / closed->shard_count)
        wanted = least + (wanted - least) / 2;
    return wanted > least ? wanted : least;
}

typedef struct growth {
    pz_closed_set *closed;
    size_t needed, wanted; /* in each pz_shard */
    atomic_size_t next_shard;
} growth;

static void grow_shards(void *context, unsigned member)
{
    (void)member;
    growth *plan = context;
    pz_closed_set *closed = plan->closed;
    for (size_t i; (i = plan->next_shard++) < closed->shard_count;) {
        pz_shard *part = &closed->shards[i];
        if (!holds_words(closed)) {
            /* Half of the forecast, since a store cannot ask whether it would fit. */
            if (plan->needed > part->store.count)
                pz_store_reserve(&part->store, (plan->needed - part->store.count) / 2);
        } else if (part->words.room < plan->needed) {
            size_t room = affordable_room(closed, plan->needed, plan->wanted);
            if (room)
                pz_word_set_resize(&part->words, room, closed->search->budget);
        }
    }
}

static bool has_room(const pz_closed_set *closed, size_t needed)
{
    for (size_t i = 0; i < closed->shard_count; i++)
        if ((holds_words(closed) ? closed->shards[i].words.room : closed->shards[i].store.room) <
            needed)
            return false;
    return true;
}

/* The search does without the cache if there is no room for it. */
static void start_recent(pz_closed_set *closed)
{
    pz_recent_states *recent = &closed->recent;
    recent->hashes = pz_memory_alloc(closed->search->budget->memory, 1 << PZ_RECENT_BITS,
                                     sizeof *recent->hashes);
    /* The hash 0 belongs in the first entry, so there it cannot stand for "none". */
    if (recent->hashes)
        recent->hashes[0] = UINT64_MAX;
}

bool pz_shards_grow_tables(pz_closed_set *closed)
{
    pz_forecast forecast = closed->forecast;
    if (holds_words(closed) && !closed->recent.hashes && forecast.soon > 1 << PZ_RECENT_BITS)
        start_recent(closed);
    growth plan = { .closed = closed, .needed = forecast.soon / closed->shard_count };
    if (has_room(closed, plan.needed))
        return true;

    bool few = forecast.soon < FEW_STATES;
    size_t last = forecast.in_the_end / closed->shard_count;
    if (last >= plan.needed && last <= PZ_LONGEST_LEAP * plan.needed)
        plan.wanted = last + last / 8;
    else
        plan.wanted = plan.needed * (few ? 4 : 2);
    /* A table is briefly there twice as it grows, so near the limit they grow one by one. */
    pz_memory *memory = closed->search->budget->memory;
    if (few || pz_memory_available(memory) < memory->limit / 4 * 3)
        grow_shards(&plan, 0);
    else
        pz_thread_pool_run(closed->search->budget->cores, grow_shards, &plan);
    return closed->search->budget->stop == PZ_STOP_NONE;
}

bool pz_shards_grow_words(const pz_closed_set *closed, pz_word_set *set)
{
    pz_budget *budget = closed->search->budget;
    size_t room = affordable_room(closed, set->room + set->room / 8, set->room * 2);
    return room ? pz_word_set_resize(set, room, budget) : pz_budget_stop(budget, PZ_STOP_MEMORY);
}
