/* Plans by unpacking. The goals start full, the rest of the board empty, and boxes are pulled off
 * them. One that reaches a sink, a cell of the supply where a box starts, is taken away. Only when
 * none can is one parked, in every way there is. */
#include "packing.h"

#include "../reach.h"
#include "box_search.h"
#include "connectivity.h"

/* A plan from the basin is found soon or not at all. */
enum { MAX_NODES = 1 << 18, MAX_BASIN_NODES = 1 << 15, NO_NODE = 0 };

/* In a wide room, each box has so far to go that the visits of its searches run out first. */
enum { MAX_VISITS = 3 << 20 };

typedef struct plan_node {
    uint64_t priority; /* the parkings so far, above what breaks ties */
    int parent;
    int sink;        /* where its parent's box was taken away, or NO_CELL */
    int left, right; /* in a skew heap */
} plan_node;

typedef struct planner {
    const pz_level *level;
    pz_host *host;
    supply source;
    workspace *work;
    box_search search;
    uint64_t *basin, *sinks, *open_sinks, *reach, *child;

    /* Node 0 is not used. */
    uint64_t *states;
    plan_node *nodes;
    int count, capacity;
    int *slots; /* a hash table of twice the capacity */

    /* A heap for each pair of the numbers of boxes astray and on goals. They take turns, so that
     * no one way of parking can use up the search. */
    int *heaps;
    int heap_count;
    int best, best_astray;
    int visits;
} planner;

enum { PARKING_SHIFT = 48, HARM_SHIFT = 16, LOOPS_PER_REGION = 4 };

static uint64_t *new_set(const planner *self)
{
    return pz_alloc(self->host, 1, set_size(self->level));
}

static uint64_t *state_at(const planner *self, int node)
{
    return self->states + (ptrdiff_t)node * self->level->words;
}

/* Of the basins of single cells, with the goals as walls, the one that holds the most boxes. */
static void choose_basin(planner *self)
{
    const pz_level *level = self->level;
    uint64_t *basin = new_set(self), *covered = new_set(self);
    int most = 0;
    FOR_CELLS (cell, level, level->live) {
        if (has_cell(covered, cell) || level->nearest[cell] != 1)
            continue;
        pz_poll(self->host);
        add_cell(memset(self->child, 0, set_size(level)), cell);
        find_basin(level, level->goals, self->child, basin, &self->search);
        add_cells(level, covered, basin);
        int boxes = count_common(level, basin, level->start);
        if (boxes > most) {
            most = boxes;
            memcpy(self->basin, basin, set_size(level));
        }
    }
    pz_release(self->host, basin);
    pz_release(self->host, covered);
}

static int merge_heaps(plan_node *nodes, int one, int other)
{
    int root, *link = &root;
    while (one != NO_NODE && other != NO_NODE) {
        int top = nodes[other].priority < nodes[one].priority ? other : one;
        other = top == one ? other : one;
        one = nodes[top].right;
        nodes[top].right = nodes[top].left;
        *link = top;
        link = &nodes[top].left;
    }
    *link = one != NO_NODE ? one : other;
    return root;
}

static int *slot_for(const planner *self, const uint64_t *state)
{
    uint64_t mask = 2 * (uint64_t)self->capacity - 1, hash = hash_set(self->level, state);
    while (self->slots[hash & mask] != NO_NODE &&
           !same_set(self->level, state_at(self, self->slots[hash & mask]), state))
        hash++;
    return &self->slots[hash & mask];
}

/* Queues `self->child` if it is new, and there is room. */
static void add_child(planner *self, int parent, int sink, int pulls)
{
    const pz_level *level = self->level;
    int *slot = slot_for(self, self->child);
    if (*slot != NO_NODE || self->count == self->capacity)
        return;
    int node = *slot = self->count++;
    const uint64_t *state = memcpy(state_at(self, node), self->child, set_size(level));

    connectivity cut =
        measure_connectivity(level, state, state_at(self, parent), &self->work->barriers);
    uint64_t parkings = (self->nodes[parent].priority >> PARKING_SHIFT) + (sink == NO_CELL);
    uint64_t harm = (uint64_t)cut.regions * LOOPS_PER_REGION + (uint64_t)cut.closed_loops;
    self->nodes[node] = (plan_node){
        .priority = parkings << PARKING_SHIFT | harm << HARM_SHIFT | (uint64_t)pulls,
        .parent = parent,
        .sink = sink,
    };

    int astray = 0;
    FOR_CELLS (box, level, state)
        astray += !has_cell(level->start, box);
    int *heap =
        &self->heaps[astray * (level->box_count + 1) + count_common(level, state, level->goals)];
    *heap = merge_heaps(self->nodes, *heap, node);
    if (astray < self->best_astray) {
        self->best = node;
        self->best_astray = astray;
    }
}

/* After search_box. False if the box reaches no sink. */
static bool take_box_away(planner *self, int node, int box)
{
    const pz_level *level = self->level;
    const box_visit *nearest = NULL, *farthest = NULL;
    for (int i = 0; i < self->search.count; i++)
        if (has_cell(self->open_sinks, self->search.visits[i].box)) {
            farthest = &self->search.visits[i];
            nearest = nearest ? nearest : farthest;
        }
    if (!nearest)
        return false;
    remove_cell(memcpy(self->child, state_at(self, node), set_size(level)), box);
    place_player(level, self->child, self->search.first_free);
    add_child(self, node, farthest->box, nearest->moves);
    return true;
}

/* After search_box. */
static void park_box(planner *self, int node, int box)
{
    const pz_level *level = self->level;
    for (int i = 1; i < self->search.count; i++) {
        const box_visit *visit = &self->search.visits[i];
        move_box(memcpy(self->child, state_at(self, node), set_size(level)), box, visit->box);
        place_player(level, self->child,
                     first_cell_after(level, self->child, &self->search, visit, self->work));
        add_child(self, node, NO_CELL, visit->moves);
    }
}

static void expand(planner *self, int node)
{
    const pz_level *level = self->level;
    const uint64_t *state = state_at(self, node);
    flood(level, state, player_of(level, state), self->reach, self->work);
    memcpy(self->open_sinks, self->sinks, set_size(level));
    for (int step = node; self->source == FROM_STARTS && step != NO_NODE;
         step = self->nodes[step].parent)
        if (self->nodes[step].sink != NO_CELL)
            remove_cell(self->open_sinks, self->nodes[step].sink);

    bool taken = false;
    for (int parking = 0; parking < 2 && !taken; parking++)
        FOR_CELLS (box, level, state) {
            if (!can_move_box(level, state, self->reach, box, BY_PULLING))
                continue;
            pz_poll(self->host);
            search_box(level, state, box, self->reach, BY_PULLING, ANY_DISTANCE, &self->search,
                       self->work);
            self->visits += self->search.count;
            if (parking)
                park_box(self, node, box);
            else
                taken |= take_box_away(self, node, box);
        }
}

static void add_roots(planner *self)
{
    const pz_level *level = self->level;
    workspace *work = self->work;
    uint64_t *untried = list_free_cells(level, level->goals, work->untried);
    for (int first;
         (first = take_region(level, level->goals, untried, work->region, work)) != NO_CELL;) {
        place_player(level, memcpy(self->child, level->goals, set_size(level)), first);
        add_child(self, NO_NODE, NO_CELL, 0);
    }
}

static bool is_done(const planner *self)
{
    return self->best_astray == 0 || self->count == self->capacity || self->visits > MAX_VISITS;
}

static void search_plans(planner *self)
{
    for (bool busy = true; busy;) {
        busy = false;
        for (int index = self->heap_count - 1; index >= 0 && !is_done(self); index--) {
            int node = self->heaps[index];
            if (node == NO_NODE)
                continue;
            self->heaps[index] =
                merge_heaps(self->nodes, self->nodes[node].left, self->nodes[node].right);
            expand(self, node);
            busy = true;
        }
    }
}

/* A plan that is too long loses its start. */
static void write_stages(const planner *self, packing_order *order)
{
    const pz_level *level = self->level;
    int count = 0;
    for (int node = self->best; node != NO_NODE; node = self->nodes[node].parent)
        count++;
    order->stage_count = count < MAX_STAGES ? count : MAX_STAGES;
    order->stages = pz_alloc(self->host, (size_t)count, set_size(level));
    order->boxes_left = pz_alloc(self->host, (size_t)count, sizeof *order->boxes_left);
    for (int node = self->best; count-- > 0; node = self->nodes[node].parent) {
        uint64_t *stage = order->stages + (ptrdiff_t)count * level->words;
        place_player(level, memcpy(stage, state_at(self, node), set_size(level)), 0);
        order->boxes_left[count] = level->box_count - count_common(level, stage, stage);
    }
}

/* With a basin, a box outside it is due at once. */
static void find_deadlines(planner *self, packing_order *order)
{
    const pz_level *level = self->level;
    order->deadline = pz_alloc(self->host, (size_t)level->cells, sizeof *order->deadline);
    FOR_CELLS (cell, level, level->floor)
        order->deadline[cell] = has_cell(self->basin, cell) ? 0 : order->stage_count;
    for (int index = order->stage_count - 2; self->source == FROM_STARTS && index >= 0; index--) {
        if (order->boxes_left[index] == order->boxes_left[index + 1])
            continue;
        pz_poll(self->host);
        find_basin(level, stage_at(level, order, index + 1), stage_at(level, order, index),
                   self->reach, &self->search);
        FOR_CELLS (cell, level, self->reach)
            order->deadline[cell] = index;
    }
}

static void lay_out_planner(planner *self, arena *from)
{
    const pz_level *level = self->level;
    size_t capacity = (size_t)self->capacity;
    self->work = arena_take(from, 1, workspace_size(level));
    self->search = lay_out_box_search(level, from);
    self->basin = arena_take(from, 1, set_size(level));
    self->sinks = arena_take(from, 1, set_size(level));
    self->open_sinks = arena_take(from, 1, set_size(level));
    self->reach = arena_take(from, 1, set_size(level));
    self->child = arena_take(from, 1, set_size(level));
    self->states = arena_take(from, capacity, set_size(level));
    self->nodes = arena_take(from, capacity, sizeof *self->nodes);
    self->slots = arena_take(from, 2 * capacity, sizeof *self->slots);
    self->heaps = arena_take(from, (size_t)self->heap_count, sizeof *self->heaps);
}

/* A power of two. Few boxes need few nodes, and large states get fewer. */
static int count_nodes(const pz_level *level, supply source)
{
    enum { FEWEST_NODES = 64, MAX_STATE_BYTES = 12 << 20 };
    int nodes = FEWEST_NODES, most = source == FROM_BASIN ? MAX_BASIN_NODES : MAX_NODES;
    for (int boxes = level->box_count; boxes > 0 && nodes < most; boxes--)
        if (2 * (size_t)nodes * set_size(level) <= MAX_STATE_BYTES)
            nodes *= 2;
    return nodes;
}

packing_order plan_packing(const pz_level *level, supply source, pz_host *host)
{
    planner self = { .level = level,
                     .host = host,
                     .source = source,
                     .count = 1,
                     .capacity = count_nodes(level, source),
                     .heap_count = (level->box_count + 1) * (level->box_count + 1),
                     .best_astray = INT32_MAX };
    arena memory = { 0 };
    lay_out_planner(&self, &memory);
    memory = (arena){ .block = pz_alloc(host, 1, memory.used) };
    lay_out_planner(&self, &memory);
    workspace_lay_out(level, self.work);

    packing_order order;
    if (source == FROM_BASIN)
        choose_basin(&self);
    FOR_CELLS (box, level, level->start)
        if (source == FROM_BASIN ? has_cell(self.basin, box) : !has_cell(level->goals, box))
            add_cell(self.sinks, box);
    add_roots(&self);
    search_plans(&self);
    write_stages(&self, &order);
    find_deadlines(&self, &order);
    pz_release(host, memory.block);
    return order;
}
