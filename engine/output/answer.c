#include "output/answer.h"

#include "search/maximise/score.h"
#include "support/json.h"
#include "workbench/editor.h"

#include <inttypes.h>
#include <puzzle/ext/notation.h>

enum { SECONDS_DECIMALS = 6 };

typedef struct writing {
    const pz_notation *notation;
    const pz_level *level;
    pz_answer answer;
} writing;

static void write_answer(pz_host *host, void *context)
{
    const writing *asked = context;
    const pz_answer *answer = &asked->answer;
    if (asked->notation && asked->notation->write_answer)
        asked->notation->write_answer(asked->level, answer, host);
    else if (!answer->solved)
        pz_print(host, "Case %" PRIu64 ": unsolvable\n", host->case_number);
    else if (!answer->moves.text)
        pz_print(host, "Case %" PRIu64 ": %" PRId64 "\n", host->case_number, (int64_t)answer->cost);
    else
        pz_print(host, "Case %" PRIu64 ": %" PRId64 "\n%s\n", host->case_number,
                 (int64_t)answer->cost, answer->moves.text);
}

bool pz_answer_write(pz_query query, const pz_result *result, pz_text *out)
{
    writing asked = {
        .notation =
            pz_case_extension(query, query.puzzle->setup->game->extensions, PZ_EXT_NOTATION),
        .level = query.puzzle->level,
        .answer = { .solved = result->has_solution,
                    .cost = result->maximised ? (pz_cost)result->score : result->cost,
                    .title = query.puzzle->title.text ? query.puzzle->title : (pz_span){ "", 0 } },
    };
    pz_text moves = { 0 };
    if (!(asked.notation && asked.notation->omits_moves)) {
        pz_path_write(&result->path, query.puzzle, &moves);
        asked.answer.moves = pz_text_span(&moves);
    }
    bool written = moves.failed ? pz_query_out_of_memory(query)
                                : pz_case_call(query, write_answer, &asked, out);
    pz_text_free(&moves);
    return written;
}

bool pz_answer_write_with_level(pz_query query, const pz_result *result, pz_text *out)
{
    pz_text moves = { 0 };
    pz_path_write(&result->path, query.puzzle, &moves);
    pz_span solution = result->has_solution ? pz_text_span(&moves) : (pz_span){ 0 };
    query.budget = NULL; /* a level is kept even when its time is up */
    bool written = moves.failed ? pz_error_no_memory(query.error)
                                : pz_edit_write_with_notes(query, solution, out);
    pz_text_free(&moves);
    return written;
}

void pz_json_moves(pz_text *out, const char *key, const pz_path *path, const pz_case *puzzle)
{
    pz_text moves = { 0 };
    pz_path_write(path, puzzle, &moves);
    pz_json_span(out, key, pz_text_span(&moves));
    out->failed |= moves.failed;
    pz_text_free(&moves);
}

/* At a limit the names differ, so that no script takes the best so far for the answer. */
static void write_solution(const pz_case *puzzle, const pz_result *result, pz_text *out)
{
    bool solved = result->status == PZ_STATUS_SOLVED;
    if (result->maximised)
        pz_json_score(out, solved ? "score" : "best_score", result->score);
    else
        pz_json_count(out, solved ? "cost" : "best_cost", result->cost);
    if (solved)
        pz_json_bool(out, "optimal", result->optimal);
    pz_json_moves(out, solved ? "moves" : "best_moves", &result->path, puzzle);
}

void pz_result_write_json(pz_query query, const pz_result *result, double seconds, pz_text *out)
{
    pz_json_string(out, "status", pz_status_name(result->status));
    if (result->status == PZ_STATUS_ERROR)
        pz_json_string(out, "message", query.error->message);
    if (result->status == PZ_STATUS_LIMIT)
        pz_json_string(out, "limit", pz_stop_name(query.budget->stop));
    if (result->has_solution && result->status != PZ_STATUS_ERROR)
        write_solution(query.puzzle, result, out);
    bool has_score = pz_scoring_of(query.puzzle->setup->game);
    if (has_score && result->status != PZ_STATUS_UNSOLVABLE && result->status != PZ_STATUS_ERROR)
        pz_json_score(out, "upper_bound", pz_result_upper_bound(result));
    else if (result->status == PZ_STATUS_LIMIT ||
             (result->status == PZ_STATUS_SOLVED && !result->optimal))
        pz_json_count(out, "lower_bound", result->lower_bound);
    pz_json_string(out, "strategy", result->strategy);
    if (result->why[0])
        pz_json_string(out, "why", result->why);
    pz_json_count(out, "expanded", result->statistics.expanded);
    pz_json_count(out, "generated", result->statistics.generated);
    pz_json_count(out, "stored", result->statistics.stored);
    pz_json_real(out, "seconds", seconds, SECONDS_DECIMALS);
}

void pz_result_write_statistics(const pz_result *result, double seconds, pz_text *out)
{
    const pz_statistics *counts = &result->statistics;
    pz_text_printf(out,
                   "%s: %" PRIu64 " expanded, %" PRIu64 " generated, %" PRIu64 " stored, %.*f s",
                   result->strategy, counts->expanded, counts->generated, counts->stored,
                   SECONDS_DECIMALS, seconds);
}
