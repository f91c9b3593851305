/* The strategy `anytime`: several methods take turns, and share the best solution and the bound. */
#include "search/anytime/anytime.h"

#include "search/anytime/methods.h"
#include "search/heuristics/evaluator.h"
#include "search/strategies/auto.h"

#include <math.h>
#include <stdio.h>

/* Of the time limit, what `auto` gives up so as to have moves to show. */
#define RESERVED_SHARE 0.125
/* How many more shares of time a method gets for each unit of credit. */
#define BONUS 12
/* Of the time left, what a turn that must end to be of use may be expected to take. */
#define SAFE_SHARE 0.8
/* About how long a turn of a method that resumes should be. */
#define TURN_SECONDS 0.01
#define MAX_EFFORT ((uint64_t)1 << 56)

typedef struct worker {
    const pz_anytime_method *method;
    pz_method_run run;
    pz_budget budget;
    pz_result result;

    uint64_t effort;      /* for the next turn */
    double share;         /* of the time, before any credit */
    double seconds;       /* that it has had */
    double credit;        /* 1 for each turn that improved the solution, halved at each turn */
    double per_effort;    /* seconds, in the last turn */
    uint64_t last_effort; /* that a new turn must exceed to be of use */
    bool retired;
} worker;

typedef struct anytime {
    pz_search *search;
    const pz_space *core;
    bool seeks_proof;
    bool is_settled; /* a method has proved the solution optimal, or that there is none */
    worker workers[PZ_ANYTIME_METHODS];
} anytime;

static pz_space answering_to(pz_space space, pz_budget *budget)
{
    space.query.budget = budget;
    return space;
}

static void release(worker *one)
{
    if (one->run.state)
        one->method->release(one->run.state);
    one->run.state = NULL;
}

/* Shares the time out among the methods that are of use: at the start, and again once there is a
 * solution. */
static void reset_workers(anytime *self)
{
    for (size_t i = 0; i < PZ_ANYTIME_METHODS; i++) {
        worker *one = &self->workers[i];
        release(one);
        one->method = &pz_anytime_methods[i];
        one->run = (pz_method_run){ .search = *self->search,
                                    .core = *self->core,
                                    .best = self->search->result };
        one->effort = one->effort ? one->effort : one->method->first_effort;
        one->seconds = 0;
        one->share = self->search->result->has_solution ? one->method->improving_share
                                                        : one->method->finding_share;
        one->retired = one->share == 0 || (one->method->proves && !self->seeks_proof) ||
                       (one->method->suits && !one->method->suits(&one->run));
    }
}

/* Takes the path, which is in the moves of `searched`, and keeps it if it is the best so far. */
static bool offer(anytime *self, pz_path *path, const pz_space *searched, bool wins_ties)
{
    pz_result *best = self->search->result;
    /* A solution that came at the last moment still counts. */
    pz_budget unlimited = pz_budget_unlimited(self->search->budget->memory);
    pz_space from = answering_to(*searched, &unlimited),
             core = answering_to(*self->core, &unlimited);
    pz_cost cost;
    if (!pz_path_replay(path, &from, &core, &cost))
        return false;
    if (cost > PZ_COST_MAX || (best->has_solution && cost >= best->cost + wins_ties))
        return true;
    pz_path worse = best->path;
    best->path = *path;
    *path = worse;
    pz_search_solved(self->search, cost);
    self->search->budget->best_cost = cost;
    return true;
}

static bool meets_bound(const pz_result *result)
{
    return result->has_solution && result->lower_bound >= result->cost;
}

/* Where the first of equal solutions is wanted, only the proof can name it. */
static bool needs_only_proof(const anytime *self)
{
    return meets_bound(self->search->result) && self->search->first_path;
}

/* A solution that costs too much is still worth improving. */
static bool has_answer(const anytime *self)
{
    const pz_result *best = self->search->result;
    return best->has_solution && best->cost <= self->search->max_cost;
}

static bool is_done(const anytime *self)
{
    const pz_result *best = self->search->result;
    return self->is_settled || (meets_bound(best) && !needs_only_proof(self)) ||
           (has_answer(self) && self->search->settings->stop_at == PZ_STOP_AT_FIRST);
}

/* A method that starts afresh gains only from a turn that is larger than its last, and ends in
 * time. So the last turn that fits takes all the time there is. The proof gains from any turn,
 * since its bound rises as it goes. 0 if no turn would do. */
static uint64_t useful_effort(const anytime *self, const worker *one)
{
    const pz_anytime_method *method = one->method;
    double seconds = (self->search->budget->deadline - pz_now()) * SAFE_SHARE;
    double two_turns = one->per_effort * (double)one->effort * (1 + method->growth);
    if (method->release || method->proves || two_turns <= seconds)
        return one->effort;
    uint64_t fitting = seconds > 0 ? (uint64_t)(seconds / one->per_effort) : 0;
    return fitting > one->last_effort + one->last_effort / 4 ? fitting : 0;
}

static double share_of(const worker *one)
{
    return one->share * (1 + BONUS * one->credit);
}

/* The method that will have had the least of its share after its turn, or NULL. */
static worker *choose_worker(anytime *self)
{
    worker *chosen = NULL;
    double least = INFINITY;
    size_t active = 0;
    for (worker *one = self->workers; one < self->workers + PZ_ANYTIME_METHODS; one++) {
        if (one->retired || (needs_only_proof(self) && !one->method->proves))
            continue;
        active++;
        uint64_t effort = useful_effort(self, one);
        one->run.effort = effort ? effort : one->effort;
        double load = (one->seconds + one->per_effort * (double)effort) / share_of(one);
        if (!chosen || (effort && load < least)) {
            chosen = one;
            least = effort ? load : INFINITY;
        }
    }
    if (active == 1 && chosen->method->proves)
        chosen->run.effort = MAX_EFFORT;
    return chosen;
}

/* Shows a turn's progress as a part of the whole. */
static void report_progress(const pz_budget *turn, void *context)
{
    const pz_budget *whole = context;
    pz_budget seen = pz_budget_snapshot(whole);
    seen.nodes += turn->nodes;
    if (turn->lower_bound > seen.lower_bound)
        seen.lower_bound = turn->lower_bound;
    whole->on_progress(&seen, whole->progress_context);
}

static void begin_turn(anytime *self, worker *one)
{
    pz_budget *whole = self->search->budget;
    one->budget = pz_budget_share(whole, 1, 1);
    if (whole->on_progress) {
        one->budget.on_progress = report_progress;
        one->budget.progress_context = whole;
    }
    one->result = (pz_result){ 0 };
    pz_search *search = &one->run.search;
    search->budget = &one->budget;
    search->result = &one->result;
    search->max_cost = one->method->proves ? self->search->max_cost : PZ_COST_MAX;
    search->space =
        answering_to(one->run.state ? search->space : self->search->space, &one->budget);
    one->run.core = answering_to(*self->core, &one->budget);
}

static void add_statistics(pz_statistics *total, const pz_statistics *part)
{
    total->expanded += part->expanded;
    total->generated += part->generated;
    total->stored = part->stored > total->stored ? part->stored : total->stored;
}

/* It may have run out of memory only because another method held so much. */
static void revive_proof(anytime *self)
{
    for (size_t i = 0; i < PZ_ANYTIME_METHODS; i++)
        if (self->workers[i].method->proves)
            self->workers[i].retired = !self->seeks_proof;
}

/* Takes in what a turn has found. False if the whole search must stop. */
static bool end_turn(anytime *self, worker *one, pz_status status)
{
    pz_search *search = self->search;
    pz_budget_merge(search->budget, &one->budget);
    add_statistics(&search->result->statistics, &one->result.statistics);
    if (status == PZ_STATUS_ERROR || search->budget->refused)
        return false;
    self->core->query.error->kind = PZ_ERROR_NONE;
    bool is_refuted = status == PZ_STATUS_UNSOLVABLE && search->result->has_solution;
    pz_search_prove(search, is_refuted ? PZ_COST_MAX : one->result.lower_bound);

    bool is_optimal = one->result.optimal && one->method->proves;
    self->is_settled = is_optimal || status == PZ_STATUS_UNSOLVABLE;
    search->result->first = is_optimal && one->result.first;
    if ((status == PZ_STATUS_SOLVED || one->result.has_solution) &&
        !offer(self, &one->result.path, &one->run.search.space, is_optimal))
        return false;

    one->retired = one->run.is_spent || one->budget.stop == PZ_STOP_MEMORY;
    if (one->retired && one->run.state) {
        release(one);
        revive_proof(self);
    }
    return one->budget.stop != PZ_STOP_MEMORY || pz_budget_retry(&one->budget) ||
           pz_budget_stop(search->budget, PZ_STOP_MEMORY);
}

static void charge(worker *one, double seconds, bool improved)
{
    one->seconds += seconds;
    one->credit = one->credit / 2 + improved;
    one->per_effort = seconds / (double)one->run.effort;
    one->effort = one->run.effort;
    one->last_effort = improved && one->method->repeats ? 0 : one->effort;
    if (one->method->release)
        one->effort = seconds < TURN_SECONDS ? one->effort * 2 : one->effort / 2 + 1;
    else if (one->effort < MAX_EFFORT / one->method->growth && !(improved && one->method->repeats))
        one->effort *= one->method->growth;
}

static bool take_turn(anytime *self, worker *one)
{
    const pz_result *best = self->search->result;
    bool had_solution = best->has_solution;
    pz_cost cost_before = best->cost;
    double began = pz_now();

    begin_turn(self, one);
    bool going = end_turn(self, one, one->method->take_turn(&one->run));
    pz_result_free(&one->result);
    charge(one, pz_now() - began, had_solution && best->cost < cost_before);
    if (going && best->has_solution && !had_solution && !is_done(self))
        reset_workers(self);
    return going;
}

static bool has_budget_left(pz_budget *budget)
{
    return pz_budget_poll(budget) &&
           (budget->nodes < budget->node_limit || pz_budget_stop(budget, PZ_STOP_NODES));
}

static void take_turns(anytime *self)
{
    pz_budget *budget = self->search->budget;
    const pz_error *error = self->core->query.error;
    reset_workers(self);
    while (!is_done(self) && error->kind == PZ_ERROR_NONE && has_budget_left(budget)) {
        worker *next = choose_worker(self);
        if (!next || !take_turn(self, next))
            break;
    }
    for (size_t i = 0; i < PZ_ANYTIME_METHODS; i++)
        release(&self->workers[i]);
}

static bool take_given_solution(anytime *self, const pz_path *given)
{
    pz_path copy = { 0 };
    bool taken = true;
    for (size_t i = 0; taken && i < given->length; i++)
        taken = pz_path_push(&copy, given->moves[i], self->search->budget);
    taken = taken && offer(self, &copy, self->core, false);
    pz_path_free(&copy);
    return taken;
}

static pz_status conclude(const anytime *self)
{
    pz_search *search = self->search;
    pz_result *result = search->result;
    if (pz_search_failure(search) == PZ_STATUS_ERROR ||
        (result->has_solution && !pz_search_check_bound(search))) {
        result->has_solution = false;
        return PZ_STATUS_ERROR;
    }
    result->has_solution = has_answer(self);
    if (result->has_solution) {
        search->space.query.error->kind = PZ_ERROR_NONE;
        return PZ_STATUS_SOLVED;
    }
    if (self->is_settled)
        return PZ_STATUS_UNSOLVABLE;
    pz_budget_stop(search->budget, PZ_STOP_MEMORY); /* nothing else retires every method */
    return PZ_STATUS_LIMIT;
}

/* Goes on from the solution and the bound that the result has already, if any. */
static void run_methods(const pz_request *request, pz_result *result, bool seeks_proof)
{
    pz_attempt attempt = pz_attempt_begin(request, result);
    pz_search *search = &attempt.search;
    anytime self = { .search = search, .core = &attempt.core, .seeks_proof = seeks_proof };
    search->cost_only = false;
    pz_attempt_select_macro(&attempt);
    if (search->settings->pruning)
        pz_search_prune(search);
    if (!request->start_from || take_given_solution(&self, request->start_from))
        take_turns(&self);

    result->status = conclude(&self);
    result->optimal = result->status == PZ_STATUS_SOLVED && meets_bound(result);
    if (!result->has_solution)
        pz_path_free(&result->path);
}

static void run_with_proof(const pz_request *request, pz_result *result)
{
    run_methods(request, result, true);
}

const pz_strategy pz_anytime_strategy = {
    .name = "anytime",
    .summary = "a solution soon, then better ones, then a proof if time allows",
    .satisficing = true,
    .heeds = PZ_KEYS("stop_at", "store", "order", "dominance", "in_place", PZ_EVALUATOR_KEYS),
    .run_others = run_with_proof,
};

/* The proof has failed, for the reason in the budget. That stays the outcome, unless a solution
 * turns up that meets the bound. */
static void use_reserve(const pz_request *request, const pz_search *failed)
{
    pz_result *result = failed->result;
    pz_budget *budget = failed->budget;
    pz_stop reason = atomic_exchange(&budget->stop, PZ_STOP_NONE);
    run_methods(request, result, false);
    if (result->status == PZ_STATUS_ERROR)
        return;
    if (result->status == PZ_STATUS_UNSOLVABLE || (result->optimal && !failed->first_path)) {
        snprintf(result->why, sizeof result->why, "%s stopped at a limit", result->strategy);
        result->strategy = pz_anytime_strategy.name;
        return;
    }
    result->status = PZ_STATUS_LIMIT;
    result->optimal = false;
    if (budget->stop != PZ_STOP_INTERRUPT)
        budget->stop = reason;
}

/* A search that saves checkpoints is meant to be resumed, and gets all of its time. */
void pz_auto_run_then_anytime(const pz_request *request, pz_attempt *attempt)
{
    pz_budget *budget = attempt->search.budget;
    double deadline = budget->deadline;
    bool has_reserve =
        !request->proof_only && isfinite(deadline) && !*request->settings->checkpoint;
    if (has_reserve)
        budget->deadline -= (deadline - pz_now()) * RESERVED_SHARE;
    pz_auto_run(attempt);
    budget->deadline = deadline;

    bool is_crowded = budget->memory_is_shared && *budget->memory_is_shared;
    if (has_reserve && attempt->search.result->status == PZ_STATUS_LIMIT &&
        (budget->stop == PZ_STOP_TIME || (budget->stop == PZ_STOP_MEMORY && !is_crowded)))
        use_reserve(request, &attempt->search);
}
