/* The result of a search, as the game's own answer, as JSON fields and as a line of statistics. */
#ifndef PZ_OUTPUT_ANSWER_H
#define PZ_OUTPUT_ANSWER_H

#include "search/solve.h"

/* For a case that is solved or unsolvable. False, with the query's error set, on failure. */
bool pz_answer_write(pz_query query, const pz_result *result, pz_text *out);

/* The level in its own format, with the result's solution if it has one. The game must have the
 * solutions extension. */
bool pz_answer_write_with_level(pz_query query, const pz_result *result, pz_text *out);

/* Adds the names of the moves, as one string, to an open object or array. */
void pz_json_moves(pz_text *out, const char *key, const pz_path *path, const pz_case *puzzle);

/* Adds the fields from `status` on to an open object. */
void pz_result_write_json(pz_query query, const pz_result *result, double seconds, pz_text *out);

/* "astar: 12 expanded, ...", with no newline. */
void pz_result_write_statistics(const pz_result *result, double seconds, pz_text *out);

#endif
