#include "chart.h"

enum { POLL_EVERY = 1024 };

static cell_set only(int cell)
{
    return (cell_set)1 << cell;
}

static int first_cell(cell_set cells)
{
    return __builtin_ctzll(cells);
}

static uint32_t rank_order(const uint8_t *slots, uint32_t size)
{
    uint32_t rank = 0;
    for (uint32_t tile = 0; tile < size; tile++) {
        rank *= size - tile;
        for (uint32_t later = tile + 1; later < size; later++)
            rank += slots[later] < slots[tile];
    }
    return rank;
}

static void unrank_order(uint32_t rank, uint32_t size, uint8_t *slots)
{
    for (uint32_t tile = size; tile-- > 0;) {
        slots[tile] = (uint8_t)(rank % (size - tile));
        rank /= size - tile;
        for (uint32_t later = tile + 1; later < size; later++)
            if (slots[later] >= slots[tile])
                slots[later]++;
    }
}

/* The order after the tile in slot `from` has passed its way to slot `to`. */
static uint32_t reordered(const uint8_t *slots, uint32_t size, uint32_t from, uint32_t to)
{
    uint8_t moved[MAX_GROUP];
    for (uint32_t tile = 0; tile < size; tile++) {
        uint32_t closed_up = slots[tile] - (slots[tile] > from);
        moved[tile] = (uint8_t)(slots[tile] == from ? to : closed_up + (closed_up >= to));
    }
    return rank_order(moved, size);
}

static void list_orders(chart *map)
{
    map->orders = 1;
    for (uint32_t factor = 2; factor <= map->size; factor++)
        map->orders *= factor;
    for (uint32_t order = 0; order < map->orders; order++) {
        unrank_order(order, map->size, map->slot_of[order]);
        for (uint32_t from = 0; from < map->size; from++)
            for (uint32_t to = 0; to < map->size; to++)
                map->reorder[from * MAX_GROUP + to][order] =
                    (uint16_t)reordered(map->slot_of[order], map->size, from, to);
    }
}

static void fill_pascals_triangle(chart *map)
{
    for (int n = 0; n < MAX_CELLS; n++) {
        map->choose[n][0] = 1;
        for (int k = 1; k <= MAX_GROUP && n > 0; k++)
            map->choose[n][k] = map->choose[n - 1][k - 1] + map->choose[n - 1][k];
    }
}

/* The set of as many cells whose rank is one higher (Gosper's hack). */
static cell_set next_slots(cell_set slots)
{
    cell_set carried = slots + (slots & (0 - slots));
    return carried | (slots ^ carried) >> 2 >> first_cell(slots);
}

static uint32_t find_block(const chart *map, cell_set slots, int blank)
{
    uint32_t rank = 0;
    for (int taken = 1; slots; slots &= slots - 1)
        rank += map->choose[first_cell(slots)][taken++];
    uint32_t block = map->first_block[rank];
    while (block + 1 < map->first_block[rank + 1] && !(map->regions[block] & only(blank)))
        block++;
    return block;
}

/* The part of `open` that is connected to its first cell. */
static cell_set first_region(const chart *map, cell_set open)
{
    cell_set left_edge = 0;
    for (int row = 0; row < map->rows; row++)
        left_edge |= only(row * map->cols);
    cell_set region = 0, grown = only(first_cell(open));
    while (grown != region) {
        region = grown;
        grown |= (region << 1 & ~left_edge) | (region & ~left_edge) >> 1;
        grown = (grown | region << map->cols | region >> map->cols) & open;
    }
    return region;
}

/* Counts the blocks, and records them if there is room by now. */
static void list_blocks(chart *map, uint32_t slot_sets, pz_host *host)
{
    cell_set whole_board = UINT64_MAX >> (MAX_CELLS - map->rows * map->cols);
    cell_set slots = only((int)map->size) - 1;
    map->blocks = 0;
    for (uint32_t rank = 0; rank < slot_sets; rank++, slots = next_slots(slots)) {
        map->first_block[rank] = map->blocks;
        for (cell_set open = whole_board & ~slots; open; map->blocks++) {
            cell_set region = first_region(map, open);
            if (map->regions)
                map->regions[map->blocks] = region;
            open &= ~region;
        }
        if (rank % POLL_EVERY == 0)
            pz_poll(host);
    }
    map->first_block[slot_sets] = map->blocks;
}

static uint32_t slot_at(cell_set slots, int cell)
{
    return (uint32_t)__builtin_popcountll(slots & (only(cell) - 1));
}

static void link_block(chart *map, uint32_t block, cell_set slots)
{
    block_link *next = &map->links[(size_t)block * map->size * PZ_DIRECTIONS];
    for (cell_set rest = slots; rest; rest &= rest - 1) {
        int from = first_cell(rest);
        for (pz_direction direction = 0; direction < PZ_DIRECTIONS; direction++, next++) {
            int to = pz_neighbour(from, direction, map->rows, map->cols);
            *next = NO_LINK;
            if (to < 0 || !(map->regions[block] & only(to)))
                continue;
            cell_set moved = slots ^ only(from) ^ only(to);
            *next = find_block(map, moved, from) << ORDER_BITS |
                    (slot_at(slots, from) * MAX_GROUP + slot_at(moved, to));
        }
    }
}

const chart *chart_new(int rows, int cols, uint32_t size, pz_host *host)
{
    chart *map = pz_alloc(host, 1, sizeof *map);
    map->rows = rows;
    map->cols = cols;
    map->size = size;
    list_orders(map);
    fill_pascals_triangle(map);

    const uint32_t *without_last_cell = map->choose[rows * cols - 1];
    uint32_t slot_sets = without_last_cell[size] + without_last_cell[size - 1];
    map->first_block = pz_alloc(host, slot_sets + 1, sizeof *map->first_block);
    list_blocks(map, slot_sets, host);
    map->regions = pz_alloc(host, map->blocks, sizeof *map->regions);
    list_blocks(map, slot_sets, host);

    map->links = pz_alloc(host, (size_t)map->blocks * size * PZ_DIRECTIONS, sizeof *map->links);
    cell_set slots = only((int)size) - 1;
    for (uint32_t rank = 0; rank < slot_sets; rank++, slots = next_slots(slots)) {
        for (uint32_t block = map->first_block[rank]; block < map->first_block[rank + 1]; block++)
            link_block(map, block, slots);
        if (rank % POLL_EVERY == 0)
            pz_poll(host);
    }
    return map;
}

spot chart_locate(const chart *map, const uint8_t *cells, int blank)
{
    cell_set slots = 0;
    for (uint32_t tile = 0; tile < map->size; tile++)
        slots |= only(cells[tile]);
    return find_block(map, slots, blank) << ORDER_BITS | rank_order(cells, map->size);
}

/* Entries of one block have the same links, so each run of them is taken link by link. */
size_t chart_neighbours(const chart *map, const uint64_t *entries, size_t count,
                        uint64_t *neighbours)
{
    const uint64_t orders = map->orders;
    const size_t links_per_block = (size_t)map->size * PZ_DIRECTIONS;
    uint64_t *out = neighbours;
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint64_t block = entries[first] / orders, base = block * orders;
        while (end < count && entries[end] - base < orders)
            end++;
        const block_link *links = &map->links[block * links_per_block];
        for (size_t way = 0; way < links_per_block; way++) {
            if (links[way] == NO_LINK)
                continue;
            uint64_t new_base = (links[way] >> ORDER_BITS) * orders;
            const uint16_t *reorder = map->reorder[links[way] & ORDER_MASK];
#pragma GCC unroll 4
            for (size_t index = first; index < end; index++)
                *out++ = new_base + reorder[entries[index] - base];
        }
    }
    return (size_t)(out - neighbours);
}
