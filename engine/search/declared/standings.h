/* Choosing among the methods by trying them. One method leads, and does nearly all the work. Now
 * and then another gets a trial: a small part of the work so far, to build its tables and then to
 * race the leader on the cases at hand. It takes the lead if it finishes them sooner, or if its
 * bound is on the way to pass the leader's. The caller locks. */
#ifndef PZ_SEARCH_DECLARED_STANDINGS_H
#define PZ_SEARCH_DECLARED_STANDINGS_H

#include "model/switches.h"

#include <puzzle/game.h>

/* Methods are numbered by pz_method_choice, so that 0 is none. */
#define PZ_METHOD_END (PZ_METHOD_BIDIRECTIONAL + 1)

/* Work is put on a scale of two steps for each doubling. */
#define PZ_SCALE_STEPS (2 * 64 + 2)

/* How the bound of one method has risen on one case. */
typedef struct pz_ascent {
    uint64_t work;
    pz_cost bound;
    pz_cost bounds[PZ_SCALE_STEPS]; /* the first that it had at each step, or 0 */
} pz_ascent;

/* What one case has seen of the standings, and of each method. Zero it to start. */
typedef struct pz_race {
    pz_method_choice leader, challenger;
    pz_ascent ascents[PZ_METHOD_END];
} pz_race;

typedef struct pz_method_record {
    uint64_t work, cases_finished;
    uint64_t next_trial; /* the work of all methods at which it gets one */
    unsigned share;      /* it then gets one part in so many of that work */
} pz_method_record;

typedef struct pz_trial {
    pz_method_choice challenger; /* PZ_METHOD_AUTO while there is none */
    int64_t work_left;
    uint64_t won, lost; /* the work of the races that went each way */
    bool is_far_behind; /* its bound is less than half the leader's */
} pz_trial;

typedef struct pz_standings {
    pz_method_choice leader;
    bool is_settled;
    pz_trial trial;
    uint64_t work;
    pz_method_record records[PZ_METHOD_END];
} pz_standings;

/* `first_trial` is the work after which trials begin. */
void pz_standings_init(pz_standings *standings, pz_method_choice leader, uint64_t first_trial);

/* Makes a method the leader without a trial. */
void pz_standings_appoint(pz_standings *standings, pz_method_choice leader);

/* Makes a method the leader for good. */
void pz_standings_settle(pz_standings *standings, pz_method_choice leader);

/* Books a turn, after which the method has done `work` on the case in all. */
void pz_standings_book(pz_standings *standings, pz_race *race, pz_method_choice ran, uint64_t work,
                       pz_cost bound, bool has_finished);

/* Opens a trial if one is due, and tells the race who runs. Returns the work that a new challenger
 * may spend on tables, or 0. */
uint64_t pz_standings_consult(pz_standings *standings, pz_race *race);

/* For a challenger that cannot serve the case. */
void pz_standings_withdraw(pz_standings *standings, pz_race *race);

#endif
