/* The command line, taken apart. */
#ifndef PZ_CLI_ARGUMENTS_H
#define PZ_CLI_ARGUMENTS_H

#include "cli/command.h"

typedef enum pz_flag_action {
    PZ_FLAG_KEY, /* stands for one key of the config */
    PZ_FLAG_SET,
    PZ_FLAG_CONFIG,
    PZ_FLAG_HELP,
    PZ_FLAG_VERSION
} pz_flag_action;

/* A flag that every command takes. */
typedef struct pz_flag {
    const char *name;
    const char *form; /* of its value; NULL if it needs none */
    pz_flag_action action;
    const char *section; /* of the key, which has the flag's name */
    const char *help;    /* NULL: that of the key */
} pz_flag;

/* Ends with a zeroed row. */
extern const pz_flag pz_flags[];

typedef struct pz_flag_use {
    const pz_flag *flag;
    const char *value;
} pz_flag_use;

typedef struct pz_arguments {
    const pz_command *command;
    bool names_command; /* rather than leaving it to the default */
    bool help, version;
    pz_flag_use *uses; /* in their order; ends with a zeroed one */
    void *flags;       /* the command's own */
    char **operands;
    char **program;
} pz_arguments;

/* The result borrows from `argv` and from `config`, to which it adds nothing but memory. */
bool pz_arguments_parse(pz_arguments *arguments, int argc, char **argv, pz_config *config,
                        pz_error *error);

#endif
