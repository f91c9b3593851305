#include "search/anytime/fess/try.h"

#include <limits.h>

/* A state may have hundreds of children, of which few are ever expanded. So only the best are
 * stored, and it is queued again for the rest: partial expansion (Yoshizumi et al., 2000). */
enum { FIRST_BATCH = 8, MAX_DOUBLINGS = 5 };

/* Work, beside 1 for the features of a state. */
enum { WORK_PER_STEP = 8, CHILDREN_PER_WORK = 4 };

typedef enum node_status { QUEUED, PARTLY_EXPANDED, CLOSED } node_status;

typedef struct pz_fess_node {
    uint32_t try_number; /* the rest holds only in that try */
    pz_id cell;          /* in which its children wait; until it is expanded, its parent's */
    uint16_t weight;     /* of the unadvised moves on its path */
    uint8_t status;
    uint8_t batches; /* of children that have been stored */
    bool may_repeat; /* it is a root, or was better than any expanded state when it was queued */
} fess_node;

static const void *state_at(const pz_fess_try *self, pz_id id)
{
    return pz_store_state(&self->forest->states, id);
}

static uint64_t features_of(const pz_fess_try *self, const void *state)
{
    uint32_t values[PZ_MAX_FEATURES];
    self->variant.guidance->features(self->search->space.level, state, values,
                                     self->successors->scratch);
    return pz_features_pack(&self->variant.layout, values);
}

static uint64_t axes_of(const pz_fess_try *self, uint64_t features)
{
    return features & pz_features_mask(&self->variant.layout, self->variant.layout.axis_count);
}

static bool is_lost(const pz_fess_try *self, const void *state)
{
    const pz_guidance *guidance = self->variant.guidance;
    return guidance->is_lost &&
           guidance->is_lost(self->search->space.level, state, self->successors->scratch);
}

static bool queue_node(pz_fess_try *self, pz_cell_entry entry)
{
    bool may_repeat = self->best == PZ_NO_ID || entry.features < self->best_features;
    self->nodes[entry.id] = (fess_node){ .may_repeat = may_repeat,
                                         .try_number = self->number,
                                         .cell = entry.cell,
                                         .weight = (uint16_t)entry.weight };
    return pz_cells_put(&self->cells, entry);
}

/* A state that is worse than an ancestor stays in that one's cell, or else every way of making
 * things worse would earn a share of the time. */
static bool settle_in_cell(pz_fess_try *self, fess_node *node, uint64_t features)
{
    if (axes_of(self, features) >= pz_cells_axes(&self->cells, node->cell))
        return true;
    if (self->variant.forgives)
        node->weight = 0;
    return pz_cells_find(&self->cells, axes_of(self, features), &node->cell);
}

/* Whether the state is lost, or this try has expanded it or queued it with no more weight. */
static bool is_known(const pz_fess_try *self, pz_id id, unsigned weight)
{
    if (id == PZ_NO_ID)
        return false;
    const fess_node *node = &self->nodes[id];
    return self->forest->links[id].is_lost ||
           (node->try_number == self->number && (node->status != QUEUED || node->weight <= weight));
}

static unsigned unadvised_weight(const pz_fess_try *self, const fess_node *parent)
{
    return parent->weight + (parent->weight < PZ_CELL_MAX_WEIGHT) * self->variant.unadvised_weight;
}

/* Whether a successor, which is `known` in the forest or not at all, completes a solution. */
static bool meets(pz_fess_try *self, pz_id parent, size_t index, pz_id known)
{
    const pz_space *space = &self->search->space;
    pz_forest_side side = pz_guidance_side(self->variant.guidance);
    bool is_across = known != PZ_NO_ID && self->forest->links[known].side != side;
    if (!is_across && (side == PZ_GOAL_SIDE ||
                       !space->is_goal(space->level, pz_successor_state(self->successors, index))))
        return false;
    self->meeting.ends[side] = parent;
    self->meeting.ends[!side] = is_across ? known : PZ_NO_ID;
    self->meeting.move = self->successors->steps[index].move;
    return self->has_met = true;
}

/* Lists the successors that could gain from this parent, unless one of them ends the search. */
static bool list_candidates(pz_fess_try *self, pz_id id)
{
    enum { CHILDREN_PER_POLL = 256 };
    const fess_node *node = &self->nodes[id];
    unsigned weight = node->batches ? unadvised_weight(self, node) : node->weight;
    uint64_t worst = pz_features_mask(&self->variant.layout, self->variant.layout.count);
    const pz_store *store = &self->forest->states;
    for (size_t i = 0; i < self->successors->count; i++)
        __builtin_prefetch(pz_store_home(
            store, pz_state_hash(pz_successor_state(self->successors, i), store->state_size)));
    self->candidate_count = 0;
    for (size_t i = 0; i < self->successors->count; i++) {
        const void *state = pz_successor_state(self->successors, i);
        if ((i + 1) % CHILDREN_PER_POLL == 0 && !pz_budget_poll(self->search->budget))
            return false;
        pz_id known = pz_store_find(store, state);
        if (meets(self, id, i, known))
            return true;
        if (is_known(self, known, weight))
            continue;
        pz_fess_candidate child = { .features = features_of(self, state), .index = (uint32_t)i };
        self->idle_work++;
        if (child.features != worst)
            self->candidates[self->candidate_count++] = child;
    }
    return true;
}

static bool advise(pz_fess_try *self, uint64_t before)
{
    const pz_feature_layout *layout = &self->variant.layout;
    for (unsigned feature = 0; feature < layout->count; feature++)
        for (pz_fess_candidate *best;
             (best = pz_advisor_pick(layout, feature, before, self->candidates,
                                     self->candidate_count));) {
            if (best->advised ||
                !is_lost(self, pz_successor_state(self->successors, best->index))) {
                best->advised = true;
                break;
            }
            *best = self->candidates[--self->candidate_count];
            if (!pz_budget_poll(self->search->budget))
                return false;
        }
    return true;
}

static bool reserve_nodes(pz_fess_try *self, size_t more)
{
    return pz_budget_reserve(self->search->budget, &self->nodes, &self->node_capacity,
                             self->forest->states.count + more, sizeof *self->nodes);
}

static bool store_batch(pz_fess_try *self, pz_id id)
{
    size_t room = (size_t)FIRST_BATCH << self->nodes[id].batches;
    if (!reserve_nodes(self, room))
        return false;
    fess_node *parent = &self->nodes[id];
    while (self->candidate_count > 0) {
        pz_fess_candidate child = pz_candidates_take_best(self->candidates, &self->candidate_count);
        const void *state = pz_successor_state(self->successors, child.index);
        unsigned weight = child.advised ? parent->weight : unadvised_weight(self, parent);
        pz_cell_entry entry = { parent->cell, id, weight, child.features };
        if (is_known(self, pz_store_find(&self->forest->states, state), weight))
            continue;
        if (room-- == 0) {
            if (parent->batches < MAX_DOUBLINGS)
                parent->batches++;
            return pz_cells_put(&self->cells, entry);
        }
        pz_forest_link link = { .parent = id,
                                .move = self->successors->steps[child.index].move,
                                .side = self->forest->links[id].side };
        if (!pz_forest_link_state(self->forest, state, link, &entry.id, self->search->budget) ||
            !queue_node(self, entry))
            return false;
    }
    parent->status = CLOSED;
    return true;
}

static bool generate(pz_fess_try *self, const void *state)
{
    const pz_space *space = &self->search->space;
    pz_successors_fn *moves = self->variant.guidance->moves;
    pz_successors *out = self->successors;
    out->count = 0;
    (moves ? moves : space->successors)(space->level, state, out);
    self->idle_work += out->count / CHILDREN_PER_WORK;
    self->search->result->statistics.expanded++;
    self->search->result->statistics.generated += out->count;
    return pz_steps_check(space, out->steps, out->count);
}

static bool expand(pz_fess_try *self, pz_id id)
{
    const void *state = state_at(self, id);
    fess_node *node = &self->nodes[id];
    bool is_first = node->status == QUEUED;
    if (is_first && is_lost(self, state)) {
        node->status = CLOSED;
        self->forest->links[id].is_lost = true;
        return true;
    }
    node->status = PARTLY_EXPANDED;
    uint64_t features = features_of(self, state);
    if (self->best == PZ_NO_ID || features < self->best_features) {
        self->best = id;
        self->best_features = features;
        self->idle_work = 0;
    }
    if (!generate(self, state) || (is_first && !settle_in_cell(self, node, features)) ||
        !list_candidates(self, id))
        return false;
    return self->has_met || ((!is_first || advise(self, features)) && store_batch(self, id));
}

/* The count for the entry's cell and the bits that its move has flipped. */
static uint16_t *repeats_of(pz_fess_try *self, const pz_cell_entry *entry)
{
    const unsigned char *after = state_at(self, entry->id);
    const unsigned char *before = state_at(self, self->forest->links[entry->id].parent);
    uint64_t hash = entry->cell;
    for (size_t place = 0; place < self->forest->states.state_size; place++)
        if (after[place] != before[place])
            hash = pz_word_hash(hash ^ (place << CHAR_BIT | (after[place] ^ before[place])) << 32);
    return &self->repeats[hash >> (64 - PZ_FESS_REPEAT_BITS)];
}

/* Where no move improves anything, a cell fills with the same few moves in every combination. So a
 * node goes back into the queue, with more weight, if its move has been made meanwhile. */
static bool expand_from_cell(pz_fess_try *self, pz_id cell)
{
    for (pz_cell_entry entry; pz_cells_take(&self->cells, cell, &entry);) {
        const fess_node *node = &self->nodes[entry.id];
        if (node->status == CLOSED)
            continue;
        if (node->status == QUEUED && !node->may_repeat) {
            uint16_t *repeats = repeats_of(self, &entry);
            uint64_t weight = node->weight + (uint64_t)*repeats * self->variant.repeat_weight;
            if (weight > entry.weight && weight <= PZ_CELL_MAX_WEIGHT) {
                entry.weight = weight;
                if (!pz_cells_put(&self->cells, entry))
                    return false;
                continue;
            }
            if (*repeats < UINT16_MAX)
                ++*repeats;
        }
        return expand(self, entry.id);
    }
    return true;
}

bool pz_fess_try_step(pz_fess_try *self)
{
    self->idle_work += WORK_PER_STEP;
    self->is_favoured_turn = self->variant.favours_best_cells && !self->is_favoured_turn;
    pz_id cell = self->is_favoured_turn ? pz_cells_draw(&self->cells, self->random)
                                        : pz_cells_next(&self->cells);
    self->is_exhausted = cell == PZ_NO_ID;
    return self->is_exhausted || expand_from_cell(self, cell);
}

bool pz_fess_try_start_from(pz_fess_try *self, pz_id id)
{
    for (; id != PZ_NO_ID; id = self->forest->links[id].parent) {
        pz_cell_entry entry = { .id = id, .features = features_of(self, state_at(self, id)) };
        if (!pz_cells_find(&self->cells, axes_of(self, entry.features), &entry.cell) ||
            !queue_node(self, entry))
            return false;
    }
    return true;
}

bool pz_fess_try_begin(pz_fess_try *self, pz_fess_variant variant)
{
    self->variant = variant;
    self->number++;
    self->best = PZ_NO_ID;
    self->idle_work = 0;
    self->is_exhausted = false;
    pz_cells_free(&self->cells);
    self->cells = pz_cells_empty(self->search->space.query);
    memset(self->repeats, 0, sizeof self->repeats);
    return reserve_nodes(self, 0);
}

void pz_fess_try_free(pz_fess_try *self)
{
    pz_cells_free(&self->cells);
    pz_memory_free(self->nodes);
}
