/* The host's side of the editing extension: levels as text, and what a level is without its parts
 * (its monsters, keys or boxes). A function that returns false has set the query's error. */
#ifndef PZ_WORKBENCH_EDITOR_H
#define PZ_WORKBENCH_EDITOR_H

#include "search/solve.h"

#include <puzzle/ext/editing.h>

/* NULL if the game has none. */
const pz_editing *pz_editing_of(const pz_game *game);

/* Adds what comes before the levels in a file of `count`: nothing, in most games. */
bool pz_edit_write_header(const pz_setup *setup, uint64_t count, pz_text *text, pz_error *error);

/* These add to `text`. The first needs no level, so its case may come from pz_case_blank. */
bool pz_edit_invent(pz_query query, const pz_recipe *recipe, pz_random *random, pz_text *text);
bool pz_edit_write_level(pz_query query, pz_text *text);
bool pz_edit_mutate(pz_query query, pz_random *random, pz_text *text);
bool pz_edit_name_part(pz_query query, size_t part, pz_text *text);

/* As pz_edit_invent, with the header of a file of one level. */
bool pz_edit_invent_file(pz_query query, const pz_recipe *recipe, pz_random *random, pz_text *text);

/* The level with its title, its notes and its stored solutions, and with `moves` unless that has no
 * text. It adds nothing in a game without the solutions extension. */
bool pz_edit_write_with_notes(pz_query query, pz_span moves, pz_text *text);

/* 0 if the game does not say. */
size_t pz_edit_count_parts(pz_query query);

/* How many of the parts are in the level itself. They come first; the others are rules. */
size_t pz_edit_count_own_parts(pz_query query);

/* Stands for all parts that are in the level itself. */
#define PZ_EVERY_PART SIZE_MAX

typedef bool pz_level_visitor(const pz_request *request, void *context);

/* Calls `visit` on the level without one part, or every part, under the same budget; or not at all,
 * if the game refuses what is left. A visitor that fails sets the query's error. */
bool pz_edit_visit_without(const pz_request *request, size_t part, pz_level_visitor *visit,
                           void *context);

/* What is proved about a level. */
typedef struct pz_outcome {
    enum { PZ_OUTCOME_UNKNOWN, PZ_OUTCOME_SOLVED, PZ_OUTCOME_UNSOLVABLE, PZ_OUTCOME_NO_LEVEL } kind;
    pz_cost cost;
} pz_outcome;

/* Both are false if the outcome is unknown. */
bool pz_outcome_find(const pz_request *request, pz_outcome *outcome);
bool pz_outcome_without(const pz_request *request, size_t part, pz_outcome *outcome);

typedef enum pz_effect {
    PZ_EFFECT_UNKNOWN,
    PZ_EFFECT_NONE,
    PZ_EFFECT_SHORTER,
    PZ_EFFECT_LONGER,
    PZ_EFFECT_UNSOLVABLE,
    PZ_EFFECT_SOLVABLE,
    PZ_EFFECT_NO_LEVEL
} pz_effect;

/* What taking a part away does. */
pz_effect pz_effect_of(pz_outcome with, pz_outcome without);

#endif
