/* A table of options. One row gives the parsing, the checking, the default and the help line. */
#ifndef PUZZLE_OPTION_H
#define PUZZLE_OPTION_H

#include <stddef.h>
#include <stdint.h>

/* Each kind names the type of the field that receives the value. */
typedef enum pz_option_kind {
    PZ_OPTION_SWITCH,   /* bool: on, off, yes, no, true, false, 1, 0 */
    PZ_OPTION_INTEGER,  /* int64_t, from `min` to `max` */
    PZ_OPTION_REAL,     /* double, from `min` to `max` */
    PZ_OPTION_CHOICE,   /* int: an index into `choices` */
    PZ_OPTION_TEXT,     /* const char *, never NULL */
    PZ_OPTION_DURATION, /* double, in seconds: 10s, 500ms, 2m */
    PZ_OPTION_SIZE,     /* int64_t, in bytes: 512M, 2GiB */

    /* Text that names a file. The program refuses a run whose output is one of its inputs. */
    PZ_OPTION_INPUT_FILE,
    PZ_OPTION_OUTPUT_FILE
} pz_option_kind;

/* A table ends with a zeroed row. */
typedef struct pz_option {
    const char *name; /* lower case, with underscores */
    pz_option_kind kind;
    size_t offset;        /* of the field in the options struct */
    const char *fallback; /* the default, as a user would write it; NULL is zero or empty */
    const char *help;
    int64_t min, max;           /* both 0: any value that is not negative */
    const char *const *choices; /* ends with NULL */
} pz_option;

#endif
