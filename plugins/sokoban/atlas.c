/* Draws charts, and caches them by area. */
#include "atlas.h"

/* Of floor cells times boxes, to which a chart's size and the time to draw it are proportional. */
enum { MAX_CHART_WORK = 100000, MAX_REDRAWN_WORK = 20000 };
enum { CACHE_BYTES = 2 << 20, MAX_CHART_BITS = 10, WAYS = 4 };

/* What the walk over an area keeps for a cell. */
typedef struct visit {
    uint16_t lowest; /* the earliest cell that an edge from its subtree leads to */
    uint8_t came, untried;
} visit;

/* The stances from which one push leads to a given one. */
typedef struct origins {
    int count;
    int32_t stances[PZ_DIRECTIONS];
} origins;

typedef struct atlas {
    size_t capacity;
    chart **slots; /* `capacity` of them, a power of two */
    carver spare;  /* memory for the charts not yet drawn */
    visit *visits;
    origins *origins;
    int32_t *queue;
    uint8_t *wanted;
} atlas;

/* Each cell has one, and one more for each branch; every cell is a branch at most once. */
static size_t most_stances(const pz_level *level)
{
    return 2 * (size_t)level->floor_count;
}

bool atlas_follows_freezing(const pz_level *level)
{
    return level->options.freeze && level->floor_count * level->box_count <= MAX_REDRAWN_WORK;
}

static chart *carve_chart(const pz_level *level, carver *from)
{
    size_t boxes = (size_t)level->box_count;
    chart *place = carve(from, 1, sizeof *place), map = { 0 };
    map.area = carve(from, 1, set_size(level));
    map.pairs.row_at = carve(from, boxes, sizeof *map.pairs.row_at);
    map.pairs.price = carve(from, boxes, sizeof *map.pairs.price);
    map.spots = carve(from, (size_t)level->cells, sizeof *map.spots);
    map.pairs.costs = map.pushes = carve(from, most_stances(level) * boxes, sizeof *map.pushes);
    if (place)
        *place = map;
    return place;
}

static size_t count_charts(const pz_level *level, size_t chart_size)
{
    size_t count = 1;
    for (int bits = 0; bits < MAX_CHART_BITS && bits < level->box_count; bits++)
        if (atlas_follows_freezing(level) && 2 * count * chart_size <= CACHE_BYTES)
            count *= 2;
    return count;
}

atlas *carve_atlas(const pz_level *level, carver *from)
{
    if (level->options.heuristic != BOUND_MATCHING || level->box_count > MAX_MATCHED ||
        level->floor_count * level->box_count > MAX_CHART_WORK)
        return NULL;
    carver one_chart = { 0 };
    carve_chart(level, &one_chart);

    atlas *place = carve(from, 1, sizeof *place);
    atlas book = { .capacity = count_charts(level, one_chart.used) };
    book.slots = carve(from, book.capacity, sizeof *book.slots);
    book.visits = carve(from, (size_t)level->cells, sizeof *book.visits);
    book.origins = carve(from, most_stances(level), sizeof *book.origins);
    book.queue = carve(from, most_stances(level), sizeof *book.queue);
    book.wanted = carve(from, most_stances(level), sizeof *book.wanted);
    book.spare.block = carve(from, book.capacity, one_chart.used);
    if (place)
        *place = book;
    return place;
}

static bool leads_within(const pz_level *level, const chart *map, int cell, pz_direction way)
{
    return has_exit(level, cell, way) && has_cell(map->area, cell + level->step[way]);
}

/* Finds the cells that split the area, by Hopcroft and Tarjan's walk, and numbers the stances of
 * their branches. Returns the number of stances. */
static int32_t find_branches(const pz_level *level, chart *map, visit *visits)
{
    int root = (int)pz_bit_next(map->area, (size_t)level->words, 0), cell = root;
    int32_t stances = 0;
    uint16_t time = 1;
    memset(map->spots, 0, (size_t)level->cells * sizeof *map->spots);
    map->spots[root] = (spot){ .entered = time++, .stance = stances++ };
    visits[root] = (visit){ .lowest = map->spots[root].entered };

    while (cell != root || visits[root].untried < PZ_DIRECTIONS) {
        visit *here = &visits[cell];
        uint16_t found = here->lowest;
        if (here->untried == PZ_DIRECTIONS) {
            map->spots[cell].left = time;
            cell -= level->step[here->came];
            if (found >= map->spots[cell].entered) {
                map->spots[cell].branches |= (uint8_t)(1 << here->came);
                map->spots[cell].from[here->came] = stances++;
            }
        } else if (leads_within(level, map, cell, here->untried++)) {
            int next = cell + level->step[here->untried - 1];
            found = map->spots[next].entered;
            if (!found) {
                map->spots[next] = (spot){ .entered = time, .stance = stances++ };
                visits[next] = (visit){ .lowest = time++, .came = (uint8_t)(here->untried - 1) };
                cell = next;
                continue;
            }
        }
        if (found < visits[cell].lowest)
            visits[cell].lowest = found;
    }
    return stances;
}

static void link_stances(const pz_level *level, chart *map, origins *into, int32_t stances)
{
    FOR_CELLS (box, level, map->area)
        for (pz_direction way = 0; way < PZ_DIRECTIONS; way++)
            map->spots[box].from[way] = leads_within(level, map, box, way)
                                            ? stance_of(level, map, box, box + level->step[way])
                                            : NO_STANCE;
    for (int32_t stance = 0; stance < stances; stance++)
        into[stance].count = 0;
    FOR_CELLS (box, level, map->area)
        for (pz_direction way = 0; way < PZ_DIRECTIONS; way++) {
            const int32_t *from = map->spots[box].from;
            if (from[way] == NO_STANCE || from[pz_opposite(way)] == NO_STANCE)
                continue;
            origins *pushed = &into[map->spots[box + level->step[way]].from[pz_opposite(way)]];
            pushed->stances[pushed->count++] = from[pz_opposite(way)];
        }
}

/* Fills one column of the chart, backward from its goal. */
static void measure_to_goal(const atlas *book, const spot *goal, int32_t *column, ptrdiff_t width)
{
    int queued = 0;
    for (pz_direction way = 0; way < PZ_DIRECTIONS; way++)
        if (goal->from[way] != NO_STANCE && column[goal->from[way] * width]) {
            column[goal->from[way] * width] = 0;
            book->queue[queued++] = goal->from[way];
        }
    for (int head = 0; head < queued; head++) {
        const origins *into = &book->origins[book->queue[head]];
        int32_t pushes = column[book->queue[head] * width] + 1;
        for (int i = 0; i < into->count; i++)
            if (column[into->stances[i] * width] == NO_WAY) {
                column[into->stances[i] * width] = pushes;
                book->queue[queued++] = into->stances[i];
            }
    }
}

static void draw_chart(const pz_level *level, atlas *book, chart *map, const uint64_t *area)
{
    memcpy(map->area, area, set_size(level));
    int32_t stances = find_branches(level, map, book->visits);
    link_stances(level, map, book->origins, stances);

    int goals = 0, column = 0;
    for (int word = 0; word < level->words; word++)
        goals += __builtin_popcountll(area[word] & level->goals[word]);
    for (int32_t entry = 0; entry < stances * goals; entry++)
        map->pushes[entry] = NO_WAY;
    FOR_CELLS_IN_BOTH (goal, level, area, level->goals)
        measure_to_goal(book, &map->spots[goal], map->pushes + column++, goals);

    map->pairs.size = goals;
    map->pairs.wanted = book->wanted;
    matching_reset(&map->pairs);
}

/* An area's chart is in one of WAYS slots, which are kept in order of last use. */
chart *atlas_chart(const pz_level *level, atlas *book, const uint64_t *area)
{
    size_t ways = book->capacity < WAYS ? book->capacity : WAYS, way = 0;
    chart **slots = &book->slots[hash_set(level, area) & (book->capacity - ways)];
    while (way + 1 < ways && slots[way] && !same_set(level, slots[way]->area, area))
        way++;

    chart *map = slots[way] ? slots[way] : carve_chart(level, &book->spare);
    if (!same_set(level, map->area, area))
        draw_chart(level, book, map, area);
    for (; way > 0; way--)
        slots[way] = slots[way - 1];
    return slots[0] = map;
}
