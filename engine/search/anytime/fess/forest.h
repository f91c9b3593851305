/* The states that searches have reached, as trees that grow from the start and from the goals. A
 * move from the one kind to the other completes a solution. */
#ifndef PZ_SEARCH_ANYTIME_FESS_FOREST_H
#define PZ_SEARCH_ANYTIME_FESS_FOREST_H

#include "search/closed/store.h"

typedef enum pz_forest_side { PZ_START_SIDE, PZ_GOAL_SIDE, PZ_FOREST_SIDES } pz_forest_side;

typedef struct pz_forest_link {
    pz_id parent; /* PZ_NO_ID in a root */
    pz_move move; /* as it is played: from the parent, or on the goals' side to the parent */
    uint8_t side;
    bool is_lost; /* by the game's guidance */
} pz_forest_link;

typedef struct pz_forest {
    pz_store states;
    pz_forest_link *links;
    size_t capacity;
} pz_forest;

typedef struct pz_meeting {
    pz_id ends[PZ_FOREST_SIDES]; /* the goals' is PZ_NO_ID if the move ends on a goal itself */
    pz_move move;
} pz_meeting;

pz_forest pz_forest_empty(const pz_space *space);
void pz_forest_free(pz_forest *forest);

/* Adds a state, or gives a new link to one that is there and is no ancestor of `link.parent`. False
 * if the budget stopped. */
bool pz_forest_link_state(pz_forest *forest, const void *state, pz_forest_link link, pz_id *id,
                          pz_budget *budget);

/* The number of moves from a state to its root. */
size_t pz_forest_depth(const pz_forest *forest, pz_id id);

/* Fills an empty path with the moves from the start, through the meeting, to a goal. */
bool pz_forest_trace(const pz_forest *forest, const pz_meeting *meeting, pz_path *path,
                     pz_budget *budget);

#endif
