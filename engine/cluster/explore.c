/* Counting states by depth on all ranks: a superstep is a layer, and a record is a state. */
#include "cluster/mpi.h"

#include "search/layers.h"

typedef struct explorer {
    pz_layers layers;
    pz_rank_exchange ranks;
    pz_search *search;
    uint64_t found;    /* in the next layer */
    uint64_t received; /* new or not */
    uint64_t skipped;  /* chunks that are left out after each one that is expanded */
} explorer;

static bool receive_states(void *context, unsigned partition, unsigned char *states, size_t count)
{
    (void)partition;
    explorer *self = context;
    self->received += count;
    if (!pz_layers_receive(&self->layers, states, &count))
        return false;
    self->found += count;
    self->ranks.statistics.stored += count;
    return pz_rank_exchange_log_records(&self->ranks, states, count);
}

PZ_SPECIALISED bool post_states(pz_exchange *exchange, const pz_successors *children, size_t size)
{
    for (size_t done = 0, count; done < children->count; done += count) {
        const unsigned char *states = children->states + done * size;
        void *records[PZ_POST_GROUP];
        count = pz_exchange_post_states(exchange, 0, states, children->count - done, records, size);
        if (count == 0)
            return false;
        for (size_t i = 0; i < count; i++)
            memcpy(records[i], states + i * size, size);
    }
    return true;
}

static bool expand_layer(void *context, unsigned partition, pz_statistics *tally)
{
    (void)partition;
    explorer *self = context;
    for (size_t first = 0; first < self->layers.now.count;) {
        size_t before = first;
        const pz_successors *children = pz_layers_generate(&self->layers, &first);
        if (!children ||
            !PZ_FOR_SIZE(children->state_size, post_states, &self->ranks.exchange, children))
            return false;
        tally->expanded += first - before;
        tally->generated += children->count;
        first += (first - before) * self->skipped;
    }
    return true;
}

static bool set_up(explorer *self)
{
    const pz_space *space = &self->search->space;
    const pz_exchange *exchange = &self->ranks.exchange;
    size_t size = space->shape.state_size;
    int64_t max_depth = self->search->settings->max_depth;
    if (!pz_layers_open_part(&self->layers, self->search,
                             max_depth < 0 ? UINT64_MAX : (uint64_t)max_depth))
        return false;
    if (pz_exchange_owner(exchange, space->start, size) != exchange->first)
        return true;
    /* Nothing is posted yet, so an outbox is free. */
    return receive_states(self, 0, memcpy(exchange->outboxes->start, space->start, size), 1);
}

/* Expands the layer of `size` states again, or a sample, and then reads the saved one. That must
 * hold all the new states, and after a full expansion no others. */
static void replay_and_check(explorer *self, const pz_superstep *layer, uint64_t size)
{
    pz_rank_exchange *ranks = &self->ranks;
    self->skipped = (size - 1) / PZ_MOST_CHECKED;
    ranks->was_sampled |= self->skipped > 0;
    pz_rank_exchange_deliver(ranks, layer, &(pz_statistics){ 0 });
    uint64_t expected = self->found;
    self->received = 0;
    ranks->exchange.run(&ranks->exchange, layer);
    if (ranks->exchange.sound &&
        (self->found != self->received || (!self->skipped && self->found != expected)))
        ranks->exchange.sound = pz_rank_exchange_refuse_log(ranks);
    self->skipped = 0;
}

static pz_status count_layers(explorer *self, pz_layer_counts *counts)
{
    pz_search *search = self->search;
    pz_rank_exchange *ranks = &self->ranks;
    pz_exchange *exchange = &ranks->exchange;
    const pz_superstep layer = { expand_layer, receive_states, self };
    size_t capacity = 0;
    exchange->sound = set_up(self);
    for (;;) {
        exchange->sound =
            exchange->sound && pz_budget_reserve(search->budget, &counts->layers, &capacity,
                                                 counts->layer_count + 1, sizeof *counts->layers);
        pz_rank_report report = { .waiting = self->found };
        if (!pz_rank_exchange_agree(ranks, &report))
            return pz_search_failure(search);
        counts->complete = report.waiting == 0;
        if (counts->complete)
            return PZ_STATUS_SOLVED;
        counts->layers[counts->layer_count++] = report.waiting;
        if ((int64_t)counts->layer_count - 1 == search->settings->max_depth)
            return PZ_STATUS_SOLVED;
        exchange->sound = report.waiting <= exchange->nodes_left(exchange)
                              ? pz_layers_advance(&self->layers)
                              : pz_budget_stop(search->budget, PZ_STOP_NODES);
        self->found = 0;
        if (pz_rank_exchange_must_check(ranks))
            replay_and_check(self, &layer, report.waiting);
        else
            exchange->run(exchange, &layer);
    }
}

pz_status pz_mpi_explore(pz_search *search, pz_layer_counts *counts)
{
    explorer self = { .search = search };
    pz_rank_task task = { PZ_ORDER_EXPLORE, search->space.shape.state_size };
    pz_status status = pz_rank_exchange_open(&self.ranks, search, task)
                           ? count_layers(&self, counts)
                           : pz_search_failure(search);
    pz_layers_close(&self.layers);
    pz_layers_free(&self.layers);
    return pz_rank_exchange_close(&self.ranks, status);
}
