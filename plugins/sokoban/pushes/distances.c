#include "distances.h"

/* Of floor cells times boxes, to which a table's size and the time to fill it are proportional. */
enum { MAX_TABLE_WORK = 100000, MAX_REFILL_WORK = 20000 };
enum { MAX_BOXES_MATCHED = 64 };
enum { CACHE_BYTES = 2 << 20, MAX_CACHE_BITS = 10, WAYS = 4 };

/* The placements from which one push leads to a given one. */
typedef struct origins {
    int count;
    int32_t placements[PZ_DIRECTIONS];
} origins;

typedef struct distance_cache {
    size_t capacity;
    distance_table **slots; /* `capacity` of them, a power of two */
    arena spare;            /* memory for the tables not yet made */

    /* By placement. */
    origins *origins;
    int32_t *queue;
    uint8_t *wanted;
} distance_cache;

bool distances_follow_freezing(const pz_level *level)
{
    return level->options.freeze && level->floor_count * level->box_count <= MAX_REFILL_WORK;
}

static distance_table *lay_out_table(const pz_level *level, arena *from)
{
    size_t boxes = (size_t)level->box_count;
    distance_table *place = arena_take(from, 1, sizeof *place), table = { 0 };
    table.area = arena_take(from, 1, set_size(level));
    table.pairs.row_at = arena_take(from, boxes, sizeof *table.pairs.row_at);
    table.pairs.price = arena_take(from, boxes, sizeof *table.pairs.price);
    table.cuts = lay_out_cuts(level, from);
    table.pushes = arena_take(from, most_placements(level) * boxes, sizeof *table.pushes);
    table.pairs.costs = table.pushes;
    if (place)
        *place = table;
    return place;
}

static size_t count_tables(const pz_level *level, size_t table_size)
{
    size_t count = 1;
    for (int bits = 0; bits < MAX_CACHE_BITS && bits < level->box_count; bits++)
        if (distances_follow_freezing(level) && 2 * count * table_size <= CACHE_BYTES)
            count *= 2;
    return count;
}

distance_cache *lay_out_distance_cache(const pz_level *level, arena *from)
{
    if (level->options.heuristic != BOUND_MATCHING || level->box_count > MAX_BOXES_MATCHED ||
        level->floor_count * level->box_count > MAX_TABLE_WORK)
        return NULL;
    arena one_table = { 0 };
    lay_out_table(level, &one_table);

    distance_cache *place = arena_take(from, 1, sizeof *place);
    distance_cache cache = { .capacity = count_tables(level, one_table.used) };
    cache.slots = arena_take(from, cache.capacity, sizeof *cache.slots);
    cache.origins = arena_take(from, most_placements(level), sizeof *cache.origins);
    cache.queue = arena_take(from, most_placements(level), sizeof *cache.queue);
    cache.wanted = arena_take(from, most_placements(level), sizeof *cache.wanted);
    cache.spare.block = arena_take(from, cache.capacity, one_table.used);
    if (place)
        *place = cache;
    return place;
}

static void link_placements(const pz_level *level, const distance_table *table, origins *into)
{
    for (int32_t placement = 0; placement < table->cuts.placement_count; placement++)
        into[placement].count = 0;
    FOR_CELLS (box, level, table->area)
        for (pz_direction way = 0; way < PZ_DIRECTIONS; way++) {
            if (!leads_within(level, table->area, box, way) ||
                !leads_within(level, table->area, box, pz_opposite(way)))
                continue;
            int step = level->step[way];
            origins *pushed = &into[placement_of(level, &table->cuts, box + step, box)];
            pushed->placements[pushed->count++] =
                placement_of(level, &table->cuts, box, box - step);
        }
}

/* Fills one column of the table, backward from its goal. */
static void measure_to_goal(const distance_cache *cache, const tree_cell *goal, int32_t *column,
                            ptrdiff_t width)
{
    int queued = 0;
    for (; queued <= __builtin_popcount(goal->branches); queued++) {
        cache->queue[queued] = goal->placement + queued;
        column[cache->queue[queued] * width] = 0;
    }
    for (int head = 0; head < queued; head++) {
        const origins *into = &cache->origins[cache->queue[head]];
        int32_t pushes = column[cache->queue[head] * width] + 1;
        for (int i = 0; i < into->count; i++)
            if (column[into->placements[i] * width] == NO_WAY) {
                column[into->placements[i] * width] = pushes;
                cache->queue[queued++] = into->placements[i];
            }
    }
}

static void fill_table(const pz_level *level, distance_cache *cache, distance_table *table,
                       const uint64_t *area)
{
    memcpy(table->area, area, set_size(level));
    find_cuts(level, area, &table->cuts);
    link_placements(level, table, cache->origins);

    int goals = count_common(level, area, level->goals), column = 0;
    for (int32_t entry = 0; entry < table->cuts.placement_count * goals; entry++)
        table->pushes[entry] = NO_WAY;
    FOR_CELLS_IN_BOTH (goal, level, area, level->goals)
        measure_to_goal(cache, &table->cuts.tree[goal], table->pushes + column++, goals);

    table->pairs.size = goals;
    table->pairs.wanted = cache->wanted;
    matching_reset(&table->pairs);
}

/* An area's table is in one of WAYS slots, which are kept in order of last use. */
distance_table *distances_in(const pz_level *level, distance_cache *cache, const uint64_t *area)
{
    size_t ways = cache->capacity < WAYS ? cache->capacity : WAYS, way = 0;
    distance_table **slots = &cache->slots[hash_set(level, area) & (cache->capacity - ways)];
    while (way + 1 < ways && slots[way] && !same_set(level, slots[way]->area, area))
        way++;

    distance_table *table = slots[way] ? slots[way] : lay_out_table(level, &cache->spare);
    if (!same_set(level, table->area, area))
        fill_table(level, cache, table, area);
    for (; way > 0; way--)
        slots[way] = slots[way - 1];
    return slots[0] = table;
}
