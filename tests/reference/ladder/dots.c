/* Eating every dot, by A* from dot to dot. The estimate is a spanning tree of the dots left, which
 * is remembered for each set, and the way to the nearest. The input is the numbers of cells, steps
 * and dots, then each step's two cells. A case is the cells of the dots, and then the man's. */
#include "input.h"
#include "queue.h"
#include "table.h"

enum { CELLS = 512, FAR = 9999 };

static int apart[CELLS][CELLS], length[32][32], count;
static table trees;

/* The length of the shortest tree that joins a set of dots, by Prim's algorithm. */
static int span(uint32_t set)
{
    int sum = 0, rest[32], near[32], n = 0;
    for (uint32_t m = set; m; m &= m - 1) {
        near[n] = FAR;
        rest[n++] = __builtin_ctz(m);
    }
    for (int last = n ? rest[--n] : 0; n;) {
        int pick = 0;
        for (int i = 0; i < n; i++) {
            near[i] = length[last][rest[i]] < near[i] ? length[last][rest[i]] : near[i];
            pick = near[i] < near[pick] ? i : pick;
        }
        sum += near[pick];
        last = rest[pick];
        n--;
        rest[pick] = rest[n];
        near[pick] = near[n];
    }
    return sum;
}

static int tree(uint32_t set)
{
    int sum = cost_of(&trees, set);
    if (sum < 0) {
        sum = span(set);
        improve(&trees, set, sum);
    }
    return sum;
}

static int estimate(uint32_t left, int at)
{
    int nearest = left ? FAR : 0;
    for (uint32_t m = left; m; m &= m - 1)
        if (length[at][__builtin_ctz(m)] < nearest)
            nearest = length[at][__builtin_ctz(m)];
    return nearest + tree(left);
}

/* A state is the dots left, above 5 bits for the man's dot; `count` stands for his first cell.
 * An item of the queue is a state, above 16 bits for its cost. */
static int search(void)
{
    static table best;
    static queue open;
    uint64_t item, start = ((1ull << count) - 1) << 5 | count;
    reset(&best);
    reset(&trees);
    drain(&open);
    improve(&best, start, 0);
    push(&open, 0, start << 16);
    while (pop(&open, &item) >= 0) {
        uint32_t left = item >> 21;
        int at = item >> 16 & 31, cost = item & 0xffff;
        if (!left)
            return cost;
        if (cost_of(&best, item >> 16) < cost)
            continue;
        for (uint32_t m = left; m; m &= m - 1) {
            int to = __builtin_ctz(m), total = cost + length[at][to];
            uint64_t child = (uint64_t)(left ^ 1u << to) << 5 | to;
            if (improve(&best, child, total))
                push(&open, total + estimate(child >> 5, to), child << 16 | total);
        }
    }
    return -1;
}

static void read_maze(void)
{
    int cells = read_int(), steps = read_int();
    count = read_int();
    for (int a = 0; a < cells; a++)
        for (int b = 0; b < cells; b++)
            apart[a][b] = a == b ? 0 : FAR;
    while (steps--) {
        int from = read_int();
        apart[from][read_int()] = 1;
    }
    for (int via = 0; via < cells; via++)
        for (int a = 0; a < cells; a++)
            for (int b = 0; b < cells; b++)
                if (apart[a][via] + apart[via][b] < apart[a][b])
                    apart[a][b] = apart[a][via] + apart[via][b];
}

int main(void)
{
    read_maze();
    for (int cell[32]; scanf("%d", cell) == 1;) {
        for (int i = 1; i <= count; i++)
            cell[i] = read_int();
        for (int a = 0; a <= count; a++)
            for (int b = 0; b <= count; b++)
                length[a][b] = apart[cell[a]][cell[b]];
        printf("%d\n", search());
    }
    return 0;
}
