/* Towers of Hanoi with four pegs. Moves can be undone and all cases share a goal, so one
 * breadth-first search from the goal, with a bit for each state, answers them all.
 * A position is a word of digits: the peg of each disc, smallest first. All have as many discs. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "checked.h"

enum { MOST_DISCS = 15, MOST_CASES = 10000 };

/* A state has two bits for each disc, the smallest disc lowest. */
static uint32_t low_bits; /* the lower bit of every disc */
static uint64_t *seen;

static int is_seen(uint32_t state)
{
    return seen[state / 64] >> state % 64 & 1;
}

/* Writes the new neighbours of a layer to `next`, and returns how many there are. */
static size_t expand(const uint32_t *layer, size_t size, uint32_t *next)
{
    size_t found = 0;
    for (size_t i = 0; i < size; i++) {
        uint32_t state = layer[i], top[4];
        for (uint32_t peg = 0; peg < 4; peg++) {
            uint32_t differs = state ^ peg * low_bits;
            uint32_t discs = ~(differs | differs >> 1) & low_bits;
            top[peg] = discs & -discs;
        }
        /* Between two pegs only the smaller top disc can move. An empty peg wraps round to the
         * largest number, and two empty pegs give the state itself. */
        for (uint32_t a = 0; a < 3; a++)
            for (uint32_t b = a + 1; b < 4; b++) {
                uint32_t disc = top[a] - 1 < top[b] - 1 ? top[a] : top[b];
                uint32_t child = state ^ disc * (a ^ b);
                next[found] = child;
                found += !is_seen(child);
                seen[child / 64] |= 1ull << child % 64;
            }
    }
    return found;
}

/* Returns how many there are, and sets `low_bits` for their number of discs. */
static int read_positions(uint32_t positions[MOST_CASES])
{
    int count = 0;
    for (char word[32]; count < MOST_CASES && scanf("%31s", word) == 1; count++) {
        int discs = strlen(word);
        if (discs > MOST_DISCS)
            exit(2);
        positions[count] = 0;
        for (int disc = 0; disc < discs; disc++)
            positions[count] |= (uint32_t)(word[disc] & 3) << 2 * disc;
        low_bits = ((1u << 2 * discs) - 1) / 3;
    }
    return count;
}

/* Adds a move to the cost of each start that the search has yet to reach, and says if any is. */
static int charge_unseen(const uint32_t *starts, int cases, int *costs)
{
    int any = 0;
    for (int i = 0; i < cases; i++)
        if (!is_seen(starts[i])) {
            costs[i]++;
            any = 1;
        }
    return any;
}

static void print_fewest_moves(const uint32_t *starts, int cases, uint32_t goal)
{
    static int costs[MOST_CASES];
    size_t states = (size_t)3 * low_bits + 1, size = 1;
    uint32_t *layer = checked(malloc(states * sizeof *layer));
    uint32_t *next = checked(malloc(states * sizeof *next));
    seen = checked(calloc(states / 64 + 1, sizeof *seen));
    layer[0] = goal;
    seen[goal / 64] |= 1ull << goal % 64;
    while (charge_unseen(starts, cases, costs)) {
        size = expand(layer, size, next);
        uint32_t *spare = layer;
        layer = next;
        next = spare;
    }
    for (int i = 0; i < cases; i++)
        printf("%d\n", costs[i]);
    free(layer);
    free(next);
    free(seen);
}
