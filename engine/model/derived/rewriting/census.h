/* Where no action changes how many variables of one size have some value, a goal that places all of
 * those pieces also says that no other variable has that value. Stating so lets a search go back
 * from the goals, and shows which facts a solution must get rid of. */
#ifndef PZ_MODEL_DERIVED_REWRITING_CENSUS_H
#define PZ_MODEL_DERIVED_REWRITING_CENSUS_H

#include "model/task.h"

#define PZ_MOST_COUNTED 16

typedef struct pz_piece_count {
    uint32_t size, value; /* of the variables */
    uint32_t count;
} pz_piece_count;

typedef struct pz_census {
    pz_task *task; /* with the same states and actions; NULL if no goal gained anything */
    pz_piece_count counts[PZ_MOST_COUNTED];
    size_t count;
} pz_census;

/* Counts the pieces in `state`. If memory runs out, none. Free the task with pz_task_free. */
void pz_census_init(pz_census *census, const pz_task *task, const uint64_t *state);

/* Whether the goals of the new task are right for all that this state leads to. */
bool pz_census_fits(const pz_census *census, const uint64_t *state);

#endif
