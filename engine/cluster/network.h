/* The little that the engine needs of MPI. It is a module, so that MPI is loaded only under mpirun.
 * A failure of the network ends the whole job, as MPI does by default. One thread. */
#ifndef PZ_CLUSTER_NETWORK_H
#define PZ_CLUSTER_NETWORK_H

#include <stdbool.h>
#include <stddef.h>

#define PZ_NETWORK_SYMBOL "pz_network_module"

/* Messages that may be under way to one rank. */
#define PZ_LANES 4

typedef struct pz_network {
    /* False if memory ran out. */
    bool (*start)(unsigned *rank, unsigned *ranks);
    void (*stop)(void);

    /* Every rank must make the same calls of these two, in the same order. */
    void (*broadcast)(void *data, size_t size, unsigned root);
    void (*gather)(const void *mine, void *all, size_t size);

    /* Returns at once, and borrows `data` until the lane is free. Messages from one rank to another
     * arrive in order. */
    void (*send)(unsigned to, unsigned lane, const void *data, size_t size, bool last);
    bool (*is_free)(unsigned to, unsigned lane);

    /* Takes a message from any rank, if there is one. */
    bool (*receive)(void *data, size_t capacity, size_t *size, bool *last);
} pz_network;

#endif
