#include "patterns/tables.h"

struct pz_tables {
    pz_memory *memory;
};

pz_tables *pz_tables_new(pz_memory *memory)
{
    pz_tables *tables = pz_memory_alloc(memory, 1, sizeof *tables);
    if (tables)
        tables->memory = memory;
    return tables;
}

void pz_tables_free(pz_tables *tables)
{
    pz_memory_free(tables);
}
