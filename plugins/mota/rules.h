/* Playing a move: a fight, a door or an item, then the scripts, then where the hero can walk. */
#ifndef MOTA_RULES_H
#define MOTA_RULES_H

#include "level.h"

/* The working memory of one thread. */
typedef struct mota_scratch {
    int *stack;      /* for as many nodes as there are */
    int *found;      /* likewise */
    int *postponed;  /* likewise */
    uint64_t *marks; /* a set of nodes */
    mota_state *spare;
    void *rest; /* MOTA_BOUND_SUMS for each thing, and for one more */
} mota_scratch;

/* For each thing, the bound keeps this many sums. */
enum { MOTA_BOUND_SUMS = 9 };

mota_scratch mota_carve_scratch(const pz_level *level, void *memory);

/* A state that is being changed. */
typedef struct mota_turn {
    const pz_level *level;
    mota_state *state;
    mota_scratch scratch;

    /* `scratch.found` lists the things that came within reach. Whoever wants to may take them off.
     */
    int found_count;

    /* Optional. HP, attack and keys that the hero lacks are then lent, and added up here under
     * their variables; and a move that would change nothing is MOTA_IDLE. */
    int64_t *loans;

    /* Private. */
    int choice;
    int origin; /* the hero's cell before the move */
    bool closed, acted;
} mota_turn;

enum { MOTA_LOANS = YELLOW_KEY + KEY_COLOURS };

typedef enum mota_outcome {
    MOTA_DONE,
    MOTA_LACKS_KEY,
    MOTA_CANNOT_HURT,
    MOTA_LOSES_FIGHT,
    MOTA_DIES,
    MOTA_NEEDS_CHOICE,
    MOTA_NOT_ON_OFFER,
    MOTA_NO_CHOICE_TO_MAKE,
    MOTA_IDLE,
    MOTA_OUT_OF_RANGE /* not illegal, but beyond our numbers */
} mota_outcome;

static inline mota_turn mota_begin_turn(const pz_level *level, void *state, void *scratch)
{
    return (mota_turn){ level, state, mota_carve_scratch(level, scratch) };
}

/* Uses the thing of this index, which is at hand. Unless it returns MOTA_DONE, the state may be
 * half changed. */
mota_outcome mota_use(mota_turn *turn, int index, int choice);

/* Lays out the states, and makes the first. */
void mota_prepare_rules(pz_level *level, pz_host *host);

/* The cost of a fight with the monster that is this thing, or MOTA_NO_FIGHT. */
static inline int64_t mota_fight_cost(const pz_level *level, const mota_state *state, int thing)
{
    return mota_damage(mota_monster_of(level, thing), state->values);
}

/* Whether the move is worth copying a state for. It may still turn out to be illegal. */
bool mota_may_use(const pz_level *level, const mota_state *state, int index, int choice);

/* Has the engine stop the search, for a move that was MOTA_OUT_OF_RANGE. */
void mota_refuse_range(pz_successors *out);

bool mota_is_goal(const pz_level *level, const void *state);
void mota_successors(const pz_level *level, const void *state, pz_successors *out);

#endif
