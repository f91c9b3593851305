/* A lock that threads take in the order of their tickets, 0, 1, 2... Every ticket must be used. */
#ifndef PZ_SEARCH_TURN_H
#define PZ_SEARCH_TURN_H

#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>

#define PZ_CACHE_LINE 64

/* The ticket of a thread that has no company, and so need not wait. */
#define PZ_ALONE UINT64_MAX

typedef struct pz_turn {
    alignas(PZ_CACHE_LINE) _Atomic uint64_t ticket;
} pz_turn;

/* A turn lasts microseconds, which is less than going to sleep would. */
static inline void pz_turn_await(pz_turn *turn, uint64_t ticket)
{
    enum { SPINS = 4096 };
    if (ticket == PZ_ALONE)
        return;
    for (uint64_t spins = 0; atomic_load_explicit(&turn->ticket, memory_order_acquire) != ticket;)
        if (++spins > SPINS)
            sched_yield();
}

static inline void pz_turn_pass(pz_turn *turn, uint64_t ticket)
{
    if (ticket != PZ_ALONE)
        atomic_store_explicit(&turn->ticket, ticket + 1, memory_order_release);
}

#endif
