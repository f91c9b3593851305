#include "search/heuristics/payoff.h"

#include <time.h>

enum {
    FEWEST_NODES = 64, /* a milestone that took fewer says too little */
    DELAY = 16,        /* a milestone is put to the test at this many times its work */
    TIME_STEP = 4, /* from one milestone in time to the next, so that two steps make the delay */

    /* What a node of A* costs at least, in nodes of the blind search. */
    NODES_BY_LAYERS = 4,
    NODES_BY_PRIORITY = 2,
    FAR_QUICKER = 50 /* and what it costs if its heuristic is suspiciously slow */
};

#define FEWEST_SECONDS 0.002

/* The time that the blind search gets, as a share of what A* took. */
#define SHORT_TRIAL 0.5
#define LONG_TRIAL 0.25

/* Unlike the wall clock, this stands still while other work has the core. It takes a system call,
 * which a short search is spared. */
static double thread_seconds(const pz_search *search)
{
    if (pz_now() - search->budget->started < FEWEST_SECONDS / 2)
        return 0;
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Whether it finds a solution below `bound`, or proves that there is none. On one thread, where a
 * node limit is exact. A limit of 0 is none. Whatever goes wrong means no, and is not the main
 * search's concern. */
static bool blind_search_settles(pz_payoff *self, const pz_search *search, pz_cost bound,
                                 double seconds, uint64_t nodes)
{
    pz_cores alone;
    pz_cores_init(&alone, 1, NULL);
    pz_budget budget = pz_budget_share(search->budget, 1, 1);
    budget.cores = &alone;
    budget.on_progress = NULL;
    budget.node_limit = nodes ? nodes : UINT64_MAX;
    if (seconds > 0 && pz_now() + seconds < budget.deadline)
        budget.deadline = pz_now() + seconds;

    pz_search_settings settings = *search->settings;
    settings.checkpoint = "";
    settings.max_cost = (int64_t)(bound - 1);
    pz_error error;
    pz_request request = { .space = search->space, .settings = &settings, .cost_only = true };
    request.space.query.budget = &budget;
    request.space.query.error = &error;

    pz_result result = { 0 };
    pz_search trial = pz_search_begin(&request, &result);
    trial.unpruned = search->unpruned;
    pz_status status = self->blind->run(&trial);
    self->trial_nodes = result.statistics.expanded;
    pz_result_free(&result);
    return status == PZ_STATUS_SOLVED || status == PZ_STATUS_UNSOLVABLE ||
           budget.stop == PZ_STOP_COST;
}

static bool keeps_up_in_nodes(pz_payoff *self, const pz_search *search, uint64_t expanded)
{
    pz_cost bound = search->result->lower_bound;
    bool has_risen = bound > self->nodes.last_bound;
    self->nodes.last_bound = bound;
    if (expanded < self->nodes.due)
        return false;
    if (self->nodes.bound) {
        uint64_t price = self->blind->counts_moves ? NODES_BY_LAYERS : NODES_BY_PRIORITY;
        if (blind_search_settles(self, search, self->nodes.bound, 0, price * self->nodes.expanded))
            return true;
        self->nodes.bound = 0;
        self->nodes.due *= 2;
    } else if (has_risen) {
        self->nodes.bound = bound;
        self->nodes.expanded = expanded;
        self->nodes.due = DELAY * expanded;
    }
    return false;
}

/* The long trial is costly, so it needs a reason: the blind search has won the short one, or has
 * shown that it expands very many nodes in the time that A* takes for one. */
static bool wins_trials(pz_payoff *self, const pz_search *search, struct pz_milestone old,
                        struct pz_milestone now, uint64_t expanded)
{
    double allowed = SHORT_TRIAL * old.seconds;
    bool is_worth_trying =
        blind_search_settles(self, search, old.bound, allowed, 0) ||
        (double)self->trial_nodes / allowed >= FAR_QUICKER * (double)expanded / now.seconds;
    return is_worth_trying &&
           blind_search_settles(self, search, now.bound, LONG_TRIAL * now.seconds, 0);
}

/* The bound of a strong heuristic may never rise, so the blind search has to get beyond it. What a
 * heuristic saves tends to grow with the depth, so only the present bound decides. */
static bool overtakes_in_time(pz_payoff *self, const pz_search *search, uint64_t expanded)
{
    if (expanded < self->time.next_look)
        return false;
    self->time.next_look = expanded + expanded / 4 + 1;
    double clock = self->clock(search);
    if (self->time.started == 0)
        self->time.started = clock;
    struct pz_milestone now = { search->result->lower_bound + 1, clock - self->time.started };
    if (now.seconds < self->time.due)
        return false;

    struct pz_milestone oldest = self->time.older;
    self->time.older = self->time.newer;
    self->time.newer = now;
    self->time.due = TIME_STEP * now.seconds;
    return oldest.bound && wins_trials(self, search, oldest, now, expanded);
}

/* Under `tables = own` a run must repeat, and under `ties = first` its path must. With free moves,
 * strategies may differ on which path is first. */
static bool clock_has_a_say(const pz_search *search)
{
    return !search->own_tables && (search->cost_only || !search->first_path ||
                                   search->space.shape.costs != PZ_COSTS_SOME_FREE);
}

static void start(pz_payoff *self, const pz_search *search)
{
    if (!self->clock)
        self->clock = thread_seconds;
    self->nodes.earlier = search->result->statistics.expanded;
    self->nodes.due = FEWEST_NODES;
    self->time.due = FEWEST_SECONDS;
}

bool pz_payoff_is_poor(pz_payoff *self, const pz_search *search)
{
    if (self->nodes.due == 0)
        start(self, search);
    uint64_t expanded = search->result->statistics.expanded - self->nodes.earlier;
    self->is_poor = self->is_poor || keeps_up_in_nodes(self, search, expanded) ||
                    (clock_has_a_say(search) && overtakes_in_time(self, search, expanded));
    return self->is_poor;
}
