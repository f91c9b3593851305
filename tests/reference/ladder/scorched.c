/* Burnt pancakes, with sizes from 1 that are negative where the burnt side is up. */
enum { SMALLEST = 1, SHORTEST_FLIP = 1 };

#include "flips.h"

static int turned(int cake)
{
    return -cake;
}

static int gap(int upper, int lower)
{
    return lower - upper != 1;
}

int main(void)
{
    answer_cases();
    return 0;
}
