/* Prints what cases have to say in their order, whatever order they end in. One thread at a time.
 */
#ifndef PZ_CLI_OUTBOX_H
#define PZ_CLI_OUTBOX_H

#include "output/progress.h"
#include "support/error.h"

/* How far a case may be ahead of the first that is not printed. */
#define PZ_OUTBOX_SLOTS 1024

typedef struct pz_letter {
    pz_text out, notes;
    pz_exit code;
    bool posted;
} pz_letter;

/* Zero all but `between` to start. */
typedef struct pz_outbox {
    const char *between;
    _Atomic uint64_t printed; /* letters so far; any thread may read it */
    pz_exit worst;
    bool closed; /* the output has failed */
    bool has_output;
    pz_progress progress;
    pz_letter *slots;
} pz_outbox;

/* Until this has succeeded, letters must be posted in order. */
bool pz_outbox_allow_disorder(pz_outbox *outbox);

/* Turns count from 0. The outbox takes over the letter's texts. */
void pz_outbox_post(pz_outbox *outbox, uint64_t turn, pz_letter letter);

/* Every turn must have been posted. */
void pz_outbox_free(pz_outbox *outbox);

#endif
