/* --help and --version. */
#ifndef PZ_CLI_HELP_H
#define PZ_CLI_HELP_H

#include "cli/command.h"

/* With no command, the help of the whole program. */
void pz_help_write(const pz_command *command, pz_text *out);

void pz_version_write(pz_text *out);

/* Ends the line that `out` has begun with `help`, set in the second column and folded. */
void pz_help_end_row(const char *help, pz_text *out);

#endif
