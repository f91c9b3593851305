#include "workbench/inquiry.h"

#include "host/plugin.h"

#include <puzzle/ext/chance.h>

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

void pz_limit_time_by_default(pz_search_settings *settings, const pz_config *config,
                              const pz_game *game, double seconds)
{
    const pz_assignment *given = pz_config_find(config, "search", game->name, "time_limit");
    if (settings->time_limit == 0 && settings->node_limit == 0 && (!given || given->unasked))
        settings->time_limit = seconds;
}

bool pz_game_has_dice(const pz_game *game)
{
    return pz_extension_find(game->extensions, PZ_EXT_CHANCE);
}
