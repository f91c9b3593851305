/* One level in the host's hands, and the questions that are asked of it.
 *
 *   pz_setup   a game with its options and rules; the cases of a run share it
 *   pz_case    a level, with all that its plugin has built for it; it may answer many questions
 *   pz_query   one question: the case, the limits on the work, and where a failure is reported
 */
#ifndef PZ_HOST_CASE_H
#define PZ_HOST_CASE_H

#include "support/budget.h"
#include "support/error.h"
#include "support/text.h"

#include <puzzle/game.h>

/* It outlives every use of its cases. */
typedef struct pz_setup {
    const pz_game *game;
    uint64_t game_fingerprint; /* differs between games whose states or rules may differ */
    const void *options;       /* the game's own */
    struct pz_rules *rules;    /* read from a file, or NULL */
    pz_memory *memory;
    const atomic_bool *cancelled; /* ends a wait for input; or NULL */
    uint32_t cpu;
    bool strict;
    bool core_only; /* extensions that serve a search are not used */
} pz_setup;

/* The pz_cleaning flags for the game's files, without --strict. */
unsigned pz_lenient_cleaning(const pz_game *game);

/* All that it takes to read a level again, in this process or another. */
typedef struct pz_origin {
    pz_span text;
    uint64_t number; /* from 1 in its file */
    uint64_t notes[PZ_FILE_NOTES];
} pz_origin;

/* One thread at a time may call the functions below on a case. Any number may use its level. */
typedef struct pz_case {
    const pz_setup *setup;
    struct pz_rules *rules; /* those of the setup, held for as long as the case lives */
    const char *file;       /* borrowed */
    uint64_t line;
    pz_origin origin;
    pz_span title;
    pz_level *level;
    uint64_t cases_ahead; /* about so many more follow in its file; UINT64_MAX on a pipe */

    /* Set by pz_case_prepare. */
    pz_shape shape;
    void *initial;

    double extension_seconds; /* spent in the `prepare` of its extensions */

    pz_text warnings; /* whole lines, with excerpts of the input */

    struct pz_case_services *services;
} pz_case;

/* A plain value that owns nothing. A function that takes one, or a pz_space, and fails has filled
 * in the caller's `error` or stopped the budget; pz_query_fail turns the second into the first. */
typedef struct pz_query {
    pz_case *puzzle;
    pz_budget *budget; /* NULL sets no limit on a [set-up] call */
    pz_error *error;
} pz_query;

/* Makes sure that the error says why work has failed. Returns false. */
bool pz_query_fail(pz_query query);

/* Stops the budget, and says so in the error. Returns false. */
bool pz_query_out_of_memory(pz_query query);

/* Reads a level again. NULL on failure. */
pz_case *pz_case_from_origin(const pz_setup *setup, const pz_origin *origin, pz_error *error);

/* A case with no level, for calls that need only a pz_host. NULL if memory ran out. */
pz_case *pz_case_blank(const pz_setup *setup);

/* Runs the game's own set-up, unless that is done already, and checks the shape. */
bool pz_case_prepare(pz_query query);

/* The functions of extension `name` in `list`, prepared for this level. NULL if the plugin does not
 * offer them here, or if preparing failed, which sets the error. */
const void *pz_case_extension(pz_query query, const pz_extension *list, const char *name);

/* Whether a limit has cut the building of some table short. Reloading the case mends that. */
bool pz_case_is_half_built(const pz_case *puzzle);

/* Makes a [set-up] call: `call` hands the host on to a callback of the plugin. What that prints is
 * added to `output`, which may be NULL. False if a service did not return. */
bool pz_case_call(pz_query query, void (*call)(pz_host *host, void *context), void *context,
                  pz_text *output);

/* Zeroed memory that is freed with the case, or NULL. */
void *pz_case_alloc(pz_query query, size_t count, size_t size);

/* The same for what only one question needs. Whoever asks many frees it between them. */
void *pz_case_alloc_transient(pz_query query, size_t size);
void pz_case_free_transient(pz_case *puzzle);

/* Blames the plugin for a shape that cannot be right. */
bool pz_case_check_shape(pz_query query, const pz_shape *shape);

/* Has the game add to the warnings why the level is unsolvable, where it can say. */
void pz_case_diagnose(pz_case *puzzle);

/* A checksum of all the memory that is freed with the case. */
uint64_t pz_case_checksum(const pz_case *puzzle);

/* Frees the level and all that was built for it; and reads it again from the origin. */
void pz_case_unload(pz_case *puzzle);
bool pz_case_reload(pz_case *puzzle, pz_error *error);

void pz_case_free(pz_case *puzzle);

/* Both may be called on any thread, and on NULL. The last holder frees the rules. */
void pz_rules_hold(struct pz_rules *rules);
void pz_rules_release(struct pz_rules *rules);

#endif
