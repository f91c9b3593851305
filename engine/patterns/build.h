/* From a plan to its finished tables: laid out, then read from the cache or filled. */
#ifndef PZ_PATTERNS_BUILD_H
#define PZ_PATTERNS_BUILD_H

#include "patterns/cache_slot.h"

/* What is wrong with a layout that a plugin made, or NULL. */
const char *pz_layout_fault(const pz_layout *layout);

/* Makes the held slot of plan `number` ready, or waits while another thread does. If the plan does
 * not fit in memory, it stays unready and that is no failure. False if the query's budget stopped
 * or its error is set. `cache` is a folder, or empty. */
bool pz_cache_slot_build(pz_tables *tables, pz_cache_slot *slot, const pz_abstraction *abstraction,
                         size_t number, pz_query query, const char *cache);

#endif
