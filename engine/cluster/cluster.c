#include "cluster/cluster.h"

#include "config.h"
#include "host/plugin.h"
#include "host/rules.h"
#include "patterns/tables.h"
#include "search/explore.h"
#include "support/hash.h"

#include <limits.h>
#include <stdlib.h>

enum { TEXT_CHUNK = 16 << 10 };

typedef struct order {
    uint64_t kind;
    uint64_t rules_length; /* 0 if the game has none, or they are those of the last order */
    uint64_t text_length, number, notes[PZ_FILE_NOTES];
} order;

void pz_cluster_broadcast(const pz_cluster *cluster, void *data, size_t size, unsigned root)
{
    if (cluster->network)
        cluster->network->broadcast(data, size, root);
}

static void add_report(pz_rank_report *all, const pz_rank_report *one)
{
    pz_partition_report_merge(&all->search, one->search);
    all->waiting += one->waiting;
    all->statistics.expanded += one->statistics.expanded;
    all->statistics.generated += one->statistics.generated;
    all->statistics.stored += one->statistics.stored;
    all->bytes_sent += one->bytes_sent;
    all->has_log &= one->has_log;
}

/* Returns the rank with the worst failure, which is then the report's; or else the first whose
 * fingerprint is not that of rank 0; or else 0. */
static unsigned combine(const pz_cluster *cluster, pz_rank_report *report)
{
    if (!cluster->network)
        return 0;
    const pz_rank_report *each = cluster->reports;
    cluster->network->gather(report, cluster->reports, sizeof *report);
    *report = each[0];
    unsigned worst = 0, differing = 0;
    for (unsigned rank = 1; rank < cluster->ranks; rank++) {
        add_report(report, &each[rank]);
        if (each[rank].failure > each[worst].failure)
            worst = rank;
        if (!differing && each[rank].fingerprint != each[0].fingerprint)
            differing = rank;
    }
    report->failure = each[worst].failure;
    report->stop = each[worst].stop;
    return report->failure ? worst : differing;
}

static bool agree(pz_cluster *cluster, pz_error *error, pz_budget *budget, bool sound,
                  pz_rank_report *report)
{
    if (!sound && !error->kind)
        pz_budget_explain(budget, error);
    report->failure = (uint8_t)(sound ? PZ_ERROR_NONE : error->kind);
    report->stop = (uint8_t)(budget->stop ? budget->stop : PZ_STOP_MEMORY);
    cluster->owes_answer = false;

    unsigned culprit = combine(cluster, report);
    if (!report->failure)
        return !culprit || pz_error_set(error, PZ_ERROR_INPUT,
                                        "rank %u has other settings than rank 0", culprit);
    pz_cluster_broadcast(cluster, error, sizeof *error, culprit);
    if (error->kind == PZ_ERROR_LIMIT)
        budget->stop = report->stop;
    else if (culprit && !error->has_place)
        pz_error_set(error, error->kind, "rank %u: %s", culprit, error->message);
    return false;
}

bool pz_cluster_agree(pz_cluster *cluster, pz_query query, bool sound, pz_rank_report *report)
{
    return agree(cluster, query.error, query.budget, sound, report);
}

static bool has_launcher(void)
{
    return getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK") || getenv("PMI_RANK");
}

unsigned pz_cluster_launched(void)
{
    const char *text = getenv("OMPI_COMM_WORLD_SIZE");
    if (!text)
        text = getenv("PMI_SIZE");
    if (!text && has_launcher())
        text = getenv("SLURM_STEP_NUM_TASKS");
    unsigned long count = text ? strtoul(text, NULL, 10) : 1;
    return count > 1 && count <= UINT_MAX ? (unsigned)count : 1;
}

bool pz_cluster_join(pz_cluster *cluster, const pz_setup *setup, pz_error *error)
{
    *cluster = (pz_cluster){ .ranks = 1 };
    if (!has_launcher())
        return true;
    const pz_network *network = pz_module_load("network", PZ_NETWORK_SYMBOL, error);
    if (!network)
        return pz_error_set(error, PZ_ERROR_INPUT, "this engine cannot use MPI: %s",
                            error->message);
    /* A rank that cannot go on exits without a goodbye, and the launcher ends the others. */
    unsigned rank, ranks;
    if (!network->start(&rank, &ranks) ||
        !(cluster->reports = calloc(ranks, sizeof(pz_rank_report))))
        return pz_error_no_memory(error);
    *cluster = (pz_cluster){ network, rank, ranks, cluster->reports };
    if (ranks < pz_cluster_launched())
        return pz_error_set(error, PZ_ERROR_INPUT,
                            "the launcher started %u processes, but MPI joined only %u; use the "
                            "mpirun of the MPI that the engine was built with",
                            pz_cluster_launched(), ranks);

    pz_rank_report build = { .fingerprint = pz_checksum(setup->game_fingerprint, PACKAGE_STRING,
                                                        sizeof PACKAGE_STRING) };
    unsigned differing = combine(cluster, &build);
    if (differing)
        return pz_error_set(
            error, PZ_ERROR_PLUGIN,
            "rank %u has a different build of plugin %s, or of the engine, than rank 0", differing,
            setup->game->name);
    if (ranks > PZ_MOST_RANKS)
        return pz_error_set(error, PZ_ERROR_INPUT, "there may be at most %d ranks", PZ_MOST_RANKS);
    return cluster->in_service = true;
}

void pz_cluster_leave(pz_cluster *cluster)
{
    if (cluster->in_service && cluster->rank == 0)
        pz_cluster_broadcast(cluster, &(order){ PZ_ORDER_LEAVE }, sizeof(order), 0);
    if (cluster->network)
        cluster->network->stop();
    free(cluster->reports);
    *cluster = (pz_cluster){ 0 };
}

/* In pieces, so that a rank with no room for the text, and so no `copy`, can still take part. */
static void broadcast_text(const pz_cluster *cluster, const char *text, char *copy, size_t length)
{
    char chunk[TEXT_CHUNK];
    for (size_t done = 0, size; done < length; done += size) {
        size = length - done < sizeof chunk ? length - done : sizeof chunk;
        if (text)
            memcpy(chunk, text + done, size);
        pz_cluster_broadcast(cluster, chunk, size, 0);
        if (copy)
            memcpy(copy + done, chunk, size);
    }
}

void pz_cluster_order(pz_cluster *cluster, pz_order_kind kind, const pz_case *puzzle)
{
    if (!cluster->network || cluster->rank != 0)
        return;
    const pz_origin *origin = &puzzle->origin;
    const pz_rules *rules = puzzle->setup->rules;
    bool sends_rules = rules && rules->fingerprint != cluster->rules_sent;
    pz_span rules_text = sends_rules ? rules->owner->origin.text : (pz_span){ "", 0 };
    cluster->rules_sent = rules ? rules->fingerprint : 0;
    order given = { kind, rules_text.length, origin->text.length, origin->number };
    memcpy(given.notes, origin->notes, sizeof given.notes);
    pz_cluster_broadcast(cluster, &given, sizeof given, 0);
    broadcast_text(cluster, rules_text.text, NULL, rules_text.length);
    broadcast_text(cluster, origin->text.text, NULL, origin->text.length);
}

static pz_rules *receive_rules(const pz_cluster *cluster, size_t length, const pz_setup *setup,
                               pz_error *error)
{
    char *text = pz_memory_alloc(setup->memory, length, 1);
    broadcast_text(cluster, NULL, text, length);
    pz_rules *rules = text ? pz_rules_from_text(setup, (pz_span){ text, length }, error) : NULL;
    pz_memory_free(text);
    return rules;
}

/* `rules` are kept from one order to the next. */
static pz_case *receive_case(const pz_cluster *cluster, const order *given, const pz_setup *setup,
                             pz_rules **rules, pz_error *error)
{
    pz_error_no_memory(error);
    if (given->rules_length) {
        pz_rules_release(*rules);
        *rules = receive_rules(cluster, given->rules_length, setup, error);
    }
    char *text = pz_memory_alloc(setup->memory, given->text_length, 1);
    broadcast_text(cluster, NULL, text, given->text_length);
    pz_origin origin = { { text, given->text_length }, given->number };
    memcpy(origin.notes, given->notes, sizeof origin.notes);
    bool ready = text && (*rules || !setup->game->read_rules);
    pz_case *puzzle =
        ready ? pz_case_from_origin(*rules ? &(*rules)->setup : setup, &origin, error) : NULL;
    pz_memory_free(text);
    return puzzle;
}

/* The same calls as on rank 0 lead to the same strategy on the same rules, where the ranks meet. */
static void carry_out(const order *given, pz_query query, const pz_search_settings *settings,
                      pz_tables *tables)
{
    pz_request request = { .space = pz_space_core(query), .settings = settings, .tables = tables };
    if (given->kind == PZ_ORDER_EXPLORE) {
        pz_layer_counts counts;
        pz_explore(&request, &counts);
        pz_layer_counts_free(&counts);
    } else {
        pz_result result;
        pz_solve(&request, &result);
        pz_result_free(&result);
    }
}

void pz_cluster_follow(pz_cluster *cluster, const pz_setup *setup,
                       const pz_search_settings *settings, pz_cores *cores)
{
    pz_rules *rules = NULL;
    pz_tables *tables = pz_tables_new(setup->memory);
    for (;;) {
        order given = { .kind = PZ_ORDER_LEAVE };
        pz_cluster_broadcast(cluster, &given, sizeof given, 0);
        if (given.kind == PZ_ORDER_LEAVE)
            break;
        cluster->owes_answer = true;
        pz_budget budget;
        pz_budget_init(&budget, setup->memory, cores, setup->cancelled, settings->time_limit, 0);
        budget.cluster = cluster;

        pz_error error;
        pz_query query = { receive_case(cluster, &given, setup, &rules, &error), &budget, &error };
        if (query.puzzle && pz_case_prepare(query))
            carry_out(&given, query, settings, tables);
        if (cluster->owes_answer)
            agree(cluster, &error, &budget, false, &(pz_rank_report){ 0 });
        pz_case_free(query.puzzle);
    }
    pz_tables_free(tables);
    pz_rules_release(rules);
}
