#include "config/config.h"

#include "config/option.h"
#include "support/spelling.h"

#include <ctype.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct pz_config_block {
    struct pz_config_block *next;
    alignas(max_align_t) char data[];
} block;

pz_config *pz_config_new(void)
{
    return calloc(1, sizeof(pz_config));
}

pz_config *pz_config_copy(const pz_config *config)
{
    pz_config *copy = pz_config_new();
    pz_error error;
    for (const pz_assignment *each = config->first; copy && each; each = each->next) {
        copy->layer = each->layer;
        if (!pz_config_add(copy, each, &error)) {
            pz_config_free(copy);
            return NULL;
        }
    }
    if (copy)
        copy->layer = config->layer;
    return copy;
}

void pz_config_free(pz_config *config)
{
    if (!config)
        return;
    for (block *next, *each = config->blocks; each; each = next) {
        next = each->next;
        free(each);
    }
    pz_text_free(&config->warnings);
    free(config);
}

void *pz_config_alloc(pz_config *config, size_t size)
{
    block *added = size < SIZE_MAX / 2 ? calloc(1, sizeof *added + size) : NULL;
    if (!added)
        return NULL;
    added->next = config->blocks;
    config->blocks = added;
    return added->data;
}

char *pz_config_keep(pz_config *config, const char *text, size_t length)
{
    char *copy = pz_config_alloc(config, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

static char *keep_name(pz_config *config, const char *name)
{
    name += strspn(name, " \t");
    size_t length = strlen(name);
    while (length > 0 && isblank((unsigned char)name[length - 1]))
        length--;
    char *copy = pz_config_keep(config, name, length);
    for (char *at = copy; at && *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return copy;
}

bool pz_config_add(pz_config *config, const pz_assignment *assignment, pz_error *error)
{
    pz_assignment *added = pz_config_alloc(config, sizeof *added);
    if (!added)
        return pz_error_no_memory(error);
    *added = (pz_assignment){
        .section = keep_name(config, assignment->section),
        .key = keep_name(config, assignment->key),
        .value = pz_config_keep(config, assignment->value, strlen(assignment->value)),
        .origin = pz_config_keep(config, assignment->origin, strlen(assignment->origin)),
        .line = assignment->line,
        .layer = config->layer,
        .unasked = assignment->unasked,
    };
    if (!added->section || !added->key || !added->value || !added->origin)
        return pz_error_no_memory(error);
    *(config->last ? &config->last->next : &config->first) = added;
    config->last = added;
    return true;
}

bool pz_config_assign(pz_config *config, const char *name, const char *value, const char *origin,
                      pz_error *error)
{
    const char *dot = strrchr(name, '.');
    if (!dot)
        return pz_error_set(error, PZ_ERROR_INPUT,
                            "%s: expected SECTION.KEY=VALUE, but found \"%s=%s\"", origin, name,
                            value);
    const char *section = pz_config_keep(config, name, (size_t)(dot - name));
    const pz_assignment assignment = {
        .section = section, .key = dot + 1, .value = value, .origin = origin
    };
    pz_config_begin_layer(config);
    return section ? pz_config_add(config, &assignment, error) : pz_error_no_memory(error);
}

bool pz_config_set(pz_config *config, const char *setting, const char *origin, pz_error *error)
{
    const char *equals = strchr(setting, '=');
    if (!equals)
        return pz_error_set(error, PZ_ERROR_INPUT,
                            "%s: expected SECTION.KEY=VALUE, but found \"%s\"", origin, setting);
    const char *name = pz_config_keep(config, setting, (size_t)(equals - setting));
    return name ? pz_config_assign(config, name, equals + 1, origin, error)
                : pz_error_no_memory(error);
}

static bool is_repeated(const pz_assignment *assignment)
{
    for (const pz_assignment *later = assignment->next; later; later = later->next)
        if (strcmp(later->section, assignment->section) == 0 &&
            pz_names_match(later->key, assignment->key))
            return true;
    return false;
}

void pz_config_drop_overridden(pz_config *config)
{
    for (pz_assignment **link = &config->first; *link;)
        if (is_repeated(*link))
            *link = (*link)->next;
        else
            link = &(*link)->next;
}

void pz_config_drop_unasked(pz_config *config, const char *section, const char *cause)
{
    config->last = NULL;
    for (pz_assignment *each, **link = &config->first; (each = *link);)
        if (each->unasked && strcmp(each->section, section) == 0) {
            pz_assignment_warn(each, &config->warnings, "%s.%s has no effect here under %s",
                               section, each->key, cause);
            *link = each->next;
        } else {
            config->last = each;
            link = &each->next;
        }
}

const pz_assignment *pz_config_find(const pz_config *config, const char *section,
                                    const char *variant, const char *key)
{
    const pz_assignment *best = NULL;
    int best_rank = -1;
    size_t length = strlen(section);
    for (const pz_assignment *each = config->first; each; each = each->next) {
        if (strncmp(each->section, section, length) != 0 || !pz_names_match(each->key, key))
            continue;
        const char *rest = each->section + length;
        bool specific = variant && *rest == '.' && strcmp(rest + 1, variant) == 0;
        int rank = 2 * each->layer + specific;
        if ((specific || *rest == '\0') && rank >= best_rank) {
            best = each;
            best_rank = rank;
        }
    }
    return best;
}

bool pz_config_apply(const pz_config *config, const char *section, const char *variant,
                     const pz_option *table, void *values, pz_error *error)
{
    if (!pz_options_reset(table, values, error))
        return false;
    for (const pz_option *option = table; option && option->name; option++) {
        const pz_assignment *winner = pz_config_find(config, section, variant, option->name);
        if (winner && !pz_option_parse(option, winner->value, values, error))
            return pz_assignment_blame(winner, error);
    }
    return true;
}

bool pz_assignment_is_in(const pz_assignment *assignment, const char *section)
{
    size_t length = strlen(section);
    return strncmp(assignment->section, section, length) == 0 &&
           strchr(".", assignment->section[length]);
}

bool pz_assignment_check(const pz_assignment *assignment, const pz_option *table, pz_error *error)
{
    const pz_option *option = pz_option_find(table, assignment->key);
    if (option)
        return pz_option_parse(option, assignment->value, NULL, error) ||
               pz_assignment_blame(assignment, error);

    pz_spelling spelling = pz_spelling_of(assignment->key);
    for (option = table; option && option->name; option++)
        pz_spelling_consider(&spelling, option->name);
    pz_error_set(error, PZ_ERROR_INPUT, "unknown key \"%.100s\" in [%.100s]", assignment->key,
                 assignment->section);
    pz_spelling_suggest(&spelling, error);
    return pz_assignment_blame(assignment, error);
}

bool pz_assignment_blame(const pz_assignment *assignment, pz_error *error)
{
    if (assignment->line == 0)
        return pz_error_set(error, error->kind, "%s: %s", assignment->origin, error->message);
    pz_error_set(error, error->kind, "%.400s:%d: %s", assignment->origin, assignment->line,
                 error->message);
    error->has_place = true;
    return false;
}

void pz_assignment_warn(const pz_assignment *assignment, pz_text *warnings, const char *format, ...)
{
    pz_error warning;
    char cause[sizeof warning.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    pz_error_set(&warning, PZ_ERROR_NONE, "warning: %s", cause);
    if (assignment->line)
        pz_assignment_blame(assignment, &warning);
    pz_error_write(&warning, warnings);
}
