/* A short loop that is run over and over, with its items shared among threads.
 *
 * A run may last only microseconds, so the helpers stay between runs. They are borrowed from the
 * spare cores, and leave when they find nothing to do, when a core is wanted back, or when the
 * machine is too busy for them to pay. */
#ifndef PZ_SEARCH_PARALLEL_PARALLEL_FOR_H
#define PZ_SEARCH_PARALLEL_PARALLEL_FOR_H

#include "support/ticket_lock.h"

#define PZ_MOST_LOOP_ITEMS 8

typedef void pz_loop_body(void *context, unsigned item);

typedef struct pz_loop_helper {
    struct pz_parallel_for *loop;
    pthread_t thread;
    bool was_started; /* and is not joined yet */
    atomic_bool has_left;
} pz_loop_helper;

/* Set the first three in a zeroed one, which must then stay where it is. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): threads wait on separate cache lines
typedef struct pz_parallel_for {
    pz_cores *cores;
    unsigned items;
    unsigned threads; /* at most; no more than the items */

    /* Private. */
    atomic_bool dismissed;
    pz_loop_helper helpers[PZ_MOST_LOOP_ITEMS]; /* by thread; the caller is number 0 */

    alignas(PZ_CACHE_LINE) _Atomic uint64_t runs; /* that have begun */
    pz_loop_body *body;
    void *context;
    alignas(PZ_CACHE_LINE) _Atomic uint64_t claimed[PZ_MOST_LOOP_ITEMS]; /* last in this run */
    alignas(PZ_CACHE_LINE) _Atomic uint64_t items_done;                  /* in all runs */

    double period_began, waited; /* by the caller, in that period */
    double rest;                 /* the caller last worked alone for about so long */
} pz_parallel_for;

/* Calls `body` once for each item, and returns when all are done. An item tends to get the same
 * thread in every run, and so the same cache. */
void pz_parallel_for_run(pz_parallel_for *loop, pz_loop_body *body, void *context);

/* Ends the helpers, and gives their cores back. */
void pz_parallel_for_dismiss(pz_parallel_for *loop);

#endif
