/* Hashing, comparing and copying states. Where `size` is a constant, each is a few instructions. */
#ifndef PZ_SEARCH_CLOSED_STATE_H
#define PZ_SEARCH_CLOSED_STATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* For a loop that is written once, and compiled for each common size of state. */
#define PZ_SPECIALISED static inline __attribute__((always_inline))

/* Calls `function` with its other arguments and then `size`, as a constant if it is common. */
#define PZ_FOR_SIZE(size, function, ...)        \
    ((size) == 8    ? function(__VA_ARGS__, 8)  \
     : (size) == 4  ? function(__VA_ARGS__, 4)  \
     : (size) == 16 ? function(__VA_ARGS__, 16) \
                    : function(__VA_ARGS__, size))

/* A state of at most 8 bytes, as a number that no other state of that size has. */
PZ_SPECIALISED uint64_t pz_state_word(const void *state, size_t size)
{
    const unsigned char *bytes = state;
    if (size < sizeof(uint32_t))
        return bytes[0] | (uint64_t)bytes[size / 2] << 8 | (uint64_t)bytes[size - 1] << 16;
    if (size == sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, bytes, sizeof word);
        return word;
    }
    uint32_t head, tail;
    memcpy(&head, bytes, sizeof head);
    memcpy(&tail, bytes + size - sizeof tail, sizeof tail);
    return head | (uint64_t)tail << 32;
}

/* The inverse of pz_state_word. */
static inline void pz_word_state(uint64_t word, void *state, size_t size)
{
    unsigned char *bytes = state;
    if (size < sizeof(uint32_t)) {
        bytes[0] = (unsigned char)word;
        bytes[size / 2] = (unsigned char)(word >> 8);
        bytes[size - 1] = (unsigned char)(word >> 16);
    } else if (size == sizeof word) {
        memcpy(bytes, &word, sizeof word);
    } else {
        uint32_t head = (uint32_t)word, tail = (uint32_t)(word >> 32);
        memcpy(bytes, &head, sizeof head);
        memcpy(bytes + size - sizeof tail, &tail, sizeof tail);
    }
}

/* A bijection whose high bits depend on every bit of `word`. */
static inline uint64_t pz_word_hash(uint64_t word)
{
    word *= UINT64_C(0x9E3779B97F4A7C15);
    return (word ^ word >> 32) * UINT64_C(0xBF58476D1CE4E5B9);
}

/* Tables take their places from the high bits. To share states out among tables in a way that is
 * independent of that, pass the hash through pz_mix. */
PZ_SPECIALISED uint64_t pz_state_hash(const void *state, size_t size)
{
    const unsigned char *bytes = state;
    if (size <= sizeof(uint64_t))
        return pz_word_hash(pz_state_word(bytes, size));
    uint64_t hash = 0;
    size_t last = size - sizeof(uint64_t);
    for (size_t at = 0; at < last; at += sizeof(uint64_t))
        hash = pz_word_hash(hash ^ pz_state_word(bytes + at, sizeof(uint64_t)));
    return pz_word_hash(hash ^ pz_state_word(bytes + last, sizeof(uint64_t)));
}

/* Up to this size, a loop over words is quicker than a call. */
#define PZ_SHORT_STATE 64

PZ_SPECIALISED bool pz_state_equal(const void *a, const void *b, size_t size)
{
    enum { WORD = sizeof(uint64_t) };
    if (size <= WORD)
        return pz_state_word(a, size) == pz_state_word(b, size);
    if (size > PZ_SHORT_STATE)
        return memcmp(a, b, size) == 0;
    const unsigned char *left = a, *right = b;
    size_t last = size - WORD;
    uint64_t difference = pz_state_word(left + last, WORD) ^ pz_state_word(right + last, WORD);
    for (size_t at = 0; at < last; at += WORD)
        difference |= pz_state_word(left + at, WORD) ^ pz_state_word(right + at, WORD);
    return difference == 0;
}

#endif
