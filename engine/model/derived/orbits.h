/* One state to stand for all its images under a group of symmetries. Each fact has a random key,
 * and a state has the XOR of its facts' keys. A few table rows give the keys of all images at once,
 * and only the image with the least key is written out; if several have it, the least of those. */
#ifndef PZ_MODEL_DERIVED_ORBITS_H
#define PZ_MODEL_DERIVED_ORBITS_H

#include "model/derived/symmetry.h"

#define PZ_MOST_IMAGES 48
#define PZ_MOST_ORBIT_SLICES 32
#define PZ_MOST_ORBIT_WORDS 4

typedef int16_t pz_key_octet __attribute__((vector_size(8 * sizeof(int16_t))));

typedef struct pz_orbits {
    size_t group_size; /* 0 if each state stands for itself */

    /* Private. A row is one value of one slice. */
    bool has_avx2;
    size_t words, octets, slice_count, row_count;
    pz_field slices[PZ_MOST_ORBIT_SLICES];
    uint32_t first_row[PZ_MOST_ORBIT_SLICES];
    pz_key_octet *keys; /* by row, then by symmetry */
    uint64_t *images;   /* by symmetry, then by row: its part of the image */
    pz_arena arena;
} pz_orbits;

/* The largest group whose tables would be of a fair size. It may be less than 2. */
size_t pz_orbits_affordable(const pz_task *task);

/* Leaves `group_size` 0 if the group is not affordable, or memory runs out. */
void pz_orbits_init(pz_orbits *orbits, const pz_task *task, const pz_symmetries *group,
                    uint32_t cpu);
void pz_orbits_free(pz_orbits *orbits);

/* Replaces each of `count` states by the image that stands for it. */
void pz_orbits_reduce(const pz_orbits *orbits, uint64_t *states, size_t count);

/* What that takes for one state, in rough nanoseconds. */
static inline uint64_t pz_orbits_work(const pz_orbits *orbits)
{
    return orbits->group_size ? orbits->slice_count * (orbits->octets + 2 * orbits->words) / 2 : 0;
}

/* Whether that is worth it for a search that may never meet an image of one of its states. */
static inline bool pz_orbits_are_cheap(const pz_orbits *orbits)
{
    return pz_orbits_work(orbits) <= 32;
}

#endif
