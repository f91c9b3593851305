/* The files that a user names for a command to write. support/file.h does the writing. */
#ifndef PZ_CLI_OUTPUT_FILE_H
#define PZ_CLI_OUTPUT_FILE_H

#include "cli/arguments.h"
#include "support/file.h"

/* Refuses a run in which a file to be written is also one to be read, under any name. */
bool pz_outputs_check(const pz_engine *engine, const pz_arguments *arguments, pz_error *error);

/* Ends the draft of a run that is about to exit with `code`, and returns the code to exit with.
 * What a run made before an error or a limit is better than nothing, but never replaces an old
 * file. */
pz_exit pz_output_finish(pz_draft *draft, pz_exit code);

/* Standard output, or the file that -o names. */
typedef struct pz_output {
    bool is_file;
    bool has_content;
    pz_draft draft;
} pz_output;

/* An empty path, or "-", is standard output. Close it only if this succeeds. */
bool pz_output_open(pz_output *output, const char *path, pz_error *error);

/* Anything but PZ_EXIT_OK has been reported, and means stop. */
pz_exit pz_output_write(pz_output *output, const pz_text *text);

/* As pz_output_finish. Where nothing was written, no file is made. */
pz_exit pz_output_close(pz_output *output, pz_exit code);

#endif
