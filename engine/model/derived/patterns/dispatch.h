/* Successors without matching. Where every action needs the hub in one place, as a slide needs the
 * blank, the last action tells where that is. Each place has a few probes: a probe reads one
 * variable, whose value picks the only action that may be legal. */
#ifndef PZ_MODEL_DERIVED_PATTERNS_DISPATCH_H
#define PZ_MODEL_DERIVED_PATTERNS_DISPATCH_H

#include "model/derived/patterns/index_changes.h"

#define PZ_MOST_PROBES 8
#define PZ_MOST_DISPATCH_WORDS 4

typedef struct pz_probe {
    pz_field field;
    uint32_t first_entry; /* the others follow, by value */
} pz_probe;

typedef uint16_t pz_probe_list __attribute__((vector_size(PZ_MOST_PROBES * sizeof(uint16_t))));

/* What the value of a probe leads to. */
typedef struct pz_dispatch_entry {
    pz_probe_list next; /* without the probe that would undo the action */
    uint32_t next_count;
    uint32_t cost, origin;
} pz_dispatch_entry;

typedef struct pz_dispatch {
    const pz_factor *hub; /* NULL if the task does not suit */
    pz_probe *probes;
    /* Those of the probes, and then one for a start at each member of the hub. */
    pz_dispatch_entry *entries;
    size_t first_start;

    /* By entry: three states, of the bits to test, their values, and the bits to flip. */
    uint64_t *effects;
    pz_index_quad *changes; /* by entry */
    pz_arena arena;
} pz_dispatch;

/* `weights` and `quads` are as for pz_index_changes_init. If memory runs out, the task does not
 * suit. Free the arena either way. */
void pz_dispatch_init(pz_dispatch *dispatch, const pz_factors *factors, const pz_indices *weights,
                      size_t quads);

/* Applies the entry that a probe picks, and writes its number. False if it is not legal. */
PZ_BY_WORDS bool pz_dispatch_apply(const pz_dispatch *dispatch, size_t probe, const uint64_t *from,
                                   uint64_t *restrict to, uint32_t *entry, size_t words)
{
    pz_field field = dispatch->probes[probe].field;
    *entry = dispatch->probes[probe].first_entry +
             (uint32_t)(from[words == 1 ? 0 : field.word] >> field.shift & field.mask);
    const uint64_t *tested = dispatch->effects + 3 * words * *entry;
    uint64_t wrong = 0;
    for (size_t word = 0; word < words; word++) {
        wrong |= (from[word] & tested[word]) ^ tested[words + word];
        to[word] = from[word] ^ tested[2 * words + word];
    }
    return wrong == 0;
}

#endif
