/* Comparing words, with and without regard to letter case. */
#ifndef TOWER_SPELLING_H
#define TOWER_SPELLING_H

#include <puzzle/host.h>
#include <string.h>

static inline pz_span span_of(const char *text)
{
    return (pz_span){ text, strlen(text) };
}

static inline bool same_spelling(pz_span first, pz_span second)
{
    return first.length == second.length && memcmp(first.text, second.text, first.length) == 0;
}

/* Knows the Latin, Greek and Cyrillic alphabets, in UTF-8, whatever the locale. */
bool tower_same_but_for_case(pz_span first, pz_span second);

#endif
