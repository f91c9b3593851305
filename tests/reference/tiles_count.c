/* Counts the sliding-tile positions within DEPTH moves of the goal, as fast as a program
 * written for this one job can: batched prefetch, huge pages, a table sized in advance and
 * no parent links. It is the limit for hashed breadth-first search on one core.
 * Build with -DROWS=2 -DCOLS=5 (12 cells at most). Usage: tiles_count LOG2_SLOTS DEPTH */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { CELLS = ROWS * COLS, BATCH = 64, BLANK_SHIFT = 48, HUGE_PAGE = 2 << 20 };

static uint64_t *words(size_t count)
{
    uint64_t *memory = aligned_alloc(HUGE_PAGE, count * 8);
    madvise(memory, count * 8, MADV_HUGEPAGE);
    return memory;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    int bits = atoi(argv[1]), max_depth = atoi(argv[2]), depth = 0;
    uint64_t slots = 1ull << bits, *table = words(slots), *now = words(slots), *next = words(slots);
    int neighbours[CELLS][4], degree[CELLS] = { 0 };
    for (int at = 0; at < CELLS; at++)
        for (int to = 0; to < CELLS; to++)
            if (abs(at / COLS - to / COLS) + abs(at % COLS - to % COLS) == 1)
                neighbours[at][degree[at]++] = to;
    for (uint64_t slot = 0; slot < slots; slot++)
        table[slot] = 0;
#define SLOT(state) (((state) ^ (state) >> 25) * 0x9E3779B97F4A7C15ull >> (64 - bits))
    uint64_t goal = 0, size = 1, total = 1;
    for (uint64_t tile = 0; tile < CELLS; tile++)
        goal |= tile << 4 * tile;
    table[SLOT(goal)] = now[0] = goal;
    while (size && depth < max_depth) {
        uint64_t next_size = 0;
        if (total + 2 * size >= slots)
            return 3;
        for (uint64_t i = 0; i < size;) {
            uint64_t children[4 * BATCH];
            int count = 0;
            for (int taken = 0; taken < BATCH && i < size; taken++, i++) {
                uint64_t blank = now[i] >> BLANK_SHIFT, board = now[i] ^ blank << BLANK_SHIFT;
                for (int k = 0; k < degree[blank]; k++) {
                    uint64_t to = neighbours[blank][k], tile = board >> 4 * to & 15;
                    uint64_t child =
                        (board ^ tile << 4 * to ^ tile << 4 * blank) | to << BLANK_SHIFT;
                    __builtin_prefetch(&table[SLOT(child)], 1);
                    children[count++] = child;
                }
            }
            for (int k = 0; k < count; k++) {
                uint64_t slot = SLOT(children[k]);
                while (table[slot] && table[slot] != children[k])
                    slot = (slot + 1) & (slots - 1);
                if (!table[slot])
                    next[next_size++] = table[slot] = children[k];
            }
        }
        uint64_t *swap = now;
        now = next, next = swap, size = next_size, total += size, depth += size > 0;
    }
    printf("states %lu depth %d\n", total, depth);
    return 0;
}
