#include "support/hash.h"

#include <endian.h>
#include <puzzle/random.h>
#include <string.h>

enum { LANES = 4, BLOCK = LANES * sizeof(uint64_t) };

/* The lanes do not wait for one another, which makes this several times faster than one chain. */
static void absorb(uint64_t lanes[LANES], const unsigned char *block)
{
    for (size_t lane = 0; lane < LANES; lane++) {
        uint64_t word;
        memcpy(&word, block + lane * sizeof word, sizeof word);
        lanes[lane] = pz_mix(lanes[lane] + le64toh(word) + 1);
    }
}

uint64_t pz_checksum(uint64_t seed, const void *data, size_t size)
{
    uint64_t lanes[LANES] = { seed, size };
    const unsigned char *bytes = data;
    for (; size >= BLOCK; size -= BLOCK, bytes += BLOCK)
        absorb(lanes, bytes);

    unsigned char rest[BLOCK] = { 0 };
    if (size)
        memcpy(rest, bytes, size);
    absorb(lanes, rest);

    uint64_t sum = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        sum = pz_mix(sum ^ lanes[lane]);
    return sum;
}
