#include "model/derived/orbits.h"

#include "support/cpu.h"

#include <puzzle/host.h>
#include <puzzle/random.h>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

enum { BATCH = 32, SLICE_BITS = 8, MOST_BYTES = 1 << 22, MOST_OCTETS = PZ_MOST_IMAGES / 8 };

static bool cut_slices(pz_orbits *orbits, const pz_task *task)
{
    orbits->words = task->words;
    orbits->slice_count = pz_task_slice(task, SLICE_BITS, orbits->slices, PZ_MOST_ORBIT_SLICES);
    for (size_t i = 0; i < orbits->slice_count; i++) {
        orbits->first_row[i] = (uint32_t)orbits->row_count;
        orbits->row_count += orbits->slices[i].mask + 1u;
    }
    return orbits->slice_count > 0 && task->words <= PZ_MOST_ORBIT_WORDS;
}

size_t pz_orbits_affordable(const pz_task *task)
{
    pz_orbits trial = { 0 };
    if (!cut_slices(&trial, task))
        return 0;
    size_t images = MOST_BYTES / (trial.row_count * task->words * sizeof *trial.images);
    return images < PZ_MOST_IMAGES ? images : PZ_MOST_IMAGES;
}

/* Lanes beyond the last symmetry repeat the first, the identity. */
static void add_fact(pz_orbits *orbits, const pz_task *task, const pz_symmetries *group, size_t row,
                     uint32_t fact)
{
    for (size_t lane = 0; lane < 8 * orbits->octets; lane++) {
        uint32_t image = lane < group->count ? group->images[lane * task->fact_count + fact] : fact;
        orbits->keys[row * orbits->octets + lane / 8][lane % 8] ^= (int16_t)pz_mix(image + 1);
        if (lane < group->count)
            pz_state_put(task, orbits->images + (lane * orbits->row_count + row) * task->words,
                         task->variable_of[image], pz_fact_value(task, image));
    }
}

static void fill_rows(pz_orbits *orbits, const pz_task *task, const pz_symmetries *group)
{
    size_t slice = 0;
    for (uint32_t variable = 0; variable < task->variable_count; variable++) {
        pz_field field = task->fields[variable];
        if (field.mask == 0)
            continue;
        while (!pz_slice_holds(orbits->slices[slice], field))
            slice++;
        for (uint32_t bits = 0; bits <= orbits->slices[slice].mask; bits++) {
            uint32_t value = bits >> (field.shift - orbits->slices[slice].shift) & field.mask;
            if (value < task->sizes[variable])
                add_fact(orbits, task, group, orbits->first_row[slice] + bits,
                         pz_fact(task, variable, value));
        }
    }
}

void pz_orbits_init(pz_orbits *orbits, const pz_task *task, const pz_symmetries *group,
                    uint32_t cpu)
{
    *orbits = (pz_orbits){ .has_avx2 = cpu & PZ_CPU_AVX2,
                           .octets = group->count <= 8 ? 1 : (group->count + 15) / 16 * 2,
                           .arena.memory = task->arena.memory };
    if (group->count == 0 || group->count > pz_orbits_affordable(task))
        return;
    cut_slices(orbits, task);
    PZ_ARENA_NEW(&orbits->arena, orbits->keys, orbits->row_count * orbits->octets);
    PZ_ARENA_NEW(&orbits->arena, orbits->images,
                 group->count * orbits->row_count * task->words + 1);
    if (orbits->arena.failed)
        return;
    fill_rows(orbits, task, group);
    orbits->group_size = group->count;
}

void pz_orbits_free(pz_orbits *orbits)
{
    pz_arena_free(&orbits->arena);
}

/* A bit for each lane that holds the least key. */
PZ_BY_WORDS uint64_t least_lanes(const pz_key_octet *keys, size_t octets)
{
    uint64_t lanes = 0;
#if defined(__x86_64__)
    __m128i least = (__m128i)keys[0];
#pragma GCC unroll 6
    for (size_t i = 1; i < octets; i++)
        least = _mm_min_epi16(least, (__m128i)keys[i]);
    least = _mm_min_epi16(least, _mm_shuffle_epi32(least, _MM_SHUFFLE(1, 0, 3, 2)));
    least = _mm_min_epi16(least, _mm_shuffle_epi32(least, _MM_SHUFFLE(2, 3, 0, 1)));
    least =
        _mm_min_epi16(least, _mm_or_si128(_mm_slli_epi32(least, 16), _mm_srli_epi32(least, 16)));
#pragma GCC unroll 6
    for (size_t i = 0; i < octets; i++) {
        __m128i equal = _mm_cmpeq_epi16((__m128i)keys[i], least);
        lanes |= (uint64_t)_mm_movemask_epi8(_mm_packs_epi16(equal, _mm_setzero_si128())) << 8 * i;
    }
#else
    int16_t least = INT16_MAX;
    for (size_t lane = 0; lane < 8 * octets; lane++)
        least = keys[lane / 8][lane % 8] < least ? keys[lane / 8][lane % 8] : least;
    for (size_t lane = 0; lane < 8 * octets; lane++)
        lanes |= (uint64_t)(keys[lane / 8][lane % 8] == least) << lane;
#endif
    return lanes;
}

PZ_BY_WORDS void write_image(const pz_orbits *orbits, const uint32_t *rows, uint64_t lanes,
                             uint64_t *restrict image, size_t words)
{
    const uint64_t *parts =
        orbits->images + (size_t)__builtin_ctzll(lanes) * orbits->row_count * words;
    uint64_t sum[PZ_MOST_ORBIT_WORDS] = { 0 };
    for (size_t i = 0; i < orbits->slice_count; i++)
#pragma GCC unroll 2
        for (size_t word = 0; word < words; word++)
            sum[word] |= parts[rows[i] * words + word];
    pz_state_assign(image, sum, words);
}

PZ_BY_WORDS void keep_lesser(uint64_t *state, const uint64_t *rival, size_t words)
{
    bool is_less = false;
    for (size_t word = 0; word < words; word++)
        is_less = (rival[word] < state[word]) | ((rival[word] == state[word]) & is_less);
    for (size_t word = 0; word < words; word++)
        state[word] ^= (state[word] ^ rival[word]) & -(uint64_t)is_less;
}

PZ_BY_WORDS size_t row_of(const pz_orbits *orbits, size_t number, const uint64_t *state,
                          size_t words)
{
    pz_field slice = orbits->slices[number];
    return orbits->first_row[number] +
           (state[words == 1 ? 0 : slice.word] >> slice.shift & slice.mask);
}

/* With one image, keys would save nothing. */
PZ_BY_WORDS void reduce_pairs(const pz_orbits *restrict orbits, uint64_t *states, size_t count,
                              size_t words)
{
    const uint64_t *parts = orbits->images + orbits->row_count * words;
    for (uint64_t *state = states; state < states + count * words; state += words) {
        uint64_t image[PZ_MOST_ORBIT_WORDS] = { 0 };
        for (size_t i = 0; i < orbits->slice_count; i++)
#pragma GCC unroll 2
            for (size_t word = 0; word < words; word++)
                image[word] |= parts[row_of(orbits, i, state, words) * words + word];
        keep_lesser(state, image, words);
    }
}

/* The images are written in a pass of their own, so that its cache misses overlap. */
PZ_BY_WORDS void reduce(const pz_orbits *restrict orbits, uint64_t *states, size_t count,
                        size_t octets, size_t words)
{
    uint32_t rows[BATCH][PZ_MOST_ORBIT_SLICES];
    uint64_t least[BATCH], rival[PZ_MOST_ORBIT_WORDS];
    for (size_t i = 0; i < count; i++) {
        pz_key_octet keys[MOST_OCTETS] = { 0 };
        for (size_t k = 0; k < orbits->slice_count; k++) {
            size_t row = row_of(orbits, k, states + i * words, words);
            rows[i][k] = (uint32_t)row;
#pragma GCC unroll 6
            for (size_t octet = 0; octet < octets; octet++)
                keys[octet] ^= orbits->keys[row * octets + octet];
        }
        least[i] = least_lanes(keys, octets) & (((uint64_t)1 << orbits->group_size) - 1);
    }
    for (size_t i = 0; i < count; i++) {
        write_image(orbits, rows[i], least[i], states + i * words, words);
        for (uint64_t lanes = least[i]; (lanes &= lanes - 1);) {
            write_image(orbits, rows[i], lanes, rival, words);
            keep_lesser(states + i * words, rival, words);
        }
    }
}

PZ_BY_WORDS void reduce_by_octets(const pz_orbits *orbits, uint64_t *states, size_t count,
                                  size_t words)
{
    if (orbits->group_size == 2)
        reduce_pairs(orbits, states, count, words);
    else if (orbits->octets == 1)
        reduce(orbits, states, count, 1, words);
    else if (orbits->octets == 2)
        reduce(orbits, states, count, 2, words);
    else if (orbits->octets == 4)
        reduce(orbits, states, count, 4, words);
    else
        reduce(orbits, states, count, MOST_OCTETS, words);
}

static void reduce_plainly(const pz_orbits *orbits, uint64_t *states, size_t count)
{
    PZ_WITH_WORDS(orbits->words, reduce_by_octets, orbits, states, count);
}

#if defined(__x86_64__)
PZ_WITH_VECTORS PZ_BY_WORDS uint64_t least_wide_lanes(const __m256i *keys, size_t vectors)
{
    __m256i least = keys[0];
    for (size_t i = 1; i < vectors; i++)
        least = _mm256_min_epi16(least, keys[i]);
    const __m128i sign = _mm_set1_epi16(INT16_MIN);
    __m128i half = _mm_min_epi16(_mm256_castsi256_si128(least), _mm256_extracti128_si256(least, 1));
    least = _mm256_broadcastw_epi16(_mm_minpos_epu16(half ^ sign) ^ sign);
    uint64_t lanes = 0;
#pragma GCC unroll 3
    for (size_t i = 0; i < vectors; i++) {
        __m256i equal = _mm256_cmpeq_epi16(keys[i], least);
        __m128i bytes =
            _mm_packs_epi16(_mm256_castsi256_si128(equal), _mm256_extracti128_si256(equal, 1));
        lanes |= (uint64_t)_mm_movemask_epi8(bytes) << 16 * i;
    }
    return lanes;
}

/* The table of images has a spare word at its end, so three words may be read as four. */
PZ_WITH_VECTORS PZ_BY_WORDS void write_wide_image(const pz_orbits *orbits, const uint32_t *rows,
                                                  uint64_t lanes, uint64_t *image, size_t words)
{
    const uint64_t *parts =
        orbits->images + (size_t)__builtin_ctzll(lanes) * orbits->row_count * words;
    __m256i sum = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (size_t i = 0; i < orbits->slice_count; i++)
        sum |= _mm256_loadu_si256((const void *)(parts + rows[i] * words));
    for (size_t word = 0; word < words; word++)
        image[word] = (uint64_t)sum[word];
}

PZ_WITH_VECTORS PZ_BY_WORDS void reduce_widely(const pz_orbits *restrict orbits, uint64_t *states,
                                               size_t count, size_t vectors, size_t words)
{
    uint32_t rows[BATCH][PZ_MOST_ORBIT_SLICES];
    uint64_t least[BATCH], rival[PZ_MOST_ORBIT_WORDS];
    for (size_t i = 0; i < count; i++) {
        __m256i keys[MOST_OCTETS / 2] = { 0 };
        for (size_t k = 0; k < orbits->slice_count; k++) {
            size_t row = row_of(orbits, k, states + i * words, words);
            rows[i][k] = (uint32_t)row;
#pragma GCC unroll 3
            for (size_t vector = 0; vector < vectors; vector++)
                keys[vector] ^=
                    _mm256_loadu_si256((const void *)&orbits->keys[2 * (row * vectors + vector)]);
        }
        least[i] = least_wide_lanes(keys, vectors) & (((uint64_t)1 << orbits->group_size) - 1);
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t *state = states + i * words;
        if (words > 2)
            write_wide_image(orbits, rows[i], least[i], state, words);
        else
            write_image(orbits, rows[i], least[i], state, words);
        for (uint64_t lanes = least[i]; (lanes &= lanes - 1);) {
            write_image(orbits, rows[i], lanes, rival, words);
            keep_lesser(state, rival, words);
        }
    }
}

PZ_WITH_VECTORS static void reduce_by_avx2(const pz_orbits *orbits, uint64_t *states, size_t count)
{
    if (orbits->octets == 1)
        PZ_WITH_WORDS(orbits->words, reduce_by_octets, orbits, states, count);
    else if (orbits->octets == 2)
        PZ_WITH_WORDS(orbits->words, reduce_widely, orbits, states, count, 1);
    else if (orbits->octets == 4)
        PZ_WITH_WORDS(orbits->words, reduce_widely, orbits, states, count, 2);
    else
        PZ_WITH_WORDS(orbits->words, reduce_widely, orbits, states, count, MOST_OCTETS / 2);
}
#else
#define reduce_by_avx2 reduce_plainly
#endif

void pz_orbits_reduce(const pz_orbits *orbits, uint64_t *states, size_t count)
{
    for (size_t done = 0; orbits->group_size > 0 && done < count; done += BATCH)
        (orbits->has_avx2 ? reduce_by_avx2 : reduce_plainly)(
            orbits, states + done * orbits->words, count - done < BATCH ? count - done : BATCH);
}
