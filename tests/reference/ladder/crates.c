/* Sokoban in the fewest steps, by A* over pushes. The estimate is each box's pushes to its nearest
 * target; dead squares and frozen 2x2 blocks are pruned. A case is bitboards (8 * row + column) of
 * the floor, the targets and the boxes, and then the man's cell. Prints the steps, or -1. */
#include <inttypes.h>
#include <stdio.h>

#include "queue.h"
#include "table.h"

enum { MAN_SHIFT = 56 }; /* a state is the boxes, with the man's cell above them */

static const int steps[4] = { 1, 8, -1, -8 };
static uint64_t ground, targets;
static uint64_t live; /* the cells from which a box can reach a target */
static int pushes[64];
static table best;
static queue open;

static uint64_t boxes_of(uint64_t state)
{
    return state & ((1ull << MAN_SHIFT) - 1);
}

static uint64_t moved(uint64_t bits, int by)
{
    return by > 0 ? bits << by : bits >> -by;
}

static int estimate(uint64_t boxes)
{
    int sum = 0;
    for (; boxes; boxes &= boxes - 1)
        sum += pushes[__builtin_ctzll(boxes)];
    return sum;
}

static int frozen(uint64_t boxes)
{
    uint64_t solid = boxes | ~ground, blocks = solid & solid >> 1;
    blocks &= blocks >> 8;
    blocks |= blocks << 1;
    uint64_t row = solid & solid >> 1 & 0x7f; /* pairs against the top wall */
    return ((blocks | blocks << 8 | row | row << 1) & boxes & ~targets) != 0;
}

/* Queues the pushes that end with the man in `entered`. `cost` includes the push itself, and
 * `left` is the estimate before it. */
static void push_boxes(uint64_t boxes, uint64_t entered, int by, int cost, int left)
{
    for (uint64_t m = entered & boxes & moved(live & ~boxes, -by); m; m &= m - 1) {
        uint64_t at = __builtin_ctzll(m), after = boxes ^ 1ull << at ^ 1ull << (at + by);
        uint64_t child = after | at << MAN_SHIFT;
        if (!frozen(after) && improve(&best, child, cost))
            push(&open, cost + left - pushes[at] + pushes[at + by], child);
    }
}

/* The man's walks spread as a wave, so each push is met at its least cost. */
static void expand(uint64_t state, int cost, int left)
{
    uint64_t boxes = boxes_of(state), unseen = ground & ~boxes;
    for (uint64_t wave = 1ull << (state >> MAN_SHIFT); wave;) {
        uint64_t next = 0;
        cost++;
        unseen &= ~wave;
        for (int way = 0; way < 4; way++) {
            uint64_t entered = moved(wave, steps[way]);
            push_boxes(boxes, entered, steps[way], cost, left);
            next |= entered;
        }
        wave = next & unseen;
    }
}

static int search(uint64_t start)
{
    reset(&best);
    drain(&open);
    improve(&best, start, 0);
    push(&open, estimate(boxes_of(start)), start);
    uint64_t state;
    for (int bound; (bound = pop(&open, &state)) >= 0;) {
        int left = estimate(boxes_of(state)), cost = bound - left;
        if (cost_of(&best, state) < cost)
            continue;
        if (!left)
            return cost;
        expand(state, cost, left);
    }
    return -1;
}

/* Pulls a lone box back from the targets, to fill in `live` and `pushes`. */
static void count_pushes(void)
{
    live = 0;
    for (uint64_t wave = targets, depth = 0; wave; depth++) {
        uint64_t next = 0;
        live |= wave;
        for (uint64_t m = wave; m; m &= m - 1)
            pushes[__builtin_ctzll(m)] = depth;
        for (int way = 0; way < 4; way++)
            next |= moved(wave, steps[way]) & ground & moved(ground, -steps[way]);
        wave = next & ~live;
    }
}

int main(void)
{
    uint64_t boxes, man;
    while (scanf("%" SCNu64 "%" SCNu64 "%" SCNu64 "%" SCNu64, &ground, &targets, &boxes, &man) ==
           4) {
        count_pushes();
        printf("%d\n", search(boxes | man << MAN_SHIFT));
    }
    return 0;
}
