/* Sliding tiles by IDA* with Manhattan distance, updated from a table (Korf, 1985). A case is the
 * tile in each cell, and must be solvable; the goal is 1, 2 ... and then the blank, 0. Prints the
 * fewest moves. A solver defines CELLS before it includes this. */
#pragma once

#include "input.h"

static int board[CELLS], neighbours[CELLS][4], degree[CELLS];
static int change[CELLS][CELLS][CELLS]; /* to the estimate, by tile, old cell and new cell */

static int distance(int a, int b);

/* The blank's own cell is never read, so it is not kept up to date. */
static int descend(int blank, int previous, int moves_left, int estimate)
{
    if (estimate == 0)
        return 1;
    for (int k = 0; k < degree[blank]; k++) {
        int from = neighbours[blank][k], tile = board[from];
        int after = estimate + change[tile][from][blank];
        if (from == previous || after >= moves_left)
            continue;
        board[blank] = tile;
        if (descend(from, blank, moves_left - 1, after))
            return 1;
        board[from] = tile;
    }
    return 0;
}

static int solve(void)
{
    int blank = 0, estimate = 0;
    for (int at = 0; at < CELLS; at++) {
        if (board[at])
            estimate += distance(board[at] - 1, at);
        else
            blank = at;
    }
    int moves = estimate;
    while (!descend(blank, -1, moves, estimate))
        moves += 2;
    return moves;
}

static void build_tables(void)
{
    for (int from = 0; from < CELLS; from++)
        for (int to = 0; to < CELLS; to++) {
            if (distance(from, to) == 1)
                neighbours[from][degree[from]++] = to;
            for (int tile = 1; tile < CELLS; tile++)
                change[tile][from][to] = distance(tile - 1, to) - distance(tile - 1, from);
        }
}

static void answer_cases(void)
{
    build_tables();
    while (scanf("%d", &board[0]) == 1) {
        for (int at = 1; at < CELLS; at++)
            board[at] = read_int();
        printf("%d\n", solve());
    }
}
