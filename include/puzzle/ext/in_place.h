#ifndef PUZZLE_EXT_IN_PLACE_H
#define PUZZLE_EXT_IN_PLACE_H

#include <puzzle/game.h>

#define PZ_EXT_IN_PLACE "in-place/1"

#endif
