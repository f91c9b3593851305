#include "model/derived/gaps/chain.h"

enum { MOST_STARTS = 3, FEWEST_PLACES = 4, PAIRS_PER_PARTED = 3 };

typedef struct ring {
    uint8_t places[PZ_MOST_PLACES];
    size_t size;
} ring;

/* One way to make a chain of a ring. */
typedef struct chain_shape {
    ring order;
    size_t cut; /* the place after which it is opened; the size of the ring for none */
    bool has_head, has_tail, is_directed;
    size_t pairs, parted;
} chain_shape;

typedef struct chain_finder {
    pz_chain *chain;
    const pz_task *task;
    const pz_permutation *actions, *end;
} chain_finder;

/* The actions that move one place and not the other. */
static size_t count_apart(const chain_finder *self, uint8_t a, uint8_t b)
{
    size_t count = 0;
    for (const pz_permutation *action = self->actions; action < self->end; action++)
        count += (action->targets[a] == a) != (action->targets[b] == b);
    return count;
}

static void swap_places(ring *order, size_t i, size_t j)
{
    uint8_t held = order->places[i];
    order->places[i] = order->places[j];
    order->places[j] = held;
}

/* A first guess: each place is followed by the one that most often moves with it. */
static void order_by_company(const chain_finder *self, ring *order)
{
    for (size_t i = 1; i < order->size; i++)
        for (size_t j = i, fewest = SIZE_MAX; j < order->size; j++) {
            size_t apart = count_apart(self, order->places[i - 1], order->places[j]);
            if (apart < fewest) {
                fewest = apart;
                swap_places(order, i, j);
            }
        }
}

static void set_link(pz_chain *chain, uint8_t a, uint8_t b, bool linked)
{
    chain->linked[a][b] = chain->linked[b][a] = linked;
}

/* Links or unlinks two places. Returns by how much that raises the number of times that an action
 * takes a linked pair to a linked pair. */
static int relink(const chain_finder *self, uint8_t a, uint8_t b, bool linked)
{
    pz_chain *chain = self->chain;
    int kept = 0;
    set_link(chain, a, b, false);
    for (const pz_permutation *action = self->actions; action < self->end; action++) {
        const uint8_t *to = action->targets, *from = action->sources;
        kept += chain->linked[to[a]][to[b]] + chain->linked[from[a]][from[b]] +
                ((to[a] == a && to[b] == b) || (to[a] == b && to[b] == a));
    }
    set_link(chain, a, b, linked);
    return linked ? kept : -kept;
}

/* Reverses the stretch of the ring from i + 1 to j, if more pairs then stay together. */
static bool try_reversal(const chain_finder *self, ring *order, size_t i, size_t j)
{
    const uint8_t *places = order->places;
    uint8_t a = places[i], b = places[i + 1], c = places[j], d = places[(j + 1) % order->size];
    if (a == d)
        return false;
    int gain = relink(self, a, b, false);
    gain += relink(self, c, d, false);
    gain += relink(self, a, c, true);
    gain += relink(self, b, d, true);
    if (gain <= 0) {
        set_link(self->chain, a, c, false);
        set_link(self->chain, b, d, false);
        set_link(self->chain, a, b, true);
        set_link(self->chain, c, d, true);
        return false;
    }
    for (i++; i < j; i++, j--)
        swap_places(order, i, j);
    return true;
}

static void arrange(const chain_finder *self, ring *order)
{
    memset(self->chain->linked, 0, sizeof self->chain->linked);
    for (size_t i = 0; i < order->size; i++)
        set_link(self->chain, order->places[i], order->places[(i + 1) % order->size], true);
    for (bool improved = true; improved;) {
        improved = false;
        for (size_t i = 0; i + 2 < order->size; i++)
            for (size_t j = i + 2; j < order->size; j++)
                improved |= try_reversal(self, order, i, j);
    }
}

static void add_pair(pz_chain *chain, size_t a, size_t b)
{
    chain->pairs[chain->count++] = (pz_pair){ (uint8_t)a, (uint8_t)b };
    chain->linked[a][b] = true;
    chain->linked[b][a] = !chain->is_directed;
}

static void lay_out(const chain_finder *self, const chain_shape *shape)
{
    pz_chain *chain = self->chain;
    const ring *order = &shape->order;
    size_t anchor = self->task->variable_count;
    memset(chain->linked, 0, (anchor + PZ_ANCHORS) * sizeof *chain->linked);
    chain->count = 0;
    chain->is_directed = shape->is_directed;
    chain->most_parted = shape->parted;
    for (size_t i = 0; i < order->size; i++) {
        uint8_t place = order->places[i], next = order->places[(i + 1) % order->size];
        if (i != shape->cut)
            add_pair(chain, place, next);
        if (i == shape->cut && shape->has_tail)
            add_pair(chain, place, anchor);
        if (i == shape->cut && shape->has_head)
            add_pair(chain, anchor + 1, next);
    }
}

/* Makes it the best if it has more pairs for each that is parted, or as many and is directed. */
static void consider(const chain_finder *self, chain_shape shape, chain_shape *best)
{
    const pz_chain *chain = self->chain;
    lay_out(self, &shape);
    shape.pairs = chain->count;
    shape.parted = 0;
    for (const pz_permutation *action = self->actions; action < self->end; action++) {
        size_t parted = 0;
        for (const pz_pair *pair = chain->pairs; pair < chain->pairs + chain->count; pair++)
            parted += !chain->linked[action->targets[pair->a]][action->targets[pair->b]];
        shape.parted = parted > shape.parted ? parted : shape.parted;
        if (shape.pairs * best->parted + shape.is_directed <= best->pairs * shape.parted)
            return;
    }
    if (shape.parted > 0)
        *best = shape;
}

bool pz_chain_find(pz_chain *chain, const pz_pieces *pieces)
{
    const pz_task *task = pieces->task;
    const chain_finder self = { chain, task, pieces->actions,
                                pieces->actions + task->action_count };
    ring places = { 0 };
    for (uint8_t place = 0; place < task->variable_count; place++)
        if (task->sizes[place] == pieces->telling_size && pieces->moves[place])
            places.places[places.size++] = place;
    chain_shape best = { .pairs = PAIRS_PER_PARTED, .parted = 1 };
    for (size_t start = 0; places.size >= FEWEST_PLACES && start < MOST_STARTS &&
                           best.pairs < places.size * best.parted;
         start++) {
        ring order = places;
        swap_places(&order, 0, start);
        order_by_company(&self, &order);
        arrange(&self, &order);
        consider(&self, (chain_shape){ order, order.size }, &best);
        for (size_t cut = 0; cut < order.size; cut++)
            for (unsigned ends = 0; ends < 4; ends++)
                consider(&self, (chain_shape){ order, cut, ends & 1, ends & 2 }, &best);
    }
    if (best.order.size == 0)
        return false;
    chain_shape directed = best;
    directed.is_directed = true;
    consider(&self, directed, &best);
    lay_out(&self, &best);
    return true;
}
