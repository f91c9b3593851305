/* The inside of a pz_puzzle and a pz_position, for the files that answer questions about them. */
#ifndef PZ_API_PUZZLE_H
#define PZ_API_PUZZLE_H

#include "api/engine.h"

struct pz_puzzle {
    pz_engine *engine;
    pz_case *level;
    bool is_diagnosed;

    /* Of the question in progress. */
    pz_budget budget;
    pz_error error;

    pz_walker walker; /* kept, since its scratch memory may be large; zeroed until it is needed */
    char file[];
};

typedef struct pz_legal_move {
    char name[PZ_MOVE_NAME_SIZE];
    pz_cost cost;
} pz_legal_move;

struct pz_position {
    pz_puzzle *puzzle;
    void *state;
    pz_cost cost;
    pz_score score;
    bool is_goal;
    pz_legal_move *moves;
    size_t move_count;
    pz_text description;
};

/* Starts a question under the engine's limits, with the level prepared. False on failure. */
bool pz_question_begin(pz_puzzle *puzzle, pz_query *query);

/* Ends it, even one that failed to begin. Returns `answered`; if that is false, `error` says why.
 */
bool pz_question_end(pz_puzzle *puzzle, bool answered, pz_error *error);

/* During a question: the puzzle's walker, placed on a state that was reached at `cost`. Walking is
 * not limited, so that what a stopped search has found can be shown. NULL on failure. */
pz_walker *pz_question_walker(pz_puzzle *puzzle, const void *state, pz_cost cost);

/* During a question: a new position, or NULL. */
pz_position *pz_question_position(pz_puzzle *puzzle, const void *state, pz_cost cost);
pz_position *pz_question_position_of(pz_puzzle *puzzle, const pz_walker *walker);

#endif
