/* Positions: stepping through the rules. */
#include "api/puzzle.h"

#include "host/position.h"
#include "search/maximise/score.h"
#include "workbench/verify/verdict.h"

#include <stdlib.h>

/* Makes the position the one where the walker stands. */
static bool copy_walker(pz_position *position, const pz_walker *walker)
{
    pz_puzzle *puzzle = position->puzzle;
    const pz_successors *legal = &walker->legal;
    pz_score score = PZ_NO_SCORE;
    if (pz_scoring_of(puzzle->engine->plugin.game) &&
        !pz_score_state(&walker->space, walker->state, &score))
        return false;
    pz_legal_move *moves = calloc(legal->count + 1, sizeof *moves);
    if (!moves)
        return pz_error_no_memory(&puzzle->error);
    for (size_t i = 0; i < legal->count; i++) {
        pz_move_name(puzzle->level, legal->steps[i].move, moves[i].name);
        moves[i].cost = legal->steps[i].cost;
    }
    free(position->moves);
    position->moves = moves;
    position->move_count = legal->count;
    position->cost = walker->cost;
    position->score = score;
    position->is_goal = pz_walker_at_goal(walker);
    memcpy(position->state, walker->state, legal->state_size);
    return true;
}

pz_position *pz_question_position_of(pz_puzzle *puzzle, const pz_walker *walker)
{
    pz_position *position = calloc(1, sizeof *position);
    if (position)
        *position = (pz_position){ puzzle, malloc(walker->legal.state_size) };
    if (!position || !position->state)
        pz_error_no_memory(&puzzle->error);
    else if (copy_walker(position, walker))
        return position;
    pz_position_free(position);
    return NULL;
}

pz_position *pz_question_position(pz_puzzle *puzzle, const void *state, pz_cost cost)
{
    const pz_walker *walker = pz_question_walker(puzzle, state, cost);
    return walker ? pz_question_position_of(puzzle, walker) : NULL;
}

pz_position *pz_puzzle_start(pz_puzzle *puzzle, pz_error *error)
{
    pz_query query;
    pz_position *start = pz_question_begin(puzzle, &query)
                             ? pz_question_position(puzzle, puzzle->level->initial, 0)
                             : NULL;
    pz_question_end(puzzle, start, error);
    return start;
}

pz_position *pz_position_copy(const pz_position *position, pz_error *error)
{
    pz_puzzle *puzzle = position->puzzle;
    pz_query query;
    pz_position *copy = pz_question_begin(puzzle, &query)
                            ? pz_question_position(puzzle, position->state, position->cost)
                            : NULL;
    pz_question_end(puzzle, copy, error);
    return copy;
}

void pz_position_free(pz_position *position)
{
    if (!position)
        return;
    pz_text_free(&position->description);
    free(position->moves);
    free(position->state);
    free(position);
}

bool pz_position_is_goal(const pz_position *position)
{
    return position->is_goal;
}

pz_cost pz_position_cost(const pz_position *position)
{
    return position->cost;
}

pz_score pz_position_score(const pz_position *position)
{
    return position->score;
}

size_t pz_position_move_count(const pz_position *position)
{
    return position->move_count;
}

const char *pz_position_move_name(const pz_position *position, size_t index)
{
    return index < position->move_count ? position->moves[index].name : NULL;
}

pz_cost pz_position_move_cost(const pz_position *position, size_t index)
{
    return index < position->move_count ? position->moves[index].cost : 0;
}

static bool play(pz_position *position, const char *moves)
{
    pz_puzzle *puzzle = position->puzzle;
    pz_walker *walker = pz_question_walker(puzzle, position->state, position->cost);
    pz_verdict verdict = { 0 };
    bool played = walker && pz_verdict_walk(walker, pz_span_of(moves), &verdict);
    if (played && !verdict.all_legal)
        played = pz_error_set(&puzzle->error, PZ_ERROR_WRONG, "step %zu: %s", verdict.step,
                              pz_text_string(&verdict.reason));
    pz_verdict_free(&verdict);
    return played && copy_walker(position, walker);
}

bool pz_position_play(pz_position *position, const char *moves, pz_error *error)
{
    pz_query query;
    bool played = pz_question_begin(position->puzzle, &query) && play(position, moves);
    return pz_question_end(position->puzzle, played, error);
}

const char *pz_position_describe(pz_position *position, pz_error *error)
{
    pz_query query;
    bool is_json;
    pz_text_clear(&position->description);
    bool written = pz_question_begin(position->puzzle, &query) &&
                   pz_position_write(query, position->state, &position->description, &is_json);
    return pz_question_end(position->puzzle, written, error)
               ? pz_text_string(&position->description)
               : NULL;
}

const void *pz_position_state(const pz_position *position, size_t *size)
{
    *size = position->puzzle->level->shape.state_size;
    return position->state;
}
