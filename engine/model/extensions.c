#include "model/extensions.h"

#include "host/services.h"
#include "model/derived/estimator.h"
#include "model/sweep.h"

#include <puzzle/ext/position.h>
#include <puzzle/ext/ranking.h>
#include <puzzle/ext/reverse.h>

enum { MOST_GOALS = 1 << 16 };

/* As a level that starts there, if the game can write one; else as the values of the variables. */
static void write_position(const pz_level *level, const void *state, pz_host *host)
{
    const pz_task *task = pz_task_of(level);
    const pz_declared_rules *rules = pz_declared_rules_of(host);
    pz_value values[PZ_MAX_VARIABLES];
    for (size_t variable = 0; variable < task->variable_count; variable++) {
        values[variable] = (pz_value)pz_state_get(task, state, variable);
        if (!rules->write)
            pz_print(host, "%s%u", variable ? " " : "", values[variable]);
    }
    if (rules->write)
        rules->write(level, values, host);
    pz_text *text = pz_services_of(host)->output;
    while (text->length > 0 && text->data[text->length - 1] == '\n')
        pz_text_truncate(text, text->length - 1);
}

static uint64_t count_ranks(const pz_level *level)
{
    return pz_task_count_ranks(pz_task_of(level));
}

static void rank(const pz_level *level, const void *states, size_t count, uint64_t *ranks)
{
    const pz_task *task = pz_task_of(level);
    const uint64_t *state = states;
    for (size_t i = 0; i < count; i++)
        ranks[i] = pz_task_rank(task, state + i * task->words);
}

static void free_backward(void *content)
{
    pz_backward *backward = content;
    pz_task_free(backward->task);
    pz_memory_free(backward->goals.states);
    pz_memory_free(backward);
}

static void *make_backward(pz_ruleset *ruleset, void *context)
{
    (void)context;
    pz_backward *backward = pz_memory_alloc(ruleset->arena.memory, 1, sizeof *backward);
    if (!backward || (pz_task_list_goals(ruleset->task, MOST_GOALS, &backward->goals) &&
                      (backward->task = pz_task_reverse(ruleset->task))))
        return backward;
    free_backward(backward);
    return NULL;
}

static bool prepare_reverse(pz_level *level, pz_host *host)
{
    (void)host;
    pz_declared_level *declared = pz_declared(level);
    pz_ruleset *ruleset = declared->ruleset;
    if (ruleset->switches.reverse)
        declared->backward =
            pz_ruleset_part_of(ruleset, &ruleset->backward, make_backward, free_backward, NULL);
    return declared->backward;
}

static bool prepare_sweep(pz_level *level, pz_host *host)
{
    uint64_t ranks = count_ranks(level);
    return ranks > 0 && ranks <= PZ_MOST_SWEPT_RANKS && prepare_reverse(level, host);
}

static bool write_goal(const pz_level *level, uint64_t index, void *state, void *scratch)
{
    (void)scratch;
    const pz_backward *backward = pz_declared(level)->backward;
    size_t words = backward->task->words;
    if (index < backward->goals.count)
        pz_state_assign(state, backward->goals.states + index * words, words);
    return index < backward->goals.count;
}

static void predecessors(const pz_level *level, const void *state, pz_successors *out)
{
    pz_task_emit(pz_declared(level)->backward->task, state, out);
}

static size_t max_predecessors(const pz_level *level)
{
    return pz_declared(level)->backward->task->max_successors;
}

static void *make_estimator(pz_ruleset *ruleset, void *context)
{
    pz_query *query = context;
    pz_budget unlimited = pz_budget_unlimited(ruleset->arena.memory);
    return pz_estimator_new(ruleset->task, &ruleset->switches,
                            pz_declared(query->puzzle->level)->start,
                            query->budget ? query->budget : &unlimited);
}

static void free_estimator(void *content)
{
    pz_derivation_free(content);
}

static bool prepare_heuristic(pz_level *level, pz_host *host)
{
    pz_declared_level *declared = pz_declared(level);
    pz_ruleset *ruleset = declared->ruleset;
    declared->estimator = pz_ruleset_part_of(ruleset, &ruleset->estimator, make_estimator,
                                             free_estimator, &pz_services_of(host)->query);
    return declared->estimator;
}

static pz_cost estimate(const pz_level *level, const void *state, void *scratch)
{
    (void)scratch;
    return pz_estimator_estimate(pz_declared(level)->estimator, state);
}

static const pz_heuristic heuristic = { estimate };
static const pz_position_text position = { write_position };
static const pz_ranking ranking = { count_ranks, rank };
static const pz_reverse reverse = { write_goal, predecessors, max_predecessors };

const pz_extension pz_derived_extensions[] = {
    { PZ_EXT_HEURISTIC, &heuristic, prepare_heuristic },
    { PZ_EXT_POSITION, &position },
    { PZ_EXT_RANKING, &ranking },
    { PZ_EXT_REVERSE, &reverse, prepare_reverse },
    { PZ_EXT_SWEEP, &pz_derived_sweep, prepare_sweep },
    { 0 },
};
