/* Choosing the elements that the sweep tracks, and the slot of each cell. */
#include "layout.h"

#include <limits.h>

enum { MAX_TRACKED = 24, MAX_SET_BYTES = 256 << 20 };

/* Spreads from the princess over the floor, and on through an obstacle whenever that is the only
 * way out. */
static void find_guards(const pz_level *level, tower_layout *layout, pz_host *host)
{
    uint16_t *queue = pz_alloc(host, (size_t)level->cells, sizeof *queue);
    bool *seen = layout->guarded = pz_alloc(host, (size_t)level->cells, sizeof *seen);
    int head = 0, tail = 0, behind_guards = 0;
    for (int entrance = level->princess;;) {
        seen[entrance] = true;
        queue[tail++] = (uint16_t)entrance;
        behind_guards = tail;

        element_set exits = 0;
        for (; head < tail; head++)
            for (int move = 0; move < MOVES; move++) {
                int cell = queue[head] + level->steps[move];
                if (level->board[cell] == WALL || seen[cell])
                    continue;
                if (element_on(level, cell) & elements_that_matter(level)) {
                    exits |= element_on(level, cell);
                } else {
                    seen[cell] = true;
                    queue[tail++] = (uint16_t)cell;
                }
            }
        if (seen[level->hero] || !(exits & level->obstacles) || exits & (exits - 1))
            break;
        layout->guards |= exits;
        entrance = level->cell_of[lowest(exits)];
    }
    while (tail > behind_guards)
        seen[queue[--tail]] = false;
    pz_release(host, queue);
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
    slot_sources sources;
    uint16_t stand_in = SOLVENT_SLOT; /* for a princess who is walled in, and is never asked */
    for (int move = 0; move < MOVES; move++) {
        sources.slots[move] = layout->slot_of[cell + level->steps[move]];
        stand_in = sources.slots[move] > stand_in ? sources.slots[move] : stand_in;
    }
    for (int move = 0; move < MOVES; move++)
        sources.slots[move] = sources.slots[move] ? sources.slots[move] : stand_in;
    return sources;
}

static void assign_slots(const pz_level *level, tower_layout *layout, pz_host *host)
{
    layout->slot_of = pz_alloc(host, (size_t)level->cells, sizeof *layout->slot_of);
    cell_colour *even = &layout->colours[0], *odd = &layout->colours[1];
    odd->first_slot = FIRST_CELL_SLOT;
    even->first_slot = FIRST_CELL_SLOT + number_cells(level, layout);
    int even_end = even->first_slot + even->count, odd_end = odd->first_slot + odd->count;
    layout->slots = even_end > odd_end ? even_end : odd_end;
    even->sources = pz_alloc(host, (size_t)(even->count + odd->count), sizeof *even->sources);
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
        colour->elements |= element_on(level, cell) & elements_that_matter(level) & ~layout->guards;
    }
}

bool tower_lay_out_sets(pz_level *level, pz_host *host)
{
    tower_measure_distances(level, host);
    tower_layout *layout = level->layout = pz_alloc(host, 1, sizeof *layout);
    layout->avx2 = host->cpu & PZ_CPU_AVX2;
    find_guards(level, layout, host);
    assign_slots(level, layout, host);

    layout->tracked = layout->colours[0].elements | layout->colours[1].elements;
    size_t bytes = number_subsets(&layout->subsets, layout->tracked) / CHAR_BIT;
    layout->slot_bytes = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
    return __builtin_popcount(layout->tracked) <= MAX_TRACKED &&
           layout->slot_bytes * (size_t)layout->slots <= MAX_SET_BYTES;
}
