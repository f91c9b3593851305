/* Solitaire on the diamond of 41 holes, by depth-first search on a bitboard. Positions that fail go
 * into a hash table, under the least of their eight mirror images, and it is kept from case to
 * case. A case is a word of 41 digits, row by row, with 1 for a peg. Prints the number of jumps
 * that leave one peg, in the centre, or -1. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { HOLES = 41, CELLS = 90, TABLE_BITS = 22, IMAGES = 8 };

/* Bit 10 * row + column of a wide word. The images use a bit for each hole. */
typedef unsigned __int128 wide;
typedef struct {
    uint64_t image[IMAGES];
    wide pegs;
} position;

static const int steps[4] = { 1, 10, -1, -10 };
static wide board;
static int cells[HOLES], hole_at[CELLS];
static position hole[128], jump[4][128];
static uint64_t failed[1 << TABLE_BITS];

static inline position toggled(const position *a, const position *b)
{
    position result;
    for (int i = 0; i < IMAGES; i++)
        result.image[i] = a->image[i] ^ b->image[i];
    result.pegs = a->pegs ^ b->pegs;
    return result;
}

static inline wide shifted(wide bits, int by)
{
    return by > 0 ? bits >> by : bits << -by;
}

/* The pegs that can jump in one direction. */
static inline wide jumpers(wide pegs, int by)
{
    return pegs & shifted(pegs, by) & shifted(board ^ pegs, 2 * by);
}

static int solvable(const position *now)
{
    uint64_t least = now->image[0];
    if (least == 1ull << HOLES / 2)
        return 1;
    for (int i = 1; i < IMAGES; i++)
        least = now->image[i] < least ? now->image[i] : least;
    uint64_t *slot = &failed[least * 0x9e3779b97f4a7c15 >> (64 - TABLE_BITS)];
    if (*slot == least)
        return 0;
    wide pegs = now->pegs;
#pragma GCC unroll 4
    for (int way = 0; way < 4; way++)
        for (wide m = jumpers(pegs, steps[way]); m; m &= m - 1) {
            int from = (uint64_t)m ? __builtin_ctzll(m) : 64 + __builtin_ctzll(m >> 64);
            position next = toggled(now, &jump[way][from]);
            if (solvable(&next))
                return 1;
        }
    *slot = least;
    return 0;
}

/* The bits of `image` say whether to mirror the rows, to mirror the columns, and to swap them. */
static int mirrored(int cell, int image)
{
    int row = image & 1 ? 8 - cell / 10 : cell / 10;
    int col = image & 2 ? 8 - cell % 10 : cell % 10;
    return image & 4 ? 10 * col + row : 10 * row + col;
}

static void build_holes(void)
{
    for (int cell = 0, count = 0; cell < CELLS; cell++)
        if (abs(cell / 10 - 4) + abs(cell % 10 - 4) <= 4) {
            hole_at[cell] = count;
            cells[count++] = cell;
            hole[cell].pegs = (wide)1 << cell;
            board |= hole[cell].pegs;
        }
    for (int h = 0; h < HOLES; h++)
        for (int i = 0; i < IMAGES; i++)
            hole[cells[h]].image[i] = 1ull << hole_at[mirrored(cells[h], i)];
}

static void build_jumps(void)
{
    for (int way = 0; way < 4; way++)
        for (int from = 0; from < CELLS; from++)
            if (from + 2 * steps[way] >= 0) {
                position two = toggled(&hole[from], &hole[from + steps[way]]);
                jump[way][from] = toggled(&two, &hole[from + 2 * steps[way]]);
            }
}

int main(void)
{
    build_holes();
    build_jumps();
    for (char word[HOLES + 1]; scanf("%41s", word) == 1;) {
        position start = { { 0 }, 0 };
        for (int h = 0; h < HOLES; h++)
            if (word[h] == '1')
                start = toggled(&start, &hole[cells[h]]);
        printf("%d\n", solvable(&start) ? __builtin_popcountll(start.image[0]) - 1 : -1);
    }
    return 0;
}
