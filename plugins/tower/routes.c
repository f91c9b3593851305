/* Finding the roads between nodes, and their order. */
#include "routes.h"

#include "kernel.h"

/* One breadth-first wave runs out from each node. They travel together, as the bits of a word for
 * each cell, and a few cells move at once. */
enum { STRIDE = 8 };
typedef node_set waves
    __attribute__((vector_size(STRIDE * sizeof(node_set)), aligned(4), may_alias));

/* A cell that a wave reaches from several sides takes the first in move order as its way back.
 * Returns false once all waves have died out. */
KERNEL bool advance(const pz_level *level, const node_set *crests, node_set *next)
{
    const int width = level->width, end = level->cells - width;
    node_set *cut_off = level->routes->cut_off;
    node_set *high_bit = level->routes->high_bit, *low_bit = level->routes->low_bit;
    waves any = { 0 };
    for (int cell = width; cell < end; cell += STRIDE) {
        waves up = *(const waves *)&crests[cell - width], left = *(const waves *)&crests[cell - 1];
        waves down = *(const waves *)&crests[cell + width],
              right = *(const waves *)&crests[cell + 1];
        waves fresh = (up | left | down | right) & *(waves *)&cut_off[cell];
        *(waves *)&cut_off[cell] ^= fresh;
        *(waves *)&high_bit[cell] |= fresh & ~(up | left);
        *(waves *)&low_bit[cell] |= fresh & ~up & (left | ~down);
        *(waves *)&next[cell] = fresh;
        any |= fresh;
    }
    node_set alive = 0;
    for (int lane = 0; lane < STRIDE; lane++)
        alive |= any[lane];
    return alive;
}

/* Sixteen lengths at a time, since a loop over the arrivals alone could not be predicted. */
KERNEL void note_arrivals(junction *roads, node_set arrivals, int16_t length, int nodes)
{
    enum { LANES = 16 };
    static const uint16_t bits[LANES] = { 1 << 0,  1 << 1,  1 << 2,  1 << 3, 1 << 4,  1 << 5,
                                          1 << 6,  1 << 7,  1 << 8,  1 << 9, 1 << 10, 1 << 11,
                                          1 << 12, 1 << 13, 1 << 14, 1 << 15 };
    roads->neighbours |= arrivals;
    for (int16_t *to = roads->length.to; nodes > 0; nodes -= LANES, to += LANES, arrivals >>= LANES)
        for (int lane = 0; lane < LANES; lane++)
            to[lane] = (int16_t)((uint16_t)arrivals & bits[lane] ? length : to[lane]);
}

/* A wave ends on a node, but runs on over the start, which is floor. */
KERNEL void land(const pz_level *level, node_set *crests, int16_t length)
{
    tower_routes *routes = level->routes;
    for (node_set rest = routes->targets; rest; rest &= rest - 1) {
        node_set *arrivals = &crests[routes->cell_of[lowest(rest)]];
        note_arrivals(&routes->from[lowest(rest)], *arrivals, length, routes->nodes);
        *arrivals = 0;
    }
    note_arrivals(&routes->from[routes->start], crests[level->hero], length, routes->nodes);
}

KERNEL void measure_roads(const pz_level *level, pz_host *host)
{
    tower_routes *routes = level->routes;
    /* In each array the map's first cell starts an aligned vector. */
    size_t lead = STRIDE - (size_t)level->width % STRIDE;
    size_t cells = ((size_t)level->cells / STRIDE + 3) * STRIDE;
    routes->cut_off = (node_set *)pz_alloc(host, 3 * cells, sizeof(node_set)) + lead;
    routes->high_bit = routes->cut_off + cells;
    routes->low_bit = routes->high_bit + cells;
    for (int cell = 0; cell < level->cells; cell++)
        routes->cut_off[cell] = level->board[cell] == WALL ? 0 : ~(node_set)0;

    node_set *both = pz_alloc(host, 2 * cells, sizeof(node_set));
    node_set *crests[2] = { both + lead, both + cells + lead };
    for (node_set rest = routes->targets; rest; rest &= rest - 1) {
        int cell = routes->cell_of[lowest(rest)];
        crests[0][cell] = only(lowest(rest));
        routes->cut_off[cell] ^= only(lowest(rest));
    }
    for (int16_t length = 1; advance(level, crests[(length - 1) % 2], crests[length % 2]); length++)
        land(level, crests[length % 2], length);
    pz_release(host, both);
}

static pz_move first_move(const tower_routes *routes, int cell, int node)
{
    return (routes->high_bit[cell] >> node & 1) << 1 | (routes->low_bit[cell] >> node & 1);
}

/* Roads that share their first moves are followed together, until they part. */
static void order_roads(const pz_level *level, int cell, node_set nodes, junction *roads)
{
    while (nodes & (nodes - 1)) {
        node_set high = level->routes->high_bit[cell], low = level->routes->low_bit[cell];
        bool all_high = !(nodes & ~high);
        node_set first = all_high ? nodes : nodes & ~high;
        bool all_low = !(first & ~low);
        first = all_low ? first : first & ~low;
        int next = cell + level->steps[all_high << 1 | all_low];
        if (first == nodes) {
            cell = next;
        } else {
            order_roads(level, next, first, roads);
            nodes ^= first;
        }
    }
    if (nodes)
        roads->order[roads->count++] = (uint8_t)lowest(nodes);
}

/* A walk that goes to a node only to pass on must beat the direct road, by length or by order. So a
 * direct road counts one step longer if it comes later in the order. */
KERNEL node_set find_passed_through(const tower_routes *routes, int node)
{
    const junction *roads = &routes->from[node];
    node_lengths direct = roads->length;
    direct.to[node] = 0;
    int16_t turns[MAX_NODES] = { 0 };
    for (int16_t turn = 0; turn < roads->count; turn++)
        turns[roads->order[turn]] = turn;

    node_set passed = 0;
    for (int16_t turn = 0; turn < roads->count; turn++) {
        int via = roads->order[turn];
        const node_lengths *onward = &routes->from[via].length;
        int16_t first_leg = roads->length.to[via], gains = 0;
        for (int other = 0; other < MAX_NODES; other++)
            gains |= (int16_t)(first_leg + onward->to[other]) <
                     (int16_t)(direct.to[other] + (turns[other] > turn));
        passed |= (node_set)gains << via;
    }
    return passed;
}

KERNEL void survey_nodes(const pz_level *level, pz_host *host)
{
    tower_routes *routes = level->routes;
    measure_roads(level, host);
    for (int node = 0; node < routes->nodes; node++) {
        junction *roads = &routes->from[node];
        order_roads(level, routes->cell_of[node], roads->neighbours, roads);
        roads->passed_through = find_passed_through(routes, node);
    }
}

WITH_AVX2 static void survey_nodes_with_avx2(const pz_level *level, pz_host *host)
{
    survey_nodes(level, host);
}

static node_lengths no_ways(void)
{
    node_lengths lengths;
    for (int node = 0; node < MAX_NODES; node++)
        lengths.to[node] = NO_WAY;
    return lengths;
}

bool tower_find_routes(pz_level *level, pz_host *host)
{
    int count = level->plan.count, nodes = count + 2;
    tower_routes *routes = pz_alloc(host, 1, sizeof *routes + (size_t)nodes * sizeof(junction));
    *routes = (tower_routes){ .princess = count, .start = count + 1, .nodes = nodes };
    routes->targets = elements_that_matter(level) | only(routes->princess);
    memcpy(routes->cell_of, level->cell_of, sizeof level->cell_of);
    routes->cell_of[routes->princess] = level->princess;
    routes->cell_of[routes->start] = level->hero;
    for (int node = 0; node < nodes; node++)
        routes->from[node].length = no_ways();

    level->routes = routes;
    if (host->cpu & PZ_CPU_AVX2)
        survey_nodes_with_avx2(level, host);
    else
        survey_nodes(level, host);
    return true;
}

void tower_survey_cell(const pz_level *level, int cell, junction *roads)
{
    *roads = (junction){ .length = no_ways() };
    roads->neighbours = level->routes->targets & ~level->routes->cut_off[cell];
    roads->passed_through = roads->neighbours;
    order_roads(level, cell, roads->neighbours, roads);
    for (int index = 0; index < roads->count; index++) {
        int node = roads->order[index];
        roads->length.to[node] = (int16_t)tower_follow_road(level, cell, node, NULL, 0);
    }
}

size_t tower_follow_road(const pz_level *level, int cell, int node, pz_move *moves, size_t capacity)
{
    const tower_routes *routes = level->routes;
    size_t length = 0;
    for (; cell != routes->cell_of[node]; length++) {
        pz_move move = first_move(routes, cell, node);
        if (length < capacity)
            moves[length] = move;
        cell += level->steps[move];
    }
    return length;
}

node_set tower_flood(const tower_routes *routes, node_set open)
{
    node_set reached = 0;
    for (node_set fresh = only(routes->start); fresh;) {
        reached |= fresh;
        fresh = neighbours_of(routes, fresh) & open & ~reached;
    }
    return reached;
}

static void shorten(node_lengths *restrict best, const node_lengths *restrict roads, int16_t beyond)
{
#pragma GCC unroll 4
    for (int node = 0; node < MAX_NODES; node++) {
        int16_t length = (int16_t)(roads->to[node] + beyond);
        best->to[node] = length < best->to[node] ? length : best->to[node];
    }
}

/* Floyd and Warshall's method. A walk is as long one way as the other. */
void tower_measure_walks(const tower_routes *routes, node_set open, node_lengths to[MAX_NODES])
{
    for (int node = 0; node < routes->nodes; node++) {
        to[node] = routes->from[node].length;
        to[node].to[node] = 0;
    }
    for (node_set rest = open & routes->targets; rest; rest &= rest - 1) {
        const int via = lowest(rest);
        const node_lengths onward = to[via];
        for (int node = 0; node < routes->nodes; node++)
            if (to[node].to[via] < NO_WAY)
                shorten(&to[node], &onward, to[node].to[via]);
    }
    for (int node = 0; node < routes->start; node++)
        to[node].to[routes->start] = to[routes->start].to[node];
}
