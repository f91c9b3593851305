/* Plain pancakes, with sizes from 0. */
enum { SMALLEST = 0, SHORTEST_FLIP = 2 };

#include "flips.h"

static int turned(int cake)
{
    return cake;
}

static int gap(int upper, int lower)
{
    return abs(upper - lower) != 1;
}

int main(void)
{
    answer_cases();
    return 0;
}
