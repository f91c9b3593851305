/* The promises of ext/notation.h. */
#include "check/steps.h"

#include "host/extension.h"
#include "host/input/reader.h"

#include <puzzle/ext/chance.h>
#include <puzzle/ext/notation.h>

enum { SAMPLE_COST = 200 };

typedef struct request {
    const pz_notation *notation;
    const pz_level *level;
    pz_answer answer;
    const void *state;
    const char *name;
} request;

static void call_write_answer(pz_host *host, void *context)
{
    const request *self = context;
    self->notation->write_answer(self->level, &self->answer, host);
}

static void call_read_answer(pz_host *host, void *context)
{
    request *self = context;
    self->notation->read_answer(self->level, host, &self->answer);
}

static void call_explain(pz_host *host, void *context)
{
    const request *self = context;
    self->notation->explain(self->level, self->state, self->name, host);
}

static void call_skip_level(pz_host *host, void *context)
{
    const request *self = context;
    self->notation->skip_level(host);
}

static void check_answer(pz_location where, const pz_notation *notation, pz_answer answer)
{
    static const char writer[] = "notation.write_answer", reader[] = "notation.read_answer";
    const pz_case *puzzle = where.check->puzzle;
    answer.title = puzzle->title.text ? puzzle->title : (pz_span){ "", 0 };
    if (notation->omits_moves)
        answer.moves = (pz_span){ 0 };
    request asked = { notation, puzzle->level, answer };
    pz_text text = { 0 };
    pz_set_up_call(where, writer, call_write_answer, &asked, &text);
    if (text.length == 0 || text.data[text.length - 1] != '\n')
        pz_fault(where, writer, PZ_PROMISE_ROUND_TRIP, "does not end its answer with a newline");
    if (!notation->read_answer)
        return;

    asked.answer = (pz_answer){ 0 };
    pz_source *source = pz_load_source(where.check, text.data);
    pz_reading_call(where, reader, source, call_read_answer, &asked);
    const pz_answer *read = &asked.answer;
    const char *difference = read->solved != answer.solved                ? "verdict"
                             : answer.solved && read->cost != answer.cost ? "cost"
                             : !pz_same_move_names(where.check->game, read->moves, answer.moves)
                                 ? "list of moves"
                                 : NULL;
    if (difference)
        pz_fault(where, reader, PZ_PROMISE_ROUND_TRIP, "reads another %s than was written",
                 difference);
    pz_source_close(source);
}

static void check_solved_answer(pz_subgraph *graph, const pz_notation *notation)
{
    pz_id goal = pz_subgraph_nearest_goal(graph);
    if (goal == PZ_NO_ID) {
        pz_not_covered(graph, "notation: an answer with a solution");
        return;
    }
    pz_answer answer = { .solved = true };
    for (pz_id node = goal; node != 0; node = graph->nodes[node].parent) {
        const pz_vertex *at = &graph->nodes[node];
        answer.cost =
            pz_add_costs(answer.cost, pz_subgraph_edge(graph, at->parent, at->move)->cost);
    }
    pz_path path = pz_subgraph_path_to(graph, goal);
    pz_text moves = { 0 };
    pz_path_write(&path, graph->space.query.puzzle, &moves);
    answer.moves = pz_text_span(&moves);
    check_answer(pz_at(graph, goal), notation, answer);
}

/* Asks about the moves of other states, as a player who has lost track would. */
static void check_explanations(pz_subgraph *graph, const pz_notation *notation)
{
    static const char callback[] = "notation.explain";
    char name[PZ_MOVE_NAME_SIZE];
    request asked = { notation, graph->space.level, .name = name };
    pz_text text = { 0 };
    PZ_FOR_SAMPLE (node, graph, pz_sample_size(graph, SAMPLE_COST)) {
        if (!graph->nodes[node].expanded || graph->nodes[node].goal || graph->edge_count == 0)
            continue;
        pz_move move = graph->edges[pz_random_below(&graph->check->random, graph->edge_count)].move;
        pz_move_name(graph->space.query.puzzle, move, name);
        if (pz_subgraph_edge(graph, node, move) && graph->check->game->move_letters)
            continue;
        if (pz_subgraph_edge(graph, node, move))
            strcpy(name, "?");
        asked.state = pz_subgraph_state(graph, node);
        pz_location where = pz_at(graph, node);
        pz_check_phrase(where, callback,
                        pz_set_up_call(where, callback, call_explain, &asked, &text));
    }
}

/* A level that is cut short is one that `read` may refuse. */
static void check_skipping(pz_subgraph *graph, const pz_notation *notation)
{
    pz_case *puzzle = graph->space.query.puzzle;
    size_t length = puzzle->origin.text.length / 2;
    char *half =
        memcpy(pz_checker_alloc(graph->check, length + 1, 1), puzzle->origin.text.text, length);
    pz_source *source = pz_load_source(graph->check, half);
    request asked = { notation };
    PZ_CALL(pz_about(graph), "notation.skip_level",
            pz_case_call_reading(pz_checker_query(graph->check, puzzle), source, call_skip_level,
                                 &asked, NULL));
    pz_source_close(source);
}

void pz_check_notation(pz_subgraph *graph, const void *functions)
{
    const pz_notation *notation = functions;
    if (notation->write_answer) {
        check_solved_answer(graph, notation);
        if (!pz_extension_find(graph->space.extensions, PZ_EXT_CHANCE))
            check_answer(pz_about(graph), notation, (pz_answer){ .moves = { "", 0 } });
    }
    if (notation->explain)
        check_explanations(graph, notation);
    if (notation->skip_level)
        check_skipping(graph, notation);
}
