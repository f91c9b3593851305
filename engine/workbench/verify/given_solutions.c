#include "workbench/verify/given_solutions.h"

#include "workbench/verify/answer_file.h"
#include "workbench/verify/verdict.h"

bool pz_given_solutions_open(pz_given_solutions *given, const char *path, pz_memory *memory,
                             pz_error *error)
{
    pz_source *source = pz_source_open(path, PZ_CLEAN_ALL, memory, error);
    *given = (pz_given_solutions){ .source = source };
    if (!source)
        return false;
    given->holds_answers = pz_answer_next_label(source) != 0;
    while (!given->holds_answers && pz_source_extend(source))
        continue;
    if (source->failure.kind != PZ_ERROR_NONE)
        *error = source->failure;
    return source->failure.kind == PZ_ERROR_NONE;
}

void pz_given_solutions_close(pz_given_solutions *given)
{
    pz_source_close(given->source);
}

/* Leaves `moves->text` NULL if the file has none for this case. */
static bool find_answer(pz_source *source, pz_query query, pz_span *moves)
{
    uint64_t wanted = query.puzzle->origin.number, label;
    while ((label = pz_answer_next_label(source)) != 0 && label < wanted)
        pz_answer_skip(source);
    if (label != wanted || pz_answer_next_is_none(source))
        return true;
    pz_answer answer;
    if (!pz_answer_read(source, query, &answer))
        return false;
    if (answer.solved)
        *moves = answer.moves;
    return true;
}

bool pz_given_solution_play(pz_query query, pz_span moves, const char *origin, pz_path *path)
{
    pz_verdict verdict = { 0 };
    bool is_solution =
        pz_verdict_play(query, moves, &verdict) &&
        (verdict.valid ||
         pz_error_set(query.error, PZ_ERROR_INPUT, "the moves in %s are no solution: step %zu: %s",
                      origin, verdict.step, pz_text_string(&verdict.reason)));
    if (is_solution) {
        *path = verdict.path;
        verdict.path = (pz_path){ 0 };
    }
    pz_verdict_free(&verdict);
    return is_solution;
}

bool pz_given_solution_for(pz_given_solutions *given, pz_query query, pz_path *path)
{
    pz_source *source = given->source;
    pz_span moves = { 0 };
    if (!given->holds_answers)
        moves = (pz_span){ source->cursor, (size_t)(source->end - source->cursor) };
    else if (!find_answer(source, query, &moves))
        return false;
    return !moves.text || pz_given_solution_play(query, moves, source->name, path);
}
