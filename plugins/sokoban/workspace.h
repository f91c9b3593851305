/* One thread's scratch memory, cut into the arrays that the plugin's parts work in. */
#ifndef SOKOBAN_WORKSPACE_H
#define SOKOBAN_WORKSPACE_H

#include "level.h"

typedef struct workspace {
    /* Sets of cells. */
    uint64_t *reach; /* of the player, in the state that is being expanded */
    uint64_t *region;
    uint64_t *frozen;
    uint64_t *zone, *best_zone, *untried, *leaks; /* corrals */
    uint64_t *original, *image;                   /* symmetry */

    /* By cell. */
    uint16_t *flood_queue, *zone_queue;
    uint16_t *walked; /* steps from the player */
    uint8_t *came;    /* the direction of the last of those steps */

    struct atlas *atlas; /* for the matching bound */
} workspace;

/* Hands out the parts of a block one after another. With no block it only adds up their sizes. */
typedef struct carver {
    unsigned char *block;
    size_t used;
} carver;

static inline void *carve(carver *from, size_t count, size_t size)
{
    void *part = from->block ? from->block + from->used : NULL;
    from->used += pz_words_for(count * size * 8) * sizeof(uint64_t);
    return part;
}

size_t workspace_size(const pz_level *level);
void workspace_lay_out(const pz_level *level, workspace *work);

static inline workspace *workspace_in(const pz_level *level, void *scratch)
{
    workspace *work = scratch;
    if (!work->reach)
        workspace_lay_out(level, work);
    return work;
}

#endif
