/* The exchange between partitions that all lie in this process. Spare cores share them. All send
 * before any receives, and each reads its mail in the order of the senders, so a search takes the
 * same course on any number of threads. */
#ifndef PZ_SEARCH_PARALLEL_THREAD_EXCHANGE_H
#define PZ_SEARCH_PARALLEL_THREAD_EXCHANGE_H

#include "search/parallel/exchange.h"
#include "search/parallel/parallel_for.h"
#include "search/strategy.h"

#define PZ_THREAD_PARTITIONS PZ_MOST_LOOP_ITEMS

/* For at most PZ_THREAD_PARTITIONS. A failure stops the budget. */
pz_exchange *pz_thread_exchange_new(pz_search *search, unsigned partitions, unsigned threads,
                                    size_t record_size);

/* NULL is safe. */
void pz_thread_exchange_free(pz_exchange *exchange);

#endif
