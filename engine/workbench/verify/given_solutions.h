/* The solutions that a user brings to be improved. Their file holds either moves, which are played
 * on every level, or answers as `solve` prints them. */
#ifndef PZ_WORKBENCH_VERIFY_GIVEN_SOLUTIONS_H
#define PZ_WORKBENCH_VERIFY_GIVEN_SOLUTIONS_H

#include "host/input/source.h"
#include "host/path.h"

typedef struct pz_given_solutions {
    pz_source *source;
    bool holds_answers; /* then the cases must be asked for in order */
} pz_given_solutions;

/* "-" is standard input. Closing is safe either way. */
bool pz_given_solutions_open(pz_given_solutions *given, const char *path, pz_memory *memory,
                             pz_error *error);
void pz_given_solutions_close(pz_given_solutions *given);

/* Fills a zeroed path with the moves for the query's case, having played them to a goal. It stays
 * empty where a file of answers has none. False, with the query's error set, if they are wrong. */
bool pz_given_solution_for(pz_given_solutions *given, pz_query query, pz_path *path);

/* The same for one list of moves. `origin` names it in the error. */
bool pz_given_solution_play(pz_query query, pz_span moves, const char *origin, pz_path *path);

#endif
