/* A load here often reads what was just stored, so a processor holds it back until it knows where
 * every earlier store goes. No store in the main loop therefore depends on what a bit was: the bits
 * of a block are gathered in a word, and the list is made afterwards. */
#include "search/closed/cached_bits.h"

#include <puzzle/bits.h>

enum {
    BLOCK = 32,
    GROUP = 8 /* keys that are loaded ahead of their stores */
};

/* Sets the bit, and shifts what it was into `known`. */
static inline uint32_t set_and_shift(uint64_t *bits, uint64_t key, uint32_t known)
{
#ifdef __x86_64__
    /* Compilers take twice as many instructions. */
    __asm__("bts %2, %0; adc %1, %1" : "+r"(bits[key / 64]), "+r"(known) : "r"(key) : "cc");
#else
    known = known << 1 | pz_bit_test(bits, key);
    pz_bit_set(bits, key);
#endif
    return known;
}

/* Sets the bits of BLOCK keys. The result has a bit for each that is new, from the top down. */
static inline uint32_t set_block(uint64_t *bits, const uint64_t *keys)
{
    uint32_t known = 0;
#pragma GCC unroll 4
    for (size_t first = 0; first < BLOCK; first += GROUP) {
        uint64_t group[GROUP];
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++)
            group[i] = keys[first + i];
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++)
            known = set_and_shift(bits, group[i], known);
    }
    return ~known;
}

/* The same for fewer keys. */
static uint32_t set_last_block(uint64_t *bits, const uint64_t *keys, size_t count)
{
    uint32_t known = 0;
    for (size_t i = 0; i < count; i++)
        known = set_and_shift(bits, keys[i], known);
    return (uint32_t)((uint64_t)~known << (BLOCK - count));
}

typedef uint32_t four_places __attribute__((vector_size(16), aligned(4), may_alias));

/* Appends the places of the new states in a block, four at a time, and returns the list's end. */
static inline uint32_t *list_block(uint32_t *list, uint32_t first, uint32_t news)
{
    static const four_places places[16] = {
        { 0 }, { 3 },    { 2 },    { 2, 3 },    { 1 },    { 1, 3 },    { 1, 2 },    { 1, 2, 3 },
        { 0 }, { 0, 3 }, { 0, 2 }, { 0, 2, 3 }, { 0, 1 }, { 0, 1, 3 }, { 0, 1, 2 }, { 0, 1, 2, 3 },
    };
    uint32_t pairs = news - (news >> 1 & 0x55555555);
    uint32_t counts = (pairs & 0x33333333) + (pairs >> 2 & 0x33333333); /* in each four bits */
    four_places base = { first, first, first, first };
#pragma GCC unroll 8
    for (int shift = BLOCK - 4; shift >= 0; shift -= 4, base += 4) {
        *(four_places *)list = base + places[news >> shift & 15];
        list += counts >> shift & 15;
    }
    return list;
}

size_t pz_cached_bits_set(uint64_t *bits, const uint64_t *keys, size_t count, uint32_t *fresh,
                          uint32_t *scratch)
{
    size_t last = count / BLOCK;
    for (size_t block = 0; block < last; block++)
        scratch[block] = set_block(bits, keys + block * BLOCK);
    scratch[last] = set_last_block(bits, keys + last * BLOCK, count % BLOCK);

    uint32_t *end = fresh;
    for (size_t block = 0; block <= last; block++)
        end = list_block(end, (uint32_t)(block * BLOCK), scratch[block]);
    return (size_t)(end - fresh);
}
