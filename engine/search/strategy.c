/* What all strategies report in the same way. */
#include "search/strategy.h"

#include "support/names.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

bool pz_strategy_heeds(const pz_strategy *strategy, const char *key)
{
    return pz_name_is_among(key, strategy->heeds) ||
           (strategy->resumable && strcmp(key, "checkpoint") == 0) ||
           (!strategy->core_only && strcmp(key, "macro") == 0) ||
           (!strategy->unpruned && strcmp(key, "pruning") == 0);
}

pz_search pz_search_begin(const pz_request *request, pz_result *result)
{
    pz_query query = request->space.query;
    query.error->kind = PZ_ERROR_NONE;
    int64_t max_cost = request->settings->max_cost;
    int ties = request->settings->ties;
    bool game_prefers_first = query.puzzle->setup->game->traits & PZ_TIES_FIRST;
    return (pz_search){
        .space = request->space,
        .settings = request->settings,
        .tables = request->tables,
        .budget = query.budget,
        .max_cost = max_cost < 0 ? PZ_COST_MAX : (pz_cost)max_cost,
        .first_path = ties == PZ_TIES_BY_GAME ? game_prefers_first : ties == PZ_TIES_TO_FIRST,
        .cost_only = request->cost_only,
        .no_statistics = request->no_statistics,
        .heuristic_use = request->heuristic_use,
        .result = result,
    };
}

pz_space pz_search_unpruned(const pz_search *search)
{
    pz_space space = search->space;
    if (search->unpruned)
        space.successors = search->unpruned;
    return space;
}

pz_status pz_search_refuse(const pz_search *search, const char *user, const char *lack)
{
    pz_query query = search->space.query;
    if (query.error->kind == PZ_ERROR_NONE)
        pz_error_set(query.error, PZ_ERROR_INPUT, "%s needs %s, which %s lacks for this level",
                     user, lack, query.puzzle->setup->game->name);
    return pz_search_failure(search);
}

void pz_search_warn(const pz_search *search, const char *format, ...)
{
    char message[sizeof search->space.query.error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    pz_text *warnings = &search->space.query.puzzle->warnings;
    pz_text_add(warnings, "warning: ");
    pz_text_append_printable(warnings, message, strlen(message));
    pz_text_add(warnings, "\n");
}

unsigned pz_search_most_threads(const pz_search *search, size_t bytes)
{
    enum { MEMORY_SHARE = 64 };
    size_t helpers = pz_memory_available(search->budget->memory) / MEMORY_SHARE / bytes;
    unsigned total = search->budget->cores->total;
    return helpers < total ? (unsigned)helpers + 1 : total;
}

pz_budget pz_search_overtime(const pz_search *search)
{
    const double least_seconds = 0.1, share_of_run = 0.05, seconds_after_interrupt = 1;
    pz_budget overtime = pz_budget_share(search->budget, 1, 1);
    double now = pz_now();
    overtime.on_progress = NULL;
    if (overtime.deadline < now)
        overtime.deadline = now;
    overtime.deadline += least_seconds + share_of_run * (now - overtime.started);
    if (overtime.cancelled && *overtime.cancelled) {
        overtime.cancelled = NULL;
        overtime.deadline = now + seconds_after_interrupt;
    }
    return overtime;
}

void pz_search_end_overtime(const pz_search *search, const pz_budget *overtime)
{
    if (overtime->stop != PZ_STOP_NONE)
        pz_budget_stop(search->budget, overtime->stop);
}

pz_status pz_search_solved(pz_search *search, pz_cost cost)
{
    search->result->has_solution = true;
    search->result->cost = cost;
    return PZ_STATUS_SOLVED;
}

pz_status pz_search_solved_optimally(pz_search *search, pz_cost cost)
{
    return pz_search_prove(search, cost) ? pz_search_solved(search, cost) : PZ_STATUS_LIMIT;
}

bool pz_search_play(const pz_search *search, const pz_path *path, pz_cost *cost, bool *solves)
{
    pz_walker walker;
    pz_space space = pz_search_unpruned(search);
    pz_budget overtime = pz_search_overtime(search);
    space.query.budget = &overtime;
    bool ready = pz_walker_init(&walker, &space);
    while (ready && walker.steps < path->length && pz_budget_poll(&overtime) &&
           pz_walker_play(&walker, path->moves[walker.steps]))
        continue;
    *cost = walker.cost;
    *solves = ready && walker.steps == path->length && pz_walker_at_goal(&walker);
    pz_walker_free(&walker);
    pz_search_end_overtime(search, &overtime);
    return overtime.stop == PZ_STOP_NONE;
}

/* A path that solves nothing is left for pz_path_confirm, which blames the plugin. */
pz_status pz_search_price(pz_search *search)
{
    pz_cost cost;
    bool solves;
    if (!pz_search_play(search, &search->result->path, &cost, &solves))
        return pz_search_failure(search);
    return cost > search->max_cost ? pz_search_inconclusive(search)
                                   : pz_search_solved(search, cost);
}

bool pz_search_prove(pz_search *search, pz_cost bound)
{
    /* Paths beyond `max_cost` may have been left out, so nothing more is known of them. */
    pz_cost most = search->max_cost + (search->max_cost < PZ_COST_MAX);
    bound = bound < most ? bound : most;
    if (bound > search->result->lower_bound) {
        search->result->lower_bound = bound;
        atomic_store_explicit(&search->budget->lower_bound, bound, memory_order_relaxed);
    }
    return bound <= search->max_cost || pz_budget_stop(search->budget, PZ_STOP_COST);
}

bool pz_search_was_refused(const pz_search *search)
{
    if (search->budget->refused)
        pz_budget_explain(search->budget, search->space.query.error);
    return search->budget->refused;
}

pz_status pz_search_failure(const pz_search *search)
{
    pz_error_kind code = search->space.query.error->kind;
    return code == PZ_ERROR_NONE || code == PZ_ERROR_LIMIT ? PZ_STATUS_LIMIT : PZ_STATUS_ERROR;
}

static bool cost_is_allowed(pz_cost_model model, pz_cost cost)
{
    if (model == PZ_COSTS_UNIT)
        return cost == 1;
    return cost <= PZ_COST_MAX && (cost > 0 || model == PZ_COSTS_SOME_FREE);
}

bool pz_steps_check(const pz_space *space, const pz_step *steps, size_t count)
{
    pz_error *error = space->query.error;
    const char *game = space->query.puzzle->setup->game->name;
    if (count > space->shape.max_successors)
        return pz_error_set(error, PZ_ERROR_PLUGIN,
                            "%s emitted %zu successors of one state, but its shape allows %zu",
                            game, count, space->shape.max_successors);
    for (size_t i = 0; i < count; i++)
        if (!cost_is_allowed(space->shape.costs, steps[i].cost))
            return pz_error_set(error, PZ_ERROR_PLUGIN,
                                "%s emitted a move that costs %" PRIu64
                                ", which its shape does not allow",
                                game, steps[i].cost);
    return true;
}

pz_status pz_search_inconclusive(pz_search *search)
{
    search->was_inconclusive = true;
    return PZ_STATUS_GAVE_UP;
}

pz_status pz_search_too_costly(pz_search *search)
{
    if (!pz_search_prove(search, search->max_cost + 1))
        return PZ_STATUS_LIMIT;
    pz_error_set(search->space.query.error, PZ_ERROR_PLUGIN,
                 "the search met only paths that cost more than %" PRIu64 ", the engine's limit",
                 PZ_COST_MAX);
    return PZ_STATUS_ERROR;
}
