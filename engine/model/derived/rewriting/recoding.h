/* Gives a task a variable for each of some groups of facts, in place of the variables that hold
 * those facts. Rules in another encoding then have the same structure as in the usual one. */
#ifndef PZ_MODEL_DERIVED_REWRITING_RECODING_H
#define PZ_MODEL_DERIVED_REWRITING_RECODING_H

#include "model/derived/rewriting/groups.h"

typedef enum pz_recoding_kind {
    PZ_MERGE_FLAGS, /* of which exactly one is set */
    PZ_TAKE_DUAL    /* from where each sliding piece is, to what lies in each place */
} pz_recoding_kind;

typedef struct pz_recoding {
    const pz_task *from;
    pz_task *task;     /* its actions keep their origins; NULL if nothing was recoded */
    pz_groups groups;  /* group i is variable i of the new task */
    uint32_t *renamed; /* the new variable for each old one; PZ_NONE where groups replace it */
    pz_arena arena;
} pz_recoding;

/* It uses groups that hold in `state`. If memory runs out, none. */
void pz_recoding_init(pz_recoding *recoding, pz_recoding_kind kind, const pz_task *task,
                      const uint64_t *state);
void pz_recoding_free(pz_recoding *recoding);

/* Changes a state of `from` in place. False if the groups do not hold in it, so that it has no
 * counterpart. */
bool pz_recode(const pz_recoding *recoding, uint64_t *state);

#endif
