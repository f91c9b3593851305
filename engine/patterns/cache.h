/* Tables on disk, one file a plan. Trouble here is a warning on the case, never an error. */
#ifndef PZ_PATTERNS_CACHE_H
#define PZ_PATTERNS_CACHE_H

#include "patterns/shelf.h"

bool pz_cache_has(const char *folder, const pz_shelf *shelf);

/* Reads the tables of the shelf's stock. False, with nonsense in them, if the file is absent or
 * damaged or the case's budget stopped. */
bool pz_cache_load(const char *folder, const pz_shelf *shelf, pz_case *puzzle);

void pz_cache_save(const char *folder, const pz_shelf *shelf, pz_case *puzzle);

#endif
