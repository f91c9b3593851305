/* The limits on one piece of work, and the signal by which its threads learn that it must stop. */
#ifndef PZ_SUPPORT_BUDGET_H
#define PZ_SUPPORT_BUDGET_H

#include "support/error.h"
#include "support/memory.h"
#include "support/thread_pool.h"

#include <stdint.h>

typedef enum pz_stop {
    PZ_STOP_NONE,
    PZ_STOP_TIME,
    PZ_STOP_NODES,
    PZ_STOP_MEMORY,
    PZ_STOP_COST,
    PZ_STOP_INTERRUPT,
    PZ_STOP_REFUSAL /* the game could not work out a move */
} pz_stop;

#define PZ_NO_BEST_COST UINT64_MAX

typedef struct pz_budget pz_budget;

/* [any thread], once set up. */
struct pz_budget {
    pz_memory *memory;
    pz_cores *cores;
    const atomic_bool *cancelled; /* work stops once another thread sets it; or NULL */
    struct pz_cluster *cluster;   /* the other processes that share the search, or NULL */
    double started;
    double deadline;
    uint64_t node_limit;
    /* Other cases are using the same memory. A search that runs out should stop rather than fall
     * back on a slower one: it will be run again alone. */
    const atomic_bool *memory_is_shared; /* or NULL */

    /* Optional. Called a few times a second during a long search, on one of its threads. */
    void (*on_progress)(const pz_budget *budget, void *context);
    void *progress_context;
    _Atomic double next_progress;

    _Atomic uint64_t nodes;       /* as meters have reported them */
    _Atomic uint64_t lower_bound; /* the search keeps this up, for on_progress */
    _Atomic uint64_t best_cost;   /* and this, if it has a solution; else PZ_NO_BEST_COST */
    atomic_bool maximises;        /* it keeps up the next two in their place */
    _Atomic int64_t best_score, upper_bound;
    _Atomic pz_stop stop;
    atomic_bool refused;
    char refusal[200]; /* to be read once the threads have joined */
};

/* Seconds on a clock that never goes back. */
double pz_now(void);

/* A limit of 0 is none. */
void pz_budget_init(pz_budget *budget, pz_memory *memory, pz_cores *cores,
                    const atomic_bool *cancelled, double seconds, uint64_t nodes);

/* For short work on one thread that must finish, such as replaying what a stopped search found. */
pz_budget pz_budget_unlimited(pz_memory *memory);

/* A budget for a part of the work, with these fractions of the time and the nodes that are left.
 * Its stop is its own, so a part that runs out leaves the rest for others. Merge it afterwards. */
pz_budget pz_budget_share(const pz_budget *whole, double time, double nodes);
void pz_budget_merge(pz_budget *whole, const pz_budget *share);

/* A copy of what on_progress may read, for one that changes the figures and passes them on. */
pz_budget pz_budget_snapshot(const pz_budget *budget);

/* Records why work must stop; the first reason stays. Returns false. */
bool pz_budget_stop(pz_budget *budget, pz_stop reason);

/* Stops work because the game cannot work out a move. Nothing that was found is then proved. */
void pz_budget_refuse(pz_budget *budget, const char *reason);

/* Looks at the clock and for cancelling, in some 25 ns. False once work must stop, for any reason.
 */
bool pz_budget_poll(pz_budget *budget);

/* Takes back a stop for want of memory, so that a leaner search can be tried. False if the stop had
 * another reason, or the memory is shared. */
bool pz_budget_retry(pz_budget *budget);

/* As pz_memory_alloc and pz_memory_reserve, but a failure stops the budget. */
void *pz_budget_alloc(pz_budget *budget, size_t count, size_t size);
bool pz_budget_reserve(pz_budget *budget, void *array, size_t *capacity, size_t needed,
                       size_t size);

/* As JSON spells it. */
const char *pz_stop_name(pz_stop reason);

/* Sets `error` to "stopped at the time limit" or the like. Returns false. */
bool pz_budget_explain(const pz_budget *budget, pz_error *error);

/* Counts one thread's nodes against a budget. It looks at the clock about once a millisecond,
 * however long a node takes, and on one thread it keeps the node limit exactly. */
typedef struct pz_meter {
    pz_budget *budget;
    int64_t credit;  /* nodes left before the next look */
    int64_t granted; /* the credit at the last look */
    int64_t stride;
    double looked_at;
} pz_meter;

static inline pz_meter pz_meter_start(pz_budget *budget)
{
    return (pz_meter){ .budget = budget, .stride = 1 };
}

bool pz_meter_renew(pz_meter *meter, int64_t nodes);

/* Asks to expand `nodes` more. False, with the reason in the budget, if the search must stop. */
static inline bool pz_meter_spend(pz_meter *meter, int64_t nodes)
{
    meter->credit -= nodes;
    return meter->credit >= 0 || pz_meter_renew(meter, nodes);
}

/* Reports the nodes that the budget has not heard of yet. */
void pz_meter_finish(pz_meter *meter);

#endif
