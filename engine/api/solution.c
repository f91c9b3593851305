/* Solving, from the start or from any position. */
#include "api/puzzle.h"

#include "chance/dice.h"
#include "search/maximise/score.h"
#include "search/strategy.h"
#include "workbench/verify/given_solutions.h"

#include <stdlib.h>

struct pz_solution {
    pz_puzzle *puzzle;
    pz_result result;
    char *strategy;
    pz_text moves;
    void *start; /* NULL for the level's own */
    pz_cost start_cost;
};

/* `moves`, unless it is NULL, is a solution to improve. */
static bool search(pz_solution *solution, pz_query query, const char *moves)
{
    pz_puzzle *puzzle = solution->puzzle;
    const pz_game *game = puzzle->engine->plugin.game;
    if (pz_chance_of(game))
        return pz_error_set(query.error, PZ_ERROR_INPUT,
                            "%s has dice, so no list of moves solves it", game->name);
    pz_request request = pz_engine_request(puzzle->engine, query);
    if (solution->start)
        request.space.start = solution->start;
    pz_search_settings settings = *request.settings;
    pz_path given = { 0 };
    if (moves) {
        if (!pz_given_solution_play(query, pz_span_of(moves), "<text>", &given))
            return false;
        settings.strategy = pz_anytime_strategy.name;
        request.settings = &settings;
        request.start_from = given.length ? &given : NULL;
    }
    pz_result *result = &solution->result;
    pz_solve(&request, result);
    pz_path_free(&given);
    if (result->status == PZ_STATUS_UNSOLVABLE && !solution->start && !puzzle->is_diagnosed) {
        pz_case_diagnose(puzzle->level);
        puzzle->is_diagnosed = true;
    }
    pz_path_write(&result->path, puzzle->level, &solution->moves);
    return result->status != PZ_STATUS_ERROR &&
           (!solution->moves.failed || pz_error_no_memory(query.error));
}

static bool solve(pz_solution *solution, const char *moves)
{
    pz_puzzle *puzzle = solution->puzzle;
    pz_query query;
    solution->result.strategy = puzzle->engine->settings.search.strategy;
    if (!pz_question_begin(puzzle, &query)) {
        if (puzzle->error.kind != PZ_ERROR_LIMIT)
            return false;
        pz_budget_stop(&puzzle->budget, PZ_STOP_MEMORY);
        solution->result.status = PZ_STATUS_LIMIT;
        solution->result.limit = puzzle->budget.stop;
    } else if (!search(solution, query, moves)) {
        return false;
    }
    solution->strategy = strdup(solution->result.strategy);
    return solution->strategy || pz_error_no_memory(&puzzle->error);
}

static pz_solution *solve_from(pz_puzzle *puzzle, const pz_position *position, const char *moves,
                               pz_error *error)
{
    size_t size = puzzle->level->shape.state_size;
    pz_solution *solution = calloc(1, sizeof *solution);
    if (!solution || (position && !(solution->start = malloc(size)))) {
        free(solution);
        pz_error_no_memory(error);
        return NULL;
    }
    solution->puzzle = puzzle;
    if (position) {
        memcpy(solution->start, position->state, size);
        solution->start_cost = position->cost;
    }
    if (pz_question_end(puzzle, solve(solution, moves), error))
        return solution;
    pz_solution_free(solution);
    return NULL;
}

pz_solution *pz_puzzle_solve(pz_puzzle *puzzle, pz_error *error)
{
    return solve_from(puzzle, NULL, NULL, error);
}

pz_solution *pz_puzzle_improve(pz_puzzle *puzzle, const char *moves, pz_error *error)
{
    return solve_from(puzzle, NULL, moves, error);
}

pz_solution *pz_position_solve(const pz_position *position, pz_error *error)
{
    return solve_from(position->puzzle, position, NULL, error);
}

void pz_solution_free(pz_solution *solution)
{
    if (!solution)
        return;
    pz_result_free(&solution->result);
    pz_text_free(&solution->moves);
    free(solution->strategy);
    free(solution->start);
    free(solution);
}

static pz_position *walk(const pz_solution *solution, size_t steps)
{
    pz_puzzle *puzzle = solution->puzzle;
    const pz_path *path = &solution->result.path;
    if (steps > path->length) {
        pz_error_set(&puzzle->error, PZ_ERROR_INPUT, "the solution has only %zu moves",
                     path->length);
        return NULL;
    }
    const void *start = solution->start ? solution->start : puzzle->level->initial;
    pz_walker *walker = pz_question_walker(puzzle, start, solution->start_cost);
    for (size_t i = 0; walker && i < steps; i++)
        pz_walker_play(walker, path->moves[i]);
    return walker ? pz_question_position_of(puzzle, walker) : NULL;
}

pz_position *pz_solution_position(const pz_solution *solution, size_t steps, pz_error *error)
{
    pz_query query;
    pz_position *position =
        pz_question_begin(solution->puzzle, &query) ? walk(solution, steps) : NULL;
    pz_question_end(solution->puzzle, position, error);
    return position;
}

pz_status pz_solution_status(const pz_solution *solution)
{
    return solution->result.status;
}

const char *pz_solution_limit(const pz_solution *solution)
{
    return solution->result.status == PZ_STATUS_LIMIT ? pz_stop_name(solution->result.limit) : NULL;
}

const char *pz_solution_moves(const pz_solution *solution)
{
    return solution->result.has_solution ? pz_text_string(&solution->moves) : NULL;
}

pz_cost pz_solution_cost(const pz_solution *solution)
{
    return solution->result.has_solution ? solution->result.cost : 0;
}

size_t pz_solution_length(const pz_solution *solution)
{
    return solution->result.path.length;
}

bool pz_solution_is_optimal(const pz_solution *solution)
{
    return solution->result.optimal;
}

pz_cost pz_solution_lower_bound(const pz_solution *solution)
{
    return solution->result.lower_bound;
}

pz_score pz_solution_score(const pz_solution *solution)
{
    const pz_result *result = &solution->result;
    return result->maximised && result->has_solution ? result->score : PZ_NO_SCORE;
}

pz_score pz_solution_upper_bound(const pz_solution *solution)
{
    return pz_result_upper_bound(&solution->result);
}

const char *pz_solution_strategy(const pz_solution *solution)
{
    return solution->strategy;
}

uint64_t pz_solution_expanded(const pz_solution *solution)
{
    return solution->result.statistics.expanded;
}
