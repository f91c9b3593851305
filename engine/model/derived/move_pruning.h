/* Pairs of actions that a search need not take one after the other.
 *
 * Order paths by cost, then length, then the numbers of their actions. A pair is ruled out only if
 * a sequence that comes earlier has the same result wherever the pair is legal. So the first
 * optimal path holds no such pair (Burch and Holte, 2012). A search that drops a path for
 * reaching a known state must meet paths in that same order. */
#ifndef PZ_MODEL_DERIVED_MOVE_PRUNING_H
#define PZ_MODEL_DERIVED_MOVE_PRUNING_H

#include "model/task.h"

#include <puzzle/bits.h>

typedef struct pz_move_pruning {
    /* For each action, and last for none: the set of actions that may follow. NULL rules nothing
     * out. Free it with pz_memory_free. */
    uint64_t *followers;
    uint64_t *commuting; /* for each action, in the same block */
    size_t pairs_ruled_out;
} pz_move_pruning;

pz_move_pruning pz_move_pruning_derive(const pz_task *task);

/* As `among` for pz_task_legal_among. */
static inline const uint64_t *pz_followers(const pz_move_pruning *pruning, const pz_task *task,
                                           size_t previous)
{
    return pruning->followers ? pruning->followers + previous * pz_action_words(task) : NULL;
}

/* The set of actions that neither write what this one uses, nor use what it writes; or NULL. */
static inline const uint64_t *pz_commuting(const pz_move_pruning *pruning, const pz_task *task,
                                           size_t action)
{
    return pruning->followers ? pruning->commuting + action * pz_action_words(task) : NULL;
}

static inline bool pz_may_follow(const pz_move_pruning *pruning, const pz_task *task,
                                 size_t previous, size_t action)
{
    return !pruning->followers || pz_bit_test(pz_followers(pruning, task, previous), action);
}

#endif
