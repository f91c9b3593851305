/* The plugin's extensions, each defined in the file that its name suggests. */
#ifndef SOKOBAN_EXTENSIONS_H
#define SOKOBAN_EXTENSIONS_H

#include <puzzle/ext/drawing.h>
#include <puzzle/ext/editing.h>
#include <puzzle/ext/guidance.h>
#include <puzzle/ext/heuristic.h>
#include <puzzle/ext/macro.h>
#include <puzzle/ext/notation.h>
#include <puzzle/ext/ranking.h>
#include <puzzle/ext/reverse.h>
#include <puzzle/ext/solutions.h>

extern const pz_drawing drawing;
extern const pz_editing editing;
extern const pz_notation notation;
extern const pz_solutions solutions;

/* The game of pushes. */
extern const pz_macro pushes;
bool offer_pushes(pz_level *level, pz_host *host);

/* The game of macro pushes, for a quick solution. */
extern const pz_macro macro_pushes;
bool offer_macro_pushes(pz_level *level, pz_host *host);
extern const pz_guidance macro_push_guidance[], push_guidance;
bool prepare_guidance(pz_level *level, pz_host *host);

/* These two serve both the core game and the game of pushes. */
extern const pz_heuristic bound;
extern const pz_ranking ranking;
bool prepare_ranking(pz_level *level, pz_host *host);

extern const pz_reverse reverse_steps, reverse_pushes;

/* In read.c. */
pz_level *read_level(pz_host *host);
bool skip_level(pz_host *host);

#endif
