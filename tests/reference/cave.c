/* Plain breadth-first solver for the cave format: the oracle and the speed baseline.
 * Clean input only. Usage: cave [HORIZON] < levels.txt */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct monster {
    int row, col, dir;
};

static const int DROW[] = { -1, 1, 0, 0 }, DCOL[] = { 0, 0, -1, 1 };
static int rows, cols, width;
static char *open_cell; /* the grid inside a ring of walls */
static int *taken_at;   /* last second at which a cell was seen or queued */

static int cell(int row, int col)
{
    return row * width + col;
}

static void look(const struct monster *m, int second)
{
    for (int ahead = 0; ahead <= 2; ahead++)
        for (int side = -ahead; side <= ahead; side++) {
            int row = m->row + DROW[m->dir] * ahead + DCOL[m->dir] * side;
            int col = m->col + DCOL[m->dir] * ahead + DROW[m->dir] * side;
            if (row >= 1 && row <= rows && col >= 1 && col <= cols)
                taken_at[cell(row, col)] = second;
        }
}

static void patrol(struct monster *m)
{
    int row = m->row + DROW[m->dir], col = m->col + DCOL[m->dir];
    if (open_cell[cell(row, col)])
        m->row = row, m->col = col;
    else
        m->dir ^= 1;
}

static int escape(int start, int goal, struct monster *monsters, int count, int horizon, int *now,
                  int *next)
{
    const int step[] = { 0, -width, width, -1, 1 };
    for (int i = 0; i < count; i++)
        look(&monsters[i], 0);
    int size = 0;
    if (taken_at[start] != 0)
        now[size++] = start;
    for (int second = 1; second <= horizon && size > 0; second++) {
        for (int i = 0; i < count; i++) {
            patrol(&monsters[i]);
            look(&monsters[i], second);
        }
        int next_size = 0;
        for (int i = 0; i < size; i++)
            for (int move = 0; move < 5; move++) {
                int to = now[i] + step[move];
                if (!open_cell[to] || taken_at[to] == second)
                    continue;
                if (to == goal)
                    return second;
                taken_at[to] = second;
                next[next_size++] = to;
            }
        int *swap = now;
        now = next, next = swap, size = next_size;
    }
    return -1;
}

int main(int argc, char **argv)
{
    int horizon = argc > 1 ? atoi(argv[1]) : 1000, cases;
    if (scanf("%d", &cases) != 1)
        return 2;
    for (int number = 1; number <= cases; number++) {
        if (scanf("%d %d", &rows, &cols) != 2)
            return 2;
        width = cols + 2;
        int cells = (rows + 2) * width, start = 0, goal = 0, count;
        open_cell = calloc(cells, 1);
        taken_at = memset(malloc(cells * sizeof(int)), -1, cells * sizeof(int));
        int *queues = malloc(2 * cells * sizeof(int));
        for (int row = 1; row <= rows; row++) {
            static char line[8192];
            if (scanf("%8191s", line) != 1 || (int)strlen(line) != cols)
                return 2;
            for (int col = 1; col <= cols; col++) {
                open_cell[cell(row, col)] = line[col - 1] != '*';
                if (line[col - 1] == 'A')
                    start = cell(row, col);
                if (line[col - 1] == 'B')
                    goal = cell(row, col);
            }
        }
        if (scanf("%d", &count) != 1)
            return 2;
        struct monster *monsters = calloc(count + 1, sizeof *monsters);
        for (int i = 0; i < count; i++) {
            if (scanf("%d %d %d", &monsters[i].row, &monsters[i].col, &monsters[i].dir) != 3)
                return 2;
            monsters[i].dir--;
        }
        int seconds = escape(start, goal, monsters, count, horizon, queues, queues + cells);
        if (seconds < 0)
            printf("Case %d: 胜败兵家事不期 卷土重来是大侠\n", number);
        else
            printf("Case %d: %d\n", number, seconds);
        free(open_cell), free(taken_at), free(queues), free(monsters);
    }
    return 0;
}
