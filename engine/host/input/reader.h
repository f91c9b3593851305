/* Streams the levels of one file through a game's `read`. */
#ifndef PZ_HOST_INPUT_READER_H
#define PZ_HOST_INPUT_READER_H

#include "host/case.h"
#include "host/input/source.h"

typedef struct pz_reader {
    const pz_setup *setup;
    pz_source *source;
    struct pz_rules *rules; /* that stood above the levels */
    uint64_t cases;         /* begun so far, bad ones included */
    uint64_t announced;
    uint64_t announced_on_line; /* 0 if the file gave no count */
    uint64_t notes[PZ_FILE_NOTES];
    bool has_titles; /* one stood above an earlier level */
    bool ended;
    pz_text folder_text;
    pz_text refusal_notes; /* what the game said of the level that was just refused */

    /* Optional. Called if memory runs out in a level; true means that it is worth reading again. */
    bool (*make_room)(void *context);
    void *context;
} pz_reader;

/* After either fault, the next call may still find a level. */
typedef enum pz_reading {
    PZ_READ_LEVEL,
    PZ_READ_BAD_LEVEL, /* case number `cases` */
    PZ_READ_BAD_FILE,  /* a fault that belongs to no case */
    PZ_READ_END
} pz_reading;

/* `path` is a file, "-" or, if the game reads those, a folder; it is borrowed by the reader and its
 * cases. Closing is safe either way. */
bool pz_reader_open(pz_reader *reader, const pz_setup *setup, const char *path, pz_error *error);

/* The same for text in memory, which is borrowed until the reader is closed. */
bool pz_reader_open_text(pz_reader *reader, const pz_setup *setup, const char *name, pz_span text,
                         pz_error *error);

void pz_reader_close(pz_reader *reader);

/* On PZ_READ_LEVEL the caller owns `*puzzle`. It reads no further than the game asks, so it is safe
 * on a pipe whose writer waits for a reply. */
pz_reading pz_reader_next(pz_reader *reader, pz_case **puzzle, pz_error *error);

/* Reads the first level in `text`, which is laid out as a whole file would be. NULL on failure. */
pz_case *pz_case_from_text(const pz_setup *setup, const char *text, pz_error *error);

/* As pz_case_call, for a callback that reads on in `source`: an answer, or a judge's reply. Text
 * from before the call is forgotten; what it reads stays in place until the next such call. */
bool pz_case_call_reading(pz_query query, pz_source *source,
                          void (*call)(pz_host *host, void *context), void *context,
                          pz_text *output);

#endif
