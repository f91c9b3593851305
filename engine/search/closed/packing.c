#include "search/closed/packing.h"

#include "search/closed/cached_bits.h"

#include <puzzle/host.h>

/* States that are generated together tend to have neighbouring keys, and setting one bit of a word
 * must wait for the last. So in an array that stays in the cache, a key's lowest bits also flip
 * those that pick its cache line. */
enum { SCATTER_BITS = 6, LINE_BITS = 9, FEWEST_KEY_BITS = LINE_BITS + SCATTER_BITS };

enum { LANES = 4 };
typedef uint64_t lanes
    __attribute__((vector_size(LANES * sizeof(uint64_t)), aligned(8), may_alias));

/* It is its own inverse, and serves both words and lanes. */
#define SCATTERED(key, scatter) ((key) ^ ((key) & (scatter)) << LINE_BITS)

/* A word of the state, with zeros past the state's end. */
PZ_SPECIALISED uint64_t word_of(const unsigned char *state, size_t word, size_t size)
{
    uint64_t bits = 0;
    size_t left = size - word * sizeof bits;
    if (left >= sizeof bits)
        memcpy(&bits, state + word * sizeof bits, sizeof bits);
    else
        memcpy(&bits, state + word * sizeof bits, left);
    return bits;
}

/* Gives the group the lowest fields of `*varying`, which loses them. Returns their width. */
static unsigned take_fields(pz_field_group *group, uint64_t *varying)
{
    unsigned width = 0;
    for (size_t i = 0; i < PZ_GROUP_FIELDS && *varying; i++) {
        uint64_t field = *varying & ~(*varying + (*varying & -*varying));
        group->shifts[i] = (uint8_t)((unsigned)__builtin_ctzll(field) - width);
        group->masks[i] = field >> group->shifts[i];
        width += (unsigned)__builtin_popcountll(field);
        *varying ^= field;
    }
    return width;
}

/* A word in which nothing varies gets a group too, whose pass looks for outliers. */
static void lay_out(pz_packing *packing)
{
    unsigned bits = 0;
    for (size_t word = 0; word < packing->word_count; word++)
        bits += (unsigned)__builtin_popcountll(packing->varying[word]);
    packing->size = packing->group_count = 0;
    if (bits > PZ_MOST_KEY_BITS)
        return;
    packing->size = (uint64_t)1 << (bits > FEWEST_KEY_BITS ? bits : FEWEST_KEY_BITS);
    packing->scatter = packing->size <= PZ_CACHED_BITS ? (1 << SCATTER_BITS) - 1 : 0;

    unsigned place = 0;
    for (size_t word = 0; word < packing->word_count; word++) {
        uint64_t varying = packing->varying[word];
        do {
            pz_field_group *group = &packing->groups[packing->group_count++];
            *group = (pz_field_group){ .word = (uint8_t)word, .place = (uint8_t)place };
            place += take_fields(group, &varying);
        } while (varying);
    }
}

void pz_packing_init(pz_packing *packing, const void *start, size_t state_size, uint32_t cpu)
{
    *packing = (pz_packing){ .state_size = state_size, .has_avx2 = cpu & PZ_CPU_AVX2 };
    if (state_size > sizeof packing->start)
        return;
    packing->word_count = (state_size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    memcpy(packing->start, start, state_size);
    memset(packing->fixed, 0xFF, state_size);
    lay_out(packing);
}

PZ_SPECIALISED uint64_t differences(const pz_packing *packing, const unsigned char *states,
                                    size_t count, size_t word, size_t size)
{
    uint64_t found = 0;
    for (size_t i = 0; i < count; i++)
        found |= word_of(states + i * size, word, size) ^ packing->start[word];
    return found;
}

void pz_packing_widen(pz_packing *packing, const void *states, size_t count)
{
    if (packing->size == 0)
        return;
    for (size_t word = 0; word < packing->word_count; word++) {
        uint64_t varying = packing->varying[word] | PZ_FOR_SIZE(packing->state_size, differences,
                                                                packing, states, count, word);
        /* A lone bit between two that vary is likely to follow, and would split their field. */
        packing->varying[word] = varying | (varying << 1 & varying >> 1);
        packing->fixed[word] &= ~packing->varying[word];
    }
    lay_out(packing);
}

/* They stay if all the new bits lie above the old ones. */
bool pz_packing_keeps_keys(const pz_packing *packing, const pz_packing *wider)
{
    bool has_new_bits = false;
    for (size_t word = 0; word < packing->word_count; word++) {
        uint64_t old = packing->varying[word], added = wider->varying[word] ^ old;
        if (has_new_bits ? old != 0 : added && (added & -added) < old)
            return false;
        has_new_bits |= added != 0;
    }
    return packing->scatter == wider->scatter;
}

PZ_SPECIALISED uint64_t key_of(const pz_packing *packing, const unsigned char *state, size_t size)
{
    uint64_t key = 0;
    for (size_t i = 0; i < packing->group_count; i++) {
        const pz_field_group *group = &packing->groups[i];
        uint64_t bits = word_of(state, group->word, size) ^ packing->start[group->word];
        if (bits & packing->fixed[group->word])
            return PZ_OUTLIER;
#pragma GCC unroll 3
        for (size_t field = 0; field < PZ_GROUP_FIELDS; field++)
            key |= (bits >> group->shifts[field] & group->masks[field]) << group->place;
    }
    return SCATTERED(key, packing->scatter);
}

PZ_SPECIALISED bool pack_singly(const pz_packing *packing, const unsigned char *states,
                                size_t count, uint64_t *keys, size_t size)
{
    bool fits = true;
    for (size_t i = 0; i < count; i++) {
        keys[i] = key_of(packing, states + i * size, size);
        fits &= keys[i] != PZ_OUTLIER;
    }
    return fits;
}

/* Adds one group's fields to the keys of `count` states, a multiple of LANES. It reads whole words,
 * even past the end of a state. False if there are outliers. */
PZ_SPECIALISED bool pack_group(const pz_packing *packing, pz_field_group group,
                               const unsigned char *states, size_t count, uint64_t *keys,
                               bool is_first, size_t size)
{
    const uint64_t start = packing->start[group.word], scatter = packing->scatter;
    const unsigned char *word = states + group.word * sizeof start;
    lanes found = { 0 };
    for (size_t i = 0; i < count; i += LANES, word += LANES * size) {
        lanes bits = size == sizeof start ? *(const lanes *)word
                                          : (lanes){ pz_state_word(word, sizeof start),
                                                     pz_state_word(word + size, sizeof start),
                                                     pz_state_word(word + 2 * size, sizeof start),
                                                     pz_state_word(word + 3 * size, sizeof start) };
        bits ^= start;
        found |= bits;
        lanes key = (bits >> group.shifts[0] & group.masks[0]) |
                    (bits >> group.shifts[1] & group.masks[1]) |
                    (bits >> group.shifts[2] & group.masks[2]);
        if (is_first)
            *(lanes *)&keys[i] = SCATTERED(key, scatter);
        else
            *(lanes *)&keys[i] ^= SCATTERED(key << group.place, scatter);
    }
    return !((found[0] | found[1] | found[2] | found[3]) & packing->fixed[group.word]);
}

PZ_SPECIALISED bool pack_groups(const pz_packing *packing, const unsigned char *states,
                                size_t count, uint64_t *keys, size_t size)
{
    bool fits = pack_group(packing, packing->groups[0], states, count, keys, true, size);
    for (size_t i = 1; fits && i < packing->group_count; i++)
        fits = pack_group(packing, packing->groups[i], states, count, keys, false, size);
    return fits;
}

static bool pack_plain(const pz_packing *packing, const void *states, size_t count, uint64_t *keys)
{
    return PZ_FOR_SIZE(packing->state_size, pack_groups, packing, states, count, keys);
}

#if defined(__x86_64__) || defined(__i386__)
__attribute__((target("avx2")))
#endif
static bool
pack_avx2(const pz_packing *packing, const void *states, size_t count, uint64_t *keys)
{
    return PZ_FOR_SIZE(packing->state_size, pack_groups, packing, states, count, keys);
}

bool pz_packing_pack(const pz_packing *packing, const void *states, size_t count, uint64_t *keys)
{
    size_t size = packing->state_size;
    /* The last word of each of these last states would reach past the end of them all. */
    size_t unsafe = (packing->word_count * sizeof(uint64_t) - 1) / size;
    size_t done = count > unsafe ? (count - unsafe) / LANES * LANES : 0;
    if (!(packing->has_avx2 ? pack_avx2 : pack_plain)(packing, states, done, keys))
        done = 0;
    return PZ_FOR_SIZE(size, pack_singly, packing, (const unsigned char *)states + done * size,
                       count - done, keys + done);
}

PZ_SPECIALISED void unpack(const pz_packing *packing, const uint64_t *keys, size_t count,
                           unsigned char *states, size_t size)
{
    const uint64_t scatter = packing->scatter;
    for (size_t i = 0; i < count; i++)
        memcpy(states + i * size, packing->start, size);
    for (size_t j = 0; j < packing->group_count; j++) {
        const pz_field_group group = packing->groups[j];
        unsigned char *word = states + group.word * sizeof(uint64_t);
        for (size_t i = 0; i < count; i++, word += size) {
            uint64_t key = SCATTERED(keys[i], scatter) >> group.place;
            uint64_t bits = pz_state_word(word, sizeof bits);
#pragma GCC unroll 3
            for (size_t field = 0; field < PZ_GROUP_FIELDS; field++)
                bits ^= (key & group.masks[field]) << group.shifts[field];
            memcpy(word, &bits, sizeof bits);
        }
    }
}

void pz_packing_unpack(const pz_packing *packing, const uint64_t *keys, size_t count, void *states)
{
    PZ_FOR_SIZE(packing->state_size, unpack, packing, keys, count, states);
}
