#include "host/case.h"

#include "host/extension.h"
#include "host/rules.h"
#include "host/services.h"

#include <puzzle/ext/diagnosis.h>
#include <stdlib.h>

/* Beyond these a shape is surely a mistake, such as a negative number. */
#define MAX_STATE_SIZE ((size_t)1 << 20)
#define MAX_SUCCESSORS ((size_t)1 << 24)

/* An extension's `prepare` that has been called for this level. */
typedef struct pz_prepared {
    struct pz_prepared *next;
    const pz_extension *extension;
    bool returned, serves;
} prepared;

bool pz_query_fail(pz_query query)
{
    return !query.error->kind && pz_budget_explain(query.budget, query.error);
}

pz_case *pz_case_blank(const pz_setup *setup)
{
    struct {
        pz_case puzzle;
        pz_services services;
    } *both = calloc(1, sizeof *both);
    if (!both)
        return NULL;
    both->puzzle.setup = setup;
    both->puzzle.file = "";
    both->puzzle.services = &both->services;
    pz_services_init(&both->services, setup);
    pz_rules_hold(both->puzzle.rules = setup->rules);
    return &both->puzzle;
}

void pz_case_unload(pz_case *puzzle)
{
    if (puzzle->level && puzzle->setup->game->dispose)
        puzzle->setup->game->dispose(puzzle->level);
    pz_services_free_all(puzzle->services);
    puzzle->level = puzzle->initial = NULL;
}

static void free_all_but_rules(pz_case *puzzle)
{
    pz_case_unload(puzzle);
    pz_memory_free(puzzle->services->own_text);
    pz_text_free(&puzzle->warnings);
    free(puzzle);
}

void pz_case_free(pz_case *puzzle)
{
    if (!puzzle)
        return;
    pz_rules *rules = puzzle->rules;
    free_all_but_rules(puzzle);
    pz_rules_release(rules);
}

void pz_rules_hold(pz_rules *rules)
{
    if (rules)
        rules->holders++;
}

void pz_rules_release(pz_rules *rules)
{
    if (!rules || --rules->holders > 0)
        return;
    free_all_but_rules(rules->owner);
    free(rules);
}

bool pz_case_call(pz_query query, void (*call)(pz_host *host, void *context), void *context,
                  pz_text *output)
{
    return pz_services_call(query, NULL, call, context, output);
}

bool pz_case_check_shape(pz_query query, const pz_shape *shape)
{
    const char *fault = NULL;
    if (shape->state_size == 0 || shape->state_size > MAX_STATE_SIZE)
        fault = "a state_size that is not from 1 byte to 1 MiB";
    else if (shape->max_successors > MAX_SUCCESSORS)
        fault = "a max_successors of more than 2^24";
    else if ((unsigned)shape->costs > PZ_COSTS_SOME_FREE)
        fault = "an unknown cost model";
    return !fault || pz_error_set(query.error, PZ_ERROR_PLUGIN, "plugin %s gives a shape with %s",
                                  query.puzzle->setup->game->name, fault);
}

static void prepare_rules(pz_host *host, void *context)
{
    pz_case *puzzle = context;
    puzzle->setup->game->prepare(puzzle->level, host);
}

bool pz_case_prepare(pz_query query)
{
    pz_case *puzzle = query.puzzle;
    const pz_game *game = puzzle->setup->game;
    if (puzzle->initial)
        return true;
    if (game->prepare && !pz_case_call(query, prepare_rules, puzzle, NULL))
        return false;
    game->shape(puzzle->level, &puzzle->shape);
    if (!pz_case_check_shape(query, &puzzle->shape))
        return false;
    puzzle->initial = pz_case_alloc(query, 1, puzzle->shape.state_size);
    if (puzzle->initial)
        game->initial(puzzle->level, puzzle->initial);
    return puzzle->initial;
}

static void prepare_extension(pz_host *host, void *context)
{
    prepared *entry = context;
    entry->serves = entry->extension->prepare(pz_services_of(host)->query.puzzle->level, host);
}

const void *pz_case_extension(pz_query query, const pz_extension *list, const char *name)
{
    pz_case *puzzle = query.puzzle;
    const pz_extension *extension = pz_extension_find(list, name);
    if (!extension || (puzzle->setup->core_only && pz_extension_only_speeds_up(extension)))
        return NULL;
    if (!extension->prepare)
        return extension->functions;

    /* Extensions that share their tables may share the function that builds them. */
    prepared *entry = puzzle->services->prepared;
    while (entry && entry->extension->prepare != extension->prepare)
        entry = entry->next;
    if (!entry) {
        if (!puzzle->level || !(entry = pz_case_alloc(query, 1, sizeof *entry)))
            return NULL;
        /* Listed first: one that is cut short has left the level half built, and is not tried
         * again. */
        *entry = (prepared){ .next = puzzle->services->prepared, .extension = extension };
        puzzle->services->prepared = entry;
        double started = pz_now();
        entry->returned = pz_case_call(query, prepare_extension, entry, NULL);
        puzzle->extension_seconds += pz_now() - started;
    }
    return entry->serves ? extension->functions : NULL;
}

bool pz_case_is_half_built(const pz_case *puzzle)
{
    for (const prepared *entry = puzzle->services->prepared; entry; entry = entry->next)
        if (!entry->returned)
            return true;
    return !puzzle->initial;
}

static void diagnose(pz_host *host, void *context)
{
    const pz_case *puzzle = context;
    const pz_diagnosis *diagnosis =
        pz_extension_functions(puzzle->setup->game->extensions, PZ_EXT_DIAGNOSIS);
    if (diagnosis)
        diagnosis->explain_unsolvable(puzzle->level, host);
}

void pz_case_diagnose(pz_case *puzzle)
{
    pz_error dropped; /* the answer stands without a diagnosis */
    pz_case_call((pz_query){ puzzle, NULL, &dropped }, diagnose, puzzle, NULL);
}

static void read_level(pz_host *host, void *context)
{
    pz_case *puzzle = context;
    puzzle->level = puzzle->setup->game->read(host);
}

bool pz_case_read(pz_case *puzzle, pz_source *source, pz_error *error)
{
    pz_services *services = puzzle->services;
    services->announced_at = services->grid_symbols = NULL;
    memcpy(services->host.notes, puzzle->origin.notes, sizeof puzzle->origin.notes);
    return pz_services_call((pz_query){ puzzle, NULL, error }, source, read_level, puzzle, NULL);
}

bool pz_case_keep_text(pz_case *puzzle, pz_span text, pz_error *error)
{
    char *copy = pz_memory_alloc(puzzle->setup->memory, text.length + 1, 1);
    if (!copy)
        return pz_query_out_of_memory((pz_query){ puzzle, NULL, error });
    memcpy(copy, text.text, text.length);
    puzzle->services->own_text = copy;
    puzzle->origin.text = (pz_span){ copy, text.length };
    return true;
}

unsigned pz_lenient_cleaning(const pz_game *game)
{
    return PZ_CLEAN_ALL | (game->traits & PZ_BACKTICKS_MATTER ? PZ_KEEP_FENCES : 0);
}

bool pz_case_reload(pz_case *puzzle, pz_error *error)
{
    pz_source *source = pz_source_from_text(puzzle->file, puzzle->origin.text, PZ_CLEAN_AGAIN,
                                            puzzle->setup->memory, error);
    size_t warnings = puzzle->warnings.length;
    bool read = source && pz_case_read(puzzle, source, error);
    pz_source_close(source);
    pz_text_truncate(&puzzle->warnings, warnings); /* the new ones were given the first time */
    if (read && !puzzle->level)
        return pz_error_set(error, PZ_ERROR_PLUGIN, "plugin %s cannot read a level twice",
                            puzzle->setup->game->name);
    return read;
}

pz_case *pz_case_from_origin(const pz_setup *setup, const pz_origin *origin, pz_error *error)
{
    pz_case *puzzle = pz_case_blank(setup);
    if (!puzzle) {
        pz_error_no_memory(error);
        return NULL;
    }
    puzzle->origin = *origin;
    if (pz_case_keep_text(puzzle, origin->text, error) && pz_case_reload(puzzle, error))
        return puzzle;
    pz_case_free(puzzle);
    return NULL;
}
