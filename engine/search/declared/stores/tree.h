/* The cheapest known paths from some roots to the states of a task. States are expanded in batches,
 * so that many cache misses are under way at once. Under a symmetry, one state stands for its
 * orbit.
 *
 * A function that fails has stopped the budget. */
#ifndef PZ_SEARCH_DECLARED_STORES_TREE_H
#define PZ_SEARCH_DECLARED_STORES_TREE_H

#include "model/derived/fanout.h"
#include "model/derived/move_pruning.h"
#include "model/derived/orbits.h"
#include "search/declared/stores/state_set.h"
#include "search/open/open_list.h"

#define PZ_EXHAUSTED UINT64_MAX
#define PZ_CACHED_STATES (1 << 16) /* about so many fit in the nearer caches */

typedef PZ_ARRAY(uint64_t) pz_states; /* end to end; the count is of words */

typedef struct pz_tree_link {
    pz_id parent;    /* PZ_NO_ID for a root */
    uint32_t action; /* the number of actions for a root */
} pz_tree_link;

typedef struct pz_tree {
    const pz_task *task;
    /* Each of these is optional. */
    const pz_orbits *orbits;
    const pz_fanout *fanout;
    const pz_move_pruning *pruning; /* only once pz_tree_is_worth_pruning */

    pz_state_set store;
    pz_tree_link *links;
    pz_cost *costs; /* NULL in a layered tree */
    bool layered;   /* all moves cost the same and all roots 0, so ids are in order of cost */

    /* The states that the last call has found, or found a cheaper way to. */
    pz_id *reached;
    uint64_t *children; /* copies of them, end to end */
    size_t reached_count;
    size_t expanded, generated; /* by the last call */

    /* For pz_tree_advance. */
    pz_open_list open;
    pz_id next; /* in a layered tree, the first that is not expanded; else only their number */

    PZ_ARRAY(pz_id) layer_ends; /* in a layered tree, up to that of the layer of `next` */

    /* Private. */
    pz_budget *budget;
    size_t link_capacity, cost_capacity, child_count;
    pz_id *ids;
    pz_tree_link *steps;
    uint32_t *legal;
} pz_tree;

/* Freeing is safe either way, and on a zeroed tree. */
bool pz_tree_init(pz_tree *tree, const pz_task *task, bool layered, pz_budget *budget);
void pz_tree_free(pz_tree *tree);

/* Has a tree that outlives a case work on the budget of another. */
void pz_tree_lend(pz_tree *tree, pz_budget *budget);

static inline const uint64_t *pz_tree_state(const pz_tree *tree, pz_id id)
{
    return tree->store.states + id * tree->store.words;
}

pz_cost pz_tree_cost(const pz_tree *tree, pz_id id);

/* These two queue nothing. */
bool pz_tree_add_root(pz_tree *tree, const uint64_t *state, pz_cost cost);
bool pz_tree_expand(pz_tree *tree, pz_id id);

/* The work of the last call, in rough nanoseconds. */
static inline uint64_t pz_tree_work(const pz_tree *tree)
{
    size_t per_child = (tree->store.count < PZ_CACHED_STATES ? 12 : 32) + 6 * tree->task->words +
                       (tree->layered ? 0 : 30) + (tree->orbits ? pz_orbits_work(tree->orbits) : 0);
    return tree->task->action_matcher.work * (tree->expanded + 1) + per_child * tree->generated;
}

/* The rest is Dijkstra's algorithm. */

/* Whether move pruning is sound here, and the tree is large enough to pay for deriving it. */
bool pz_tree_is_worth_pruning(const pz_tree *tree);

/* Queues the states that were just reached. */
bool pz_tree_queue(pz_tree *tree);

/* No state that waits to be expanded costs less than this. PZ_EXHAUSTED if none waits. */
static inline pz_cost pz_tree_top(const pz_tree *tree)
{
    if (!tree->layered)
        return pz_open_list_least(&tree->open);
    return tree->next < tree->store.count ? (tree->layer_ends.count - 1) * tree->task->least_cost
                                          : PZ_EXHAUSTED;
}

/* Makes room for a call of pz_tree_advance, which then fails only if the queue cannot grow. */
bool pz_tree_reserve(pz_tree *tree);

/* Expands some of the cheapest states that wait, and queues those that they reach. */
bool pz_tree_advance(pz_tree *tree);

#endif
