/* Runs a plugin in a child process, and turns its crash or hang into a finding. */
#ifndef PZ_CHECK_WATCH_H
#define PZ_CHECK_WATCH_H

#include "check/report.h"

#include <stdatomic.h>

/* Memory that both processes see. */
typedef struct pz_watch {
    /* The child keeps these up. The strings are constants, so the parent can read them too. */
    const char *prefix, *callback; /* of the call that began last */
    atomic_bool inside;            /* that call has not returned */
    atomic_bool may_wait;          /* for input, so that to be idle is no hang */
    _Atomic uint64_t pulse;
    bool finished;
    pz_exit code;

    /* Optional. The child calls it from a signal handler as it dies, to say what it can in
     * `epitaph`. `address` is that of a memory fault, or NULL. */
    void (*last_words)(void *context, const void *address);
    void *context;
    pz_finding epitaph;

    pz_report report;
} pz_watch;

typedef struct pz_patience {
    double call;  /* seconds that the child may work with no pulse */
    double total; /* seconds in all; 0 is no limit */
} pz_patience;

/* NULL, with `error` set, on failure. */
pz_watch *pz_watch_new(pz_error *error);
void pz_watch_free(pz_watch *watch);

/* Runs `work` in a child, and waits for it. The calling process must have one thread. If the child
 * does not finish, the report says why. */
void pz_watch_run(pz_watch *watch, pz_patience patience,
                  pz_exit (*work)(pz_watch *watch, void *context), void *context);

static inline void pz_watch_beat(pz_watch *watch)
{
    uint64_t pulse = atomic_load_explicit(&watch->pulse, memory_order_relaxed);
    atomic_store_explicit(&watch->pulse, pulse + 1, memory_order_relaxed);
}

static inline void pz_watch_enter(pz_watch *watch, const char *prefix, const char *callback)
{
    watch->prefix = prefix;
    watch->callback = callback;
    pz_watch_beat(watch);
    atomic_store_explicit(&watch->inside, true, memory_order_relaxed);
}

static inline void pz_watch_leave(pz_watch *watch)
{
    atomic_store_explicit(&watch->inside, false, memory_order_relaxed);
}

#endif
