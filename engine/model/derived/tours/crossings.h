/* A cut parts the places in two, and has a width. The widths are chosen so that no way between two
 * places costs less than the cuts between them add up to. A solution then costs at least each width
 * times the number of times that it must cross that cut, which is more where subgoals on the two
 * sides wait for each other, as a key behind a door does. In a maze without loops this is nearly
 * exact. */
#ifndef PZ_MODEL_DERIVED_TOURS_CROSSINGS_H
#define PZ_MODEL_DERIVED_TOURS_CROSSINGS_H

#include "model/derived/tours/precedence.h"

typedef struct pz_cut {
    uint64_t places, subgoals; /* on the inside */
    int64_t width;             /* in halves of a unit of cost */
} pz_cut;

typedef struct pz_crossings {
    const pz_tours *tours;
    pz_precedence precedence;
    pz_cut cuts[2 * PZ_MOST_STOPS];
    size_t cut_count;
    uint64_t sited;   /* only the needed subgoals that have a site count */
    uint64_t awaited; /* the subgoals that any wait for */
} pz_crossings;

/* The bound is sound where the precedence holds. */
void pz_crossings_init(pz_crossings *bound, const pz_tours *tours, const pz_precedence *precedence);

pz_cost pz_crossings_estimate(const pz_crossings *bound, const uint64_t *state);

#endif
