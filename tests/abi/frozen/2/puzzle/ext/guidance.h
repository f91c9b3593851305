/* Hints about which states look promising. Unlike a heuristic they may be wrong: nothing is proved
 * from them, and they only change how soon anytime, beam and greedy find a solution. */
#ifndef PUZZLE_EXT_GUIDANCE_H
#define PUZZLE_EXT_GUIDANCE_H

#include <puzzle/game.h>

#define PZ_EXT_GUIDANCE "guidance/1"

#define PZ_MAX_FEATURES 8
#define PZ_MAX_ALTERNATIVES 16 /* in one list, the first included */

typedef struct pz_guidance {
    /* How far `state` seems to be from a goal, in any unit: less is nearer. [any thread] */
    uint64_t (*guess)(const pz_level *level, const void *state, void *scratch);

    /* Optional. Writes `feature_count` separate measures of what is left to do, such as targets
     * still empty and doors still shut. Less is better, and the most important comes first. A move
     * that lowers one is tried early. [any thread] */
    void (*features)(const pz_level *level, const void *state, uint32_t *features, void *scratch);
    /* At most PZ_MAX_FEATURES. They share 64 bits evenly, and a greater value counts as the
     * greatest that fits. A state that has the greatest in every feature is passed over. */
    unsigned feature_count;

    /* The search shares its time evenly between the combinations of values of this many features,
     * counted from the first. Two or three, with a few dozen values each, work best. */
    unsigned axis_count;

    /* Optional. Whether `state` is not worth going on from. It is asked only of states that are
     * about to be expanded, so it may be slow. It may also learn, in scratch memory, and so change
     * its mind. [any thread] */
    bool (*is_lost)(const pz_level *level, const void *state, void *scratch);

    /* Optional. Other features for the same states, with their own counts and callbacks. The search
     * tries each in the list in turn, for ever longer. */
    const struct pz_guidance *alternative;

    /* Optional. How many times as long as usual a try of this one may go on without progress. */
    unsigned patience;

    /* Optional. Emits the moves to try, in place of the game's successors and within the same
     * limit on their number. [any thread] */
    void (*moves)(const pz_level *level, const void *state, pz_successors *out);

    /* Optional. Turns the search round. It starts from these goals, which are listed as by
     * pz_reverse.goal, and `moves` must emit predecessors, each with the move that leads from it to
     * `state`. A state that has been reached both ways completes a solution. [any thread] */
    bool (*goal)(const pz_level *level, uint64_t index, void *state, void *scratch);

    /* Optional, in a list that has a `goal`. `target` is a state that the search has reached from
     * the other end. Keep it in scratch memory: `features` must now measure what is left to do to
     * get there, and `moves` may heed it. It is called before the first of either, and again every
     * few thousand states. [any thread] */
    void (*aim)(const pz_level *level, const void *target, void *scratch);
} pz_guidance;

#endif
