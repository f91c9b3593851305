/* Breadth-first layers: what bfs and explore share.
 *
 * A layer is expanded in chunks, by as many threads as are spare. Chunks hand in their new states
 * in order, so each layer lists its states in the order of their first paths, just as one thread
 * would. Only two layers are kept, and a link for each state if a path is wanted. */
#ifndef PZ_SEARCH_LAYERS_H
#define PZ_SEARCH_LAYERS_H

#include "search/checkpoint.h"
#include "search/closed/closed_set.h"
#include "support/ticket_lock.h"

typedef struct pz_layers_task {
    const char *name; /* for the checkpoint */
    bool seeks_goal;
    bool keeps_links;
    bool needs_no_path; /* then a checkpoint from another build decides about the links */
    uint64_t max_depth;
} pz_layers_task;

typedef struct pz_layer {
    unsigned char *states;
    size_t count, capacity;
} pz_layer;

typedef struct pz_link {
    uint32_t parent; /* its place in the layer before */
    pz_move move;
} pz_link;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the lock starts a cache line
typedef struct pz_layers {
    uint64_t *sizes; /* of the finished layers, from the start's up to `depth` */
    size_t depth;
    pz_layer now;
    pz_layers_task task;

    /* Private. */
    size_t sizes_capacity;
    pz_search *search;
    pz_closed_set closed;
    pz_checkpoint checkpoint;
    struct pz_worker *workers; /* one for each core */
    size_t chunk_size;
    uint64_t states;       /* in the finished layers */
    uint64_t first_ticket; /* of this layer, when threads share it */
    double alone_until;
    unsigned most_threads;
    bool was_sampled; /* a layer of a foreign checkpoint was too large to check in full */

    atomic_size_t next_chunk;
    atomic_uint members; /* that are still taking chunks */
    atomic_bool disbanded;
    atomic_bool halted;

    pz_ticket_lock hand_in; /* guards the rest, and the statistics */
    pz_layer next;
    pz_link *links; /* for every state but the start, layer after layer */
    size_t link_count, link_capacity;
    bool found; /* the last state of `next` is a goal */
} pz_layers;

/* Returns PZ_STATUS_SOLVED at a goal, one deeper than `depth`; PZ_STATUS_UNSOLVABLE if no states
 * are left; PZ_STATUS_GAVE_UP at the task's depth; or a failure. Free the layers in each case. */
pz_status pz_layers_run(pz_layers *layers, pz_search *search, pz_layers_task task);

/* Makes the path to the goal the result's path. A failure stops the budget. */
bool pz_layers_trace(const pz_layers *layers);

void pz_layers_free(pz_layers *layers);

/* For one part of the states, whose caller carries each child to the part that owns it. No goal is
 * sought. On failure the query's error is set or its budget has stopped. */

/* With no states yet. Close and free the layers either way. */
bool pz_layers_open_part(pz_layers *layers, pz_search *search, uint64_t max_depth);
void pz_layers_close(pz_layers *layers);

/* Expands the next chunk of the current layer, from place `*first`, which it moves on. The children
 * are borrowed until the next call. NULL on failure. */
const pz_successors *pz_layers_generate(pz_layers *layers, size_t *first);

/* Adds those of the states that are new to the next layer. They are moved to the front, and
 * `*count` becomes their number. */
bool pz_layers_receive(pz_layers *layers, unsigned char *states, size_t *count);

/* Makes the next layer the current one. */
bool pz_layers_advance(pz_layers *layers);

/* The rest joins layers.c to layer_expansion.c and layer_check.c. On failure the query's error is
 * set or its budget has stopped. */

bool pz_layer_expansion_open(pz_layers *layers);
void pz_layer_expansion_close(pz_layers *layers);

/* Makes `next` from `now`, up to the first goal. */
bool pz_layer_expansion_expand(pz_layers *layers);

/* Fails unless `next`, which was read from a checkpoint and is not closed yet, follows from `now`.
 */
bool pz_layer_check(pz_layers *layers);

/* Adds the states in `next` to the closed set. */
bool pz_layer_expansion_close_next(pz_layers *layers);

/* The last layer is counted, but never expanded. */
static inline bool pz_layers_keep_next(const pz_layers *layers)
{
    return !layers->sizes || layers->depth + 1 < layers->task.max_depth;
}

#endif
