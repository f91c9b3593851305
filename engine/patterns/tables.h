/* Pattern databases, shared by the cases of a run. A search reaches them through patterns.h. */
#ifndef PZ_PATTERNS_TABLES_H
#define PZ_PATTERNS_TABLES_H

#include "support/memory.h"

typedef struct pz_tables pz_tables;

/* NULL if memory ran out. */
pz_tables *pz_tables_new(pz_memory *memory);
void pz_tables_free(pz_tables *tables);

#endif
