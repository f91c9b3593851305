#include "cli/commands/analyze_score.h"

#include "output/answer.h"
#include "search/maximise/score.h"
#include "support/json.h"
#include "workbench/subsearch.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct review_request {
    const pz_case *puzzle;
    const pz_path *path;
} review_request;

static void ask_for_review(pz_host *host, void *context)
{
    const review_request *asked = context;
    pz_scoring_of(asked->puzzle->setup->game)
        ->review(asked->puzzle->level, asked->path->moves, asked->path->length, host);
}

static bool review(pz_query query, const pz_result *best, pz_text *lines)
{
    review_request asked = { query.puzzle, &best->path };
    query.budget = NULL; /* the limits were for the search */
    query.error->kind = PZ_ERROR_NONE;
    return !best->has_solution || !pz_scoring_of(query.puzzle->setup->game)->review ||
           pz_case_call(query, ask_for_review, &asked, lines);
}

static bool is_plain_number(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits < 16 && !text[digits] && (*text != '0' || digits == 1);
}

/* "HP to spare: 7" becomes "hp_to_spare": 7. The line is changed in place. */
static void add_remark(char *line, pz_text *out)
{
    char *colon = strstr(line, ": ");
    if (!colon)
        return;
    *colon = '\0';
    for (char *letter = line; *letter; letter++)
        *letter = *letter == ' ' ? '_' : (char)tolower((unsigned char)*letter);
    (is_plain_number(colon + 2) ? pz_json_verbatim : pz_json_string)(out, line, colon + 2);
}

static void write_json(pz_job *job, const pz_result *best, pz_text *remarks)
{
    pz_text *out = &job->out;
    bool unproved = best->status == PZ_STATUS_SOLVED && !best->optimal;
    pz_job_open_json(job);
    pz_json_string(out, "status", pz_status_name(unproved ? PZ_STATUS_LIMIT : best->status));
    if (best->has_solution || best->status == PZ_STATUS_UNSOLVABLE)
        pz_json_bool(out, "solvable", best->has_solution);
    if (best->has_solution) {
        pz_json_score(out, best->optimal ? "score" : "best_score", best->score);
        pz_json_bool(out, "optimal", best->optimal);
        pz_json_moves(out, best->optimal ? "moves" : "best_moves", &best->path, job->query.puzzle);
    }
    if (best->status != PZ_STATUS_UNSOLVABLE)
        pz_json_score(out, "upper_bound", pz_result_upper_bound(best));
    if (remarks->length) {
        pz_json_open_object(out, "review");
        for (char *rest = remarks->data, *line; (line = strtok_r(rest, "\n", &rest));)
            add_remark(line, out);
        pz_json_close_object(out);
    }
    pz_json_end_line(out);
}

static void write_text(pz_job *job, const pz_result *best, pz_text *remarks)
{
    const pz_case *puzzle = job->query.puzzle;
    pz_text *out = &job->out;
    pz_job_open_titled_text(job);
    if (best->optimal)
        pz_text_printf(out, "can be won; the best score is %" PRId64 "\n", best->score);
    else if (best->has_solution)
        pz_text_printf(out, "can be won; the best score is at least %" PRId64 "; %s\n", best->score,
                       pz_describe_upper_bound(best).text);
    else if (best->status == PZ_STATUS_UNSOLVABLE)
        pz_text_add(out, "unsolvable\n");
    else
        pz_text_printf(out, "no win was found, but there may be one; %s\n",
                       pz_describe_upper_bound(best).text);
    if (best->has_solution) {
        pz_text_printf(out, "  Best route%s: %s", best->optimal ? "" : " so far",
                       best->path.length ? "" : "(no moves)");
        pz_path_write(&best->path, puzzle, out);
        pz_text_add_char(out, '\n');
    }
    for (char *rest = remarks->data, *line; rest && (line = strtok_r(rest, "\n", &rest));) {
        pz_text_add(out, "  ");
        pz_text_add_one_line(out, line);
        pz_text_add_char(out, '\n');
    }
}

static pz_exit report(pz_job *job, const pz_result *best)
{
    pz_text remarks = { 0 };
    bool reviewed = review(job->query, best, &remarks);
    if (reviewed)
        (pz_job_wants_json(job) ? write_json : write_text)(job, best, &remarks);
    pz_text_free(&remarks);
    if (!reviewed)
        return pz_job_fail(job);
    if (best->optimal || best->status == PZ_STATUS_UNSOLVABLE)
        return PZ_EXIT_OK;
    pz_error why;
    pz_subsearch_explain(&job->budget, best, &why);
    pz_job_note(job, "%s, so some figures are only bounds", why.message);
    return PZ_EXIT_LIMIT;
}

pz_exit pz_analyze_score(pz_job *job)
{
    pz_request request = pz_job_request(job);
    pz_result best;
    pz_solve(&request, &best);
    pz_exit code = best.status == PZ_STATUS_ERROR ? pz_job_fail(job) : report(job, &best);
    pz_result_free(&best);
    return code;
}
