/* Where most actions change nothing but a walker's place, a solution is a row of walks that each
 * end in an event: an action that does change something else, or an arrival at a goal's place. The
 * composed task has one action for each such walk that no other beats in both cost and conditions,
 * and knows only the places where events leave a walker: the stops.
 *
 * A walk that passes over something to pick up ends there, unless that is gone already. If it never
 * hurts to have the thing, no longer way round it is kept.
 *
 * Among several walkers, each puts off its walk until just before its event. That is possible if no
 * other can take away what a step needs. One may have to wait for another before its first event,
 * so the places where they start are stops too. */
#ifndef PZ_MODEL_DERIVED_REWRITING_WALKS_H
#define PZ_MODEL_DERIVED_REWRITING_WALKS_H

#include "model/derived/walkers.h"

typedef struct pz_walks {
    const pz_task *from;
    pz_task *task; /* NULL if nothing was composed */
    pz_walkers walkers;
    size_t place_count, stop_count; /* of them all */
    uint32_t *stop_at; /* by the fact of a place: its value in the composed task, or PZ_NONE */
    pz_stop_distances *distances; /* by walker: his cheapest walks, or UINT32_MAX */
} pz_walks;

/* Composes nothing if that would not pay, or memory runs out. */
void pz_walks_init(pz_walks *walks, const pz_task *task, const uint64_t *start);
void pz_walks_free(pz_walks *walks);

/* Writes a state of `from` as one of the composed task. False unless each walker is at a stop. */
bool pz_walks_translate(const pz_walks *walks, const uint64_t *state, uint64_t *composed);

#endif
