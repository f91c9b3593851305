/* Pancake sorting by IDA* with the gap heuristic (Helmert, 2010), trying flips from the top down.
 * A case is the number of pancakes, then their sizes, top first. Prints the fewest flips.
 * A solver defines SMALLEST, the first size, and SHORTEST_FLIP before it includes this. */
#pragma once

#include "input.h"

enum { MOST = 127 };

static int size, stack[MOST + 1]; /* stack[size] is the plate */

static int turned(int cake);
static int gap(int upper, int lower);

static void flip(int depth)
{
    for (int i = 0, j = depth - 1; j - i + 1 >= SHORTEST_FLIP; i++, j--) {
        int cake = stack[i];
        stack[i] = turned(stack[j]);
        stack[j] = turned(cake);
    }
}

static int descend(int flips_left, int gaps, int previous)
{
    if (!gaps)
        return 1;
    for (int depth = SHORTEST_FLIP; depth <= size; depth++) {
        int below = stack[depth];
        int after = gaps + gap(turned(stack[0]), below) - gap(stack[depth - 1], below);
        if (after >= flips_left || depth == previous)
            continue;
        flip(depth);
        if (descend(flips_left - 1, after, depth))
            return 1;
        flip(depth);
    }
    return 0;
}

static int solve(void)
{
    int gaps = 0;
    for (int i = 0; i < size; i++)
        gaps += gap(stack[i], stack[i + 1]);
    int flips = gaps;
    while (!descend(flips, gaps, 0))
        flips++;
    return flips;
}

static void answer_cases(void)
{
    while (scanf("%d", &size) == 1) {
        for (int i = 0; i < size; i++)
            stack[i] = read_int();
        stack[size] = SMALLEST + size;
        printf("%d\n", solve());
    }
}
