/* A window on an input file, decoded to clean UTF-8, in which a pointer names a line and column. */
#ifndef PZ_HOST_INPUT_SOURCE_H
#define PZ_HOST_INPUT_SOURCE_H

#include "host/input/decoder.h"
#include "support/error.h"
#include "support/memory.h"

/* The most text that one level may span. */
#define PZ_SOURCE_WINDOW ((size_t)16 << 20)
#define PZ_SOURCE_LINES 2000000

#define PZ_STANDARD_INPUT "<stdin>"

typedef struct pz_source {
    const char *name;             /* borrowed */
    const char *cursor;           /* where the next read starts */
    char *start, *end;            /* the text so far, terminated; it grows in place */
    const atomic_bool *cancelled; /* optional; ends a wait for input */
    bool ended;
    bool is_made_up;    /* from a folder: nobody can open it, so errors give no line of it */
    bool exact_numbers; /* a plus sign or a leading zero is refused, as in an answer */
    pz_error failure;   /* set if the text ended before the file did */

    /* Private. */
    int descriptor;
    bool owns_descriptor;
    bool may_block;
    uint64_t bytes_left; /* of a file */
    pz_span unread;      /* of a source in memory */
    pz_decoder decoder;
    char *raw; /* bytes that are not decoded yet */
    size_t raw_length;
    size_t charged;
    pz_memory *memory;
    uint64_t forgotten_columns; /* of the line that `start` is in */
    const char *counted_to;     /* a place whose line is known */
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

static inline bool pz_is_space(char character)
{
    return character == ' ' || character == '\n' || character == '\t';
}

/* The first character at or after `place` that is not white space. */
const char *pz_source_skip_space(pz_source *source, const char *place);

/* Whether only white space has come from `place` on, and no more comes within a moment. */
bool pz_source_pauses(pz_source *source, const char *place);

/* The '\n' or '\0' that ends the line of `place`. */
const char *pz_source_line_end(pz_source *source, const char *place);

/* Moves the cursor on to the start of the line of `place`, unless that is its own line. */
void pz_source_move_to_line(pz_source *source, const char *place);

/* About how many bytes follow the cursor, or UINT64_MAX if that cannot be known. */
uint64_t pz_source_bytes_ahead(const pz_source *source);

/* Lets go of the text before the cursor. Every other pointer into the source becomes invalid. */
void pz_source_forget(pz_source *source);

const char *pz_source_line_start(const pz_source *source, const char *place);

/* Both count from 1; a column is a character. */
uint64_t pz_source_line_of(pz_source *source, const char *place);
uint64_t pz_source_column_of(const pz_source *source, const char *place);

/* Sets `error` to "file:line:column: cause", with the line and a caret. Returns false. */
PZ_PRINTF(4, 5)
bool pz_source_error(pz_source *source, const char *place, pz_error *error, const char *format,
                     ...);

PZ_PRINTF(4, 0)
bool pz_source_verror(pz_source *source, const char *place, pz_error *error, const char *format,
                      va_list arguments);

void pz_source_close(pz_source *source);

#endif
