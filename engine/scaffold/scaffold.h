/* The folder that `engine new` writes: a small plugin that builds and passes its test. */
#ifndef PZ_SCAFFOLD_SCAFFOLD_H
#define PZ_SCAFFOLD_SCAFFOLD_H

#include "support/error.h"

typedef enum pz_starter {
    PZ_STARTER_CALLBACKS,
    PZ_STARTER_DECLARED,
    PZ_STARTER_STRATEGY,
    PZ_STARTER_HEURISTIC
} pz_starter;

/* By pz_starter; ends with NULL. */
extern const char *const pz_starter_names[];

/* Makes the folder `name` in the working directory, whole or not at all. It refuses a name that is
 * not fit for a plugin, and one that anything there already has. */
bool pz_scaffold_write(pz_starter kind, const char *name, pz_error *error);

#endif
