#include "workbench/editor.h"

#include "host/plugin.h"
#include "workbench/inquiry.h"

/* The arguments of any one callback. */
typedef struct errand {
    const pz_editing *editing;
    const pz_level *level;
    uint64_t number;
    const bool *removed;
    const pz_recipe *recipe;
    pz_random *random;
} errand;

const pz_editing *pz_editing_of(const pz_game *game)
{
    return pz_extension_functions(game->extensions, PZ_EXT_EDITING);
}

/* The extension, prepared for the case's level if it has one. */
static const pz_editing *editing_for(pz_case *puzzle)
{
    const pz_game *game = puzzle->setup->game;
    return puzzle->level ? pz_case_extension(puzzle, game->extensions, PZ_EXT_EDITING)
                         : pz_editing_of(game);
}

static bool send(pz_case *puzzle, void (*call)(pz_host *, void *), errand asked, pz_text *text)
{
    asked.editing = editing_for(puzzle);
    asked.level = puzzle->level;
    if (asked.editing)
        return pz_case_call(puzzle, call, &asked, text);
    return !puzzle->error.code &&
           pz_error_set(&puzzle->error, PZ_EXIT_USAGE, "%s cannot edit this level",
                        puzzle->setup->game->name);
}

static void write_header(pz_host *host, void *context)
{
    const errand *asked = context;
    if (asked->editing->write_header)
        asked->editing->write_header(asked->number, host);
}

static void write_level(pz_host *host, void *context)
{
    const errand *asked = context;
    asked->editing->write(asked->level, asked->removed, host);
}

static void invent(pz_host *host, void *context)
{
    const errand *asked = context;
    asked->editing->invent(asked->recipe, asked->random, host);
}

static void mutate(pz_host *host, void *context)
{
    const errand *asked = context;
    asked->editing->mutate(asked->level, asked->random, host);
}

static void name_part(pz_host *host, void *context)
{
    const errand *asked = context;
    asked->editing->name_part(asked->level, (size_t)asked->number, host);
}

bool pz_edit_write_header(pz_case *puzzle, uint64_t count, pz_text *text)
{
    return send(puzzle, write_header, (errand){ .number = count }, text);
}

bool pz_edit_invent(pz_case *puzzle, const pz_recipe *recipe, pz_random *random, pz_text *text)
{
    return send(puzzle, invent, (errand){ .recipe = recipe, .random = random }, text);
}

bool pz_edit_mutate(pz_case *puzzle, pz_random *random, pz_text *text)
{
    return send(puzzle, mutate, (errand){ .random = random }, text);
}

bool pz_edit_name_part(pz_case *puzzle, size_t part, pz_text *text)
{
    return send(puzzle, name_part, (errand){ .number = part }, text);
}

size_t pz_edit_count_parts(pz_case *puzzle)
{
    const pz_editing *editing = editing_for(puzzle);
    return editing && editing->count_parts ? editing->count_parts(puzzle->level) : 0;
}

static bool write_without(pz_case *puzzle, size_t part, pz_text *text)
{
    size_t count = pz_edit_count_parts(puzzle);
    bool *removed = pz_budget_alloc(puzzle->budget, count + 1, sizeof *removed);
    if (!removed)
        return pz_case_out_of_memory(puzzle);
    for (size_t i = 0; i < count; i++)
        removed[i] = i == part || part == PZ_EVERY_PART;
    bool written = pz_edit_write_header(puzzle, 1, text) &&
                   send(puzzle, write_level, (errand){ .removed = removed }, text);
    pz_memory_free(removed);
    return written;
}

static bool visit_text(const pz_request *request, const char *text, pz_level_visitor *visit,
                       void *context)
{
    pz_case *original = request->space.puzzle;
    /* What is left of a level need not keep within a contest's bounds. */
    pz_setup lenient = *original->setup;
    lenient.strict = false;
    pz_error error;
    pz_case *lesser = pz_case_from_text(&lenient, text, &error);
    if (!lesser) {
        if (error.code == PZ_EXIT_USAGE)
            return true;
        original->error = error;
        return error.code == PZ_EXIT_LIMIT && pz_case_out_of_memory(original);
    }
    bool visited = pz_case_prepare(lesser, original->budget);
    if (visited) {
        pz_request asked = *request;
        asked.space = pz_space_core(lesser);
        visited = visit(&asked, context);
    }
    if (!visited)
        original->error = lesser->error;
    pz_case_free(lesser);
    return visited;
}

bool pz_edit_visit_without(const pz_request *request, size_t part, pz_level_visitor *visit,
                           void *context)
{
    pz_text text = { 0 };
    bool visited = write_without(request->space.puzzle, part, &text) &&
                   visit_text(request, pz_text_string(&text), visit, context);
    pz_text_free(&text);
    return visited;
}

bool pz_outcome_find(const pz_request *request, pz_outcome *outcome)
{
    pz_result result;
    *outcome = (pz_outcome){ PZ_OUTCOME_UNKNOWN };
    if (!pz_inquire(request, &result))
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
