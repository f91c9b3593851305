#include "search/parallel/partitions.h"

bool pz_partition_close_nodes(pz_partition *partition, pz_id *ids, size_t count, size_t *kept)
{
    size_t wanted = 0;
    for (size_t i = 0; i < count; i++) {
        pz_node *node = &partition->graph.nodes[ids[i]];
        bool is_needless = node->closed;
        node->closed = true;
        if (!is_needless && !pz_dominance_table_insert(&partition->dominance, &partition->graph,
                                                       ids[i], &is_needless))
            return false;
        ids[wanted] = ids[i];
        wanted += !is_needless;
    }
    *kept = wanted;
    return true;
}

/* NULL if another process has it. */
static pz_partition *find_local(const pz_partitions *self, unsigned partition)
{
    return partition - self->first < self->count ? &self->local[partition - self->first] : NULL;
}

static void close_partition(pz_partition *partition)
{
    pz_dominance_table_close(&partition->dominance);
    pz_graph_close(&partition->graph);
}

static void make_whole(pz_partitions *self)
{
    if (self->local != &self->whole) {
        for (unsigned i = 0; i < self->count; i++)
            close_partition(&self->local[i]);
        pz_memory_free(self->local);
    }
    pz_partitions_init(self);
    self->exchange = NULL;
}

void pz_partitions_close(pz_partitions *self)
{
    make_whole(self);
    close_partition(&self->whole);
    pz_memory_free(self->trail);
}

/* A process that ran out of memory must still take part in tracing, so a split sees to this. */
static bool make_room_for_trail(pz_partitions *self)
{
    const pz_graph *whole = &self->whole.graph;
    if (!self->trail)
        self->trail = pz_budget_alloc(whole->search->budget, 2,
                                      pz_arrival_size(whole->space.shape.state_size));
    return self->trail != NULL;
}

/* ---- Splitting ---- */

static bool adopt(pz_graph *owner, const void *state, const pz_node *node, pz_id *id)
{
    if (!pz_graph_number(owner, state, 1, id))
        return false;
    owner->nodes[*id] = *node;
    return true;
}

/* Fills in where each node has gone. */
static bool move_nodes(pz_partitions *self, pz_node_ref *places)
{
    enum { NODES_PER_POLL = 1 << 12 };
    const pz_graph *whole = &self->whole.graph;
    for (pz_id id = 0; id < whole->store.count; id++) {
        const void *state = pz_store_state(&whole->store, id);
        places[id].partition = pz_partitions_owner(self, state, whole->store.state_size);
        pz_partition *owner = find_local(self, places[id].partition);
        if ((id % NODES_PER_POLL == 0 && !pz_budget_poll(whole->search->budget)) ||
            (owner && !adopt(&owner->graph, state, &whole->nodes[id], &places[id].id)))
            return false;
    }
    for (pz_partition *each = self->local; each < self->local + self->count; each++)
        for (pz_id id = 0; id < each->graph.store.count; id++) {
            pz_node *node = &each->graph.nodes[id];
            pz_node_ref parent =
                node->parent == PZ_NO_ID ? (pz_node_ref){ 0, PZ_NO_ID } : places[node->parent];
            node->parent = parent.id;
            node->via = parent.partition;
        }
    self->start = places[PZ_START];
    return true;
}

bool pz_partitions_split(pz_partitions *self, pz_exchange *exchange)
{
    pz_partition *whole = &self->whole;
    pz_budget *budget = whole->graph.search->budget;
    pz_partition *local = pz_budget_alloc(budget, exchange->local, sizeof *local);
    if (!local)
        return false;
    for (unsigned i = 0; i < exchange->local; i++)
        local[i].graph = pz_graph_like(&whole->graph);
    self->local = local;
    self->first = exchange->first;
    self->count = exchange->local;
    self->exchange = exchange;

    pz_node_ref *places = pz_budget_alloc(budget, whole->graph.store.count + 1, sizeof *places);
    bool moved = places && make_room_for_trail(self) && move_nodes(self, places);
    pz_memory_free(places);
    if (!moved) {
        for (unsigned i = 0; i < self->count; i++)
            pz_graph_clear(&local[i].graph);
        make_whole(self);
        return false;
    }
    pz_graph_clear(&whole->graph);
    local->dominance = whole->dominance;
    whole->dominance = (pz_dominance_table){ 0 };
    return true;
}

/* ---- All partitions as one graph ---- */

bool pz_partitions_review(pz_partitions *self, bool *changed)
{
    if (!pz_graph_review(&self->whole.graph, changed))
        return false;
    for (unsigned i = 0; *changed && self->exchange && i < self->count; i++)
        if (!pz_graph_follow(&self->local[i].graph, &self->whole.graph))
            return false;
    return true;
}

bool pz_partitions_cut_off(const pz_partitions *self)
{
    bool cut_off = self->whole.graph.cut_off;
    for (unsigned i = 0; i < self->count; i++)
        cut_off |= self->local[i].graph.cut_off;
    return cut_off;
}

bool pz_partitions_expand(pz_partitions *self, pz_node_ref node)
{
    pz_graph *whole = &self->whole.graph;
    if (!self->exchange)
        return pz_graph_expand(whole, node.id);
    if (!pz_graph_generate(whole,
                           pz_store_state(&self->local[node.partition].graph.store, node.id)))
        return false;
    for (size_t i = 0; i < whole->successors.count; i++) {
        pz_graph *owner = &self->local[pz_partitions_child(self, i).partition].graph;
        if (!pz_graph_add(owner, pz_successor_state(&whole->successors, i), 1, &whole->children[i]))
            return false;
    }
    return true;
}

/* ---- Tracing ---- */

/* The owner of a node tells every process its state, and `node` becomes its parent. */
static void climb(const pz_partitions *self, pz_node_ref *node, pz_arrival *told)
{
    size_t size = self->whole.graph.space.shape.state_size;
    const pz_partition *owner = find_local(self, node->partition);
    if (owner) {
        const pz_graph *graph = &owner->graph;
        const pz_node *found = &graph->nodes[node->id];
        *told = (pz_arrival){ found->cost, found->parent, self->exchange ? found->via : 0 };
        memcpy(told->state, pz_store_state(&graph->store, node->id), size);
    }
    if (self->exchange)
        self->exchange->broadcast(self->exchange, told, pz_arrival_size(size), node->partition);
    *node = (pz_node_ref){ told->via, told->parent };
}

/* Of equals it takes the first. */
static const pz_step *cheapest_step(const pz_space *space, pz_successors *buffer, const void *from,
                                    const void *to)
{
    const pz_step *cheapest = NULL;
    for (size_t i = 0, count = pz_space_expand(space, from, buffer); i < count; i++)
        if (pz_state_equal(pz_successor_state(buffer, i), to, buffer->state_size) &&
            (!cheapest || buffer->steps[i].cost < cheapest->cost))
            cheapest = &buffer->steps[i];
    return cheapest;
}

static bool blame_missing_move(const pz_space *space, bool is_reversed)
{
    return pz_error_set(space->query.error, PZ_ERROR_PLUGIN,
                        is_reversed ? "the reverse extension of %s has a move that its rules do not"
                                    : "plugin %s gave different successors for the same state",
                        space->query.puzzle->setup->game->name);
}

/* Adds the move between each node and its parent, up to the root. Nodes do not keep those moves,
 * so the game is asked again, even if a limit has passed. */
static bool push_moves_to_root(pz_partitions *self, pz_node_ref node, pz_successors *buffer,
                               bool is_reversed)
{
    if (!make_room_for_trail(self))
        return false;
    pz_search *search = self->whole.graph.search;
    const pz_space space = is_reversed ? pz_search_unpruned(search) : search->space;
    pz_budget overtime = pz_search_overtime(search);
    pz_successors_answer_to(buffer, &overtime);
    size_t size = pz_arrival_size(space.shape.state_size);
    pz_arrival *child = (pz_arrival *)self->trail, *parent = (pz_arrival *)(self->trail + size);

    bool sound = true; /* if not, the other processes still need this one */
    for (climb(self, &node, child); node.id != PZ_NO_ID; memcpy(child, parent, size)) {
        climb(self, &node, parent);
        if (!sound)
            continue;
        const pz_step *step = is_reversed
                                  ? cheapest_step(&space, buffer, child->state, parent->state)
                                  : cheapest_step(&space, buffer, parent->state, child->state);
        sound = pz_budget_poll(&overtime) &&
                (step ? pz_path_push(&search->result->path, step->move, search->budget)
                      : blame_missing_move(&space, is_reversed));
    }
    pz_successors_answer_to(buffer, search->budget);
    pz_search_end_overtime(search, &overtime);
    return sound;
}

bool pz_partitions_trace(pz_partitions *self, pz_node_ref node)
{
    pz_graph *whole = &self->whole.graph;
    if (!self->exchange)
        return pz_graph_trace(whole, node.id);
    pz_result *result = whole->search->result;
    result->has_solution = false;
    result->path.length = 0;
    bool traced = push_moves_to_root(self, node, &whole->successors, false);
    pz_path_reverse(&result->path);
    return traced;
}

bool pz_partitions_trace_back(pz_partitions *self, pz_node_ref node, pz_successors *buffer)
{
    return push_moves_to_root(self, node, buffer, true);
}
