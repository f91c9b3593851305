/* A packing order: the goals in an order that leaves none cut off, with the cells where a box must
 * be parked on the way (Shoham and Schaeffer, "The FESS Algorithm", 2020). */
#ifndef SOKOBAN_PACKING_H
#define SOKOBAN_PACKING_H

#include "../level.h"

enum { MAX_STAGES = 1024 };

/* Where a plan takes its boxes from. Neither suits every level. */
typedef enum supply {
    FROM_STARTS, /* one from each cell where one starts */
    /* Any number from the basin: the largest store of boxes that can still be drawn on when the
     * goals are full. The other boxes are to be packed first, or brought there. */
    FROM_BASIN,
    SUPPLY_COUNT
} supply;

typedef struct packing_order {
    /* Sets of cells that should hold boxes, from the goals back to the start. Each lacks one box of
     * the one before it, or has one box elsewhere. */
    uint64_t *stages;
    int stage_count;
    int *boxes_left; /* by stage: how many boxes it lacks */
    int *deadline;   /* by cell: the least stage that a box from there can complete */
} packing_order;

packing_order plan_packing(const pz_level *level, supply source, pz_host *host);

static inline const uint64_t *stage_at(const pz_level *level, const packing_order *order, int stage)
{
    return order->stages + (ptrdiff_t)stage * level->words;
}

typedef struct packing_progress {
    int stages_left;
    int out_of_plan; /* the waiting boxes that cannot all be packed before their deadlines */
} packing_progress;

/* Sets `waiting` to the boxes that are no part of the stage that `state` has reached. */
packing_progress follow_packing(const pz_level *level, const packing_order *order,
                                const uint64_t *state, uint64_t *waiting);

/* The fewest steps of the plan that put boxes where `state` has some, and on no other goals than it
 * does. More than the plan has if there is no such number. */
int count_stages_done(const pz_level *level, const packing_order *order, const uint64_t *state);

#endif
