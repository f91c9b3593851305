/* Iterative-deepening A* (Korf, 1985): depth-first passes under a rising bound. This file chooses
 * the bounds; idastar_pass.h says how a pass runs.
 *
 * The textbook raises the bound to the lowest total that was refused. Where that adds few nodes, as
 * on a grid or with many different costs, the passes would be countless. So the bound then leaps
 * ahead, and a pass that finds a solution goes on to look for a better one. */
#include "search/strategies/idastar_pass.h"

enum {
    SMALL_PASS = 256, /* nodes: too few to tell how the passes grow */
    SLOW_GROWTH = 2,
    FAST_GROWTH = 4,
    RUNAWAY_GROWTH = 8, /* a leap that costs this much is taken back */

    NODES_PER_TASK = 1024,
    FEWEST_TASKS_PER_CORE = 32,
    MOST_TASKS_PER_CORE = 1024
};

/* How long the last pass must have taken for the next to be shared: with a core that is spare now,
 * or one that may become so. */
#define SECONDS_WORTH_SHARING 0.0003
#define SECONDS_WORTH_SPLITTING 0.01

/* What the passes so far say about the next. */
typedef struct pass_history {
    pz_cost leap;    /* of the bound, above what is proved */
    uint64_t nodes;  /* distinct ones, in the last pass that was not dropped */
    uint64_t growth; /* against the one before */
    double seconds;
    uint64_t effort;
} pass_history;

static void learn(pass_history *history, const pz_pass *pass)
{
    uint64_t nodes = pass->expanded - pass->repeated;
    history->growth = history->nodes ? nodes / history->nodes : 1;
    if (pass->repeated > nodes || history->growth >= FAST_GROWTH)
        history->leap /= 2;
    else if (history->nodes >= SMALL_PASS && history->growth < SLOW_GROWTH)
        history->leap = 2 * (pass->least_refused - pass->floor);
    history->nodes = nodes;
}

static size_t count_tasks(const pass_history *history, const pz_cores *cores)
{
    if (cores->total == 1 ||
        history->seconds < (cores->spare > 0 ? SECONDS_WORTH_SHARING : SECONDS_WORTH_SPLITTING))
        return 0;
    size_t each = history->nodes / NODES_PER_TASK / cores->total;
    each = each < FEWEST_TASKS_PER_CORE ? FEWEST_TASKS_PER_CORE : each;
    return cores->total * (each < MOST_TASKS_PER_CORE ? each : MOST_TASKS_PER_CORE);
}

/* Tables change only between passes, so the next pass is counted as if it had been made. */
static bool review_patterns(pz_pass *pass, pass_history *history)
{
    pz_patterns *patterns = &pass->evaluator.patterns;
    const pz_database *before = patterns->database;
    uint64_t growth = history->growth < RUNAWAY_GROWTH ? history->growth : RUNAWAY_GROWTH;
    uint64_t effort = history->effort + history->nodes * growth * pass->method->effort_per_node;
    if (effort >= patterns->due && !pz_patterns_improve(patterns, effort))
        return false;
    if (patterns->database != before)
        history->nodes = history->leap = 0;
    return true;
}

static bool run_pass(pz_pass *pass, pass_history *history)
{
    const pz_result *result = pass->search->result;
    pz_cost room = (result->has_solution ? result->cost : pass->search->max_cost) - pass->floor;
    pass->bound = pass->floor + (history->leap < room ? history->leap : room);
    pass->node_cap = pass->bound > pass->floor ? RUNAWAY_GROWTH * history->nodes : UINT64_MAX;
    pass->tasks_wanted = count_tasks(history, pass->search->budget->cores);

    double started = pz_now();
    bool finished = pz_pass_run(pass);
    history->seconds = pz_now() - started;
    history->effort += pass->expanded * pass->method->effort_per_node;
    return finished;
}

static pz_status deepen(pz_pass *pass, pass_history *history)
{
    pz_search *search = pass->search;
    pass->floor = search->result->lower_bound;
    for (;;) {
        if (!review_patterns(pass, history) || !run_pass(pass, history))
            return pz_search_failure(search);
        if (pass->dropped) {
            history->leap /= FAST_GROWTH;
            continue;
        }
        if (pass->best_cost != PZ_NO_BOUND)
            return pz_search_solved_optimally(search, pass->best_cost);
        if (pass->least_refused == PZ_NO_BOUND)
            return PZ_STATUS_UNSOLVABLE;
        if (pass->least_refused > search->max_cost)
            return pz_search_too_costly(search);

        learn(history, pass);
        pass->floor = pass->least_refused;
        pz_search_prove(search, pass->floor);
        if (pz_search_should_yield(search))
            return PZ_STATUS_GAVE_UP;
    }
}

static pz_status run(pz_search *search)
{
    pz_pass pass;
    pass_history history = { 0 };
    pz_status status =
        pz_pass_open(&pass, search) ? deepen(&pass, &history) : pz_search_failure(search);
    pz_pass_close(&pass, history.effort);
    return status;
}

const pz_strategy pz_idastar_strategy = {
    .name = "idastar",
    .summary = "depth first under a rising bound; needs little memory",
    .heeds = PZ_NAMES("order", "in_place", PZ_EVALUATOR_KEYS),
    .run = run,
};
