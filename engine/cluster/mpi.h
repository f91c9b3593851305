/* The strategy `mpi`, as its parts see it. */
#ifndef PZ_CLUSTER_MPI_H
#define PZ_CLUSTER_MPI_H

#include "cluster/rank_exchange.h"
#include "search/explore.h"

pz_status pz_mpi_explore(pz_search *search, pz_layer_counts *counts);

#endif
