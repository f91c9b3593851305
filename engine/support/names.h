/* Names as people type them: letter case does not matter, and '-' is the same as '_'. */
#ifndef PZ_SUPPORT_NAMES_H
#define PZ_SUPPORT_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/* A list that ends with NULL. */
#define PZ_NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

bool pz_names_match(const char *a, const char *b);

/* `list` ends with NULL, or is NULL. */
bool pz_name_is_among(const char *name, const char *const *list);

#endif
