/* A graph whose states are shared out among partitions by hash. It starts whole, as its own only
 * partition, so that a short search pays nothing. */
#ifndef PZ_SEARCH_PARALLEL_PARTITIONS_H
#define PZ_SEARCH_PARALLEL_PARTITIONS_H

#include "search/parallel/exchange.h"
#include "search/pruning/dominance_table.h"

typedef struct pz_node_ref {
    uint32_t partition; /* among those of all processes */
    pz_id id;
} pz_node_ref;

/* A path to a state, as it travels to the state's owner. */
typedef struct pz_arrival {
    pz_cost cost;
    pz_id parent;          /* PZ_NO_ID in a root */
    uint32_t via;          /* as in pz_node */
    unsigned char state[]; /* padded to 8 bytes */
} pz_arrival;

static inline size_t pz_arrival_size(size_t state_size)
{
    return sizeof(pz_arrival) +
           (state_size + sizeof(pz_cost) - 1) / sizeof(pz_cost) * sizeof(pz_cost);
}

typedef struct pz_partition {
    pz_graph graph;
    pz_dominance_table dominance;
} pz_partition;

/* Closes the `count` nodes, and keeps in the list those that were open and are not dominated. A
 * failure stops the budget. */
bool pz_partition_close_nodes(pz_partition *partition, pz_id *ids, size_t count, size_t *kept);

/* It must stay where it is. */
typedef struct pz_partitions {
    /* The caller opens its graph, and any dominance table. After the split it has no nodes, but
     * still owns the evaluator, and has the buffers for work outside supersteps. */
    pz_partition whole;

    pz_partition *local;   /* this process's */
    unsigned first, count; /* the number of the first among all, and how many there are */
    pz_node_ref start;     /* the first root */

    /* Private. NULL until the split. */
    pz_exchange *exchange;
    unsigned char *trail; /* room for two arrivals */
} pz_partitions;

/* Where a function below fails, the query's error is set or its budget has stopped. */

/* For one that is zeroed. */
static inline void pz_partitions_init(pz_partitions *self)
{
    self->local = &self->whole;
    self->first = 0;
    self->count = 1;
}

void pz_partitions_close(pz_partitions *self);

/* Moves each node to its owner. Ids change, and stores hash from then on. Where other processes
 * take part, each brings just the same roots, and only there may the graph have a dominance table.
 * On failure it stays whole. */
bool pz_partitions_split(pz_partitions *self, pz_exchange *exchange);

PZ_SPECIALISED unsigned pz_partitions_owner(const pz_partitions *self, const void *state,
                                            size_t size)
{
    return self->exchange ? pz_exchange_owner(self->exchange, state, size) : 0;
}

/* What a child of this partition's node keeps as `via`, if it was reached by that move. */
static inline uint32_t pz_partitions_via(const pz_partitions *self, unsigned partition,
                                         pz_move move)
{
    return self->exchange ? self->first + partition : move;
}

/* As pz_graph_review, for all of them. */
bool pz_partitions_review(pz_partitions *self, bool *changed);

/* Whether any has left a path out; see pz_graph. */
bool pz_partitions_cut_off(const pz_partitions *self);

/* Makes the path to a node the result's path. Every process must call it. */
bool pz_partitions_trace(pz_partitions *self, pz_node_ref node);

/* For a graph of predecessors. Adds to the result's path the moves from a node to its root.
 * `buffer` has room for the successors of a state. */
bool pz_partitions_trace_back(pz_partitions *self, pz_node_ref node, pz_successors *buffer);

/* The rest is for partitions that all lie in this process. */

/* As pz_graph_expand. The successors and their ids are left in the whole graph's buffers. */
bool pz_partitions_expand(pz_partitions *self, pz_node_ref node);

static inline pz_node_ref pz_partitions_child(const pz_partitions *self, size_t index)
{
    const pz_graph *whole = &self->whole.graph;
    const void *state = pz_successor_state(&whole->successors, index);
    return (pz_node_ref){ pz_partitions_owner(self, state, whole->successors.state_size),
                          whole->children[index] };
}

static inline pz_node *pz_partitions_node(const pz_partitions *self, pz_node_ref node)
{
    return &self->local[node.partition].graph.nodes[node.id];
}

#endif
