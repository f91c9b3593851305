#include "search/maximise/incumbent.h"

#include <inttypes.h>

static bool score_path(const pz_objective *core, const pz_path *path, pz_score *score)
{
    pz_walker walker;
    bool ready = pz_walker_init(&walker, &core->space);
    for (size_t i = 0; ready && i < path->length; i++) {
        if (pz_walker_at_goal(&walker))
            ready = pz_error_set(core->space.query.error, PZ_ERROR_INPUT,
                                 "the game ends after %zu of the solution's %zu moves", i,
                                 path->length);
        pz_walker_play(&walker, path->moves[i]);
    }
    if (ready)
        *score = pz_objective_score(core, walker.state);
    pz_walker_free(&walker);
    return ready;
}

static bool check_score(const pz_result *result, pz_query query, pz_score score, pz_score claimed)
{
    const char *game = query.puzzle->setup->game->name;
    if (claimed != PZ_NO_SCORE && score != claimed)
        return pz_error_set(query.error, PZ_ERROR_PLUGIN,
                            "plugin %s: by the core rules the solution scores %" PRId64
                            ", not %" PRId64,
                            game, score, claimed);
    return score <= result->upper_bound ||
           pz_error_set(query.error, PZ_ERROR_PLUGIN,
                        "plugin %s: a solution scores %" PRId64 ", which its bounds rule out", game,
                        score);
}

/* A search that has run out of time still has its last solution to hand in, so this heeds no limit
 * but that on memory. */
static bool replay(const pz_objective *core, const pz_space *searched, pz_path *moves,
                   pz_cost *cost, pz_score *score)
{
    pz_budget *budget = core->space.query.budget;
    pz_budget unlimited = pz_budget_unlimited(budget->memory);
    pz_objective rules = *core;
    pz_space origin = *searched;
    rules.space.query.budget = origin.query.budget = &unlimited;
    bool sound =
        pz_path_replay(moves, &origin, &rules.space, cost) && score_path(&rules, moves, score);
    if (unlimited.stop != PZ_STOP_NONE)
        pz_budget_stop(budget, unlimited.stop);
    return sound;
}

bool pz_incumbent_offer(pz_result *result, const pz_objective *core, const pz_space *searched,
                        pz_candidate offered)
{
    pz_budget *budget = core->space.query.budget;
    pz_candidate replayed = { PZ_NO_SCORE };
    pz_cost cost = 0;
    bool sound = pz_candidate_copy(&replayed, offered, budget) &&
                 replay(core, searched, &replayed.path, &cost, &replayed.score) &&
                 check_score(result, core->space.query, replayed.score, offered.score);
    if (sound && replayed.score > pz_incumbent(result).score) {
        pz_path_free(&result->path);
        result->has_solution = true;
        result->path = replayed.path;
        result->cost = cost;
        result->score = replayed.score;
        atomic_store_explicit(&budget->best_score, result->score, memory_order_relaxed);
    } else {
        pz_path_free(&replayed.path);
    }
    return sound;
}

void pz_incumbent_bound(pz_result *result, pz_budget *budget, pz_score limit)
{
    pz_score best = pz_incumbent(result).score, bound = limit > best ? limit : best;
    if (bound < result->upper_bound)
        result->upper_bound = bound;
    atomic_store_explicit(&budget->upper_bound, result->upper_bound, memory_order_relaxed);
}
