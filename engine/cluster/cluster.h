/* The processes of one mpirun. Rank 0 runs the command, and orders the others into each search. */
#ifndef PZ_CLUSTER_CLUSTER_H
#define PZ_CLUSTER_CLUSTER_H

#include "cluster/network.h"
#include "search/parallel/exchange.h"

#define PZ_MOST_RANKS 65535

/* What a rank tells all the others between supersteps, and what they make of it together. */
typedef struct pz_rank_report {
    pz_partition_report search;
    uint64_t waiting; /* of all ranks, the sum; so too the statistics */
    pz_statistics statistics;
    uint64_t bytes_sent;
    uint64_t fingerprint; /* it must be the same on all ranks */
    bool has_log;         /* of all ranks, whether all do */
    uint8_t failure;      /* a pz_error_kind */
    uint8_t stop;         /* a pz_stop */
} pz_rank_report;

/* A zeroed cluster is not joined. */
typedef struct pz_cluster {
    const pz_network *network; /* NULL for a process on its own */
    unsigned rank, ranks;
    pz_rank_report *reports;
    uint64_t bytes_sent; /* by all ranks, in the last search */
    uint64_t rules_sent; /* the fingerprint of the rules that the other ranks have */
    bool in_service;     /* the other ranks wait for orders */
    bool owes_answer;    /* this rank has had an order, and rank 0 waits to hear from it */
} pz_cluster;

/* How many processes a launcher says that it has started, this one included; 1 if it does not say.
 */
unsigned pz_cluster_launched(void);

/* Joins the other ranks, if a launcher has started any, and makes sure that all have the same build
 * of the game. Leave in any case. */
bool pz_cluster_join(pz_cluster *cluster, const pz_setup *setup, pz_error *error);
void pz_cluster_leave(pz_cluster *cluster);

/* What a rank other than 0 does in place of the command, until rank 0 leaves. It prints nothing:
 * its failures reach rank 0. */
void pz_cluster_follow(pz_cluster *cluster, const pz_setup *setup,
                       const pz_search_settings *settings, pz_cores *cores);

typedef enum pz_order_kind { PZ_ORDER_LEAVE, PZ_ORDER_SOLVE, PZ_ORDER_EXPLORE } pz_order_kind;

/* Has the other ranks start the same search. Does nothing on those. */
void pz_cluster_order(pz_cluster *cluster, pz_order_kind kind, const pz_case *puzzle);

void pz_cluster_broadcast(const pz_cluster *cluster, void *data, size_t size, unsigned root);

/* Turns this rank's report into that of all. If a rank is not `sound`, for the reason in its
 * query's error or budget, this returns false on every rank, with that reason in theirs. */
bool pz_cluster_agree(pz_cluster *cluster, pz_query query, bool sound, pz_rank_report *report);

#endif
