/* The Skewb by IDA*, with move and distance tables for the corners and for the centres. The input
 * is the 16 turns, as the source of each sticker, and then the cases, as 30 colours each. Every
 * fifth sticker is a centre. Corners c and 7 - c are opposite. Prints the fewest turns. */
#include "input.h"
#include "table.h"

enum { STICKERS = 30, MOVES = 16, MOST = 1 << 18 };

/* The corners or the centres alone. */
typedef struct {
    table number; /* of each arrangement, from 0 for the solved one */
    int of_centres, after[MOST][MOVES];
    uint8_t distance[MOST];
} half;

static half corners, centres;
static int source[MOVES][STICKERS];

static uint64_t key(const half *h, const uint8_t *cube)
{
    uint64_t k = 0;
    for (const uint8_t *f = cube; f < cube + STICKERS; f += 5)
        k = h->of_centres ? k * 6 + f[0] : k * 1296 + (f[1] * 216 + f[2] * 36 + f[3] * 6 + f[4]);
    return k;
}

static void build(half *h, int of_centres)
{
    static uint8_t cubes[MOST][STICKERS];
    for (int i = 0; i < STICKERS; i++)
        cubes[0][i] = i / 5;
    h->of_centres = of_centres;
    reset(&h->number);
    improve(&h->number, key(h, cubes[0]), 0);
    for (int head = 0, tail = 1; head < tail; head++)
        for (int move = 0; move < MOVES; move++) {
            for (int i = 0; i < STICKERS; i++)
                cubes[tail][i] = cubes[head][source[move][i]];
            uint64_t k = key(h, cubes[tail]);
            int to = cost_of(&h->number, k);
            if (to < 0) {
                to = tail++;
                improve(&h->number, k, to);
                h->distance[to] = h->distance[head] + 1;
            }
            h->after[head][move] = to;
        }
}

static int descend(int corner, int centre, int turns_left, int previous)
{
    if (!turns_left)
        return !corner && !centre;
    for (int move = 0; move < MOVES; move++) {
        int axis = move / 2;
        /* Turns about opposite corners commute, so they keep one order. */
        if (axis == previous || (axis < 4 && axis + previous == 7))
            continue;
        int a = corners.after[corner][move], b = centres.after[centre][move];
        if ((corners.distance[a] < turns_left) & (centres.distance[b] < turns_left) &&
            descend(a, b, turns_left - 1, axis))
            return 1;
    }
    return 0;
}

int main(void)
{
    for (int move = 0; move < MOVES; move++)
        for (int i = 0; i < STICKERS; i++)
            source[move][i] = read_int();
    build(&corners, 0);
    build(&centres, 1);
    for (uint8_t cube[STICKERS]; scanf("%hhu", cube) == 1;) {
        for (int i = 1; i < STICKERS; i++)
            cube[i] = read_int();
        int corner = cost_of(&corners.number, key(&corners, cube));
        int centre = cost_of(&centres.number, key(&centres, cube)), turns = 0;
        while (!descend(corner, centre, turns, -1))
            turns++;
        printf("%d\n", turns);
    }
    return 0;
}
