/* Streams the levels of one file through a game's `read`. */
#ifndef PZ_HOST_READER_H
#define PZ_HOST_READER_H

#include "host/case.h"
#include "host/source.h"

typedef struct pz_reader {
    const pz_setup *setup;
    pz_source *source; /* borrowed */
    uint64_t cases;    /* begun so far, bad ones included */
    uint64_t announced;
    uint64_t announced_on_line; /* 0 if the file gave no count */
    uint64_t notes[PZ_FILE_NOTES];
    bool ended;

    /* Optional. Called if memory runs out in a level; true means that it is worth reading again. */
    bool (*make_room)(void *context);
    void *context;
} pz_reader;

typedef enum pz_reading {
    PZ_READ_LEVEL,
    PZ_READ_BAD_LEVEL, /* case number `cases`; the next call may still find a level */
    PZ_READ_BAD_FILE,  /* a fault that belongs to no case */
    PZ_READ_END
} pz_reading;

/* The pz_cleaning flags for a source of this game's levels. */
unsigned pz_setup_cleaning(const pz_setup *setup);

static inline pz_reader pz_reader_start(const pz_setup *setup, pz_source *source)
{
    return (pz_reader){ .setup = setup, .source = source };
}

/* On PZ_READ_LEVEL the caller owns `*puzzle`. It reads no further than the game asks, so it is safe
 * on a pipe whose writer waits for a reply. */
pz_reading pz_reader_next(pz_reader *reader, pz_case **puzzle, pz_error *error);

/* As pz_case_call, for a callback that reads on in `source`: an answer, or a judge's reply. Text
 * from before the call is forgotten; what it reads stays in place until the next such call. */
bool pz_case_call_reading(pz_case *puzzle, pz_source *source,
                          void (*call)(pz_host *host, void *context), void *context,
                          pz_text *output);

#endif
