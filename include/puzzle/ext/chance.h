#ifndef PUZZLE_EXT_CHANCE_H
#define PUZZLE_EXT_CHANCE_H

#include <puzzle/game.h>

#define PZ_EXT_CHANCE "chance/1"

#endif
