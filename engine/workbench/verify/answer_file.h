/* Reading a file of answers, case by case, in the game's format or the engine's default one.
 *
 * An answer that starts with a label, "Case 3:", can be found again after a bad or unwanted one.
 * Others must come in the order of the cases, and the first bad one ends the file. */
#ifndef PZ_WORKBENCH_VERIFY_ANSWER_FILE_H
#define PZ_WORKBENCH_VERIFY_ANSWER_FILE_H

#include "host/input/reader.h"

#include <puzzle/ext/notation.h>

/* Whether the game's answers can be read and judged at all. */
bool pz_answers_can_be_read(const pz_game *game, pz_error *error);

/* Reads the case's answer, whose moves are borrowed until the next call. If the file has none to
 * give, the query's error says why, with PZ_ERROR_WRONG where the answer is to blame. */
bool pz_answer_read(pz_source *source, pz_query query, pz_answer *answer);

/* The number in the label of the next answer, or 0. */
uint64_t pz_answer_next_label(pz_source *source);

/* Whether the next label is followed by "limit" or the like, in place of an answer. */
bool pz_answer_next_is_none(pz_source *source);

/* Moves on to the next label after this line, or to the end. */
void pz_answer_skip(pz_source *source);

/* Whether nothing but white space is left. */
bool pz_answers_check_end(pz_source *source, pz_error *error);

#endif
