/* Finding the roads between nodes, and their order. */
#include "routes.h"

/* One breadth-first wave runs out from each node. They travel together, as bits of a word. */
typedef struct shore {
    node_set awaited;  /* waves that have yet to reach this cell */
    node_set arriving; /* waves that reach it in the present step */
} shore;

typedef struct crest {
    int cell;
    node_set waves;
} crest;

typedef struct flood {
    shore *shores;
    crest *crests, *next;
    int count;
} flood;

static node_set targets_of(const pz_level *level)
{
    return elements_that_matter(level) | only(level->routes->princess);
}

/* Moves come in order, so each cell learns the first move of its shortest walks back. */
static int advance(const pz_level *level, flood *sea)
{
    node_set(*toward)[MOVES] = level->routes->toward;
    shore *shores = sea->shores;
    const crest *end = sea->crests + sea->count;
    crest *next = sea->next;
    for (int move = 0; move < MOVES; move++) {
        int step = level->steps[move];
        for (const crest *from = sea->crests; from < end; from++) {
            int cell = from->cell - step;
            shore was = shores[cell];
            node_set waves = from->waves & was.awaited;
            shores[cell] = (shore){ was.awaited ^ waves, was.arriving | waves };
            toward[cell][move] |= waves;
            next->cell = cell;
            next += (waves != 0) & (was.arriving == 0);
        }
    }
    return (int)(next - sea->next);
}

static void note_arrivals(junction *roads, node_set waves, int length)
{
    roads->neighbours |= waves;
    for (; waves; waves &= waves - 1)
        roads->length.to[lowest(waves)] = (int16_t)length;
}

/* A wave ends on a node, but runs on over the start, which is floor. */
static void land(const pz_level *level, flood *sea, int arrivals, int length)
{
    tower_routes *routes = level->routes;
    for (node_set rest = targets_of(level); rest; rest &= rest - 1) {
        shore *at = &sea->shores[routes->cell_of[lowest(rest)]];
        note_arrivals(&routes->from[lowest(rest)], at->arriving, length);
        at->arriving = 0;
    }
    note_arrivals(&routes->from[routes->start], sea->shores[level->hero].arriving, length);

    int count = 0;
    for (int index = 0; index < arrivals; index++) {
        int cell = sea->next[index].cell;
        node_set waves = sea->shores[cell].arriving;
        sea->shores[cell].arriving = 0;
        sea->crests[count] = (crest){ cell, waves };
        count += waves != 0;
    }
    sea->count = count;
}

static void measure_roads(const pz_level *level, pz_host *host)
{
    size_t cells = (size_t)level->cells;
    flood sea = { .shores = pz_alloc(host, cells, sizeof(shore)),
                  .crests = pz_alloc(host, 2 * cells, sizeof(crest)) };
    sea.next = sea.crests + cells;
    for (size_t cell = 0; cell < cells; cell++)
        sea.shores[cell].awaited = level->board[cell] == WALL ? 0 : ~(node_set)0;
    for (node_set rest = targets_of(level); rest; rest &= rest - 1) {
        crest source = { level->routes->cell_of[lowest(rest)], only(lowest(rest)) };
        sea.shores[source.cell].awaited ^= source.waves;
        sea.crests[sea.count++] = source;
    }
    for (int length = 1; sea.count > 0; length++)
        land(level, &sea, advance(level, &sea), length);
    pz_release(host, sea.shores);
    pz_release(host, sea.crests);
}

/* Roads that share their first moves are followed together, until they part. */
static void order_roads(const pz_level *level, int cell, node_set nodes, junction *roads)
{
    while (nodes & (nodes - 1)) {
        const node_set *toward = level->routes->toward[cell];
        int move = 0;
        for (; nodes & ~toward[move]; move++) {
            order_roads(level, cell + level->steps[move], nodes & toward[move], roads);
            nodes &= ~toward[move];
        }
        cell += level->steps[move];
    }
    if (nodes)
        roads->order[roads->count++] = (uint8_t)lowest(nodes);
}

/* A walk that goes to a node only to pass on must beat the direct road, by length or by order. So
 * a direct road counts one step longer as long as it comes later in the order. */
static node_set find_passed_through(const tower_routes *routes, int node)
{
    const junction *roads = &routes->from[node];
    node_lengths direct = roads->length;
    direct.to[node] = 0;
    for (int index = 0; index < roads->count; index++)
        direct.to[roads->order[index]]++;

    node_set passed = 0;
    for (int index = 0; index < roads->count; index++) {
        int via = roads->order[index];
        int16_t first_leg = --direct.to[via];
        int16_t gains = 0;
        for (int other = 0; other < MAX_NODES; other++)
            gains |= (int16_t)(first_leg + routes->from[via].length.to[other]) < direct.to[other];
        passed |= (node_set)gains << via;
    }
    return passed;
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
    node_set(*toward)[MOVES] = pz_alloc(host, (size_t)level->cells, sizeof *toward);
    tower_routes *routes = pz_alloc(host, 1, sizeof *routes + (size_t)nodes * sizeof(junction));
    *routes = (tower_routes){ .princess = count, .start = count + 1, .nodes = nodes };
    routes->toward = toward;
    memcpy(routes->cell_of, level->cell_of, sizeof level->cell_of);
    routes->cell_of[routes->princess] = level->princess;
    routes->cell_of[routes->start] = level->hero;
    for (int node = 0; node < nodes; node++)
        routes->from[node].length = no_ways();

    level->routes = routes;
    measure_roads(level, host);
    for (int node = 0; node < nodes; node++) {
        junction *roads = &routes->from[node];
        order_roads(level, routes->cell_of[node], roads->neighbours, roads);
        roads->passed_through = find_passed_through(routes, node);
    }
    return true;
}

void tower_survey_cell(const pz_level *level, int cell, junction *roads)
{
    *roads = (junction){ .length = no_ways() };
    for (int move = 0; move < MOVES; move++)
        roads->neighbours |= level->routes->toward[cell][move];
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
        pz_move move = 0;
        for (pz_move other = 1; other < MOVES; other++)
            move += other * (routes->toward[cell][other] >> node & 1);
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
    for (int node = 0; node < MAX_NODES; node++) {
        int16_t length = (int16_t)(roads->to[node] + beyond);
        best->to[node] = length < best->to[node] ? length : best->to[node];
    }
}

/* Bellman and Ford's method. Roads are as long one way as the other, but none leads to the start.
 */
node_lengths tower_lengths_to(const tower_routes *routes, int target, node_set open)
{
    node_lengths best = routes->from[target].length, before;
    best.to[target] = 0;
    open &= only(routes->start) - 1;
    do {
        before = best;
        for (node_set rest = open; rest; rest &= rest - 1)
            if (before.to[lowest(rest)] < NO_WAY)
                shorten(&best, &routes->from[lowest(rest)].length, before.to[lowest(rest)]);
    } while (memcmp(&before, &best, sizeof best) != 0);

    const junction *first = &routes->from[routes->start];
    for (node_set rest = first->neighbours & (open | only(target)); rest; rest &= rest - 1) {
        int length = first->length.to[lowest(rest)] + best.to[lowest(rest)];
        if (length < best.to[routes->start])
            best.to[routes->start] = (int16_t)length;
    }
    return best;
}
