/* The states of a task, numbered as they arrive. Unlike a pz_store it may outlive a query, and is
 * built for batches in which a hit is as likely as a miss: one cache line holds a byte of the hash
 * of twelve states, so a lookup needs no loop, and no branch that depends on its outcome. */
#ifndef PZ_SEARCH_DECLARED_STORES_STATE_SET_H
#define PZ_SEARCH_DECLARED_STORES_STATE_SET_H

#include "model/task.h"
#include "search/closed/store.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define PZ_LINE_STATES 12

/* A full line spills into the next. */
typedef struct pz_set_line {
    uint8_t tags[PZ_LINE_STATES];
    uint32_t count;
    pz_id ids[PZ_LINE_STATES];
} pz_set_line;

/* Set `words` in a zeroed set, and reserve some room before any other use. */
typedef struct pz_state_set {
    size_t words, count;
    uint64_t *states;

    /* Private. */
    pz_set_line *lines;
    unsigned line_bits;
    size_t capacity;
} pz_state_set;

/* Makes room for `more` states. A failure stops the budget, and leaves the set as it was. */
bool pz_state_set_reserve(pz_state_set *set, size_t more, pz_budget *budget);
void pz_state_set_free(pz_state_set *set);

/* Writes the id of each of `count` states that lie end to end, or PZ_NO_ID. */
void pz_state_set_find_all(const pz_state_set *set, const uint64_t *states, size_t count,
                           pz_id *ids);

PZ_BY_WORDS uint64_t pz_words_hash(const uint64_t *state, size_t words)
{
    return pz_state_hash(state, words * sizeof *state);
}

static inline pz_set_line *pz_state_set_line(const pz_state_set *set, uint64_t hash)
{
    return &set->lines[hash >> (64 - set->line_bits)];
}

static inline uint8_t pz_tag_of(uint64_t hash)
{
    return (uint8_t)(hash >> 24);
}

/* A bit for each state of the line that has this tag. */
static inline unsigned pz_line_matches(const pz_set_line *line, uint8_t tag)
{
#ifdef __SSE2__
    __m128i equal = _mm_cmpeq_epi8(_mm_load_si128((const void *)line), _mm_set1_epi8((char)tag));
    unsigned matches = (unsigned)_mm_movemask_epi8(equal);
#else
    unsigned matches = 0;
    for (unsigned i = 0; i < PZ_LINE_STATES; i++)
        matches |= (unsigned)(line->tags[i] == tag) << i;
#endif
    return matches & ((1u << line->count) - 1);
}

/* The id of the state, or PZ_NO_ID; `line` is then one with room for it. */
PZ_BY_WORDS pz_id pz_state_set_probe(const pz_state_set *set, const uint64_t *state, uint64_t hash,
                                     pz_set_line **line, size_t words)
{
    for (;; hash += (uint64_t)1 << (64 - set->line_bits)) {
        *line = pz_state_set_line(set, hash);
        for (unsigned matches = pz_line_matches(*line, pz_tag_of(hash)); matches;
             matches &= matches - 1) {
            pz_id id = (*line)->ids[__builtin_ctz(matches)];
            if (pz_states_equal(set->states + id * words, state, words))
                return id;
        }
        if ((*line)->count < PZ_LINE_STATES)
            return PZ_NO_ID;
    }
}

PZ_BY_WORDS pz_id pz_state_set_find(const pz_state_set *set, const uint64_t *state, uint64_t hash,
                                    size_t words)
{
    pz_set_line *line;
    return pz_state_set_probe(set, state, hash, &line, words);
}

static inline void pz_line_add(pz_set_line *line, uint64_t hash, pz_id id)
{
    uint32_t place = line->count++;
    line->ids[place] = id;
    line->tags[place] = pz_tag_of(hash);
}

/* Finds the state, or adds it. There must be room. */
PZ_BY_WORDS pz_id pz_state_set_put(pz_state_set *set, const uint64_t *state, size_t words)
{
    uint64_t hash = pz_words_hash(state, words);
    pz_set_line *line;
    pz_id id = pz_state_set_probe(set, state, hash, &line, words);
    if (id != PZ_NO_ID)
        return id;
    id = (pz_id)set->count++;
    pz_state_assign(set->states + id * words, state, words);
    pz_line_add(line, hash, id);
    return id;
}

#endif
