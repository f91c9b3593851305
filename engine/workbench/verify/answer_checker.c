#include "workbench/verify/answer_checker.h"

#include "search/maximise/score.h"
#include "search/tie_break.h"
#include "workbench/verify/answer_file.h"
#include "workbench/verify/verdict.h"

#include <math.h>

/* One party's answer, with its moves played if it has any. */
typedef struct checked_answer {
    pz_answer claim;
    pz_verdict verdict;
    bool has_moves;
} checked_answer;

/* How the contestant's answer compares with the jury's. */
typedef enum standing { WORSE = -1, EQUAL, BETTER } standing;

static standing lower_is_better(uint64_t contestant, uint64_t jury)
{
    return (standing)((contestant < jury) - (contestant > jury));
}

static bool refuse(const pz_request *request, const char *reason)
{
    return pz_error_set(request->space.query.error, PZ_ERROR_WRONG, "%s", reason);
}

static bool blame_jury(const pz_request *request, const char *reason)
{
    return pz_error_set(request->space.query.error, PZ_ERROR_INPUT,
                        "the jury's answer is wrong: %s", reason);
}

static bool read_and_play(const pz_request *request, pz_source *source, checked_answer *answer)
{
    pz_query query = request->space.query;
    if (!pz_answer_read(source, query, &answer->claim))
        return false;
    answer->has_moves = answer->claim.solved && answer->claim.moves.text;
    pz_verdict *verdict = &answer->verdict;
    if (!answer->has_moves)
        return true;
    if (!pz_verdict_judge(request, &answer->claim, true, verdict))
        return false;
    if (!verdict->valid && verdict->step)
        return pz_error_set(query.error, PZ_ERROR_WRONG, "step %zu: %s", verdict->step,
                            pz_text_string(&verdict->reason));
    return verdict->valid || refuse(request, pz_text_string(&verdict->reason));
}

static standing compare_claims(const pz_answer *contestant, const pz_answer *jury, bool has_score)
{
    if (!contestant->solved || !jury->solved)
        return (standing)(contestant->solved - jury->solved);
    if (!has_score)
        return lower_is_better(contestant->cost, jury->cost);
    pz_score own = (pz_score)contestant->cost, best = (pz_score)jury->cost;
    return (standing)((own > best) - (own < best));
}

static bool compare_second_costs(const pz_request *request, pz_path *contestant, pz_path *jury,
                                 standing *result)
{
    pz_combined_costs both;
    const pz_space *space = &both.request.space;
    pz_cost own = 0, best = 0;
    bool known = pz_combined_costs_open(&both, request) &&
                 pz_path_replay(contestant, space, space, &own) &&
                 pz_path_replay(jury, space, space, &best);
    pz_combined_costs_close(&both, request);
    *result = lower_is_better(own, best);
    return known;
}

static size_t place_in_move_order(const pz_walker *walker, pz_move move)
{
    size_t place = 0;
    while (place < walker->legal.count && walker->legal.steps[place].move != move)
        place++;
    return place;
}

static bool compare_move_order(const pz_space *core, const pz_path *contestant, const pz_path *jury,
                               standing *result)
{
    pz_walker walker;
    bool known = pz_walker_init(&walker, core);
    size_t step = 0,
           shorter = contestant->length < jury->length ? contestant->length : jury->length;
    while (known && step < shorter && contestant->moves[step] == jury->moves[step])
        pz_walker_play(&walker, jury->moves[step++]);
    *result = known && step < shorter
                  ? lower_is_better(place_in_move_order(&walker, contestant->moves[step]),
                                    place_in_move_order(&walker, jury->moves[step]))
                  : lower_is_better(contestant->length, jury->length);
    pz_walker_free(&walker);
    return known || pz_query_fail(core->query);
}

static bool settle(const pz_request *request, standing result, const char *if_worse)
{
    return result == EQUAL || (result == WORSE ? refuse(request, if_worse)
                                               : blame_jury(request, "the contestant's is better"));
}

/* For two solutions of the same cost. */
static bool break_tie(const pz_request *request, pz_path *contestant, pz_path *jury)
{
    standing result;
    if (pz_breaks_ties(request) && !(compare_second_costs(request, contestant, jury, &result) &&
                                     settle(request, result, PZ_REASON_CHEAPER)))
        return false;
    return !pz_ties_go_to_first(request) ||
           (compare_move_order(&request->space, contestant, jury, &result) &&
            settle(request, result, PZ_REASON_NOT_FIRST));
}

/* Two claims without moves differ. Only a search can show that the contestant's is the true one,
 * and where it shows nothing the jury is believed. */
static bool settle_by_search(const pz_request *request, const pz_answer *claim)
{
    pz_verdict verdict = { 0 };
    bool judged = pz_verdict_judge(request, claim, false, &verdict);
    if (judged && verdict.valid)
        blame_jury(request, "a search confirms the contestant's");
    else if (judged)
        refuse(request, pz_text_string(&verdict.reason));
    else if (request->space.query.error->kind == PZ_ERROR_LIMIT &&
             request->space.query.budget->stop != PZ_STOP_INTERRUPT)
        refuse(request, "it differs from the jury's answer");
    pz_verdict_free(&verdict);
    return false;
}

static bool read_and_play_jury(const pz_request *request, pz_source *source, checked_answer *answer)
{
    const pz_error *error = request->space.query.error;
    return read_and_play(request, source, answer) ||
           (error->kind == PZ_ERROR_WRONG && blame_jury(request, error->message));
}

/* `playing` is the request without its limits. */
static bool compare_answers(const pz_request *request, const pz_request *playing,
                            checked_answer *contestant, checked_answer *jury)
{
    bool has_score = pz_scoring_of(request->space.query.puzzle->setup->game);
    if (jury->has_moves && contestant->claim.solved && !contestant->has_moves)
        return refuse(request, "the moves are missing");
    standing result = compare_claims(&contestant->claim, &jury->claim, has_score);
    if (result == EQUAL)
        return !contestant->has_moves || !jury->has_moves || has_score ||
               break_tie(playing, &contestant->verdict.path, &jury->verdict.path);
    if (!(result == BETTER ? contestant : jury)->has_moves)
        return settle_by_search(request, &contestant->claim);
    return settle(request, result,
                  !contestant->claim.solved ? PZ_REASON_SOLVABLE
                  : has_score               ? PZ_REASON_HIGHER_SCORE
                                            : PZ_REASON_CHEAPER);
}

bool pz_answer_checker_accepts(const pz_request *request, pz_source *contestant_file,
                               pz_source *jury_file, bool any_solution)
{
    /* A long answer must not be able to make the checker fail, so moves are played with no limit on
     * time. */
    pz_budget unlimited = pz_budget_share(request->space.query.budget, 1, 1);
    unlimited.deadline = INFINITY;
    pz_request playing = *request;
    playing.space.query.budget = &unlimited;

    checked_answer jury = { 0 }, contestant = { 0 };
    bool accepted = read_and_play_jury(&playing, jury_file, &jury) &&
                    read_and_play(&playing, contestant_file, &contestant) &&
                    ((any_solution && contestant.has_moves && jury.has_moves) ||
                     compare_answers(request, &playing, &contestant, &jury));
    pz_verdict_free(&jury.verdict);
    pz_verdict_free(&contestant.verdict);
    return accepted;
}
