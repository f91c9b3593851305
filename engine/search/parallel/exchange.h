/* How the partitions of a hash-distributed search reach each other. They work in supersteps, as in
 * Valiant's bulk-synchronous model: each posts records to the owners of their states, and takes in
 * what was posted to it. Between supersteps nothing is under way, so that is where bounds are
 * proved and limits are met.
 *
 *     while (exchange->agree(exchange, &report) && !finished(&report))
 *         exchange->run(exchange, &superstep);
 *
 * thread_exchange.h implements this for the threads of one process, and cluster/rank_exchange.h for
 * the processes of an MPI job. */
#ifndef PZ_SEARCH_PARALLEL_EXCHANGE_H
#define PZ_SEARCH_PARALLEL_EXCHANGE_H

#include "search/closed/state.h"
#include "search/solve.h"
#include "support/ticket_lock.h"

#include <puzzle/random.h>

/* Threads make these calls at once for different partitions, which are numbered among those of this
 * process. A failure sets the query's error or stops its budget. */
typedef struct pz_superstep {
    /* Posts records, and adds its work to `tally`. */
    bool (*send)(void *context, unsigned partition, pz_statistics *tally);
    /* May change the records, but posts none. It may be called from within a post. */
    bool (*receive)(void *context, unsigned partition, unsigned char *records, size_t count);
    void *context;
} pz_superstep;

#define PZ_NO_KEY UINT64_MAX

/* How things stand in one partition, or in many. */
typedef struct pz_partition_report {
    uint64_t least; /* key of any open node, or PZ_NO_KEY */
    uint64_t best;  /* key of any goal, or PZ_NO_KEY */
    uint32_t best_owner;
    bool cut_off; /* as in pz_graph */
} pz_partition_report;

static inline void pz_partition_report_merge(pz_partition_report *all, pz_partition_report one)
{
    all->least = one.least < all->least ? one.least : all->least;
    all->best_owner = one.best < all->best ? one.best_owner : all->best_owner;
    all->best = one.best < all->best ? one.best : all->best;
    all->cut_off |= one.cut_off;
}

/* The records from one partition to another that have not left yet. */
typedef struct pz_outbox {
    alignas(PZ_CACHE_LINE) unsigned char *start;
    unsigned char *next, *end;
} pz_outbox;

typedef struct pz_exchange pz_exchange;

struct pz_exchange {
    unsigned partitions;   /* in all processes */
    unsigned first, local; /* the first of this process's, and their number */
    bool is_distributed;   /* other processes may take part, and so every one must agree to stop */
    bool has_checkpoint;   /* its format names the owners by a slower rule */
    size_t record_size;

    /* For one slice of hda.h in one superstep: the expansions that are worth the wait for the
     * others, and the expansions and the bytes posted beyond which more would gain nothing. */
    size_t fewest_nodes, most_nodes, most_bytes;

    bool sound;          /* nothing has failed in this process; clear it to end the search */
    pz_outbox *outboxes; /* by local sender, and then by owner */

    /* For a full outbox. */
    bool (*make_room)(pz_exchange *exchange, pz_outbox *outbox);

    /* Returns once the local partitions have received all that was posted to them. */
    void (*run)(pz_exchange *exchange, const pz_superstep *superstep);

    /* Turns this process's report into that of all, and brings the search's statistics up to date.
     * If one is not sound or must stop, this is false in each, and the reason is in each one's
     * error or budget. */
    bool (*agree)(pz_exchange *exchange, pz_partition_report *report);

    /* Gives every process the data of the one that has this partition. */
    void (*broadcast)(pz_exchange *exchange, void *data, size_t size, unsigned partition);

    /* How many more nodes all partitions together may expand. */
    uint64_t (*nodes_left)(const pz_exchange *exchange);
};

/* Which of `count` owners gets the state with this hash. It takes bits that no table uses. */
static inline unsigned pz_owner_among(unsigned count, uint64_t hash)
{
    return (unsigned)((hash >> 10 & UINT16_MAX) * count >> 16);
}

PZ_SPECIALISED unsigned pz_exchange_owner(const pz_exchange *exchange, const void *state,
                                          size_t size)
{
    if (exchange->partitions == 1)
        return 0;
    uint64_t hash = pz_state_hash(state, size);
    return exchange->has_checkpoint ? (unsigned)((pz_mix(hash) >> 32) * exchange->partitions >> 32)
                                    : pz_owner_among(exchange->partitions, hash);
}

static inline pz_outbox *pz_exchange_outbox(const pz_exchange *exchange, unsigned sender,
                                            unsigned owner)
{
    return &exchange->outboxes[(size_t)sender * exchange->partitions + owner];
}

/* Room for one record, to be filled before the next post, or NULL on failure. */
static inline void *pz_exchange_post(pz_exchange *exchange, pz_outbox *outbox)
{
    if (outbox->next == outbox->end && !exchange->make_room(exchange, outbox))
        return NULL;
    outbox->next += exchange->record_size;
    return outbox->next - exchange->record_size;
}

#define PZ_POST_GROUP 32

/* The same for the first few of `count` states, each with its owner. Returns how many records there
 * are, or 0 on failure. Many processors hold back a load until they know where each earlier store
 * goes, so it pays to find all the owners first, and then all the places. */
PZ_SPECIALISED size_t pz_exchange_post_states(pz_exchange *exchange, unsigned sender,
                                              const unsigned char *states, size_t count,
                                              void *records[PZ_POST_GROUP], size_t size)
{
    pz_outbox *targets[PZ_POST_GROUP];
    size_t posted = 1, record_size = exchange->record_size;
    count = count < PZ_POST_GROUP ? count : PZ_POST_GROUP;
    for (size_t i = 0; i < count; i++)
        targets[i] = pz_exchange_outbox(exchange, sender,
                                        pz_exchange_owner(exchange, states + i * size, size));
    if (count == 0 || !(records[0] = pz_exchange_post(exchange, targets[0])))
        return 0;
    for (; posted < count && targets[posted]->next != targets[posted]->end; posted++) {
        records[posted] = targets[posted]->next;
        targets[posted]->next += record_size;
    }
    return posted;
}

#endif
