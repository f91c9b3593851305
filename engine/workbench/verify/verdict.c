#include "workbench/verify/verdict.h"

#include "search/closed/store.h"
#include "search/maximise/score.h"
#include "search/tie_break.h"
#include "workbench/subsearch.h"
#include "workbench/verify/answer_file.h"

#include <inttypes.h>

#define NO_GOAL_YET SIZE_MAX
enum { STEPS_PER_POLL = 1024 };

static void explain_ending(const pz_walker *walker, size_t first_goal, pz_verdict *verdict)
{
    if (first_goal != NO_GOAL_YET) {
        verdict->step = first_goal + 1;
        pz_text_add(&verdict->reason, "the moves go on past the goal, and end away from it");
    } else {
        verdict->step = walker->steps + 1;
        pz_text_add(&verdict->reason, "the moves end before the goal is reached");
    }
}

static bool play(pz_walker *walker, pz_span moves, pz_verdict *verdict)
{
    pz_query query = walker->space.query;
    size_t first_goal = NO_GOAL_YET;
    char name[PZ_MOVE_NAME_SIZE];
    while (pz_next_move_name(query.puzzle->setup->game, &moves, name)) {
        bool at_goal = pz_walker_at_goal(walker);
        if (at_goal && first_goal == NO_GOAL_YET)
            first_goal = walker->steps;
        pz_move move;
        bool is_over = at_goal && (verdict->has_score || walker->legal.count == 0);
        if ((is_over && verdict->has_score) || !pz_walker_play_named(walker, name, &move)) {
            if (*walker->refusal)
                return pz_error_set(query.error, PZ_ERROR_INPUT, "step %zu: %s", walker->steps + 1,
                                    walker->refusal);
            verdict->step = walker->steps + 1;
            if (is_over)
                pz_text_add(&verdict->reason, "the game is over: the goal was reached before");
            else
                pz_walker_explain(walker, name, &verdict->reason);
            return true;
        }
        if (walker->cost > PZ_COST_MAX) {
            verdict->step = walker->steps;
            pz_text_printf(&verdict->reason, "the cost passes %" PRIu64, PZ_COST_MAX);
            return true;
        }
        if (!pz_path_push(&verdict->path, move, query.budget))
            return pz_query_out_of_memory(query);
        if (walker->steps % STEPS_PER_POLL == 0 && !pz_budget_poll(query.budget))
            return pz_query_fail(query);
    }
    verdict->all_legal = true;
    verdict->valid = pz_walker_at_goal(walker);
    if (!verdict->valid)
        explain_ending(walker, first_goal, verdict);
    return !verdict->valid || !verdict->has_score ||
           pz_score_state(&walker->space, walker->state, &verdict->score);
}

bool pz_verdict_walk(pz_walker *walker, pz_span moves, pz_verdict *verdict)
{
    pz_text plain = { 0 };
    verdict->has_score = pz_scoring_of(walker->space.query.puzzle->setup->game);
    bool played =
        pz_walker_take_list(walker, moves, &plain) && play(walker, pz_text_span(&plain), verdict);
    verdict->cost = walker->cost;
    pz_text_free(&plain);
    return played;
}

bool pz_verdict_play(pz_query query, pz_span moves, pz_verdict *verdict)
{
    pz_space core = pz_space_core(query);
    pz_walker walker;
    bool played = pz_walker_init(&walker, &core) && pz_verdict_walk(&walker, moves, verdict);
    verdict->state = walker.state;
    walker.state = NULL;
    pz_walker_free(&walker);
    return played;
}

/* Whether the path pays for a return to an earlier state, or for moves after a goal. That refutes
 * it with no search, however hard the level is. Running out of memory means no. */
static bool is_wasteful(const pz_space *core, const pz_path *path, pz_cost cost)
{
    pz_store seen = pz_store_hashed(core->query, core->shape.state_size);
    pz_cost *arrivals = pz_budget_alloc(core->query.budget, path->length + 1, sizeof *arrivals);
    pz_walker walker = { 0 };
    bool wasteful = false, going = arrivals && pz_walker_init(&walker, core);
    while (going && !wasteful) {
        size_t known = seen.count;
        pz_id id;
        if (!pz_store_add(&seen, walker.state, 1, &id))
            break;
        if (id == known)
            arrivals[id] = walker.cost;
        wasteful = arrivals[id] < walker.cost || (walker.cost < cost && pz_walker_at_goal(&walker));
        going = walker.steps < path->length && pz_walker_play(&walker, path->moves[walker.steps]);
    }
    pz_walker_free(&walker);
    pz_memory_free(arrivals);
    pz_store_free(&seen);
    return wasteful;
}

static void leave_unsettled(pz_query query, const pz_result *best, pz_verdict *verdict)
{
    verdict->optimality = PZ_OPTIMALITY_UNSETTLED;
    pz_error why;
    pz_subsearch_explain(query.budget, best, &why);
    pz_text_add(&verdict->reason, why.message);
}

static void refute(pz_verdict *verdict)
{
    verdict->optimality = PZ_OPTIMALITY_REFUTED;
    pz_text_add(&verdict->reason, verdict->has_score ? PZ_REASON_HIGHER_SCORE : PZ_REASON_CHEAPER);
}

static bool compare_costs(pz_query query, const pz_result *best, pz_verdict *verdict)
{
    if (best->status == PZ_STATUS_ERROR)
        return false;
    if (best->status == PZ_STATUS_UNSOLVABLE || best->lower_bound > verdict->cost)
        return pz_error_set(query.error, PZ_ERROR_PLUGIN,
                            "plugin %s: its core rules accept these moves, but its extensions "
                            "prove that no solution is so cheap",
                            query.puzzle->setup->game->name);
    if (best->has_solution && best->cost < verdict->cost)
        refute(verdict);
    else if (best->lower_bound == verdict->cost)
        verdict->optimality = PZ_OPTIMALITY_PROVED;
    else
        leave_unsettled(query, best, verdict);
    return true;
}

static bool same_path(const pz_path *a, const pz_path *b)
{
    return a->length == b->length &&
           (a->length == 0 || memcmp(a->moves, b->moves, a->length * sizeof *a->moves) == 0);
}

static bool check_cost(const pz_request *request, bool must_be_first, pz_verdict *verdict)
{
    if (is_wasteful(&request->space, &verdict->path, verdict->cost)) {
        refute(verdict);
        return true;
    }
    pz_request asked = *request;
    asked.cost_only = !must_be_first;
    asked.no_statistics = true;
    asked.start_from = &verdict->path; /* where a proof is out of reach, a shortcut may not be */
    pz_result best;
    pz_subsearch_solve(&asked, &best);
    bool judged = compare_costs(request->space.query, &best, verdict);
    if (must_be_first && verdict->optimality == PZ_OPTIMALITY_PROVED) {
        if (!best.first)
            leave_unsettled(request->space.query, &best, verdict);
        else if (!same_path(&best.path, &verdict->path))
            pz_text_add(&verdict->reason, PZ_REASON_NOT_FIRST);
    }
    pz_result_free(&best);
    return judged;
}

static bool check_score(const pz_request *request, pz_verdict *verdict)
{
    pz_search_settings proving = *request->settings;
    proving.strategy = PZ_AUTO;
    pz_request asked = *request;
    asked.settings = &proving;
    asked.start_from = &verdict->path;
    asked.proof_only = true;
    pz_result best;
    pz_solve(&asked, &best);
    pz_result_free(&best);
    if (best.has_solution && best.score > verdict->score)
        refute(verdict);
    else if (best.optimal)
        verdict->optimality = PZ_OPTIMALITY_PROVED;
    else if (best.status != PZ_STATUS_ERROR)
        leave_unsettled(request->space.query, &best, verdict);
    return best.status != PZ_STATUS_ERROR;
}

/* Where a second cost breaks ties, the moves must be optimal by both. */
static bool check_optimality(const pz_request *request, bool must_be_first, pz_verdict *verdict)
{
    if (verdict->has_score)
        return check_score(request, verdict);
    if (!pz_breaks_ties(request))
        return check_cost(request, must_be_first, verdict);
    pz_combined_costs both;
    const pz_space *space = &both.request.space;
    pz_cost first_cost = verdict->cost;
    bool judged = pz_combined_costs_open(&both, request) &&
                  pz_path_replay(&verdict->path, space, space, &verdict->cost) &&
                  check_cost(&both.request, must_be_first, verdict);
    pz_combined_costs_close(&both, request);
    verdict->cost = first_cost;
    return judged;
}

bool pz_verdict_check_optimality(const pz_request *request, pz_verdict *verdict)
{
    return check_optimality(request, false, verdict);
}

/* Why what the search has proved contradicts the claim, or NULL. */
static const char *contradiction(const pz_answer *claim, const pz_result *best)
{
    if (!claim->solved)
        return best->has_solution ? PZ_REASON_SOLVABLE : NULL;
    if (best->status == PZ_STATUS_UNSOLVABLE)
        return "the level has no solution";
    if (best->maximised && best->has_solution && best->score > (pz_score)claim->cost)
        return PZ_REASON_HIGHER_SCORE;
    if (best->maximised)
        return best->upper_bound < (pz_score)claim->cost ? "no solution scores so much" : NULL;
    if (best->has_solution && best->cost < claim->cost)
        return PZ_REASON_CHEAPER;
    return best->lower_bound > claim->cost ? "no solution is so cheap" : NULL;
}

static bool judge_claim(const pz_request *request, const pz_answer *claim, pz_verdict *verdict)
{
    pz_result best;
    bool settled = pz_subsearch_prove(request, &best);
    const char *wrong = best.status == PZ_STATUS_ERROR ? NULL : contradiction(claim, &best);
    verdict->unsolvable = !claim->solved;
    verdict->cost = claim->cost;
    verdict->has_score = best.maximised;
    verdict->score = (pz_score)claim->cost;
    verdict->valid = settled && !wrong;
    if (wrong)
        pz_text_add(&verdict->reason, wrong);
    else if (settled && claim->solved)
        verdict->optimality = PZ_OPTIMALITY_PROVED;
    return settled || wrong;
}

bool pz_ties_go_to_first(const pz_request *request)
{
    pz_result unused;
    return pz_search_begin(request, &unused).first_path;
}

/* Whatever an answer holds, it is a wrong answer and no bad input. Returns true. */
static bool reject(pz_error *error, pz_verdict *verdict)
{
    verdict->valid = false;
    pz_text_add(&verdict->reason, error->message);
    error->kind = PZ_ERROR_NONE;
    return true;
}

bool pz_verdict_judge(const pz_request *request, const pz_answer *answer, bool any_solution,
                      pz_verdict *verdict)
{
    if (!answer->solved || !answer->moves.text)
        return judge_claim(request, answer, verdict);
    pz_error *error = request->space.query.error;
    if (!pz_verdict_play(request->space.query, answer->moves, verdict))
        return error->kind == PZ_ERROR_INPUT && reject(error, verdict);
    if (verdict->valid && verdict->has_score && verdict->score != (pz_score)answer->cost) {
        verdict->valid = false;
        pz_text_printf(&verdict->reason,
                       "the moves score %" PRId64 ", but the answer says %" PRId64, verdict->score,
                       (pz_score)answer->cost);
    } else if (verdict->valid && !verdict->has_score && verdict->cost != answer->cost) {
        verdict->valid = false;
        pz_text_printf(&verdict->reason, "the moves cost %" PRIu64 ", but the answer says %" PRIu64,
                       verdict->cost, answer->cost);
    }
    return !verdict->valid || any_solution ||
           check_optimality(request, pz_ties_go_to_first(request), verdict);
}

bool pz_verdict_judge_next(const pz_request *request, pz_source *answers, bool any_solution,
                           pz_verdict *verdict)
{
    pz_query query = request->space.query;
    pz_answer answer;
    if (pz_answer_read(answers, query, &answer))
        return pz_verdict_judge(request, &answer, any_solution, verdict);
    return query.error->kind == PZ_ERROR_WRONG && reject(query.error, verdict);
}

void pz_verdict_free(pz_verdict *verdict)
{
    pz_text_free(&verdict->reason);
    pz_path_free(&verdict->path);
    pz_memory_free(verdict->state);
}
