/* The rules of a game that reads them from a file. Its levels share them. */
#ifndef PZ_HOST_RULES_H
#define PZ_HOST_RULES_H

#include "host/case.h"

typedef struct pz_rules {
    pz_setup setup;        /* for the levels that are played by these rules */
    const void *data;      /* the plugin's own */
    pz_case *owner;        /* of that memory; its origin has the text, and it has any warnings */
    uint64_t fingerprint;  /* of the text */
    atomic_size_t holders; /* see pz_rules_hold */
} pz_rules;

struct pz_source;

/* Each has the game of `base` read its rules, and returns them held once, or NULL on failure.
 * `base` has no rules of its own, and outlives these. */
pz_rules *pz_rules_read(const pz_setup *base, struct pz_source *source, pz_error *error);
pz_rules *pz_rules_from_file(const pz_setup *base, const char *path, pz_error *error);
pz_rules *pz_rules_from_text(const pz_setup *base, pz_span text, pz_error *error);

#endif
