#include "patterns/patterns.h"

bool pz_patterns_open(pz_patterns *patterns, pz_tables *tables, const pz_space *space,
                      const char *cache)
{
    *patterns = (pz_patterns){ .due = UINT64_MAX, .space = space, .tables = tables, .cache = cache };
    return true;
}

bool pz_patterns_improve(pz_patterns *patterns, uint64_t effort)
{
    patterns->reported = effort;
    return true;
}

pz_cost pz_patterns_estimate(const pz_patterns *patterns, const void *state)
{
    (void)patterns, (void)state;
    return 0;
}

void pz_patterns_close(pz_patterns *patterns, uint64_t effort)
{
    patterns->reported = effort;
}
