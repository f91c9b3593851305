/* Assignments from config files and flags, kept in layers until a table of options asks for them.
 */
#ifndef PZ_CONFIG_CONFIG_H
#define PZ_CONFIG_CONFIG_H

#include "support/error.h"
#include "support/text.h"

#include <puzzle/option.h>

typedef struct pz_assignment {
    struct pz_assignment *next;
    const char *section, *key; /* in lower case */
    const char *value;
    const char *origin; /* a file's name, or a flag as it was typed */
    int line;           /* 0 for a flag */
    int layer;          /* a higher one wins */
    bool unasked;       /* from a file that is read on every run */
} pz_assignment;

typedef struct pz_config {
    pz_assignment *first, *last;
    int layer;
    pz_text warnings; /* whole lines */
    struct pz_config_block *blocks;
} pz_config;

/* Both return NULL if memory ran out. */
pz_config *pz_config_new(void);
pz_config *pz_config_copy(const pz_config *config);
void pz_config_free(pz_config *config);

/* Zeroed memory that is freed with the config. */
void *pz_config_alloc(pz_config *config, size_t size);

/* A terminated copy that is freed with the config. */
char *pz_config_keep(pz_config *config, const char *text, size_t length);

/* What is added from now on overrides all that came before. */
static inline void pz_config_begin_layer(pz_config *config)
{
    config->layer++;
}

/* Copies the assignment and its strings into the top layer. */
bool pz_config_add(pz_config *config, const pz_assignment *assignment, pz_error *error);

/* Each adds a layer of its own. `name` is "SECTION.KEY", and `setting` "SECTION.KEY=VALUE". */
bool pz_config_assign(pz_config *config, const char *name, const char *value, const char *origin,
                      pz_error *error);
bool pz_config_set(pz_config *config, const char *setting, const char *origin, pz_error *error);

/* Forgets each assignment that a later one repeats, so that copies do not grow with every change.
 */
void pz_config_drop_overridden(pz_config *config);

/* Forgets what the files that are read on every run assign in `section`, with a warning that
 * `cause` has made them void. */
void pz_config_drop_unasked(pz_config *config, const char *section, const char *cause);

/* The assignment of `key` that counts, or NULL. Within a layer, [section.variant] wins over
 * [section]. `variant` may be NULL. */
const pz_assignment *pz_config_find(const pz_config *config, const char *section,
                                    const char *variant, const char *key);

/* Fills `values` from the table's defaults, then from the assignments that count. */
bool pz_config_apply(const pz_config *config, const char *section, const char *variant,
                     const pz_option *table, void *values, pz_error *error);

/* Whether it is in [section], or in any [section.variant]. */
bool pz_assignment_is_in(const pz_assignment *assignment, const char *section);

/* Whether the table has this key and takes this value. */
bool pz_assignment_check(const pz_assignment *assignment, const pz_option *table, pz_error *error);

/* Puts the assignment's origin in front of the error's message. Returns false. */
bool pz_assignment_blame(const pz_assignment *assignment, pz_error *error);

/* Adds a line to `warnings`, with the assignment's place if that is in a file. */
PZ_PRINTF(3, 4)
void pz_assignment_warn(const pz_assignment *assignment, pz_text *warnings, const char *format,
                        ...);

#endif
