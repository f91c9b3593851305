/* The 15-puzzle on a torus, where distances go the shorter way round. */
enum { CELLS = 16 };

#include "slides.h"

static int distance(int a, int b)
{
    static const int shorter[4] = { 0, 1, 2, 1 };
    return shorter[abs(a / 4 - b / 4)] + shorter[abs(a % 4 - b % 4)];
}

int main(void)
{
    answer_cases();
    return 0;
}
