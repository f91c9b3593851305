/* A checksum for stored and sent data. It is the same on every machine and in every release. */
#ifndef PZ_SUPPORT_HASH_H
#define PZ_SUPPORT_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Pass one result as the next `seed` to cover several pieces. Not proof against forgery. */
uint64_t pz_checksum(uint64_t seed, const void *data, size_t size);

#endif
