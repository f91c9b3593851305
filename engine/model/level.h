/* A level of a declared game, and the core callbacks that play it by its compiled model. */
#ifndef PZ_MODEL_LEVEL_H
#define PZ_MODEL_LEVEL_H

#include "host/case.h"
#include "model/reverse.h"
#include "model/ruleset.h"

typedef struct pz_adapter {
    /* First, so that the game's list of extensions leads here through them. */
    pz_declared_rules declared;
    struct pz_adapter *self;

    pz_game plugin;
    size_t switches_offset; /* in the game's options */
    pz_option *options;
    pz_extension *extensions;
    pz_ruleset_cache rulesets;
} pz_adapter;

/* NULL if the game declares no rules. */
pz_adapter *pz_adapter_of(const pz_game *game);

/* Puts the adapter's callbacks in the table: all of them, or where the game has its own
 * `successors`, those that read, prepare and dispose of a level. */
void pz_declared_callbacks_install(pz_game *game);

/* What it takes to search a ruleset from its goals. */
typedef struct pz_backward {
    pz_task *task;
    pz_state_list goals;
} pz_backward;

/* What the adapter keeps for a level. */
typedef struct pz_declared_level {
    struct pz_adapter *adapter;
    pz_ruleset *ruleset; /* once the level is prepared */
    uint64_t *start;     /* a state of the ruleset's task */
    bool own_states;     /* the game has callbacks, so its states are not those of the task */

    const pz_backward *backward;
    const struct pz_derivation *estimator;
    const struct pz_point_tables *points;
} pz_declared_level;

/* For a prepared case. NULL if its game declares no rules. */
const pz_declared_level *pz_declared_level_of(const pz_case *puzzle);

static inline pz_declared_level *pz_declared(const pz_level *level)
{
    return ((const pz_problem *)level)->engine;
}

static inline const pz_task *pz_task_of(const pz_level *level)
{
    return pz_declared(level)->ruleset->task;
}

/* Emits the successors of a state of `task`. */
void pz_task_emit(const pz_task *task, const void *state, pz_successors *out);

/* The plugin's own part of the extension. */
const pz_declared_rules *pz_declared_rules_of(pz_host *host);

/* Holds the ruleset of a posed level. Like a service, it does not return if it fails. */
pz_ruleset *pz_ruleset_hold(pz_host *host, const pz_level *level);

#endif
