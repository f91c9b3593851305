/* Rules that are written cell by cell show the player's avatar as one of the values of a cell. If
 * it always leaves the same value behind in a cell, its place becomes a variable of its own, and
 * the cell that it stands on has that value. Walks and tours can then follow it. */
#ifndef PZ_MODEL_DERIVED_REWRITING_AVATAR_H
#define PZ_MODEL_DERIVED_REWRITING_AVATAR_H

#include "model/derived/rewriting/groups.h"

/* The new variable is the last, and its values are the members of the group. */
typedef struct pz_avatar {
    const pz_task *from;
    pz_task *task; /* its actions keep their origins; NULL if there is no avatar */
    pz_group group;
    uint32_t *member_at; /* by variable, or PZ_NONE */
    uint32_t *floors;    /* by member: the value that the avatar leaves behind */
    pz_arena arena;
} pz_avatar;

/* It looks for one that is in one cell in `state`. If memory runs out, it finds none. */
void pz_avatar_init(pz_avatar *avatar, const pz_task *task, const uint64_t *state);
void pz_avatar_free(pz_avatar *avatar);

/* Changes a state of `from` in place. False unless the avatar is in exactly one cell. */
bool pz_avatar_translate(const pz_avatar *avatar, uint64_t *state);

#endif
