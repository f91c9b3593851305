/* Rules often leave unsaid what is true anyway, as that the cell which a variable names is the
 * blank. Mutexes show it. Actions then require each implied value that they use or overwrite, and
 * goals each that is implied. A variable of which every test is implied by the others is dropped.
 */
#ifndef PZ_MODEL_DERIVED_REWRITING_IMPLICATIONS_H
#define PZ_MODEL_DERIVED_REWRITING_IMPLICATIONS_H

#include "model/derived/mutexes.h"

typedef struct pz_implications {
    pz_mutexes *mutexes; /* or NULL; guards.h uses them too */
    /* Its actions keep their origins, and a dropped variable has one value. NULL if nothing is
     * gained. */
    pz_task *task;
    size_t added, dropped; /* conditions and variables */
} pz_implications;

/* If memory runs out, nothing is gained. */
void pz_implications_init(pz_implications *implications, const pz_task *task,
                          const uint64_t *state);
void pz_implications_free(pz_implications *implications);

/* Changes a state of the first task in place. False if the mutexes do not hold in it. */
bool pz_implications_translate(const pz_implications *implications, uint64_t *state);

#endif
