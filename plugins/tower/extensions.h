/* The extensions, each of which has a file of its own. */
#ifndef TOWER_EXTENSIONS_H
#define TOWER_EXTENSIONS_H

#include <puzzle/ext/dominance.h>
#include <puzzle/ext/drawing.h>
#include <puzzle/ext/editing.h>
#include <puzzle/ext/heuristic.h>
#include <puzzle/ext/macro.h>
#include <puzzle/ext/notation.h>
#include <puzzle/ext/ranking.h>
#include <puzzle/ext/sweep.h>

extern const pz_dominance tower_dominance;
extern const pz_drawing tower_drawing;
extern const pz_editing tower_editing;
extern const pz_heuristic tower_distance;
extern const pz_macro tower_macro;
extern const pz_notation tower_notation;
extern const pz_ranking tower_ranking;
extern const pz_sweep tower_sweep;

#endif
