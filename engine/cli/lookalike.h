/* Tells whose level a file holds, when it is not this game's. */
#ifndef PZ_CLI_LOOKALIKE_H
#define PZ_CLI_LOOKALIKE_H

#include "cli/command.h"
#include "host/source.h"

/* If another game can read the first level of `source`, appends "this looks like GAME" to the
 * error and returns true. */
bool pz_name_lookalike(const pz_session *session, pz_source *source, pz_error *error);

#endif
