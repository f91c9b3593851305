/* libpuzzle-engine: solve, verify and step through puzzles from a program of your own.
 *
 *     pz_engine      a game and its settings
 *       pz_levels      a file of levels that is being read
 *       pz_puzzle      one level, with all that has been built for it
 *         pz_position    a state of that level
 *         pz_solution    what a search found
 *         pz_review      what is wrong or right with a list of moves
 *         pz_distances   every state that can be reached, with its distances
 *
 * Free each handle before the one above it; freeing NULL is safe. Strings and bytes that a handle
 * returns are borrowed until it changes or is freed. A call that fails returns false or NULL, and
 * fills in its pz_error.
 *
 * One thread at a time may use an engine and its handles. Engines share nothing, so each may have
 * a thread of its own. The library never prints, exits or touches a signal.
 */
#ifndef PUZZLE_ENGINE_H
#define PUZZLE_ENGINE_H

#include <puzzle/ext/score.h>
#include <puzzle/game.h>
#include <puzzle/status.h>

#ifdef __cplusplus
#define PZ_API extern "C" __attribute__((visibility("default")))
#else
#define PZ_API __attribute__((visibility("default")))
#endif

typedef struct pz_engine pz_engine;
typedef struct pz_levels pz_levels;
typedef struct pz_puzzle pz_puzzle;
typedef struct pz_position pz_position;
typedef struct pz_solution pz_solution;
typedef struct pz_review pz_review;
typedef struct pz_distances pz_distances;

/* Engines */

/* It starts with the built-in defaults, and reads no config file unless it is told to. */
PZ_API pz_engine *pz_engine_new(pz_error *error);
PZ_API void pz_engine_free(pz_engine *engine);

/* An engine takes one game: by its name or the path of its plugin, or one that is part of the
 * program and outlives the engine. */
PZ_API bool pz_engine_load_game(pz_engine *engine, const char *name, pz_error *error);
PZ_API bool pz_engine_link_game(pz_engine *engine, const pz_game *game, pz_error *error);

/* Applies an INI file or a preset; or one setting, such as "search.time_limit" and "2s". A failure
 * changes nothing. Limits, threads and the way to search hold from the next question on; the game's
 * options, its rules and search.extensions hold for the levels that are opened afterwards. */
PZ_API bool pz_engine_configure(pz_engine *engine, const char *file, pz_error *error);
PZ_API bool pz_engine_set(pz_engine *engine, const char *key, const char *value, pz_error *error);

/* Whole lines about the config files and the rules; empty if there is nothing to say. */
PZ_API const char *pz_engine_warnings(const pz_engine *engine);

typedef struct pz_progress_report {
    double seconds;
    uint64_t expanded;
    pz_cost lower_bound;
    size_t memory; /* bytes in use */
    /* In a game with a score; else, and until they are known, PZ_NO_SCORE and PZ_UNBOUNDED. */
    pz_score best_score, upper_bound;
} pz_progress_report;

/* Called a few times a second during a question, on one of its threads. It may call
 * pz_engine_cancel, and nothing else of the engine's. */
typedef void pz_progress_callback(const pz_progress_report *report, void *context);
PZ_API void pz_engine_on_progress(pz_engine *engine, pz_progress_callback *callback, void *context);

/* Ends the question in progress, if there is one, as a limit would. Any thread may call it, and so
 * may a signal handler. */
PZ_API void pz_engine_cancel(pz_engine *engine);

/* Levels */

/* From a file, or from text in memory, which is copied. */
PZ_API pz_levels *pz_levels_open(pz_engine *engine, const char *path, pz_error *error);
PZ_API pz_levels *pz_levels_open_text(pz_engine *engine, const char *text, size_t length,
                                      pz_error *error);

/* The next level, which may outlive `levels`. At the end it returns NULL with PZ_ERROR_NONE. After
 * any other error, a further call goes on with the next level that can be found. */
PZ_API pz_puzzle *pz_levels_next(pz_levels *levels, pz_error *error);

/* Whole lines that the game wrote about the level that was just refused, such as a list of causes.
 * Empty if the last call returned a level. */
PZ_API const char *pz_levels_warnings(const pz_levels *levels);

PZ_API void pz_levels_close(pz_levels *levels);

PZ_API uint64_t pz_puzzle_number(const pz_puzzle *puzzle); /* from 1 in its file */
PZ_API const char *pz_puzzle_title(const pz_puzzle *puzzle);
PZ_API const char *pz_puzzle_warnings(const pz_puzzle *puzzle);
PZ_API void pz_puzzle_free(pz_puzzle *puzzle);

/* Positions */

PZ_API pz_position *pz_puzzle_start(pz_puzzle *puzzle, pz_error *error);
PZ_API pz_position *pz_position_copy(const pz_position *position, pz_error *error);
PZ_API void pz_position_free(pz_position *position);

PZ_API bool pz_position_is_goal(const pz_position *position);

/* Of the moves that led here from the level's start. */
PZ_API pz_cost pz_position_cost(const pz_position *position);

/* So far, or at a goal the final one. PZ_NO_SCORE in a game that has none. */
PZ_API pz_score pz_position_score(const pz_position *position);

/* The legal moves, in the game's order. */
PZ_API size_t pz_position_move_count(const pz_position *position);
PZ_API const char *pz_position_move_name(const pz_position *position, size_t index);
PZ_API pz_cost pz_position_move_cost(const pz_position *position, size_t index);

/* Plays one move or a list, as `verify` takes them. If one is not legal, the position stays as it
 * was, and the error is PZ_ERROR_WRONG. */
PZ_API bool pz_position_play(pz_position *position, const char *moves, pz_error *error);

/* The position as `verify` reports it: text, or JSON if the game gives that. */
PZ_API const char *pz_position_describe(pz_position *position, pz_error *error);

/* The game's own bytes. Equal positions of one level have equal bytes. */
PZ_API const void *pz_position_state(const pz_position *position, size_t *size);

/* Solving */

/* A limit is a status, not an error. Costs count from where the search starts. */
PZ_API pz_solution *pz_puzzle_solve(pz_puzzle *puzzle, pz_error *error);
PZ_API pz_solution *pz_position_solve(const pz_position *position, pz_error *error);

/* Runs the strategy anytime from a solution that the caller has, as `verify` takes it. Moves that
 * are no solution are an error. */
PZ_API pz_solution *pz_puzzle_improve(pz_puzzle *puzzle, const char *moves, pz_error *error);

PZ_API void pz_solution_free(pz_solution *solution);

PZ_API pz_status pz_solution_status(const pz_solution *solution);

/* "time", "nodes", "memory", "cost" or "interrupt"; NULL unless the status is PZ_STATUS_LIMIT. */
PZ_API const char *pz_solution_limit(const pz_solution *solution);

/* At a limit, the best so far. NULL if none was found; the cost and the length are then 0. */
PZ_API const char *pz_solution_moves(const pz_solution *solution);
PZ_API pz_cost pz_solution_cost(const pz_solution *solution);
PZ_API size_t pz_solution_length(const pz_solution *solution);

/* A new position, after the first `steps` moves. */
PZ_API pz_position *pz_solution_position(const pz_solution *solution, size_t steps,
                                         pz_error *error);

PZ_API bool pz_solution_is_optimal(const pz_solution *solution);
PZ_API pz_cost pz_solution_lower_bound(const pz_solution *solution);

/* In a game with a score, being optimal is about these and not the cost. They are PZ_NO_SCORE if
 * there is no solution, and PZ_UNBOUNDED if no bound is known; so too in any other game. */
PZ_API pz_score pz_solution_score(const pz_solution *solution);
PZ_API pz_score pz_solution_upper_bound(const pz_solution *solution);

PZ_API const char *pz_solution_strategy(const pz_solution *solution);
PZ_API uint64_t pz_solution_expanded(const pz_solution *solution);

/* Verifying */

/* Plays the moves from the start by the core rules. With `weigh`, it also searches for a cheaper
 * solution, within the limits. Wrong moves are a review like any other. */
PZ_API pz_review *pz_puzzle_verify(pz_puzzle *puzzle, const char *moves, bool weigh,
                                   pz_error *error);
PZ_API void pz_review_free(pz_review *review);

typedef enum pz_optimality {
    PZ_OPTIMALITY_UNASKED,
    PZ_OPTIMALITY_PROVED,
    PZ_OPTIMALITY_REFUTED,
    PZ_OPTIMALITY_UNSETTLED /* a limit was reached, or the strategy proves nothing */
} pz_optimality;

PZ_API bool pz_review_is_valid(const pz_review *review); /* legal, and ends on a goal */
PZ_API pz_optimality pz_review_optimality(const pz_review *review);
PZ_API size_t pz_review_step(const pz_review *review);        /* to blame, from 1; or 0 */
PZ_API const char *pz_review_reason(const pz_review *review); /* empty if all is well */

/* Where the legal moves led, and at what cost. It belongs to the review. */
PZ_API pz_position *pz_review_position(pz_review *review);

/* Distances */

#define PZ_NO_PATH UINT64_MAX

/* Lists every state that the level can reach, within the limits. State 0 is the start. */
PZ_API pz_distances *pz_puzzle_distances(pz_puzzle *puzzle, pz_error *error);
PZ_API void pz_distances_free(pz_distances *distances);

PZ_API size_t pz_distances_count(const pz_distances *distances);

/* The least cost from the start to state number `index`; and from there to a goal, which is
 * PZ_NO_PATH at a dead end. */
PZ_API pz_cost pz_distances_from_start(const pz_distances *distances, size_t index);
PZ_API pz_cost pz_distances_to_goal(const pz_distances *distances, size_t index);

/* From a position of the same puzzle to its number, and from a number to a new position. */
PZ_API size_t pz_distances_index(const pz_distances *distances, const pz_position *position);
PZ_API pz_position *pz_distances_position(const pz_distances *distances, size_t index,
                                          pz_error *error);

#endif
