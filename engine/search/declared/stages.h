/* Which derivation a start gets: none while the searches are short, then one that it shares with
 * other starts, or else one of its own. [any thread] */
#ifndef PZ_SEARCH_DECLARED_STAGES_H
#define PZ_SEARCH_DECLARED_STAGES_H

#include "model/ruleset.h"
#include "search/strategy.h"

typedef struct pz_stages pz_stages;

/* NULL if memory ran out. All its starts must be of one ruleset. */
pz_stages *pz_stages_new(pz_memory *memory);
void pz_stages_free(pz_stages *self);

/* `state` is of the ruleset's task, and no goal. The path is in declared operators. */
pz_status pz_stages_solve(pz_stages *self, pz_search *search, const pz_ruleset *ruleset,
                          const uint64_t *state);

/* Adds a line for each thing that was derived. */
void pz_stages_report(pz_stages *self, pz_text *lines);

#endif
