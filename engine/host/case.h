/* One level in the host's hands: its memory, its extensions and the calls into its plugin. */
#ifndef PZ_HOST_CASE_H
#define PZ_HOST_CASE_H

#include "support/budget.h"
#include "support/error.h"
#include "support/text.h"

#include <puzzle/game.h>

/* A game as this run has set it up. It outlives its cases. */
typedef struct pz_setup {
    const pz_game *game;
    const void *options; /* the game's own */
    pz_memory *memory;
    uint32_t cpu;
    bool strict;
} pz_setup;

/* All that it takes to read a level again, in this process or another. */
typedef struct pz_origin {
    pz_span text;
    uint64_t number; /* from 1 in its file */
    uint64_t notes[PZ_FILE_NOTES];
} pz_origin;

/* One thread at a time may call the functions below on a case. Any number may use its level. */
typedef struct pz_case {
    const pz_setup *setup;
    const char *file; /* borrowed */
    uint64_t line;
    pz_origin origin;
    pz_span title;
    pz_level *level;

    /* Set by pz_case_prepare. */
    pz_budget *budget;
    pz_shape shape;
    void *initial;

    pz_text warnings; /* lines for standard error; whoever prints them clears them */
    pz_error error;   /* why the last call failed */

    struct pz_case_services *services;
} pz_case;

/* Reads the first level in `text`, which is laid out as a whole file would be. NULL on failure. */
pz_case *pz_case_from_text(const pz_setup *setup, const char *text, pz_error *error);

/* Reads a level again. NULL on failure. */
pz_case *pz_case_from_origin(const pz_setup *setup, const pz_origin *origin, pz_error *error);

/* A case with no level, for calls that need only a pz_host. NULL if memory ran out. */
pz_case *pz_case_blank(const pz_setup *setup);

/* Runs the game's own set-up under `budget`, and checks the shape. Later [set-up] calls answer to
 * the same budget; calling this again only changes the budget. A failure is in `error`, with
 * PZ_EXIT_LIMIT if the budget stopped it. */
bool pz_case_prepare(pz_case *puzzle, pz_budget *budget);

/* The functions of extension `name` in `list`, prepared for this level. NULL if the plugin does not
 * offer them here, or if preparing failed: then `error` is set, and at a limit so is the budget's
 * stop. */
const void *pz_case_extension(pz_case *puzzle, const pz_extension *list, const char *name);

/* Makes a [set-up] call: `call` hands the host on to a callback of the plugin. What that prints is
 * added to `output`, which may be NULL. False, with `error` set, if a service did not return. */
bool pz_case_call(pz_case *puzzle, void (*call)(pz_host *host, void *context), void *context,
                  pz_text *output);

/* Zeroed memory that is freed with the case. NULL stops the budget. */
void *pz_case_alloc(pz_case *puzzle, size_t count, size_t size);

/* Stops the budget, and says so in `error`. Returns false. */
bool pz_case_out_of_memory(pz_case *puzzle);

/* Blames the plugin, in `error`, for a shape that cannot be right. */
bool pz_case_check_shape(pz_case *puzzle, const pz_shape *shape);

/* A checksum of all the memory that is freed with the case. */
uint64_t pz_case_checksum(const pz_case *puzzle);

/* Frees the level and all that was built for it, and reads it again from the origin. */
void pz_case_unload(pz_case *puzzle);
bool pz_case_reload(pz_case *puzzle);

void pz_case_free(pz_case *puzzle);

#endif
