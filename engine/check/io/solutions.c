/* The promises of ext/solutions.h. */
#include "check/steps.h"

#include <puzzle/ext/solutions.h>

enum { MOST_SOLUTIONS = 1 << 20 };

static const char write_callback[] = "solutions.write";

typedef struct solutions_check {
    pz_subgraph *graph;
    const pz_solutions *solutions;
    pz_span moves; /* for the next call of `write` */
} solutions_check;

static pz_span stored(const solutions_check *self, const pz_case *puzzle, size_t index)
{
    pz_span moves;
    PZ_CALL(pz_about(self->graph), "solutions.stored",
            moves = self->solutions->stored(puzzle->level, index));
    return moves;
}

static bool same_moves(const pz_setup *setup, pz_span a, pz_span b)
{
    pz_text first = { 0 }, second = { 0 };
    pz_error error;
    bool same = pz_moves_clean(setup, a, &first, &error) &&
                pz_moves_clean(setup, b, &second, &error) &&
                pz_same_move_names(setup->game, pz_text_span(&first), pz_text_span(&second));
    pz_text_free(&first);
    pz_text_free(&second);
    return same;
}

static size_t count_stored(const solutions_check *self, const pz_case *puzzle)
{
    for (size_t count = 0; count < MOST_SOLUTIONS; count++)
        if (!stored(self, puzzle, count).text)
            return count;
    pz_fault(pz_about(self->graph), "solutions.stored", PZ_PROMISE_NO_HANG,
             "never comes to the end of its list");
}

static bool holds(const solutions_check *self, const pz_case *puzzle, pz_span moves)
{
    for (size_t i = count_stored(self, puzzle); i-- > 0;)
        if (same_moves(puzzle->setup, stored(self, puzzle, i), moves))
            return true;
    return false;
}

static void call_write(pz_host *host, void *context)
{
    const solutions_check *self = context;
    const pz_case *puzzle = self->graph->space.query.puzzle;
    self->solutions->write(puzzle->level, puzzle->origin.text, self->moves, host);
}

static void check_writing(solutions_check *self, pz_span moves)
{
    pz_location where = pz_about(self->graph);
    const pz_case *puzzle = self->graph->space.query.puzzle;
    pz_text text = { 0 };
    self->moves = moves;
    pz_set_up_call(where, write_callback, call_write, self, &text);
    pz_case *copy = pz_check_same_level(self->graph, write_callback, pz_text_string(&text));
    pz_load_extension(self->graph, copy, PZ_EXT_SOLUTIONS);
    if (moves.length > 0 && !holds(self, copy, moves))
        pz_fault(where, write_callback, PZ_PROMISE_ROUND_TRIP,
                 "prints a level that is read back without the new solution");
    for (size_t i = count_stored(self, puzzle); i-- > 0;)
        if (!holds(self, copy, stored(self, puzzle, i)))
            pz_fault(where, write_callback, PZ_PROMISE_ROUND_TRIP,
                     "prints a level that is read back without its solution %zu", i + 1);
}

void pz_check_solutions(pz_subgraph *graph, const void *functions)
{
    solutions_check self = { graph, functions };
    check_writing(&self, (pz_span){ 0 });
    pz_id goal = pz_subgraph_nearest_goal(graph);
    if (goal == PZ_NO_ID) {
        pz_not_covered(graph, "solutions: adding one, since no goal was seen");
        return;
    }
    pz_path path = pz_subgraph_path_to(graph, goal);
    pz_text moves = { 0 };
    pz_path_write(&path, graph->space.query.puzzle, &moves);
    check_writing(&self, pz_text_span(&moves));
}
