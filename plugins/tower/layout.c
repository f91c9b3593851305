/* Choosing the elements that the sweep tracks, and the slot of each cell. */
#include "layout.h"

#include <limits.h>

enum { MAX_TRACKED = 24, MAX_SET_BYTES = 256 << 20 };

/* The cells around the princess, found breadth first. */
typedef struct region {
    bool *holds;
    uint16_t *cells;
    int count, spread_from;
} region;

static void annex(region *inside, int cell)
{
    inside->holds[cell] = true;
    inside->cells[inside->count++] = (uint16_t)cell;
}

/* Spreads over the floor, and returns the elements that it runs into. */
static element_set spread(const pz_level *level, region *inside)
{
    element_set met = 0;
    for (; inside->spread_from < inside->count; inside->spread_from++)
        for (int move = 0; move < MOVES; move++) {
            int cell = inside->cells[inside->spread_from] + level->steps[move];
            if (level->board[cell] == WALL || inside->holds[cell])
                continue;
            element_set element = element_on(level, cell) & elements_that_matter(level);
            met |= element;
            if (!element)
                annex(inside, cell);
        }
    return met;
}

/* A guard is the region's only exit, and has one cell outside it: with two, a shortest walk might
 * cut across it on some other errand. */
static bool is_guard(const pz_level *level, const region *inside, element_set exits)
{
    if (inside->holds[level->hero] || !(exits & level->obstacles) || exits & (exits - 1))
        return false;
    int outside = 0;
    for (int move = 0; move < MOVES; move++) {
        int cell = level->cell_of[lowest(exits)] + level->steps[move];
        outside += level->board[cell] != WALL && !inside->holds[cell];
    }
    return outside == 1;
}

static void find_guards(const pz_level *level, tower_layout *layout, pz_host *host)
{
    region inside = { .holds = pz_alloc(host, (size_t)level->cells, sizeof(bool)),
                      .cells = pz_alloc(host, (size_t)level->cells, sizeof(uint16_t)) };
    annex(&inside, level->princess);
    int guarded = inside.count;
    for (element_set exits; is_guard(level, &inside, exits = spread(level, &inside));) {
        layout->guards |= exits;
        annex(&inside, level->cell_of[lowest(exits)]);
        guarded = inside.count;
    }
    while (inside.count > guarded)
        inside.holds[inside.cells[--inside.count]] = false;
    layout->guarded = inside.holds;
    pz_release(host, inside.cells);
}

/* Leaves in `slot_of` each cell's number among those of its colour, and returns how far the even
 * slots must start beyond the odd ones. */
static int number_cells(const pz_level *level, tower_layout *layout)
{
    const uint16_t *distances = level->distances;
    int lead = 0;
    for (int cell = 0; cell < level->cells; cell++) {
        if (distances[cell] == UNREACHED)
            continue;
        bool odd = distances[cell] % 2;
        int number = layout->slot_of[cell] = (uint16_t)layout->colours[odd].count++;
        const int earlier[] = { cell - level->width, cell - 1 };
        for (size_t index = 0; index < sizeof earlier / sizeof *earlier; index++) {
            int other = layout->slot_of[earlier[index]];
            int gap = odd ? number - other : other - number;
            if (distances[earlier[index]] != UNREACHED && gap > lead)
                lead = gap;
        }
    }
    return lead;
}

static slot_sources sources_of(const pz_level *level, const tower_layout *layout, int cell)
{
    uint32_t slots[MOVES], stand_in = 0;
    for (int move = 0; move < MOVES; move++) {
        slots[move] = layout->slot_of[cell + level->steps[move]];
        stand_in = slots[move] ? slots[move] : stand_in;
    }
    slot_sources sources;
    for (int move = 0; move < MOVES; move++)
        sources.offsets[move] =
            (slots[move] ? slots[move] : stand_in) * (uint32_t)layout->slot_bytes;
    return sources;
}

static void choose_tracked(const pz_level *level, tower_layout *layout)
{
    for (element_set rest = elements_that_matter(level) & ~layout->guards; rest; rest &= rest - 1) {
        int distance = level->distances[level->cell_of[lowest(rest)]];
        if (distance != UNREACHED)
            layout->colours[distance % 2].elements |= only(lowest(rest));
    }
    layout->tracked = layout->colours[0].elements | layout->colours[1].elements;
    size_t bytes = number_subsets(&layout->subsets, layout->tracked) / CHAR_BIT;
    layout->slot_bytes = bytes > LEAST_SLOT_BYTES ? bytes : LEAST_SLOT_BYTES;
}

static void assign_slots(const pz_level *level, tower_layout *layout, pz_host *host)
{
    layout->slot_of = pz_alloc(host, (size_t)level->cells, sizeof *layout->slot_of);
    cell_colour *even = &layout->colours[0], *odd = &layout->colours[1];
    odd->first_slot = FIRST_CELL_SLOT;
    even->first_slot = FIRST_CELL_SLOT + number_cells(level, layout);
    int even_end = even->first_slot + even->count, odd_end = odd->first_slot + odd->count;
    layout->slots = even_end > odd_end ? even_end : odd_end;
    even->sources = pz_alloc(host, (size_t)even->count + (size_t)odd->count, sizeof *even->sources);
    odd->sources = even->sources + even->count;

    for (int cell = 0; cell < level->cells; cell++)
        if (level->distances[cell] != UNREACHED)
            layout->slot_of[cell] +=
                (uint16_t)layout->colours[level->distances[cell] % 2].first_slot;
    for (int cell = 0; cell < level->cells; cell++) {
        if (level->distances[cell] == UNREACHED)
            continue;
        cell_colour *colour = &layout->colours[level->distances[cell] % 2];
        colour->sources[layout->slot_of[cell] - colour->first_slot] =
            sources_of(level, layout, cell);
    }
}

bool tower_lay_out_sets(pz_level *level, pz_host *host)
{
    tower_measure_distances(level, host);
    tower_layout *layout = level->layout = pz_alloc(host, 1, sizeof *layout);
    layout->avx2 = host->cpu & PZ_CPU_AVX2;
    find_guards(level, layout, host);
    choose_tracked(level, layout);
    assign_slots(level, layout, host);
    return __builtin_popcount(layout->tracked) <= MAX_TRACKED &&
           layout->slot_bytes * (size_t)layout->slots <= MAX_SET_BYTES;
}
