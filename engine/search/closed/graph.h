/* The states that a search has reached, each with its estimate and the cheapest known path to it.
 */
#ifndef PZ_SEARCH_CLOSED_GRAPH_H
#define PZ_SEARCH_CLOSED_GRAPH_H

#include "search/closed/store.h"
#include "search/heuristics/evaluator.h"

#include <puzzle/ext/guidance.h>

#define PZ_UNREACHED UINT64_MAX

#define PZ_ESTIMATE_BITS 61
/* A node's estimate if it is a dead end. Any other is cut to below this, and stays admissible. */
#define PZ_HOPELESS (((uint64_t)1 << PZ_ESTIMATE_BITS) - 1)

typedef struct pz_node {
    pz_cost cost; /* of the path through `parent`, when it was found */
    uint64_t estimate : PZ_ESTIMATE_BITS;
    uint64_t goal : 1;
    uint64_t closed : 1;  /* expanded or dropped at this cost */
    uint64_t visited : 1; /* by the current depth-first pass, at this cost */
    pz_id parent;         /* PZ_NO_ID in a root */
    uint32_t via; /* the move from the parent; in a partition of a graph, the parent's partition */
} pz_node;

static inline uint64_t pz_node_estimate(pz_cost left)
{
    return left < PZ_HOPELESS ? left : left == PZ_DEAD_END ? PZ_HOPELESS : PZ_HOPELESS - 1;
}

/* Makes it a node to which no path is known. Member by member: compilers put a struct with
 * bit-fields together on the stack, and the processor stalls on reading that back. */
static inline void pz_node_init(pz_node *node, bool goal, pz_cost left)
{
    node->cost = PZ_UNREACHED;
    node->estimate = pz_node_estimate(left) & PZ_HOPELESS;
    node->goal = goal;
    node->closed = node->visited = false;
    node->parent = PZ_NO_ID;
    node->via = 0;
}

/* Improves on the estimate of a state. */
typedef pz_cost pz_refiner(const void *context, const void *state, pz_cost estimate);

typedef struct pz_graph {
    pz_search *search;
    pz_space space;
    unsigned flags; /* pz_graph_flags */
    pz_store store;
    pz_node *nodes; /* by id; they move when a node is expanded */
    size_t capacity;
    bool may_rank; /* the store may yet change from hashing to ranks */

    pz_evaluator evaluator;
    const pz_guidance *guidance; /* or NULL */
    pz_refiner *refiner;         /* or NULL */
    const void *refiner_context;
    void *scratch; /* for estimates; borrowed */

    /* What the last expansion made. */
    pz_id expanded; /* the parent whose children are relaxed */
    pz_successors successors;
    pz_id *children;

    pz_meter meter;
    uint64_t expanded_before; /* what the statistics said when the graph was opened */
    pz_cost max_cost;
    bool cut_off;        /* a path was left out since it cannot reach a goal within `max_cost` */
    bool missed_cheaper; /* a closed node was not given a cheaper path that turned up */
} pz_graph;

enum pz_graph_flags {
    PZ_GRAPH_GUIDED = 1 << 0, /* estimates come from the evaluator, and are not all 0 */
    PZ_GRAPH_HASHED = 1 << 1, /* whatever search.store says */
    PZ_GRAPH_GUESSES = 1 << 2 /* take the game's guidance, if it has any */
};

/* Where a function below fails, the query's error is set or its budget has stopped. */

/* For pz_strategy.lacks: what an evaluator and the store need. */
const char *pz_guided_graph_lacks(const pz_search *search);
/* The same, where the game's guidance will do in place of estimates. */
const char *pz_guessing_graph_lacks(const pz_search *search);

/* An empty graph, which must stay where it is. Closing is safe either way. */
bool pz_graph_open(pz_graph *graph, pz_search *search, const pz_space *space, unsigned flags);
void pz_graph_close(pz_graph *graph);

/* An empty graph that hashes, and borrows the other's evaluator. It has no buffers, so it cannot
 * expand, and whoever adds to it sets its `scratch`. */
pz_graph pz_graph_like(const pz_graph *other);

/* Frees the nodes, which then do not count as stored. */
void pz_graph_clear(pz_graph *graph);

/* Adds a state at no cost. The first has the id PZ_START. */
#define PZ_START ((pz_id)0)
bool pz_graph_add_root(pz_graph *graph, const void *state, pz_id *id);

/* Opens a graph of the search's own space, with its start as PZ_START. False if that settles the
 * search already, as `*status` says: it failed, or the start is a dead end. */
bool pz_graph_begin(pz_graph *graph, pz_search *search, unsigned flags, pz_status *status);

/* Makes the node's successors, and gives each a node, which is unreached if it is new. */
bool pz_graph_expand(pz_graph *graph, pz_id id);

/* Gives the id of each of `count` states, and a node that is unreached to each that is new. */
bool pz_graph_add(pz_graph *graph, const void *states, size_t count, pz_id *ids);

/* The same, but the caller must fill in the new nodes. */
bool pz_graph_number(pz_graph *graph, const void *states, size_t count, pz_id *ids);

/* Puts the successors of any state in `successors`, and counts the expansion. It makes no nodes. */
bool pz_graph_generate(pz_graph *graph, const void *state);

/* Asks the cache for a node and its state. `id` may be PZ_NO_ID. */
static inline void pz_graph_prefetch(const pz_graph *graph, pz_id id)
{
    if (id == PZ_NO_ID)
        return;
    __builtin_prefetch(&graph->nodes[id]);
    __builtin_prefetch(pz_store_state(&graph->store, id));
}

/* `cost`, for a path to the node. PZ_UNREACHED if the node is a dead end, or if its estimate puts
 * every solution on that path beyond `max_cost`. */
static inline pz_cost pz_graph_useful_cost(pz_graph *graph, pz_id id, pz_cost cost)
{
    const pz_node *node = &graph->nodes[id];
    if (node->estimate == PZ_HOPELESS)
        return PZ_UNREACHED;
    if (cost <= graph->max_cost && node->estimate <= graph->max_cost - cost)
        return cost;
    graph->cut_off |= node->cost == PZ_UNREACHED;
    return PZ_UNREACHED;
}

/* Takes a path to the node if it is useful and the cheapest so far, and opens the node again. */
static inline bool pz_graph_take_path(pz_graph *graph, pz_id id, pz_cost cost, pz_id parent,
                                      uint32_t via)
{
    pz_node *node = &graph->nodes[id];
    if (cost >= node->cost || pz_graph_useful_cost(graph, id, cost) == PZ_UNREACHED)
        return false;
    node->cost = cost;
    node->parent = parent;
    node->via = via;
    if (node->closed || node->visited) /* a write would hold up the next read of the estimate */
        node->closed = node->visited = false;
    return true;
}

/* Those two for the path to the last expansion's child number `index`. */
static inline pz_cost pz_graph_child_cost(pz_graph *graph, size_t index)
{
    pz_cost cost = graph->nodes[graph->expanded].cost + graph->successors.steps[index].cost;
    return pz_graph_useful_cost(graph, graph->children[index], cost);
}

static inline bool pz_graph_relax(pz_graph *graph, size_t index)
{
    pz_step step = graph->successors.steps[index];
    return pz_graph_take_path(graph, graph->children[index],
                              graph->nodes[graph->expanded].cost + step.cost, graph->expanded,
                              step.move);
}

/* The same for a search that never reopens a node: a closed child is left as it is. */
static inline bool pz_graph_relax_open(pz_graph *graph, size_t index)
{
    const pz_node *child = &graph->nodes[graph->children[index]];
    if (!child->closed)
        return pz_graph_relax(graph, index);
    graph->missed_cheaper |= pz_graph_child_cost(graph, index) < child->cost;
    return false;
}

/* Does that, and says whether the child is open, by this path or an earlier one. */
static inline bool pz_graph_consider(pz_graph *graph, size_t index)
{
    const pz_node *child = &graph->nodes[graph->children[index]];
    pz_graph_relax_open(graph, index);
    return !child->closed && child->estimate != PZ_HOPELESS && child->cost != PZ_UNREACHED;
}

/* How far the node seems from a goal, below PZ_HOPELESS: by the guidance, or else its estimate. */
uint64_t pz_graph_guess(const pz_graph *graph, pz_id id);

/* Passes the estimate of every node through `refiner`, now and as nodes are added. */
bool pz_graph_refine(pz_graph *graph, pz_refiner *refiner, const void *context);

/* Lets the evaluator improve. If it does, every node is estimated anew, and `*changed` is set. */
bool pz_graph_review(pz_graph *graph, bool *changed);

/* Does the same to a graph that is like `other`, whose evaluator has improved. */
bool pz_graph_follow(pz_graph *graph, const pz_graph *other);

/* Replaces `path` with the path to `id`. Its cost is at most the node's. */
bool pz_graph_path_to(const pz_graph *graph, pz_id id, pz_path *path);

/* The same for the result's path. */
bool pz_graph_trace(const pz_graph *graph, pz_id id);

/* Makes the path to `goal` the result's solution, at what it really costs. */
pz_status pz_graph_solved(const pz_graph *graph, pz_id goal);

/* The status of a search that has left no node untried, and found no goal. */
pz_status pz_graph_exhausted(const pz_graph *graph);

#endif
