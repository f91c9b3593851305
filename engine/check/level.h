/* Holds a plugin to the promises of the interface, on one level. */
#ifndef PZ_CHECK_LEVEL_H
#define PZ_CHECK_LEVEL_H

#include "check/watch.h"
#include "host/case.h"

typedef struct pz_check_request {
    const pz_setup *setup;
    const pz_case *level;   /* only its place and its origin are used */
    const pz_origin *decoy; /* another level, to bring out what levels share; or NULL */
    uint64_t globals;       /* pz_globals_checksum, from before the plugin was first called */
    pz_cores *cores;
    uint64_t nodes; /* the most to expand in each state space */
    uint64_t seed;
    pz_patience patience;
} pz_check_request;

/* Fills in the report of a new watch. The plugin runs in another process. */
void pz_check_level(const pz_check_request *request, pz_watch *watch);

/* A checksum of the plugin's global variables. */
uint64_t pz_globals_checksum(const pz_game *game);

#endif
