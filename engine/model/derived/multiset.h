/* Where the variables of one size only pass their values among themselves, a start can reach only
 * the goal states that have the same values, each as often; and where all actions are permutations,
 * only those with the same pieces. A goal that leaves many of those variables open may then have
 * few enough such states to search back from. */
#ifndef PZ_MODEL_DERIVED_MULTISET_H
#define PZ_MODEL_DERIVED_MULTISET_H

#include "model/derived/pieces.h"
#include "model/reverse.h"

#define PZ_MOST_TALLIED 64

typedef struct pz_multiset {
    const pz_task *task;
    uint32_t size;                    /* of the variables; 0 if there is no multiset */
    uint16_t counts[PZ_MOST_TALLIED]; /* by value */

    bool has_pieces;
    pz_pieces pieces;
    pz_piece_name names[PZ_MOST_PLACES]; /* in order */
    pz_arena arena;
} pz_multiset;

/* That of `state`, if it leaves far fewer goal states, and at most PZ_MOST_GOAL_STATES. */
void pz_multiset_init(pz_multiset *multiset, const pz_task *task, const uint64_t *state);
void pz_multiset_free(pz_multiset *multiset);

bool pz_multiset_holds(const pz_multiset *multiset, const uint64_t *state);

/* As pz_task_list_goals, but only those in which it holds. A state may be listed twice. */
bool pz_multiset_list_goals(const pz_multiset *multiset, size_t most, pz_state_list *goals);

#endif
