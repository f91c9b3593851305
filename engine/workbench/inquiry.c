#include "workbench/inquiry.h"

#include "chance/dice.h"

bool pz_inquire(const pz_request *request, pz_result *result)
{
    pz_request asked = *request;
    asked.cost_only = asked.no_statistics = true;
    pz_solve(&asked, result);
    pz_result_free(result);
    if (result->optimal || result->status == PZ_STATUS_UNSOLVABLE)
        return true;
    if (result->status != PZ_STATUS_ERROR)
        pz_inquiry_explain(request->space.puzzle, result, &request->space.puzzle->error);
    return false;
}

void pz_inquiry_explain(const pz_case *puzzle, const pz_result *result, pz_error *why)
{
    if (result->status == PZ_STATUS_LIMIT)
        pz_budget_explain(puzzle->budget, why);
    else
        pz_error_set(why, PZ_EXIT_LIMIT, "strategy %s gives no proof", result->strategy);
}

void pz_inquiries_set_up(pz_search_settings *settings, const pz_config *config, const pz_game *game,
                         double seconds)
{
    const pz_assignment *given = pz_config_find(config, "search", game->name, "time_limit");
    if (settings->time_limit == 0 && (!given || given->unasked))
        settings->time_limit = seconds;
    settings->checkpoint = "";
    if (pz_chance_of(game))
        settings->strategy = PZ_AUTO;
}

void pz_share_open(pz_share *share, pz_case *puzzle, double time, double nodes)
{
    pz_budget *whole = puzzle->budget;
    double now = pz_now();
    uint64_t left = whole->nodes < whole->node_limit ? whole->node_limit - whole->nodes : 0;
    bool takes_all = whole->node_limit == UINT64_MAX || nodes >= 1;
    *share = (pz_share){
        .budget = { .memory = whole->memory,
                    .cores = whole->cores,
                    .started = whole->started,
                    .deadline = now + (whole->deadline - now) * time,
                    .node_limit = takes_all ? left : (uint64_t)((double)left * nodes),
                    .memory_is_shared = whole->memory_is_shared,
                    .on_progress = whole->on_progress,
                    .progress_context = whole->progress_context,
                    .next_progress = whole->next_progress },
        .whole = whole,
        .puzzle = puzzle,
    };
    pz_case_prepare(puzzle, &share->budget);
}

void pz_share_close(pz_share *share)
{
    share->whole->nodes += share->budget.nodes;
    share->whole->next_progress = share->budget.next_progress;
    share->puzzle->budget = share->whole;
}
