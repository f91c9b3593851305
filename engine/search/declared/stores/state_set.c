#include "search/declared/stores/state_set.h"

#include "search/closed/prefault.h"

enum {
    STATES_PER_LINE = 8, /* on average, at most */
    FIRST_LINE_BITS = 5,
    FEW_LINE_BITS = 15, /* below this, memory matters less than the time spent growing */
    BATCH = 64,
    POLL_INTERVAL = 1 << 16
};

PZ_BY_WORDS bool enter_all(pz_state_set *set, pz_budget *budget, size_t words)
{
    for (size_t first = 0; first < set->count; first += BATCH) {
        uint64_t hashes[BATCH];
        size_t count = set->count - first < BATCH ? set->count - first : BATCH;
        if ((first + BATCH) % POLL_INTERVAL == 0 && !pz_budget_poll(budget))
            return false;
        for (size_t i = 0; i < count; i++) {
            hashes[i] = pz_words_hash(set->states + (first + i) * words, words);
            __builtin_prefetch(pz_state_set_line(set, hashes[i]));
        }
        for (size_t i = 0; i < count; i++) {
            while (pz_state_set_line(set, hashes[i])->count == PZ_LINE_STATES)
                hashes[i] += (uint64_t)1 << (64 - set->line_bits);
            pz_line_add(pz_state_set_line(set, hashes[i]), hashes[i], (pz_id)(first + i));
        }
    }
    return true;
}

static bool grow_lines(pz_state_set *set, size_t needed, pz_budget *budget)
{
    pz_state_set grown = *set;
    grown.line_bits = set->lines ? set->line_bits : FIRST_LINE_BITS;
    while ((size_t)STATES_PER_LINE << grown.line_bits < needed)
        grown.line_bits += grown.line_bits < FEW_LINE_BITS ? 2 : 1;
    grown.lines = pz_alloc_prefaulted(budget, (size_t)1 << grown.line_bits, sizeof *grown.lines);
    bool entered = grown.lines && PZ_WITH_WORDS(set->words, enter_all, &grown, budget);
    pz_memory_free(entered ? set->lines : grown.lines);
    if (entered)
        *set = grown;
    return entered;
}

bool pz_state_set_reserve(pz_state_set *set, size_t more, pz_budget *budget)
{
    size_t needed = set->count + more;
    if (needed >= PZ_NO_ID)
        return pz_budget_stop(budget, PZ_STOP_MEMORY);
    if (needed > set->capacity && !pz_budget_reserve(budget, &set->states, &set->capacity, needed,
                                                     set->words * sizeof *set->states))
        return false;
    return (set->lines && needed <= (size_t)STATES_PER_LINE << set->line_bits) ||
           grow_lines(set, needed, budget);
}

void pz_state_set_free(pz_state_set *set)
{
    pz_memory_free(set->states);
    pz_memory_free(set->lines);
    *set = (pz_state_set){ 0 };
}

/* Each pass fetches what the next one reads. Only the first match of a line is tried at once. */
PZ_BY_WORDS void find_batch(const pz_state_set *set, const uint64_t *states, size_t count,
                            pz_id *ids, size_t words)
{
    uint64_t hashes[BATCH];
    uint8_t matched[BATCH];
    size_t matched_count = 0;
    for (size_t i = 0; i < count; i++) {
        hashes[i] = pz_words_hash(states + i * words, words);
        __builtin_prefetch(pz_state_set_line(set, hashes[i]));
    }
    for (size_t i = 0; i < count; i++) {
        const pz_set_line *line = pz_state_set_line(set, hashes[i]);
        unsigned matches = pz_line_matches(line, pz_tag_of(hashes[i]));
        ids[i] = PZ_NO_ID;
        matched[matched_count] = (uint8_t)i;
        matched_count += (matches != 0) | (line->count == PZ_LINE_STATES);
    }
    for (size_t k = 0; k < matched_count; k++) {
        const pz_set_line *line = pz_state_set_line(set, hashes[matched[k]]);
        unsigned matches = pz_line_matches(line, pz_tag_of(hashes[matched[k]]));
        pz_id id = ids[matched[k]] = line->ids[__builtin_ctz(matches | 1u << (PZ_LINE_STATES - 1))];
        __builtin_prefetch(set->states + id * words);
    }
    for (size_t k = 0; k < matched_count; k++) {
        size_t i = matched[k];
        if (!pz_states_equal(set->states + ids[i] * words, states + i * words, words))
            ids[i] = pz_state_set_find(set, states + i * words, hashes[i], words);
    }
}

void pz_state_set_find_all(const pz_state_set *set, const uint64_t *states, size_t count,
                           pz_id *ids)
{
    for (size_t done = 0; done < count; done += BATCH)
        PZ_WITH_WORDS(set->words, find_batch, set, states + done * set->words,
                      count - done < BATCH ? count - done : BATCH, ids + done);
}
