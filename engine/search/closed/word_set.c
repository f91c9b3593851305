#include "search/closed/word_set.h"

#include "search/closed/prefault.h"

/* Of the places in a bucket, on average, when the set is full. */
enum { FULL_LOAD = 6, POLL_BUCKETS = 1 << 15, AHEAD = 8 };

#define MOST_BUCKETS ((size_t)UINT32_MAX)

static size_t buckets_for(size_t room)
{
    return room / FULL_LOAD + 1;
}

size_t pz_word_set_bytes(size_t room)
{
    return buckets_for(room) * sizeof(pz_word_bucket);
}

/* Buckets lie in the order of their hashes, so this reads and writes memory from front to back. */
bool pz_word_set_resize(pz_word_set *set, size_t room, pz_budget *budget)
{
    size_t bucket_count = buckets_for(room);
    if (bucket_count > MOST_BUCKETS)
        return pz_budget_stop(budget, PZ_STOP_MEMORY);
    pz_word_set grown = { .buckets =
                              pz_alloc_prefaulted(budget, bucket_count, sizeof(pz_word_bucket)),
                          .bucket_count = bucket_count,
                          .room = bucket_count * FULL_LOAD,
                          .has_zero = set->has_zero };
    if (!grown.buckets)
        return false;
    for (size_t from = 0; from < set->bucket_count; from++) {
        if ((from + 1) % POLL_BUCKETS == 0 && !pz_budget_poll(budget)) {
            pz_word_set_free(&grown);
            return false;
        }
        /* The words of one bucket land too far apart for the processor to see a stream. */
        const uint64_t *later =
            set->buckets[from + AHEAD < set->bucket_count ? from + AHEAD : from].words;
        for (size_t i = 0; i < PZ_BUCKET_WORDS; i++)
            __builtin_prefetch(pz_word_set_home(&grown, pz_word_hash(later[i])), 1);
        const uint64_t *words = set->buckets[from].words;
        for (size_t i = 0; i < PZ_BUCKET_WORDS && words[i]; i++)
            pz_word_set_add(&grown, words[i], pz_word_hash(words[i]));
    }
    pz_word_set_free(set);
    *set = grown;
    return true;
}

bool pz_word_set_has(const pz_word_set *set, uint64_t word)
{
    if (word == 0)
        return set->has_zero;
    for (const pz_word_bucket *bucket = pz_word_set_home(set, pz_word_hash(word));;) {
        for (size_t i = 0; i < PZ_BUCKET_WORDS; i++)
            if (bucket->words[i] == word || bucket->words[i] == 0)
                return bucket->words[i] != 0;
        bucket = bucket + 1 == set->buckets + set->bucket_count ? set->buckets : bucket + 1;
    }
}

void pz_word_set_free(pz_word_set *set)
{
    pz_memory_free(set->buckets);
    *set = (pz_word_set){ 0 };
}
