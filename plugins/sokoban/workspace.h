/* One thread's scratch memory, cut into the arrays that the plugin's parts work in. */
#ifndef SOKOBAN_WORKSPACE_H
#define SOKOBAN_WORKSPACE_H

#include "arena.h"
#include "guidance/connectivity.h"
#include "level.h"

typedef struct workspace {
    /* Sets of cells. */
    uint64_t *reach;    /* of the player, in the state that is being expanded */
    uint64_t *expanded; /* the last state whose macro pushes were listed */
    uint64_t *region;
    uint64_t *pending; /* of a flood; empty between floods */
    uint64_t *frozen;
    uint64_t *waiting;                                    /* for their turn in the packing order */
    uint64_t *zone, *best_zone, *untried, *leaks, *fence; /* corrals */
    uint64_t *original, *image;                           /* symmetry */

    /* By cell. */
    uint16_t *flood_queue, *zone_queue;
    uint16_t *walked; /* steps from the player */
    uint8_t *came;    /* the direction of the last of those steps */

    barriers barriers;
    struct distance_cache *distances; /* for the matching bound */
} workspace;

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
