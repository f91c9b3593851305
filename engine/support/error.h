/* Errors as values, and the exit codes that they lead to. */
#ifndef PZ_SUPPORT_ERROR_H
#define PZ_SUPPORT_ERROR_H

#include "support/text.h"

typedef enum pz_exit {
    PZ_EXIT_OK = 0,
    PZ_EXIT_FAULT = 1, /* verify, check or judge found one */
    PZ_EXIT_USAGE = 2, /* bad usage, config or input; output that could not be written */
    PZ_EXIT_LIMIT = 3,
    PZ_EXIT_PLUGIN = 4
} pz_exit;

typedef struct pz_error {
    pz_exit code;
    bool has_place;    /* the message starts with a file's name, not the program's */
    char message[768]; /* one line, with no newline */
    char excerpt[640]; /* the line of input and a caret under it, or empty */
} pz_error;

/* Both return false, so that a failing function can end with `return pz_error_set(...)`. */
PZ_PRINTF(3, 4) bool pz_error_set(pz_error *error, pz_exit code, const char *format, ...);
bool pz_error_no_memory(pz_error *error);

PZ_PRINTF(2, 3) void pz_error_append(pz_error *error, const char *format, ...);

/* Adds the lines that report the error. */
void pz_error_write(const pz_error *error, pz_text *text);

/* Where both apply, the one to exit with: the order is 4, 2, 1, 3, 0. */
pz_exit pz_exit_worst(pz_exit a, pz_exit b);

#endif
