/* The shortest round trip, by dynamic programming over (towns visited, last town) (Held and Karp,
 * 1962). A case is the number of towns and their symmetric table of distances. Prints the length.
 */
#include <stdint.h>

#include "input.h"

enum { MOST = 21, FAR = 60000 };

static int length[MOST][MOST];
static uint16_t best[1 << (MOST - 1)][MOST - 1];

/* The least cost of visiting a set of towns from home, and then going to another. */
static inline int arrive(uint32_t set, int to, int home)
{
    int least = set ? FAR : length[to][home];
    for (uint32_t m = set; m; m &= m - 1) {
        int last = __builtin_ctz(m), cost = best[set][last] + length[to][last];
        least = cost < least ? cost : least;
    }
    return least;
}

static int shortest_trip(int towns)
{
    int home = towns - 1; /* a round trip may begin anywhere */
    uint32_t all = (1u << home) - 1;
    for (uint32_t set = 0; set < all; set++)
        for (uint32_t m = all & ~set; m; m &= m - 1)
            best[set | (m & -m)][__builtin_ctz(m)] = arrive(set, __builtin_ctz(m), home);
    return arrive(all, home, home);
}

int main(void)
{
    for (int towns; scanf("%d", &towns) == 1;) {
        if (towns > MOST)
            return 2;
        for (int a = 0; a < towns; a++)
            for (int b = 0; b < towns; b++)
                length[a][b] = read_int();
        printf("%d\n", shortest_trip(towns));
    }
    return 0;
}
