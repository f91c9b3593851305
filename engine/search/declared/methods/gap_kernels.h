/* The two steps of the gap search that have a vector form, each beside its plain twin. */
#ifndef PZ_SEARCH_DECLARED_METHODS_GAP_KERNELS_H
#define PZ_SEARCH_DECLARED_METHODS_GAP_KERNELS_H

#include "search/declared/methods/gap_case.h"
#include "support/cpu.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#define PZ_CHUNK 16 /* bytes that are permuted at once */
#define PZ_TALLY 32 /* actions that are judged at once */

typedef struct pz_gap_kernels {
    void (*permute)(const uint8_t *from, const uint8_t *sources, uint8_t *to, size_t chunks);

    /* Counts the bonds after each of some actions, and returns a bit for each that leaves at least
     * `least`. `meetings` starts at the first of them, and `rows` leads from there to each couple.
     */
    uint32_t (*tally)(const pz_gap_case *start, const uint8_t *meetings, const uint32_t *rows,
                      uint8_t least, uint8_t bonds[PZ_TALLY]);
} pz_gap_kernels;

static inline void pz_permute_plainly(const uint8_t *from, const uint8_t *sources, uint8_t *to,
                                      size_t chunks)
{
    for (size_t place = 0; place < chunks * PZ_CHUNK; place++)
        to[place] = from[sources[place]];
}

static inline uint32_t pz_tally_plainly(const pz_gap_case *start, const uint8_t *meetings,
                                        const uint32_t *rows, uint8_t least,
                                        uint8_t bonds[PZ_TALLY])
{
    uint8_t sums[PZ_TALLY] = { 0 }, met[PZ_TALLY] = { 0 };
    for (size_t i = 0; i < start->couples.count; i++) {
        uint8_t wanted = start->couples.items[i].wanted;
        for (size_t action = 0; action < PZ_TALLY; action++) {
            met[action] += meetings[rows[i] + action];
            sums[action] += met[action] < wanted ? met[action] : wanted;
            met[action] = wanted ? 0 : met[action];
        }
    }
    uint32_t enough = 0;
    for (size_t action = 0; action < PZ_TALLY; action++)
        enough |= (uint32_t)((bonds[action] = sums[action]) >= least) << action;
    return enough;
}

#if defined(__x86_64__)
/* A shuffle gives 0 for an index with its top bit set, which the addition does to all outside one
 * chunk. */
PZ_WITH_VECTORS static inline void
pz_permute_by_vectors(const uint8_t *from, const uint8_t *sources, uint8_t *to, size_t chunks)
{
    for (size_t target = 0; target < chunks; target++) {
        __m128i result = _mm_setzero_si128();
        __m128i places = _mm_loadu_si128((const void *)(sources + target * PZ_CHUNK));
        for (size_t chunk = 0; chunk < chunks; chunk++) {
            __m128i values = _mm_loadu_si128((const void *)(from + chunk * PZ_CHUNK));
            __m128i indices = _mm_adds_epu8(places, _mm_set1_epi8(0x80 - PZ_CHUNK));
            result = _mm_or_si128(result, _mm_shuffle_epi8(values, indices));
            places = _mm_sub_epi8(places, _mm_set1_epi8(PZ_CHUNK));
        }
        _mm_storeu_si128((void *)(to + target * PZ_CHUNK), result);
    }
}

PZ_WITH_VECTORS static inline uint32_t pz_tally_by_vectors(const pz_gap_case *start,
                                                           const uint8_t *meetings,
                                                           const uint32_t *rows, uint8_t least,
                                                           uint8_t bonds[PZ_TALLY])
{
    __m256i sums = _mm256_setzero_si256(), met = sums;
    size_t i = 0;
#pragma GCC unroll 4
    for (; i < start->single_count; i++)
        sums = _mm256_add_epi8(sums, _mm256_load_si256((const void *)(meetings + rows[i])));
    for (; i < start->couples.count; i++) {
        uint8_t wanted = start->couples.items[i].wanted;
        met = _mm256_add_epi8(met, _mm256_load_si256((const void *)(meetings + rows[i])));
        if (wanted) {
            sums = _mm256_add_epi8(sums, _mm256_min_epu8(met, _mm256_set1_epi8((char)wanted)));
            met = _mm256_setzero_si256();
        }
    }
    _mm256_storeu_si256((void *)bonds, sums);
    __m256i greater = _mm256_max_epu8(sums, _mm256_set1_epi8((char)least));
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(sums, greater));
}
#endif

#endif
