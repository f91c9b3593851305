/* A window on an input file, decoded to clean UTF-8, in which a pointer names a line and column. */
#ifndef PZ_HOST_SOURCE_H
#define PZ_HOST_SOURCE_H

#include "host/decoder.h"
#include "support/error.h"
#include "support/memory.h"

/* The most text that one level may span. */
#define PZ_SOURCE_WINDOW ((size_t)16 << 20)

typedef struct pz_source {
    const char *name;   /* borrowed */
    const char *cursor; /* where the next read starts */
    char *start, *end;  /* the text so far, terminated; it grows in place */
    bool ended;
    pz_error failure; /* set if the text ended before the file did */

    /* Private. */
    int descriptor;
    bool owns_descriptor;
    pz_span unread; /* of a source in memory */
    pz_decoder decoder;
    char *raw; /* bytes that wait for the end of their line */
    size_t raw_length;
    size_t capacity, charged;
    pz_memory *memory;
    uint64_t first_line, first_column; /* of `start` */
    const char *counted_to;            /* a place whose line is known */
    uint64_t counted_line;
} pz_source;

/* "-" is standard input. `cleaning` holds pz_cleaning flags. NULL on failure. */
pz_source *pz_source_open(const char *path, unsigned cleaning, pz_memory *memory, pz_error *error);

/* `text` is borrowed until the source is closed. */
pz_source *pz_source_from_text(const char *name, pz_span text, unsigned cleaning, pz_memory *memory,
                               pz_error *error);

/* Adds at least one more byte to the text, waiting if need be. False if there is none. */
bool pz_source_extend(pz_source *source);

/* The character at `place`, which is at most `end`; '\0' only at the end of the input. */
static inline char pz_source_at(pz_source *source, const char *place)
{
    if (place == source->end)
        pz_source_extend(source);
    return *place;
}

/* The first character at or after `place` that is not white space. */
const char *pz_source_skip_space(pz_source *source, const char *place);

/* The '\n' or '\0' that ends the line of `place`. */
const char *pz_source_line_end(pz_source *source, const char *place);

/* Lets go of the text before the cursor. Every other pointer into the source becomes invalid. */
void pz_source_forget(pz_source *source);

/* Whether anything but white space may follow the cursor. It does not wait for a pipe. */
bool pz_source_may_go_on(pz_source *source);

uint64_t pz_source_line_of(pz_source *source, const char *place);

/* Sets `error` to "file:line:column: cause", with the line and a caret. Returns false. */
PZ_PRINTF(4, 5)
bool pz_source_error(pz_source *source, const char *place, pz_error *error, const char *format,
                     ...);

void pz_source_close(pz_source *source);

#endif
