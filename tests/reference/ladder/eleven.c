/* The 11-puzzle, on three rows of four. */
enum { CELLS = 12 };

#include "slides.h"

static int distance(int a, int b)
{
    return abs(a / 4 - b / 4) + abs(a % 4 - b % 4);
}

int main(void)
{
    answer_cases();
    return 0;
}
