/* A command, and the session that it runs in. */
#ifndef PZ_CLI_COMMAND_H
#define PZ_CLI_COMMAND_H

#include "api/engine.h"
#include "cluster/cluster.h"
#include "process/exit.h"
#include "support/names.h"

/* All that the arguments and config files asked for. */
typedef struct pz_session {
    pz_engine *engine;
    pz_cluster cluster;

    const void *flags; /* the command's own */
    char **operands;   /* ends with NULL */
    char **program;    /* what follows "--", if the command takes a program; ends with NULL */
} pz_session;

/* Which keys of [search], other than the limits, can have an effect on a command. */
typedef enum pz_searching {
    PZ_SEARCHES_BY_STRATEGY, /* those that the chosen strategy heeds */
    PZ_SEARCHES_MANY_WAYS,   /* those that any strategy heeds */
    PZ_SEARCHES_LAYERS,      /* those that counting by depth heeds */
    PZ_SEARCHES_TO_TEST,     /* the heuristic; and all, to test a strategy from a plugin */
    PZ_SEARCHES_NOT
} pz_searching;

typedef struct pz_command {
    const char *name;
    const char *operands; /* for the usage line: "[FILE...]" */
    const char *summary;
    const char *details; /* an optional paragraph for --help, which wraps it */

    /* Flags of its own: a row named "min_cost" is --min-cost, and one named "output" is also -o. */
    const pz_option *flags;
    size_t flags_size;
    const char *repeatable; /* optional: a text flag whose values add up, with newlines between */

    pz_searching searches;
    const char *const *ignores; /* optional: further keys that have no effect on it */
    bool plays_dice;            /* in a game with dice it plays, and does not search */
    bool is_random;             /* it uses the seed even in a game without dice */

    bool writes_csv; /* it serves --format=csv */
    bool game_is_optional;
    bool takes_program;
    bool uses_cluster; /* under mpirun, rank 0 alone runs it */

    pz_exit (*run)(pz_session *session);
} pz_command;

/* Ends with NULL; the first is the default. */
extern const pz_command *const pz_commands[];

/* Starts a budget with the limits of one case. */
void pz_session_budget(pz_session *session, pz_budget *budget);

#endif
