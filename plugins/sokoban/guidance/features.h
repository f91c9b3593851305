/* What makes a position promising, after Shoham and Schaeffer ("The FESS Algorithm", 2020). */
#ifndef SOKOBAN_FEATURES_H
#define SOKOBAN_FEATURES_H

#include "hotspots.h"
#include "packing.h"
#include "target.h"

/* A box is waiting until the packing order has a place for it. */
typedef enum feature {
    OUT_OF_PLAN,  /* waiting boxes that packing would cut off */
    STAGES_LEFT,  /* of the packing order */
    REGIONS,      /* that the boxes cut the floor into */
    CLOSED_LOOPS, /* ways round that they shut */
    BLOCKERS,     /* waiting boxes that keep another from every goal */
    SHUT_SIDES,   /* of boxes, that the player cannot get to */
    DISTANCE,     /* of the waiting boxes from the nearest goals, or of all from the target's */
    PLAN_FEATURES,
    MISPLACED = PLAN_FEATURES, /* boxes that are not where the target has one */
    STAGES_DONE,               /* of the packing order, and so still to be undone by pulling */
    FEATURES
} feature;

typedef struct guidance_tables {
    packing_order orders[SUPPLY_COUNT];
    hotspots hotspots;
} guidance_tables;

/* Writes the first PLAN_FEATURES values. */
void measure_by_plan(const pz_level *level, const uint64_t *state, supply source, uint32_t *values,
                     workspace *work);

/* Writes the values that need no packing order. False if the target is out of reach. */
bool measure_by_target(const pz_level *level, const uint64_t *state, struct target *target,
                       uint32_t *values, workspace *work);

#endif
