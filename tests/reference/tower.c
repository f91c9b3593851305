/* Plain breadth-first solver for the tower format: the oracle and the speed baseline.
 * Clean input only; needs 5 bytes for each cell and subset of elements. Usage: tower < levels.txt
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 64, MAX_ELEMENTS = 26, WALL = -2, FLOOR = -1, UNSEEN = 0, FRESH = 8 };

struct element {
    char type[16], colour[64];
    long long health;
    uint32_t keys, doors;
};

static int width, count, cells;
static long long start_health;
static signed char grid[(MAX_SIDE + 2) * (MAX_SIDE + 2)];
static struct element elements[MAX_ELEMENTS];

static int can_enter(int index, uint32_t gone)
{
    const struct element *e = &elements[index];
    if (e->type[0] == 'D')
        return __builtin_popcount(gone & e->keys) > __builtin_popcount(gone & e->doors);
    long long health = start_health + e->health;
    for (uint32_t rest = gone; rest; rest &= rest - 1)
        health += elements[__builtin_ctz(rest)].health;
    return health > 0;
}

/* came[state] holds 1 + the move that reached it, plus FRESH if that move used up an element. */
static void print_path(const uint8_t *came, const int *step, uint32_t gone, int at, int start)
{
    static char path[1 << 20];
    char *first = path + sizeof path - 1;
    while (at != start || gone) {
        int how = came[(size_t)gone * cells + at], move = (how & ~FRESH) - 1;
        *--first = "^<v>"[move];
        if (how & FRESH)
            gone ^= 1u << grid[at];
        at -= step[move];
    }
    printf("%zu\n%s\n", strlen(first), first);
}

static void solve(int start, int goal)
{
    const int step[] = { -width, -1, width, 1 };
    size_t states = (size_t)cells << count, head = 0, tail = 0;
    static uint8_t *came;
    static uint32_t *queue;
    static size_t room;
    if (states > UINT32_MAX)
        exit(3);
    if (states > room) {
        room = states;
        came = realloc(came, room), queue = realloc(queue, room * sizeof *queue);
    }
    memset(came, UNSEEN, states);
    came[start] = 1, queue[tail++] = start;
    while (head < tail) {
        uint32_t gone = queue[head] / cells;
        int at = queue[head++] % cells;
        for (int move = 0; move < 4; move++) {
            int to = at + step[move], what = grid[to];
            int fresh = what >= 0 && !(gone >> what & 1);
            if (what == WALL || (fresh && !can_enter(what, gone)))
                continue;
            uint32_t after = fresh ? gone | 1u << what : gone, state = after * cells + to;
            if (came[state])
                continue;
            came[state] = 1 + move + (fresh ? FRESH : 0), queue[tail++] = state;
            if (to == goal) {
                print_path(came, step, after, to, start);
                return;
            }
        }
    }
    puts("Impossible!\nGame Over!");
}

static void read_elements(void)
{
    for (int i = 0; i < count; i++) {
        char letter;
        struct element e = { 0 };
        if (scanf(" %c %15s %63s", &letter, e.type, e.colour) != 3)
            exit(2);
        e.health = e.type[0] == 'H' ? atoll(e.colour) : e.type[0] == 'M' ? -atoll(e.colour) : 0;
        elements[letter - 'A'] = e;
    }
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            if (!strcmp(elements[i].colour, elements[j].colour)) {
                elements[i].keys |= (uint32_t)(elements[j].type[0] == 'K') << j;
                elements[i].doors |= (uint32_t)(elements[j].type[0] == 'D') << j;
            }
}

int main(void)
{
    int rows, cols;
    for (int number = 1; scanf("%d %d %lld", &rows, &cols, &start_health) == 3; number++) {
        int start = 0, goal = 0;
        if (rows > MAX_SIDE || cols > MAX_SIDE)
            return 2;
        width = cols + 1, cells = (rows + 2) * width, count = 0;
        memset(grid, WALL, sizeof grid);
        for (int row = 1; row <= rows; row++)
            for (int col = 0; col < cols; col++) {
                char c;
                int at = row * width + col;
                if (scanf(" %c", &c) != 1)
                    return 2;
                grid[at] = c == '#' ? WALL : c >= 'A' && c <= 'Z' ? (count++, c - 'A') : FLOOR;
                start = c == '@' ? at : start, goal = c == '*' ? at : goal;
            }
        read_elements();
        printf("%sCase %d:\n", number > 1 ? "\n" : "", number);
        solve(start, goal);
    }
    return 0;
}
