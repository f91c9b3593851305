#include "cluster/rank_exchange.h"

#include "search/fingerprint.h"
#include "support/hash.h"

#include <limits.h>
#include <stdio.h>

typedef enum entry_kind { RECORDS, NOTE, END_OF_SUPERSTEP } entry_kind;

typedef struct entry_header {
    uint64_t kind, size;
} entry_header;

#define FILE_PREFIX "mpi-rank-"

/* If `place` names the file of some rank, writes the path of this rank's. Else it stays. */
static void own_place(const char *place, unsigned rank, char path[PATH_MAX])
{
    const char *slash = strrchr(place, '/'), *file = slash ? slash + 1 : place;
    if (strncmp(file, FILE_PREFIX, strlen(FILE_PREFIX)) != 0 || !strstr(file, ".checkpoint")) {
        snprintf(path, PATH_MAX, "%s", place);
        return;
    }
    const char *number = file + strlen(FILE_PREFIX);
    snprintf(path, PATH_MAX, "%.*s%u%s", (int)(number - place), place, rank,
             number + strspn(number, "0123456789"));
}

static bool open_log(pz_rank_exchange *self)
{
    pz_search search = *self->search;
    pz_search_settings settings = *search.settings;
    char place[PATH_MAX], name[sizeof FILE_PREFIX "4294967295"];
    own_place(settings.checkpoint, self->cluster->rank, place);
    settings.checkpoint = place;
    search.settings = &settings;

    const uint64_t variant[] = { self->task.kind, self->cluster->ranks, search.first_path };
    snprintf(name, sizeof name, FILE_PREFIX "%u", self->cluster->rank);
    const pz_checkpoint *log = &self->log;
    if (!pz_checkpoint_open(&self->log, &search, name, variant, sizeof variant))
        return false;
    /* The ranks keep the node limit together, and the nodes of a check do not count. */
    if (log->is_named)
        search.budget->node_limit = UINT64_MAX;
    return (log->is_named ? strstr(place, name) != NULL : !log->is_foreign) ||
           pz_error_set(
               search.space.query.error, PZ_ERROR_INPUT,
               "to resume %s, name it as it was written: --checkpoint=DIR/%s-KEY.checkpoint",
               log->path, name);
}

bool pz_rank_exchange_refuse_log(const pz_rank_exchange *self)
{
    return pz_error_set(self->search->space.query.error, PZ_ERROR_INPUT,
                        "the checkpoint %s does not agree with this search: the level, the rules, "
                        "the settings or the number of ranks differ",
                        self->log.path);
}

/* All that ranks must have in common to keep in step. */
static uint64_t fingerprint_of(const pz_search *search)
{
    const pz_search_settings *settings = search->settings;
    const int64_t choices[] = { search->first_path, settings->max_depth, settings->max_cost,
                                settings->node_limit, *settings->checkpoint != '\0' };
    return pz_checksum(pz_search_fingerprint(search), choices, sizeof choices);
}

/* No rank may log a new superstep while another still has an old one in its place. */
static bool stop_replaying(pz_rank_exchange *self)
{
    if (self->was_sampled)
        pz_search_warn(self->search, "%s was too large to check in full; its samples agree",
                       self->log.path);
    self->replaying = false;
    self->nodes_recalled = self->search->result->statistics.expanded;
    bool cut = !pz_checkpoint_is_on(&self->log) || pz_checkpoint_write(&self->log, NULL, 0);
    return pz_cluster_agree(self->cluster, self->search->space.query, cut, &(pz_rank_report){ 0 });
}

bool pz_rank_exchange_agree(pz_rank_exchange *self, pz_rank_report *report)
{
    pz_search *search = self->search;
    report->statistics = self->statistics;
    report->bytes_sent = self->batches.bytes_sent;
    report->has_log = pz_checkpoint_has_more(&self->log);
    bool sound = self->exchange.sound && pz_budget_poll(search->budget);
    bool agreed = pz_cluster_agree(self->cluster, search->space.query, sound, report);
    search->result->statistics = report->statistics;
    self->cluster->bytes_sent = report->bytes_sent;
    return agreed && (!self->replaying || report->has_log || stop_replaying(self));
}

static bool log_entry(pz_rank_exchange *self, entry_kind kind, const void *data, size_t size)
{
    return !pz_rank_exchange_is_logging(self) || size == 0 ||
           (pz_checkpoint_write(&self->log, &(entry_header){ kind, size }, sizeof(entry_header)) &&
            pz_checkpoint_write(&self->log, data, size));
}

bool pz_rank_exchange_log_records(pz_rank_exchange *self, const void *records, size_t count)
{
    return log_entry(self, RECORDS, records, count * self->task.record_size);
}

bool pz_rank_exchange_log_note(pz_rank_exchange *self, const void *note, size_t size)
{
    return log_entry(self, NOTE, note, size);
}

/* A named file may be of another command, or of states of another size. */
static bool has_usual_form(const pz_rank_exchange *self, entry_header header)
{
    const pz_rank_task *task = &self->task;
    if (header.kind == RECORDS)
        return header.size % task->record_size == 0 &&
               header.size / task->record_size <= self->batches.batch_records;
    return header.kind == NOTE ? task->recall_note != NULL : header.size == sizeof(pz_statistics);
}

static bool replay(pz_rank_exchange *self, const pz_superstep *superstep)
{
    const pz_rank_task *task = &self->task;
    for (;;) {
        entry_header header;
        if (!pz_checkpoint_read(&self->log, &header, sizeof header) ||
            (!has_usual_form(self, header) && !pz_rank_exchange_refuse_log(self)) ||
            !pz_budget_reserve(self->search->budget, &self->entry, &self->entry_capacity,
                               header.size, 1) ||
            !pz_checkpoint_read(&self->log, self->entry, header.size))
            return false;
        if (header.kind == END_OF_SUPERSTEP) {
            memcpy(&self->statistics, self->entry, sizeof self->statistics);
            return true;
        }
        if (!(header.kind == NOTE ? task->recall_note(task->context, self->entry, header.size)
                                  : superstep->receive(superstep->context, 0, self->entry,
                                                       header.size / task->record_size)))
            return false;
    }
}

void pz_rank_exchange_deliver(pz_rank_exchange *self, const pz_superstep *superstep,
                              pz_statistics *tally)
{
    self->batches.superstep = superstep;
    self->batches.sound = self->exchange.sound;
    bool sent = self->exchange.sound && superstep->send(superstep->context, 0, tally);
    self->batches.sound &= sent;
    pz_message_batches_settle(&self->batches);
    self->exchange.sound = self->batches.sound;
}

/* ---- The exchange ---- */

static bool make_room(pz_exchange *exchange, pz_outbox *outbox)
{
    pz_message_batches *batches = &((pz_rank_exchange *)exchange)->batches;
    pz_message_batches_dispatch(batches, (unsigned)(outbox - exchange->outboxes));
    return batches->sound;
}

static void run(pz_exchange *exchange, const pz_superstep *superstep)
{
    pz_rank_exchange *self = (pz_rank_exchange *)exchange;
    if (self->replaying) {
        pz_statistics before = self->statistics;
        exchange->sound = exchange->sound && replay(self, superstep);
        if (self->task.after_replay)
            self->task.after_replay(self->task.context, before);
        return;
    }
    pz_rank_exchange_deliver(self, superstep, &self->statistics);
    exchange->sound =
        exchange->sound &&
        log_entry(self, END_OF_SUPERSTEP, &self->statistics, sizeof self->statistics) &&
        (!pz_checkpoint_is_on(&self->log) || pz_checkpoint_mark(&self->log));
}

static bool agree(pz_exchange *exchange, pz_partition_report *report)
{
    pz_rank_report whole = { .search = *report };
    bool agreed = pz_rank_exchange_agree((pz_rank_exchange *)exchange, &whole);
    *report = whole.search;
    return agreed;
}

static void broadcast(pz_exchange *exchange, void *data, size_t size, unsigned partition)
{
    pz_cluster_broadcast(((pz_rank_exchange *)exchange)->cluster, data, size, partition);
}

static uint64_t nodes_left(const pz_exchange *exchange)
{
    const pz_rank_exchange *self = (const pz_rank_exchange *)exchange;
    uint64_t limit = (uint64_t)self->search->settings->node_limit;
    uint64_t spent = self->search->result->statistics.expanded - self->nodes_recalled;
    return !limit || self->replaying ? UINT64_MAX : spent < limit ? limit - spent : 0;
}

bool pz_rank_exchange_open(pz_rank_exchange *self, pz_search *search, pz_rank_task task)
{
    enum { FEWEST_NODES = 64, MOST_NODES = 8192, MOST_BYTES = 1 << 20 };
    *self = (pz_rank_exchange){
        .search = search, .task = task, .alone = { .ranks = 1 }, .replaying = true
    };
    pz_cluster *cluster = self->cluster =
        search->budget->cluster ? search->budget->cluster : &self->alone;
    pz_cluster_order(cluster, task.kind, search->space.query.puzzle);

    bool ready =
        pz_message_batches_init(&self->batches, cluster, task.record_size, search->budget) &&
        open_log(self);
    self->exchange = (pz_exchange){ .partitions = cluster->ranks,
                                    .first = cluster->rank,
                                    .local = 1,
                                    .is_distributed = true,
                                    .has_checkpoint = pz_checkpoint_is_on(&self->log),
                                    .record_size = task.record_size,
                                    .fewest_nodes = FEWEST_NODES,
                                    .most_nodes = MOST_NODES,
                                    .most_bytes = MOST_BYTES,
                                    .sound = true,
                                    .outboxes = self->batches.outboxes,
                                    .make_room = make_room,
                                    .run = run,
                                    .agree = agree,
                                    .broadcast = broadcast,
                                    .nodes_left = nodes_left };
    pz_rank_report report = { .fingerprint = cluster->network ? fingerprint_of(search) : 0 };
    return pz_cluster_agree(cluster, search->space.query, ready, &report);
}

pz_status pz_rank_exchange_close(pz_rank_exchange *self, pz_status status)
{
    bool finished = status == PZ_STATUS_SOLVED || status == PZ_STATUS_UNSOLVABLE;
    bool saved = pz_checkpoint_close(&self->log, finished);
    pz_message_batches_free(&self->batches);
    pz_memory_free(self->entry);
    return saved ? status : pz_search_failure(self->search);
}
