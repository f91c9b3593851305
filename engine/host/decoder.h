/* Turns a file as people save it into UTF-8 with '\n' line ends and plain spaces. */
#ifndef PZ_HOST_DECODER_H
#define PZ_HOST_DECODER_H

#include <stdbool.h>
#include <stddef.h>

/* What is not cleaned is refused. */
enum pz_cleaning {
    PZ_CLEAN_LINE_ENDS = 1 << 0,
    PZ_CLEAN_REST = 1 << 1, /* encodings, odd spaces, code fences, Ctrl-Z */
    PZ_CLEAN_ALL = PZ_CLEAN_LINE_ENDS | PZ_CLEAN_REST
};

typedef enum pz_encoding {
    PZ_ENCODING_UNKNOWN,
    PZ_ENCODING_UTF8, /* with any stray byte taken as Latin-1 */
    PZ_ENCODING_UTF16_LE,
    PZ_ENCODING_UTF16_BE
} pz_encoding;

/* Zero all but `cleaning` to start. */
typedef struct pz_decoder {
    unsigned cleaning;
    const char *refusal; /* why decoding stopped for good, or NULL */
    pz_encoding encoding;
    bool after_carriage_return;
    bool line_has_text;
    bool in_fence;
} pz_decoder;

/* One byte of input gives at most this many. */
#define PZ_DECODER_GROWTH 2

/* Writes at `*out` and advances it. Returns the bytes read; the rest must be passed again with what
 * follows them. `last` says that nothing does. */
size_t pz_decode(pz_decoder *decoder, const char *bytes, size_t length, bool last, char **out);

#endif
