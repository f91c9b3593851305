#include "host/walker.h"

#include "host/extension.h"

#include <ctype.h>
#include <puzzle/ext/model.h>
#include <puzzle/ext/notation.h>
#include <stdio.h>
#include <strings.h>

/* Not the search's concern, unless it asks for that very move. */
static void note_refusal(pz_successors *out, const char *reason)
{
    pz_walker *walker = out->engine;
    snprintf(walker->refusal, sizeof walker->refusal, "%s", reason);
}

static bool may_go_on(pz_successors *out)
{
    const pz_walker *walker = out->engine;
    bool goes_on = pz_budget_poll(walker->space.query.budget);
    if (!goes_on)
        note_refusal(out, "stopped before all moves were worked out");
    return goes_on;
}

bool pz_walker_init(pz_walker *walker, const pz_space *space)
{
    *walker = (pz_walker){ .space = *space };
    walker->state = pz_budget_alloc(space->query.budget, 1, space->shape.state_size);
    if (!walker->state || !pz_successors_init(&walker->legal, space, 1))
        return pz_query_out_of_memory(space->query);
    walker->legal.refuse = note_refusal;
    walker->legal.may_go_on = may_go_on;
    pz_walker_place(walker, space->start);
    return true;
}

void pz_walker_free(pz_walker *walker)
{
    pz_memory_free(walker->state);
    pz_memory_free(walker->meant.moves);
    walker->meant = (pz_interpretation){ 0 };
    pz_successors_free(&walker->legal);
    walker->state = NULL;
}

void pz_walker_place(pz_walker *walker, const void *state)
{
    memmove(walker->state, state, walker->space.shape.state_size);
    walker->refusal[0] = '\0';
    walker->legal.engine = walker;
    pz_space_expand(&walker->space, walker->state, &walker->legal);
}

void pz_walker_take(pz_walker *walker, size_t index)
{
    if (__builtin_add_overflow(walker->cost, walker->legal.steps[index].cost, &walker->cost) ||
        walker->cost > PZ_COST_MAX)
        walker->cost = UINT64_MAX;
    walker->steps++;
    pz_walker_place(walker, pz_successor_state(&walker->legal, index));
}

bool pz_walker_play(pz_walker *walker, pz_move move)
{
    for (size_t i = 0; i < walker->legal.count; i++)
        if (walker->legal.steps[i].move == move) {
            pz_walker_take(walker, i);
            return true;
        }
    return false;
}

/* The index of the first legal move of that name, or else of the only one that differs from it
 * just in letter case; or the count of legal moves. */
static size_t find_named(const pz_walker *walker, const char *name)
{
    size_t count = walker->legal.count, near = count, near_count = 0;
    size_t step = walker->steps - walker->list_start;
    for (size_t i = 0; i < count; i++) {
        if (step < walker->meant.length && walker->legal.steps[i].move != walker->meant.moves[step])
            continue;
        char legal[PZ_MOVE_NAME_SIZE];
        pz_move_name(walker->space.query.puzzle, walker->legal.steps[i].move, legal);
        if (strcmp(legal, name) == 0)
            return i;
        if (walker->folds_case && strcasecmp(legal, name) == 0 && near_count++ == 0)
            near = i;
    }
    return near_count == 1 ? near : count;
}

bool pz_walker_play_named(pz_walker *walker, const char *name, pz_move *move)
{
    size_t index = find_named(walker, name);
    if (index == walker->legal.count)
        return false;
    if (move)
        *move = walker->legal.steps[index].move;
    pz_walker_take(walker, index);
    return true;
}

bool pz_walker_take_list(pz_walker *walker, pz_span list, pz_text *plain)
{
    const pz_query query = walker->space.query;
    const pz_setup *setup = query.puzzle->setup;
    if (!pz_moves_clean(setup, list, plain, query.error))
        return false;
    walker->folds_case = !setup->strict && pz_moves_may_fold_case(setup->game, pz_text_span(plain));

    /* Only declared operators may share a name. */
    if (!setup->game->move_name || !pz_extension_find(setup->game->extensions, PZ_EXT_MODEL))
        return true;
    pz_memory_free(walker->meant.moves);
    walker->list_start = walker->steps;
    return pz_names_interpret(&walker->space, walker->state, pz_text_span(plain),
                              walker->folds_case, &walker->meant) ||
           pz_query_fail(query);
}

typedef struct question {
    const pz_notation *notation;
    const pz_walker *walker;
    const char *name;
} question;

static void ask_why(pz_host *host, void *context)
{
    const question *asked = context;
    asked->notation->explain(asked->walker->space.level, asked->walker->state, asked->name, host);
}

void pz_walker_explain(const pz_walker *walker, const char *name, pz_text *reason)
{
    pz_query query = walker->space.query;
    const char *letters = query.puzzle->setup->game->move_letters;
    char folded[] = { *name, '\0' };
    if (letters && walker->folds_case && strlen(name) == 1 && !strchr(letters, *name)) {
        *folded = (char)(isupper((unsigned char)*name) ? tolower : toupper)((unsigned char)*name);
        name = strchr(letters, *folded) ? folded : name;
    }
    if (letters && (strlen(name) != 1 || !strchr(letters, *name))) {
        pz_text_printf(reason, "\"%s\" is not a move; the moves are %s", name, letters);
        return;
    }
    size_t before = reason->length;
    question asked = { pz_space_extension(&walker->space, PZ_EXT_NOTATION), walker, name };
    if (asked.notation && asked.notation->explain)
        pz_case_call(query, ask_why, &asked, reason);
    if (reason->length == before)
        pz_text_printf(reason, "\"%s\" is not a legal move here", name);
}
