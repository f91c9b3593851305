#include "workbench/editor.h"

#include "host/extension.h"
#include "host/input/reader.h"
#include "workbench/subsearch.h"

#include <puzzle/ext/rule_parts.h>
#include <puzzle/ext/solutions.h>

/* The arguments of any one callback. */
typedef struct call_arguments {
    const pz_editing *editing;
    const pz_level *level;
    uint64_t number;
    const bool *removed;
    const pz_recipe *recipe;
    pz_random *random;
} call_arguments;

const pz_editing *pz_editing_of(const pz_game *game)
{
    return pz_extension_functions(game->extensions, PZ_EXT_EDITING);
}

/* The extension, prepared for the case's level if it has one. */
static const pz_editing *editing_for(pz_query query)
{
    const pz_game *game = query.puzzle->setup->game;
    return query.puzzle->level ? pz_case_extension(query, game->extensions, PZ_EXT_EDITING)
                               : pz_editing_of(game);
}

static bool call_plugin(pz_query query, void (*call)(pz_host *, void *), call_arguments given,
                        pz_text *text)
{
    given.editing = editing_for(query);
    given.level = query.puzzle->level;
    if (given.editing)
        return pz_case_call(query, call, &given, text);
    return !query.error->kind &&
           pz_error_set(query.error, PZ_ERROR_INPUT, "%s cannot edit this level",
                        query.puzzle->setup->game->name);
}

static void write_header(pz_host *host, void *context)
{
    const call_arguments *given = context;
    given->editing->write_header(given->number, host);
}

static void write_level(pz_host *host, void *context)
{
    const call_arguments *given = context;
    given->editing->write(given->level, given->removed, host);
}

static void invent(pz_host *host, void *context)
{
    const call_arguments *given = context;
    given->editing->invent(given->recipe, given->random, host);
}

static void mutate(pz_host *host, void *context)
{
    const call_arguments *given = context;
    given->editing->mutate(given->level, given->random, host);
}

static void name_part(pz_host *host, void *context)
{
    const call_arguments *given = context;
    given->editing->name_part(given->level, (size_t)given->number, host);
}

bool pz_edit_write_header(const pz_setup *setup, uint64_t count, pz_text *text, pz_error *error)
{
    const pz_editing *editing = pz_editing_of(setup->game);
    if (!editing || !editing->write_header)
        return true;
    pz_query query = { pz_case_blank(setup), NULL, error };
    bool written = query.puzzle
                       ? call_plugin(query, write_header, (call_arguments){ .number = count }, text)
                       : pz_error_no_memory(error);
    pz_case_free(query.puzzle);
    return written;
}

bool pz_edit_write_level(pz_query query, pz_text *text)
{
    return call_plugin(query, write_level, (call_arguments){ 0 }, text);
}

bool pz_edit_invent(pz_query query, const pz_recipe *recipe, pz_random *random, pz_text *text)
{
    return call_plugin(query, invent, (call_arguments){ .recipe = recipe, .random = random }, text);
}

bool pz_edit_invent_file(pz_query query, const pz_recipe *recipe, pz_random *random, pz_text *text)
{
    return pz_edit_write_header(query.puzzle->setup, 1, text, query.error) &&
           pz_edit_invent(query, recipe, random, text);
}

typedef struct solved_level {
    const pz_case *puzzle;
    pz_span moves;
} solved_level;

static void write_with_notes(pz_host *host, void *context)
{
    const solved_level *given = context;
    const pz_case *puzzle = given->puzzle;
    const pz_solutions *solutions =
        pz_extension_functions(puzzle->setup->game->extensions, PZ_EXT_SOLUTIONS);
    if (solutions)
        solutions->write(puzzle->level, puzzle->origin.text, given->moves, host);
}

bool pz_edit_write_with_notes(pz_query query, pz_span moves, pz_text *text)
{
    return pz_case_call(query, write_with_notes, &(solved_level){ query.puzzle, moves }, text);
}

bool pz_edit_mutate(pz_query query, pz_random *random, pz_text *text)
{
    return call_plugin(query, mutate, (call_arguments){ .random = random }, text);
}

bool pz_edit_name_part(pz_query query, size_t part, pz_text *text)
{
    return call_plugin(query, name_part, (call_arguments){ .number = part }, text);
}

size_t pz_edit_count_parts(pz_query query)
{
    const pz_editing *editing = editing_for(query);
    return editing && editing->count_parts ? editing->count_parts(query.puzzle->level) : 0;
}

size_t pz_edit_count_own_parts(pz_query query)
{
    const pz_rule_parts *rules =
        pz_case_extension(query, query.puzzle->setup->game->extensions, PZ_EXT_RULE_PARTS);
    size_t count = pz_edit_count_parts(query);
    size_t rule_count = rules ? rules->count(query.puzzle->level) : 0;
    return count > rule_count ? count - rule_count : 0;
}

static bool write_without(pz_query query, size_t part, pz_text *text)
{
    size_t count = pz_edit_count_parts(query), own_count = pz_edit_count_own_parts(query);
    bool *removed = pz_budget_alloc(query.budget, count + 1, sizeof *removed);
    if (!removed)
        return pz_query_out_of_memory(query);
    for (size_t i = 0; i < count; i++)
        removed[i] = i == part || (part == PZ_EVERY_PART && i < own_count);
    bool written = pz_edit_write_header(query.puzzle->setup, 1, text, query.error) &&
                   call_plugin(query, write_level, (call_arguments){ .removed = removed }, text);
    pz_memory_free(removed);
    return written;
}

static bool visit_text(const pz_request *request, const char *text, pz_level_visitor *visit,
                       void *context)
{
    pz_query query = request->space.query;
    /* What is left of a level need not keep within a contest's bounds. */
    pz_setup lenient = *query.puzzle->setup;
    lenient.strict = false;
    pz_error error;
    pz_request reduced = *request;
    query.puzzle = pz_case_from_text(&lenient, text, &error);
    if (!query.puzzle) {
        if (error.kind == PZ_ERROR_INPUT)
            return true;
        *query.error = error;
        return error.kind == PZ_ERROR_LIMIT && pz_query_out_of_memory(query);
    }
    bool visited = pz_case_prepare(query);
    if (visited) {
        reduced.space = pz_space_core(query);
        visited = visit(&reduced, context);
    }
    pz_case_free(query.puzzle);
    return visited;
}

bool pz_edit_visit_without(const pz_request *request, size_t part, pz_level_visitor *visit,
                           void *context)
{
    pz_text text = { 0 };
    bool visited = write_without(request->space.query, part, &text) &&
                   visit_text(request, pz_text_string(&text), visit, context);
    pz_text_free(&text);
    return visited;
}

bool pz_outcome_find(const pz_request *request, pz_outcome *outcome)
{
    pz_result result;
    *outcome = (pz_outcome){ PZ_OUTCOME_UNKNOWN };
    if (!pz_subsearch_prove(request, &result))
        return false;
    *outcome = result.has_solution ? (pz_outcome){ PZ_OUTCOME_SOLVED, result.cost }
                                   : (pz_outcome){ PZ_OUTCOME_UNSOLVABLE };
    return true;
}

static bool find_outcome(const pz_request *request, void *outcome)
{
    return pz_outcome_find(request, outcome);
}

bool pz_outcome_without(const pz_request *request, size_t part, pz_outcome *outcome)
{
    *outcome = (pz_outcome){ PZ_OUTCOME_NO_LEVEL };
    if (pz_edit_visit_without(request, part, find_outcome, outcome))
        return true;
    outcome->kind = PZ_OUTCOME_UNKNOWN;
    return false;
}

pz_effect pz_effect_of(pz_outcome with, pz_outcome without)
{
    if (without.kind == PZ_OUTCOME_NO_LEVEL)
        return PZ_EFFECT_NO_LEVEL;
    if (with.kind == PZ_OUTCOME_UNKNOWN || without.kind == PZ_OUTCOME_UNKNOWN)
        return PZ_EFFECT_UNKNOWN;
    if (with.kind != without.kind)
        return without.kind == PZ_OUTCOME_SOLVED ? PZ_EFFECT_SOLVABLE : PZ_EFFECT_UNSOLVABLE;
    if (with.cost == without.cost)
        return PZ_EFFECT_NONE;
    return without.cost < with.cost ? PZ_EFFECT_SHORTER : PZ_EFFECT_LONGER;
}
