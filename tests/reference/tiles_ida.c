/* IDA* with Manhattan distance, written for the 15-puzzle alone: the speed baseline.
 * Reads solvable boards of 16 numbers (goal 0 1 ... 15); prints moves and nodes expanded. */
#include <stdio.h>
#include <stdlib.h>

static int board[16], neighbours[16][4], degree[16], change[16][16][16];
static long long expanded;

static int distance(int a, int b)
{
    return abs(a / 4 - b / 4) + abs(a % 4 - b % 4);
}

static int descend(int blank, int previous, int moves_left, int estimate)
{
    if (estimate == 0)
        return 1;
    expanded++;
    for (int k = 0; k < degree[blank]; k++) {
        int to = neighbours[blank][k], tile = board[to];
        if (to == previous || estimate + change[tile][to][blank] >= moves_left)
            continue;
        board[blank] = tile;
        if (descend(to, blank, moves_left - 1, estimate + change[tile][to][blank]))
            return 1;
        board[to] = tile;
    }
    return 0;
}

int main(void)
{
    for (int from = 0; from < 16; from++)
        for (int to = 0; to < 16; to++) {
            if (distance(from, to) == 1)
                neighbours[from][degree[from]++] = to;
            for (int tile = 1; tile < 16; tile++)
                change[tile][from][to] = distance(tile, to) - distance(tile, from);
        }
    for (;;) {
        int blank = 0, estimate = 0;
        for (int at = 0; at < 16; at++) {
            if (scanf("%d", &board[at]) != 1)
                return 0;
            if (board[at])
                estimate += distance(board[at], at);
            else
                blank = at;
        }
        int moves = estimate;
        for (expanded = 0; !descend(blank, -1, moves, estimate);)
            moves += 2;
        printf("%d %lld\n", moves, expanded);
    }
}
