#ifndef PUZZLE_EXT_SWEEP_H
#define PUZZLE_EXT_SWEEP_H

#include <puzzle/game.h>

#define PZ_EXT_SWEEP "sweep/1"

#endif
