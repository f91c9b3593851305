/* Towers of Hanoi. Prints the fewest moves to the first position from each of the others. */
#include "four_pegs.h"

int main(void)
{
    static uint32_t positions[MOST_CASES];
    int count = read_positions(positions);
    print_fewest_moves(positions + 1, count - 1, positions[0]);
    return 0;
}
