#include "search/heuristics/payoff.h"

#include <time.h>

enum {
    FEWEST_NODES = 64, /* a milestone that took fewer says too little */
    DELAY = 16,        /* a milestone is put to the test at this many times its work */

    /* What a node of A* costs at least, in nodes of the blind search. */
    NODES_BY_LAYERS = 4,
    NODES_BY_PRIORITY = 2
};

#define FEWEST_SECONDS 0.002
#define TIME_SHARE 0.5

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
static bool blind_search_settles(const pz_payoff *self, const pz_search *search, pz_cost bound,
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
    settings.max_cost = (int64_t)bound - 1;
    pz_error error;
    pz_request request = { .space = search->space, .settings = &settings, .cost_only = true };
    request.space.query.budget = &budget;
    request.space.query.error = &error;

    pz_result result = { 0 };
    pz_search trial = pz_search_begin(&request, &result);
    trial.unpruned = search->unpruned;
    pz_status status = self->blind->run(&trial);
    pz_result_free(&result);
    return status == PZ_STATUS_SOLVED || status == PZ_STATUS_UNSOLVABLE ||
           budget.stop == PZ_STOP_COST;
}

static void note(pz_milestone *milestone, pz_cost bound, double work)
{
    *milestone = (pz_milestone){ bound, work, .due = DELAY * work };
}

/* Takes the milestone for its test, and leaves a pause before the next is noted. */
static pz_milestone take(pz_milestone *milestone)
{
    pz_milestone taken = *milestone;
    *milestone = (pz_milestone){ .due = 2 * taken.due };
    return taken;
}

static bool keeps_up_in_nodes(pz_payoff *self, const pz_search *search, double expanded)
{
    pz_cost bound = search->result->lower_bound;
    bool has_risen = bound > self->last_bound;
    self->last_bound = bound;
    if (expanded < self->by_nodes.due)
        return false;
    if (!self->by_nodes.bound) {
        if (has_risen)
            note(&self->by_nodes, bound, expanded);
        return false;
    }
    pz_milestone milestone = take(&self->by_nodes);
    uint64_t price = self->blind->counts_moves ? NODES_BY_LAYERS : NODES_BY_PRIORITY;
    return blind_search_settles(self, search, milestone.bound, 0, price * (uint64_t)milestone.work);
}

/* The bound of a strong heuristic may never rise, so the blind search has to get beyond it. What a
 * heuristic saves tends to grow with the depth, so it then has to overtake A* as it stands now. */
static bool overtakes_in_time(pz_payoff *self, const pz_search *search, uint64_t expanded)
{
    if (expanded < self->next_look)
        return false;
    self->next_look = 2 * expanded + 1;
    double now = self->clock(search);
    if (self->started == 0)
        self->started = now;
    double seconds = now - self->started;
    pz_cost beyond = search->result->lower_bound + 1;
    if (seconds < self->by_time.due)
        return false;
    if (!self->by_time.bound) {
        note(&self->by_time, beyond, seconds);
        return false;
    }
    pz_milestone milestone = take(&self->by_time);
    return blind_search_settles(self, search, milestone.bound, TIME_SHARE * milestone.work, 0) &&
           blind_search_settles(self, search, beyond, TIME_SHARE * seconds, 0);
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
    self->earlier = search->result->statistics.expanded;
    self->by_nodes.due = FEWEST_NODES;
    self->by_time.due = FEWEST_SECONDS;
}

bool pz_payoff_is_poor(pz_payoff *self, const pz_search *search)
{
    if (self->by_nodes.due == 0)
        start(self, search);
    uint64_t expanded = search->result->statistics.expanded - self->earlier;
    self->is_poor = self->is_poor || keeps_up_in_nodes(self, search, (double)expanded) ||
                    (clock_has_a_say(search) && overtakes_in_time(self, search, expanded));
    return self->is_poor;
}
