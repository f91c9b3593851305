/* The folder that `engine new` writes: a small game that builds and passes its test. */
#ifndef PZ_SCAFFOLD_SCAFFOLD_H
#define PZ_SCAFFOLD_SCAFFOLD_H

#include "support/error.h"

/* Makes the folder `name` in the working directory, whole or not at all. It refuses a name that is
 * not fit for a game, and one that anything there already has. */
bool pz_scaffold_write(const char *name, pz_error *error);

#endif
