/* Three searches take turns, in rounds that double in length, and share the best solution: a branch
 * and bound that is complete, beams that grow wider, and annealing. The turns are measured in work
 * and not in time, so a run that meets no limit always goes the same way. */
#include "search/maximise/maximise.h"

#include "search/maximise/branch_and_bound.h"
#include "search/maximise/incumbent.h"
#include "search/maximise/population.h"

#include <math.h>
#include <stdio.h>

enum {
    FIRST_WORK = 1 << 13,
    LEAST_PROOF_WORK = 1 << 16,
    LEAST_BEAM_WORK = 1 << 13,
    EARLY_WORK = 1 << 20,
    WIDENING = 4,
    /* With no proof to come and no limit to wait for, give up after so many rounds with no gain. */
    PATIENCE = 3
};

#define MOST_WORK (UINT64_C(1) << 33)

typedef struct maximising_plan {
    const char *name;
    bool proves, widens, anneals;
    bool settles; /* the best solution at a limit is its answer */
} maximising_plan;

static const maximising_plan plans[] = {
    { PZ_AUTO, .proves = true, .widens = true, .anneals = true },
    { "anytime", .proves = true, .widens = true, .anneals = true, .settles = true },
    { "bnb", .proves = true, .widens = true },
    { "beam", .settles = true },
};

typedef struct maximiser {
    const maximising_plan *plan;
    const pz_search_settings *settings;
    pz_budget *budget;
    pz_result *result;
    pz_objective core, searched;
    const pz_routing *routing; /* or NULL */

    pz_branch_and_bound *complete, *beam; /* NULL once they are over */
    size_t width;
    pz_population *populations;
    unsigned population_count;
    bool ran_out_of_memory;
    pz_score enough; /* the search ends at any score above this */

    /* Of the round. */
    uint64_t work;
    unsigned barren_rounds;
    bool is_last;
    pz_candidate incumbent;
    atomic_uint next_population;
    unsigned running_populations;
} maximiser;

static const maximising_plan *find_plan(const char *name)
{
    for (size_t i = 0; i < sizeof plans / sizeof plans[0]; i++)
        if (strcmp(plans[i].name, name) == 0)
            return &plans[i];
    return NULL;
}

static bool has_failed(const maximiser *self)
{
    return self->core.space.query.error->kind > PZ_ERROR_LIMIT;
}

static bool is_over(const maximiser *self)
{
    return pz_incumbent_is_proved(self->result) ||
           pz_incumbent(self->result).score > self->enough || has_failed(self) ||
           !pz_budget_poll(self->budget);
}

/* The other searches may go on in the memory that a branch and bound leaves. */
static void recover_memory(maximiser *self)
{
    if (self->budget->stop != PZ_STOP_MEMORY || has_failed(self))
        return;
    self->ran_out_of_memory = true;
    if (pz_budget_retry(self->budget))
        self->core.space.query.error->kind = PZ_ERROR_NONE;
}

/* Gives a branch and bound its turn, and frees it if it is then over. Returns whether it finished.
 */
static bool advance(maximiser *self, pz_branch_and_bound **search, uint64_t work)
{
    pz_result *result = self->result;
    pz_candidate best = { pz_incumbent(result).score };
    bool going = pz_branch_and_bound_run(*search, work, &best, &result->statistics);
    bool done = going && pz_branch_and_bound_is_done(*search);
    pz_score limit = pz_branch_and_bound_limit(*search);
    if (done || !going) {
        pz_branch_and_bound_free(*search);
        *search = NULL;
        recover_memory(self);
    }
    if (!has_failed(self) &&
        (!best.path.length || pz_incumbent_offer(result, &self->core, &self->searched.space, best)))
        pz_incumbent_bound(result, self->budget, limit);
    pz_path_free(&best.path);
    return done;
}

static void start_beam(maximiser *self, size_t width)
{
    self->width = width;
    self->beam = pz_branch_and_bound_new(&self->searched, width);
}

static void run_populations(void *context, unsigned member)
{
    maximiser *self = context;
    (void)member;
    for (unsigned i; (i = atomic_fetch_add(&self->next_population, 1)) < self->running_populations;)
        pz_population_run(&self->populations[i], &self->incumbent, self->work, self->is_last);
}

/* Each core that is free has a population of its own. */
static void anneal(maximiser *self)
{
    int spare = self->budget->cores->spare;
    unsigned cores = 1 + (unsigned)(spare > 0 ? spare : 0);
    self->running_populations = cores < self->population_count ? cores : self->population_count;
    self->incumbent = pz_incumbent(self->result);
    self->next_population = 0;
    if (self->running_populations > 1)
        pz_thread_pool_run(self->budget->cores, run_populations, self);
    else
        run_populations(self, 0);

    pz_population *best = self->populations;
    for (pz_population *each = best; each < self->populations + self->running_populations; each++) {
        self->result->statistics.expanded += each->annealing.trials;
        self->result->statistics.generated += each->annealing.trials;
        each->annealing.trials = 0;
        best = each->found.score > best->found.score ? each : best;
    }
    if (best->found.score > self->incumbent.score && !self->budget->refused)
        pz_incumbent_offer(self->result, &self->core, &self->core.space, best->found);
}

/* Whether a fifth of the time or of the nodes is gone. */
static bool is_pressed(const pz_budget *budget)
{
    return 5 * (pz_now() - budget->started) > budget->deadline - budget->started ||
           budget->nodes > budget->node_limit / 5;
}

/* A proof that comes at all usually comes soon, so it has the first rounds mostly to itself. Later
 * it gets more of the work the longer the best solution has stood. */
static uint64_t work_for_proof(const maximiser *self)
{
    if (!self->plan->anneals)
        return self->work;
    if (self->work <= EARLY_WORK)
        return self->plan->settles && is_pressed(self->budget) ? self->work
                                                               : LEAST_PROOF_WORK + 8 * self->work;
    unsigned most = self->plan->settles ? 2 : 6;
    return self->work / 16 << (self->barren_rounds < most ? self->barren_rounds : most);
}

/* Where the game helps with annealing, that does far more than a beam. */
static uint64_t work_for_beam(const maximiser *self)
{
    return LEAST_BEAM_WORK + self->work / (self->routing && self->plan->anneals ? 32 : 2);
}

static void play_round(maximiser *self)
{
    pz_score before = pz_incumbent(self->result).score;
    if (self->beam && !is_over(self) && advance(self, &self->beam, work_for_beam(self)) &&
        self->plan->widens && self->width < SIZE_MAX / WIDENING && !is_over(self))
        start_beam(self, self->width * WIDENING);
    if (self->complete && !is_over(self))
        advance(self, &self->complete, work_for_proof(self));
    if (self->plan->anneals && !is_over(self))
        anneal(self);
    if (self->budget->stop == PZ_STOP_MEMORY && self->complete) {
        pz_branch_and_bound_free(self->complete);
        self->complete = NULL;
        recover_memory(self);
    }
    self->barren_rounds = pz_incumbent(self->result).score > before ? 0 : self->barren_rounds + 1;
}

static bool has_work_left(const maximiser *self)
{
    bool has_limit = isfinite(self->budget->deadline) || self->settings->node_limit;
    return self->complete || (self->beam && !self->plan->widens) ||
           (self->plan->anneals && (has_limit || self->barren_rounds < PATIENCE));
}

static void play_rounds(maximiser *self)
{
    for (self->work = FIRST_WORK; !is_over(self) && has_work_left(self);) {
        double started = pz_now();
        play_round(self);
        /* One long cooling does more than a short one and a part of the next. */
        double now = pz_now();
        self->is_last = (self->plan->settles || !self->complete) &&
                        now + 5 * (now - started) > self->budget->deadline;
        self->work *= self->work < MOST_WORK ? 2 : 1;
    }
}

static bool start_populations(maximiser *self)
{
    self->routing = pz_space_extension(&self->core.space, PZ_EXT_ROUTE);
    unsigned count = self->budget->cores->total;
    self->populations = pz_budget_alloc(self->budget, count, sizeof *self->populations);
    while (self->populations && self->population_count < count) {
        unsigned index = self->population_count++;
        if (!pz_population_init(&self->populations[index], &self->core, self->routing, index))
            return false;
    }
    return self->populations;
}

static bool start_searches(maximiser *self)
{
    const pz_macro *rules = pz_extension_functions(self->core.space.extensions, PZ_EXT_MACRO);
    bool keeps_score = rules && pz_extension_find(rules->extensions, PZ_EXT_SCORE);
    pz_space macro;
    self->searched = self->core;
    if (keeps_score && self->settings->macro && pz_space_macro(&self->core.space, &macro))
        pz_objective_init(&self->searched, &macro, self->settings);
    if (self->core.space.query.error->kind != PZ_ERROR_NONE)
        return false;
    if (self->searched.space.shape.unsolvable) {
        pz_incumbent_bound(self->result, self->budget, PZ_NO_SCORE);
        return false;
    }

    start_beam(self, self->plan->widens ? 1 : (size_t)self->settings->beam_width);
    if (!self->beam)
        return false;
    pz_incumbent_bound(self->result, self->budget, pz_branch_and_bound_limit(self->beam));
    if (self->plan->proves)
        self->complete = pz_branch_and_bound_new(&self->searched, PZ_ANY_WIDTH);
    return !self->plan->anneals || start_populations(self);
}

static void search_for_best(maximiser *self, const pz_request *request)
{
    const pz_space *core = &self->core.space;
    bool starts_won = pz_objective_is_goal(&self->core, core->start);
    const pz_path *given = starts_won ? &(pz_path){ 0 } : request->start_from;
    if (given &&
        !pz_incumbent_offer(self->result, &self->core, core, (pz_candidate){ PZ_NO_SCORE, *given }))
        return;
    bool wants_first = self->plan->settles && self->settings->stop_at == PZ_STOP_AT_FIRST;
    self->enough = wants_first                    ? PZ_NO_SCORE
                   : given && request->proof_only ? self->result->score
                                                  : PZ_UNBOUNDED;
    if (starts_won || core->shape.unsolvable)
        pz_incumbent_bound(self->result, self->budget, PZ_NO_SCORE);
    else if (start_searches(self))
        play_rounds(self);

    pz_branch_and_bound_free(self->complete);
    pz_branch_and_bound_free(self->beam);
    for (unsigned i = 0; i < self->population_count; i++)
        pz_population_free(&self->populations[i]);
    pz_memory_free(self->populations);
}

static pz_status conclude(const maximiser *self)
{
    const pz_result *result = self->result;
    if (has_failed(self))
        return PZ_STATUS_ERROR;
    if (pz_incumbent_is_proved(result))
        return result->has_solution ? PZ_STATUS_SOLVED : PZ_STATUS_UNSOLVABLE;
    if (self->ran_out_of_memory)
        pz_budget_stop(self->budget, PZ_STOP_MEMORY);
    if (result->has_solution && self->plan->settles)
        return PZ_STATUS_SOLVED;
    return self->budget->stop == PZ_STOP_NONE ? PZ_STATUS_GAVE_UP : PZ_STATUS_LIMIT;
}

static bool check_request(const maximiser *self, pz_query query)
{
    const char *game = query.puzzle->setup->game->name;
    if (!self->plan)
        return pz_error_set(query.error, PZ_ERROR_INPUT,
                            "%s has a score to maximise, which %s cannot do; use auto, anytime, "
                            "bnb or beam",
                            game, self->settings->strategy);
    return self->settings->max_cost < 0 ||
           pz_error_set(query.error, PZ_ERROR_INPUT,
                        "search.max_cost has no meaning in %s, which has a score", game);
}

void pz_maximise(const pz_request *request, pz_search *search)
{
    pz_result *result = search->result;
    maximiser self = { find_plan(request->settings->strategy), request->settings, search->budget,
                       result, .core.space = request->space };
    pz_query query = request->space.query;
    search->budget->upper_bound = result->upper_bound = PZ_UNBOUNDED;
    search->budget->best_score = PZ_NO_SCORE;
    search->budget->maximises = result->maximised = true;
    if (!check_request(&self, query))
        return;
    if (pz_score_state(&request->space, request->space.start, &result->score) &&
        pz_objective_init(&self.core, &request->space, request->settings))
        search_for_best(&self, request);

    result->status = conclude(&self);
    result->optimal = result->status == PZ_STATUS_SOLVED && pz_incumbent_is_proved(result);
    result->has_solution &= result->status != PZ_STATUS_ERROR;
    if (result->status == PZ_STATUS_SOLVED || result->status == PZ_STATUS_UNSOLVABLE)
        query.error->kind = PZ_ERROR_NONE;
    if (strcmp(self.plan->name, PZ_AUTO) == 0) {
        result->strategy = "anytime";
        snprintf(result->why, sizeof result->why, "the game has a score");
    }
}

static const char *lacks(const pz_search *search)
{
    (void)search;
    return "the score extension";
}

/* A game with a score never comes this way: pz_solve gives it to pz_maximise. */
const pz_strategy pz_bnb_strategy = {
    .name = "bnb",
    .summary = "branch and bound, for the best score in a game that has one",
    .heeds = PZ_NAMES("dominance"),
    .lacks = lacks,
};
