/* Setting a batch of bits, in an array that stays in the processor's cache. */
#ifndef PZ_SEARCH_CLOSED_CACHED_BITS_H
#define PZ_SEARCH_CLOSED_CACHED_BITS_H

#include <stddef.h>
#include <stdint.h>

/* The size of the largest such array. */
#define PZ_CACHED_BITS (8 << 20)

/* Sets the bit of each key in turn. Lists in `fresh` the places of the keys whose bit was clear,
 * and returns their number. `fresh` and `scratch` need room for `count` + 4. */
size_t pz_cached_bits_set(uint64_t *bits, const uint64_t *keys, size_t count, uint32_t *fresh,
                          uint32_t *scratch);

#endif
