/* The chosen cases of a session's files, one after another. */
#ifndef PZ_CLI_FEED_H
#define PZ_CLI_FEED_H

#include "cli/command.h"
#include "host/reader.h"

/* Zero all but `session` to start. */
typedef struct pz_feed {
    pz_session *session;
    /* Optional, as in pz_reader. */
    bool (*make_room)(void *context);
    void *context;

    size_t files_opened;
    pz_reader reader; /* its source is NULL between files */
} pz_feed;

/* On PZ_READ_LEVEL the caller owns `*puzzle`. On PZ_READ_BAD_LEVEL too: that one has no level, but
 * a file, a number and the error. */
pz_reading pz_feed_next(pz_feed *feed, pz_case **puzzle, pz_error *error);

void pz_feed_close(pz_feed *feed);

#endif
