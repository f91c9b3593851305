#include "search/strategy.h"

static const pz_strategy *const strategies[] = { &pz_idastar, &pz_sweep_strategy, &pz_mpi };

void pz_solve(const pz_request *request, pz_result *result)
{
    *result = (pz_result){ .status = PZ_STATUS_ERROR, .strategy = request->settings->strategy };
    pz_error_set(&request->space.puzzle->error, PZ_EXIT_USAGE, "no strategy is built yet");
}

void pz_result_free(pz_result *result)
{
    pz_path_free(&result->path);
}

const char *pz_status_name(pz_status status)
{
    static const char *const names[] = { "solved", "unsolvable", "limit", "gave_up", "error" };
    return names[status];
}

bool pz_strategy_describe(size_t index, const char **name, const char **summary)
{
    if (index > sizeof strategies / sizeof strategies[0])
        return false;
    *name = index ? strategies[index - 1]->name : "auto";
    *summary = index ? strategies[index - 1]->summary : "the fastest that proves its answer";
    return true;
}
