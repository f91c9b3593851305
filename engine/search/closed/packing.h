/* A perfect hash that needs no help from the game. In many games the states differ in only a few of
 * their bits. A packing learns which, from the states that it is shown, and squeezes those bits
 * into a key that is small enough to index a bit array. A state that differs from the start in some
 * other bit is an outlier, and has no key until the packing is widened. */
#ifndef PZ_SEARCH_CLOSED_PACKING_H
#define PZ_SEARCH_CLOSED_PACKING_H

#include "search/closed/state.h"

#define PZ_OUTLIER UINT64_MAX

enum {
    PZ_MOST_PACKED_WORDS = 8,
    PZ_MOST_KEY_BITS = 40,
    PZ_GROUP_FIELDS = 3,
    PZ_MOST_FIELD_GROUPS = PZ_MOST_PACKED_WORDS + PZ_MOST_KEY_BITS / PZ_GROUP_FIELDS
};

/* A field is a run of bits that vary. One pass over the states packs a group of fields, which lie
 * in the same word. */
typedef struct pz_field_group {
    uint64_t masks[PZ_GROUP_FIELDS]; /* after the shift */
    uint8_t shifts[PZ_GROUP_FIELDS];
    uint8_t word;
    uint8_t place; /* in the key */
} pz_field_group;

/* A plain value that owns nothing. */
typedef struct pz_packing {
    uint64_t size; /* one more than the highest key; 0 if the states cannot be packed */

    /* Private. */
    size_t state_size, word_count;
    bool has_avx2;
    uint64_t start[PZ_MOST_PACKED_WORDS];
    /* The bits in which some state differs from the start, and the state's other bits. */
    uint64_t varying[PZ_MOST_PACKED_WORDS], fixed[PZ_MOST_PACKED_WORDS];
    uint64_t scatter; /* the bits of a key that also pick its cache line */
    size_t group_count;
    pz_field_group groups[PZ_MOST_FIELD_GROUPS];
} pz_packing;

/* Gives a key to `start`. `cpu` holds PZ_CPU_ flags. */
void pz_packing_init(pz_packing *packing, const void *start, size_t state_size, uint32_t cpu);

/* Gives keys to these states as well. That may change the keys of all others. */
void pz_packing_widen(pz_packing *packing, const void *states, size_t count);

/* Whether `wider`, a widened copy of `packing`, has left its keys as they were. */
bool pz_packing_keeps_keys(const pz_packing *packing, const pz_packing *wider);

/* The key of each state, or PZ_OUTLIER. Returns whether all have keys. The packing's size must not
 * be 0. [any thread] */
bool pz_packing_pack(const pz_packing *packing, const void *states, size_t count, uint64_t *keys);

/* `states` needs room for a whole number of words for each state. */
void pz_packing_unpack(const pz_packing *packing, const uint64_t *keys, size_t count, void *states);

#endif
