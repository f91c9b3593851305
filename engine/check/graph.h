/* The part of a state space that the check has seen: all of it, if it is small. Private to this
 * folder.
 *
 * A graph is first grown, then measured. From then on each node has bounds on its cost left, which
 * meet if the graph is complete. A promise counts as broken only if the bounds prove it. */
#ifndef PZ_CHECK_GRAPH_H
#define PZ_CHECK_GRAPH_H

#include "check/checker.h"

#include <puzzle/ext/heuristic.h>

/* As a bound: no goal is known (`upper`), or there is none (`lower`). */
#define PZ_NO_WAY UINT64_MAX

typedef struct pz_vertex {
    pz_cost lower, upper;
    uint32_t first_edge, edge_count;
    uint32_t first_arrival; /* in `arrivals`, up to that of the next node */
    /* The last move of the shortest known way here. In a macro game, `parent` is instead a node of
     * the core graph that this one stands for. */
    pz_id parent;
    pz_move move;
    uint32_t depth;
    bool goal, expanded;
} pz_vertex;

typedef struct pz_edge {
    pz_cost cost;
    pz_move move;
    pz_id from, to;
} pz_edge;

/* A successor buffer that tests whatever fills it. */
typedef struct pz_probe {
    pz_subgraph *graph;
    const char *callback;
    pz_successors_fn *emit;
    size_t most;
    pz_successors found; /* by the last call */

    /* Private. */
    pz_successors buffers[2];
    size_t room;
    unsigned char *parent;
} pz_probe;

struct pz_subgraph {
    pz_checker *check;
    pz_space space;
    const char *prefix; /* of its callbacks' names */
    pz_subgraph *core;  /* NULL unless this is a macro game */
    pz_path expansion;  /* of a macro game: room for the steps of one move */
    pz_probe probe;
    void *scratch;
    unsigned char *copy; /* fenced room for one state */

    size_t count, expanded, edge_count;
    pz_vertex *nodes;
    pz_edge *edges;
    pz_id *order;          /* the nodes, nearest first, once measured */
    uint32_t *arrivals;    /* the edges, by the node that they lead to */
    unsigned char *sealed; /* the states, read-only, once measured */

    /* Private. */
    pz_store store;
    size_t node_capacity, edge_capacity, order_capacity;
    char *name;
    pz_keyed *keys;
};

static inline pz_site pz_at(pz_subgraph *graph, pz_id node)
{
    return (pz_site){ graph->check, graph, node };
}

static inline pz_site pz_about(pz_subgraph *graph)
{
    return pz_at(graph, PZ_NO_ID);
}

static inline const void *pz_subgraph_state(const pz_subgraph *graph, pz_id node)
{
    return graph->sealed ? graph->sealed + node * graph->space.shape.state_size
                         : pz_store_state(&graph->store, node);
}

static inline bool pz_subgraph_is_complete(const pz_subgraph *graph)
{
    return graph->expanded == graph->count;
}

/* How far to go on from `place`, to visit about `most` of `count` nodes. */
static inline pz_id pz_sample_stride(size_t place, size_t count, size_t most)
{
    return place < most / 2 ? 1 : (pz_id)(1 + 2 * (count - most / 2 - 1) / most);
}

/* About `most` nodes, nearest first: all that are near, and some from every distance. */
#define PZ_FOR_SAMPLE(id, graph, most)                                                           \
    for (pz_id id, place_ = 0; place_ < (graph)->count && ((id) = (graph)->order[place_], true); \
         place_ += pz_sample_stride(place_, (graph)->count, most))

#define PZ_FOR_NODES(id, graph) PZ_FOR_SAMPLE (id, graph, SIZE_MAX)

/* The graph must not grow meanwhile. */
#define PZ_FOR_EDGES(edge, graph, id)                                        \
    for (const pz_edge *(edge) = pz_first_edge(graph, id),                   \
                       *edge##_end = (edge) + (graph)->nodes[id].edge_count; \
         (edge) < edge##_end; (edge)++)

static inline const pz_edge *pz_first_edge(const pz_subgraph *graph, pz_id node)
{
    return graph->edges + graph->nodes[node].first_edge;
}

/* Stays at PZ_NO_WAY. */
static inline pz_cost pz_add_costs(pz_cost a, pz_cost b)
{
    return a > PZ_NO_WAY - b ? PZ_NO_WAY : a + b;
}

/* probe.c */

void pz_probe_init(pz_probe *probe, pz_subgraph *graph, const char *callback,
                   pz_successors_fn *emit, size_t most);

/* Fills `found` for the node's state, and returns the count. */
size_t pz_probe_run(pz_probe *probe, pz_id node);

/* graph.c */

void pz_subgraph_init(pz_subgraph *graph, pz_checker *check, const pz_space *space,
                      pz_subgraph *core);

/* The node of `state`, which is added, with this `parent`, if it is new. */
pz_id pz_subgraph_add(pz_subgraph *graph, const void *state, pz_id parent, pz_move move);

/* PZ_NO_ID if the state was not seen. */
pz_id pz_subgraph_find(const pz_subgraph *graph, const void *state);

/* Adds the node's edges, unless it has them. */
void pz_subgraph_expand(pz_subgraph *graph, pz_id node);

/* NULL if the node has no such move. */
const pz_edge *pz_subgraph_edge(const pz_subgraph *graph, pz_id node, pz_move move);

/* Makes every way in a core graph the shortest, and sets `order`. It allocates nothing. */
void pz_subgraph_shorten(pz_subgraph *graph);

/* Sets the finding's moves. It allocates nothing. */
void pz_subgraph_write_trail(pz_subgraph *graph, pz_id node, pz_finding *finding);

typedef struct pz_label {
    char text[PZ_MOVE_NAME_SIZE + sizeof "move "];
} pz_label;

/* "move U", or in a macro game "move 17". */
pz_label pz_move_label(const pz_subgraph *graph, pz_move move);

/* explore.c */

/* Grows the graph until it is complete or has had its share of the limits. `expand` is
 * pz_subgraph_expand or builds on it. `guide` may be NULL. */
void pz_subgraph_explore(pz_subgraph *graph, void (*expand)(pz_subgraph *graph, pz_id node),
                         const pz_heuristic *guide);

/* measure.c */

void pz_subgraph_measure(pz_subgraph *graph);

/* The first move that starts the cheapest known way to a goal. NULL at a goal, or with no way. */
const pz_edge *pz_subgraph_best_edge(const pz_subgraph *graph, pz_id node);

#endif
