#ifndef PUZZLE_EXT_ABSTRACTION_H
#define PUZZLE_EXT_ABSTRACTION_H

#include <puzzle/game.h>

#define PZ_EXT_ABSTRACTION "abstraction/1"

#endif
