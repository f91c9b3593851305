/* The fewest moves that take one key of each colour, of two, in a maze without loops. It finds the
 * walks from key to key, and then runs Dijkstra's algorithm over (last key, colours held). A case
 * is the side and the number of colours, then a map as in keys.c. Prints the moves, or -1. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "queue.h"

enum { SIDE = 64, START = 63 };

static char map[SIDE * SIDE];
static int node_at[SIDE * SIDE], length[64][64]; /* keys 2c and 2c + 1 have colour c */
static uint32_t needs[64][64];
static queue open;

static void walk(int node, int cell, int previous, int steps, uint32_t doors)
{
    static const int offsets[4] = { -SIDE, -1, 1, SIDE };
    if (islower(map[cell])) {
        length[node][node_at[cell]] = steps + 1; /* taking the key is a move */
        needs[node][node_at[cell]] = doors;
    }
    if (isupper(map[cell]))
        doors |= 1u << (map[cell] - 'A');
    for (int k = 0; k < 4; k++)
        if (cell + offsets[k] != previous && map[cell + offsets[k]] != '#')
            walk(node, cell + offsets[k], cell, steps + 1, doors);
}

/* A state is the colours held, above 6 bits for the last key. In `best`, 0 means not reached. */
static void expand(uint32_t held, uint32_t at, int cost, int colours, uint16_t *best)
{
    uint32_t all = (1u << colours) - 1;
    for (uint32_t left = all & ~held; left; left &= left - 1)
        for (int colour = __builtin_ctz(left), key = 2 * colour; key < 2 * colour + 2; key++) {
            if (needs[at][key] & ~held)
                continue;
            uint32_t more = held | 1u << colour, total = cost + length[at][key];
            uint16_t *known = &best[more * 2 * colours + key];
            if (!*known || total < *known) {
                *known = total;
                push(&open, total, more << 6 | key);
            }
        }
}

static int search(int colours, uint16_t *best)
{
    uint32_t all = (1u << colours) - 1;
    drain(&open);
    push(&open, 0, START);
    uint64_t state;
    for (int cost; (cost = pop(&open, &state)) >= 0;) {
        uint32_t held = state >> 6, at = state & 63;
        if (held == all)
            return cost;
        if (!held || best[held * 2 * colours + at] >= cost)
            expand(held, at, cost, colours, best);
    }
    return -1;
}

static void find_walks(int side)
{
    int found[26] = { 0 };
    for (int cell = 0; cell < side * SIDE; cell++) {
        int colour = map[cell] - 'a';
        node_at[cell] = islower(map[cell]) ? 2 * colour + found[colour]++ : START;
    }
    for (int cell = 0; cell < side * SIDE; cell++)
        if (map[cell] == '@' || islower(map[cell]))
            walk(node_at[cell], cell, -1, 0, 0);
}

int main(void)
{
    for (int side, colours; scanf("%d %d", &side, &colours) == 2;) {
        memset(map, 0, sizeof map);
        for (int row = 0; row < side; row++)
            if (scanf("%63s", map + row * SIDE) != 1)
                return 2;
        find_walks(side);
        uint16_t *best = checked(calloc((size_t)2 * colours << colours, sizeof *best));
        printf("%d\n", search(colours, best));
        free(best);
    }
    return 0;
}
