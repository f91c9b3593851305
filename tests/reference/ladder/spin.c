/* TopSpin (16, 4) by IDA*. One pattern database holds the places of six consecutive tokens, counted
 * from the first of them, and is looked up for four such runs. A case is the ring of tokens, from
 * 1, and must be solvable. Prints the fewest turns that sort it, beginning anywhere. */
#include <stdint.h>
#include <string.h>

#include "input.h"

enum { SIZE = 16, RUN = 6, ENTRIES = 1 << 4 * (RUN - 1), UNKNOWN = 255 };

static uint8_t distance[ENTRIES], ring[SIZE], where[SIZE];

static int index_of(const uint8_t *places, int first)
{
    int index = 0;
    for (int i = 1; i < RUN; i++)
        index = index << 4 | ((places[(first + i) & 15] - places[first]) & 15);
    return index;
}

static void build(void)
{
    static int open[ENTRIES] = { 0x12345 }; /* the run in order */
    memset(distance, UNKNOWN, sizeof distance);
    distance[open[0]] = 0;
    for (int head = 0, tail = 1; head < tail; head++)
        for (int first = 0; first < SIZE; first++) {
            uint8_t places[SIZE];
            for (int i = 0; i < RUN; i++) {
                int offset = ((open[head] >> 4 * (RUN - 1 - i)) - first) & 15;
                places[i] = offset < 4 ? 3 - offset : offset;
            }
            int to = index_of(places, 0);
            if (distance[to] == UNKNOWN) {
                distance[to] = distance[open[head]] + 1;
                open[tail++] = to;
            }
        }
}

static void turn(int first)
{
    for (int i = 0; i < 2; i++) {
        int a = (first + i) & 15, b = (first + 3 - i) & 15, x = ring[a], y = ring[b];
        ring[a] = y;
        ring[b] = x;
        where[y] = a;
        where[x] = b;
    }
}

static int descend(int turns_left, int previous)
{
    for (int first = 0; first < SIZE; first += 4)
        if (distance[index_of(where, first)] > turns_left)
            return 0;
    if (!turns_left)
        return 1;
    for (int first = 0; first < SIZE; first++) {
        /* Turns that do not overlap commute, so they keep one order. */
        if (first == previous || (previous - first >= 4 && previous - first <= SIZE - 4))
            continue;
        turn(first);
        if (descend(turns_left - 1, first))
            return 1;
        turn(first);
    }
    return 0;
}

int main(void)
{
    build();
    for (int token; scanf("%d", &token) == 1;) {
        for (int i = 0; i < SIZE; i++) {
            ring[i] = (i ? read_int() : token) - 1;
            where[ring[i]] = i;
        }
        int turns = 0;
        while (!descend(turns, -1))
            turns++;
        printf("%d\n", turns);
    }
    return 0;
}
