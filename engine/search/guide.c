#include "search/guide.h"

/* A stored node, in the units of pz_patterns.due. */
enum { EFFORT_PER_NODE = 10 };

static uint64_t effort(const pz_search *search)
{
    return search->result->statistics.expanded * EFFORT_PER_NODE;
}

static struct pz_tables *usable_tables(const pz_search *search)
{
    return search->settings->patterns ? search->tables : NULL;
}

const char *pz_guide_lacks(const pz_search *search)
{
    if (pz_space_extension(&search->space, PZ_EXT_HEURISTIC))
        return NULL;
    if (usable_tables(search) && pz_space_extension(&search->space, PZ_EXT_ABSTRACTION))
        return NULL;
    return "the heuristic extension";
}

bool pz_guide_open(pz_guide *guide, const pz_search *search)
{
    *guide = (pz_guide){ .level = search->space.level,
                         .heuristic = pz_space_extension(&search->space, PZ_EXT_HEURISTIC) };
    if (search->space.puzzle->error.code != PZ_EXIT_OK)
        return false;
    guide->open = true;
    return pz_patterns_open(&guide->patterns, usable_tables(search), &search->space,
                            search->settings->table_cache);
}

void pz_guide_close(pz_guide *guide, const pz_search *search)
{
    if (guide->open)
        pz_patterns_close(&guide->patterns, effort(search));
    *guide = (pz_guide){ 0 };
}

bool pz_guide_review(pz_guide *guide, const pz_search *search)
{
    if (!guide->open || effort(search) < guide->patterns.due)
        return true;
    return pz_patterns_improve(&guide->patterns, effort(search));
}
