/* Finds the name that a misspelt word was meant to be. */
#ifndef PZ_SUPPORT_SPELLING_H
#define PZ_SUPPORT_SPELLING_H

#include "support/error.h"

#define PZ_SPELLING_LONGEST 48

typedef struct pz_spelling {
    const char *word;
    char nearest[PZ_SPELLING_LONGEST + 1]; /* empty while no name is close */
    size_t distance;
} pz_spelling;

static inline pz_spelling pz_spelling_of(const char *word)
{
    return (pz_spelling){ .word = word };
}

void pz_spelling_consider(pz_spelling *spelling, const char *name);

/* Appends `; did you mean "name"?` to the message, if a name was close. Returns whether one was. */
bool pz_spelling_suggest(const pz_spelling *spelling, pz_error *error);

#endif
