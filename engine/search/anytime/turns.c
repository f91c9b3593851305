#include "search/anytime/turns.h"

#include "search/anytime/worker.h"

#include <math.h>

enum { MOST_RUNNERS = 16 };

/* A search that is over sooner gains nothing from setting its level up again. */
#define SECONDS_ALONE 0.005

typedef pz_anytime_worker worker;

/* A thread that takes turns. Extensions are set up as they are needed, which only one thread may do
 * to a case, so each runner but the first has a copy of its own. */
typedef struct runner {
    struct turns *turns;
    unsigned number;
    pz_attempt attempt; /* aimed at its case */

    /* Not for the first. */
    pz_budget budget; /* for setting up */
    pz_error error;
    pthread_t thread;
    bool was_started, has_left;
} runner;

typedef struct turns {
    const pz_request *request;
    pz_result *best;
    pz_budget *budget;
    bool seeks_proof;
    double began;

    /* It guards the rest, `best` and the budget's progress. A runner holds it except in a turn. */
    pthread_mutex_t lock;
    pthread_cond_t turn_ended;
    bool is_settled; /* a method has proved the solution optimal, or that there is none */
    bool has_ended;
    bool may_hire;
    runner *runners;
    worker *workers;
    size_t runner_count, worker_count;
} turns;

static pz_space answering_to(pz_space space, pz_budget *budget)
{
    space.query.budget = budget;
    return space;
}

static bool copy_path(pz_path *copy, const pz_path *path, pz_budget *budget)
{
    copy->length = 0;
    for (size_t i = 0; i < path->length; i++)
        if (!pz_path_push(copy, path->moves[i], budget))
            return false;
    return true;
}

/* ---- The best solution ---- */

/* Takes the path, which is in the moves of `searched`, and keeps it if it is the best so far. */
static bool offer(runner *self, pz_path *path, const pz_space *searched, bool wins_ties)
{
    pz_result *best = self->turns->best;
    /* A solution that came at the last moment still counts. */
    pz_budget unlimited = pz_budget_unlimited(self->turns->budget->memory);
    pz_space from = answering_to(*searched, &unlimited),
             core = answering_to(self->attempt.core, &unlimited);
    pz_cost cost;
    if (!pz_path_replay(path, &from, &core, &cost))
        return false;
    if (cost > PZ_COST_MAX || (best->has_solution && cost >= best->cost + wins_ties))
        return true;
    pz_path worse = best->path;
    best->path = *path;
    *path = worse;
    pz_search_solved(&self->attempt.search, cost);
    self->turns->budget->best_cost = cost;
    return true;
}

/* Where the first of equal solutions is wanted, only the proof can name it. */
static bool needs_only_proof(const turns *all)
{
    return pz_result_meets_bound(all->best) && all->runners->attempt.search.first_path;
}

/* A solution that costs too much is still worth improving. */
static bool is_done(const turns *all)
{
    const pz_search *search = &all->runners->attempt.search;
    bool has_answer = all->best->has_solution && all->best->cost <= search->max_cost;
    return all->is_settled || (pz_result_meets_bound(all->best) && !needs_only_proof(all)) ||
           (has_answer && search->settings->stop_at == PZ_STOP_AT_FIRST);
}

/* ---- Choosing a worker ---- */

/* A method that resumes keeps what it has built on one runner's case. */
static bool may_run(const runner *self, const worker *one)
{
    return !one->is_busy && (!one->method->release || one->run.copy == self->number);
}

static bool is_wanted(const turns *all, const worker *one)
{
    return one->is_active && (one->method->proves ? all->seeks_proof : !needs_only_proof(all));
}

/* The one that will have had the least of its share after its turn, or NULL. */
static worker *choose_worker(runner *self)
{
    const turns *all = self->turns;
    unsigned phase = all->best->has_solution ? PZ_WORKER_IMPROVING : PZ_WORKER_FINDING;
    worker *chosen = NULL;
    double least = INFINITY;
    size_t wanted = 0;
    for (worker *one = all->workers; one < all->workers + all->worker_count; one++) {
        if (may_run(self, one) && one->phase != phase)
            pz_anytime_worker_enter_phase(one, &self->attempt.search, &self->attempt.core);
        wanted += is_wanted(all, one);
        if (!is_wanted(all, one) || !may_run(self, one))
            continue;
        double load = pz_anytime_worker_plan(one, all->budget->deadline);
        if (!chosen || load < least) {
            chosen = one;
            least = load;
        }
    }
    if (chosen && wanted == 1 && chosen->method->proves)
        chosen->run.effort = PZ_MOST_EFFORT;
    return chosen;
}

/* ---- A turn ---- */

/* Shows the progress of the turns as a part of the whole. */
static void report_progress(const pz_budget *turn, void *context)
{
    (void)turn;
    turns *all = context;
    pthread_mutex_lock(&all->lock);
    pz_budget seen = pz_budget_snapshot(all->budget);
    for (const worker *one = all->workers; one < all->workers + all->worker_count; one++) {
        seen.nodes += one->is_busy ? one->budget.nodes : 0;
        if (one->is_busy && one->budget.lower_bound > seen.lower_bound)
            seen.lower_bound = one->budget.lower_bound;
    }
    all->budget->on_progress(&seen, all->budget->progress_context);
    pthread_mutex_unlock(&all->lock);
}

/* A failure stops the turn's budget. */
static void begin_turn(runner *self, worker *one)
{
    turns *all = self->turns;
    one->is_busy = true;
    one->budget = pz_budget_share(all->budget, 1, 1);
    one->budget.on_progress = all->budget->on_progress ? report_progress : NULL;
    one->budget.progress_context = all;
    one->result = (pz_result){ 0 };

    pz_search *search = &one->run.search;
    if (!one->run.state)
        *search = self->attempt.search;
    search->budget = search->space.query.budget = &one->budget;
    search->result = &one->result;
    search->max_cost = one->method->proves ? search->max_cost : PZ_COST_MAX;
    one->run.core = answering_to(self->attempt.core, &one->budget);

    one->known = *all->best;
    one->known.path = (pz_path){ 0 };
    one->run.best = &one->known;
    if (all->best->has_solution)
        copy_path(&one->known.path, &all->best->path, &one->budget);
}

static void add_statistics(pz_statistics *total, const pz_statistics *part)
{
    total->expanded += part->expanded;
    total->generated += part->generated;
    total->stored = part->stored > total->stored ? part->stored : total->stored;
}

/* It may have run out of memory only because another method held so much. */
static void revive_proof(turns *all)
{
    for (worker *one = all->workers; one < all->workers + all->worker_count; one++)
        one->is_active |= one->method->proves;
}

/* Takes in what a turn has found. False if the whole search must stop. */
static bool take_findings(runner *self, worker *one, pz_status status)
{
    turns *all = self->turns;
    bool is_refuted = status == PZ_STATUS_UNSOLVABLE && all->best->has_solution;
    pz_search_prove(&all->runners->attempt.search,
                    is_refuted ? PZ_COST_MAX : one->result.lower_bound);

    bool is_optimal = one->result.optimal && one->method->proves;
    all->is_settled = is_optimal || status == PZ_STATUS_UNSOLVABLE;
    all->best->first = is_optimal && one->result.first;
    if ((status == PZ_STATUS_SOLVED || one->result.has_solution) &&
        !offer(self, &one->result.path, &one->run.search.space, is_optimal))
        return false;

    one->is_active = !one->run.is_spent && one->budget.stop != PZ_STOP_MEMORY;
    if (!one->is_active && one->run.state) {
        pz_anytime_worker_release(one);
        revive_proof(all);
    }
    return one->budget.stop != PZ_STOP_MEMORY || pz_budget_retry(&one->budget) ||
           pz_budget_stop(all->budget, PZ_STOP_MEMORY);
}

static bool end_turn(runner *self, worker *one, pz_status status, double seconds)
{
    turns *all = self->turns;
    pz_budget_merge(all->budget, &one->budget);
    add_statistics(&all->best->statistics, &one->result.statistics);
    bool going = status != PZ_STATUS_ERROR && !all->budget->refused;
    if (going)
        self->attempt.core.query.error->kind = PZ_ERROR_NONE;
    pz_cost before = all->best->cost;
    going = going && (is_done(all) || take_findings(self, one, status));
    pz_anytime_worker_charge(one, seconds, one->known.has_solution && all->best->cost < before);
    pz_result_free(&one->result);
    pz_result_free(&one->known);
    one->is_busy = false;
    pthread_cond_broadcast(&all->turn_ended);
    return going;
}

/* Cuts short what the other runners are doing. */
static void end_all_turns(turns *all)
{
    all->has_ended = true;
    for (worker *one = all->workers; one < all->workers + all->worker_count; one++)
        if (one->is_busy)
            pz_budget_stop(&one->budget, PZ_STOP_INTERRUPT);
    for (size_t i = 1; i < all->runner_count; i++)
        pz_budget_stop(&all->runners[i].budget, PZ_STOP_INTERRUPT);
    pthread_cond_broadcast(&all->turn_ended);
}

static bool goes_on(const turns *all)
{
    pz_budget *budget = all->budget;
    return !all->has_ended && !is_done(all) && pz_budget_poll(budget) &&
           (budget->nodes < budget->node_limit || pz_budget_stop(budget, PZ_STOP_NODES));
}

/* NULL if the search has ended, or has nothing for this runner to do. */
static worker *claim_turn(runner *self)
{
    const pz_error *error = self->attempt.core.query.error;
    if (!goes_on(self->turns)) {
        end_all_turns(self->turns);
        return NULL;
    }
    worker *chosen = error->kind ? NULL : choose_worker(self);
    if (!chosen || error->kind)
        return NULL;
    begin_turn(self, chosen);
    return chosen;
}

static void take_turn(runner *self, worker *one)
{
    double began = pz_now();
    pthread_mutex_unlock(&self->turns->lock);
    pz_status status = one->budget.stop ? PZ_STATUS_LIMIT : one->method->take_turn(&one->run);
    pthread_mutex_lock(&self->turns->lock);
    if (!end_turn(self, one, status, pz_now() - began))
        end_all_turns(self->turns);
}

/* ---- Runners ---- */

static void aim(runner *self, const pz_request *request)
{
    self->attempt = pz_attempt_begin(request, self->turns->best);
    self->attempt.search.cost_only = false;
    pz_attempt_select_macro(&self->attempt);
    if (request->settings->pruning)
        pz_search_prune(&self->attempt.search);
}

static void release_workers(const runner *self)
{
    const turns *all = self->turns;
    for (worker *one = all->workers; one < all->workers + all->worker_count; one++)
        if (one->method->release && one->run.copy == self->number) {
            pz_anytime_worker_release(one);
            one->phase = PZ_WORKER_UNSET;
            one->is_active = false;
        }
}

/* It leaves when it has nothing to do, or its core is wanted back. */
static void *help(void *argument)
{
    runner *self = argument;
    turns *all = self->turns;
    pz_request request = *all->request;
    const pz_case *original = request.space.query.puzzle;
    pz_case *copy = pz_case_from_origin(original->setup, &original->origin, &self->error);
    request.space.query = (pz_query){ copy, &self->budget, &self->error };
    request.heuristic_use = NULL;
    bool is_ready = copy && pz_case_prepare(request.space.query);
    if (is_ready) {
        request.space.level = copy->level;
        aim(self, &request);
    }

    pthread_mutex_lock(&all->lock);
    for (worker *one; is_ready && all->budget->cores->spare >= 0 && (one = claim_turn(self));)
        take_turn(self, one);
    all->may_hire &= is_ready && self->error.kind == PZ_ERROR_NONE;
    release_workers(self);
    self->has_left = true;
    pthread_cond_broadcast(&all->turn_ended);
    pthread_mutex_unlock(&all->lock);
    pz_case_free(copy);
    pz_cores_give(all->budget->cores);
    return NULL;
}

static bool has_work_to_spare(const turns *all)
{
    for (const worker *one = all->workers; one < all->workers + all->worker_count; one++)
        if (is_wanted(all, one) &&
            (one->method->has_copies || (!one->is_busy && !one->method->release)))
            return true;
    return false;
}

static void join(runner *helper)
{
    if (helper->was_started)
        pthread_join(helper->thread, NULL);
    helper->was_started = false;
}

/* Starts one more runner, if there is a core, work and memory for it. */
static void hire(turns *all)
{
    const pz_budget *budget = all->budget;
    runner *helper = all->runners + 1, *end = all->runners + all->runner_count;
    while (helper < end && helper->was_started && !helper->has_left)
        helper++;
    if (helper == end || !all->may_hire || pz_now() - all->began < SECONDS_ALONE ||
        pz_memory_available(budget->memory) < budget->memory->limit / 2 ||
        !has_work_to_spare(all) || !pz_cores_try_take(budget->cores))
        return;
    join(helper);
    *helper =
        (runner){ all, (unsigned)(helper - all->runners), .budget = pz_budget_share(budget, 1, 1) };
    helper->budget.on_progress = NULL;
    helper->was_started = budget->cores->start_thread(&helper->thread, help, helper);
    if (!helper->was_started)
        pz_cores_give(budget->cores);
}

static bool has_helpers(const turns *all)
{
    for (size_t i = 1; i < all->runner_count; i++)
        if (all->runners[i].was_started && !all->runners[i].has_left)
            return true;
    return false;
}

/* While only helpers have work, this thread lends its core to their searches. */
static void lead(turns *all)
{
    pz_error *error = all->request->space.query.error;
    pthread_mutex_lock(&all->lock);
    for (;;) {
        worker *one = claim_turn(all->runners);
        if (one) {
            hire(all);
            take_turn(all->runners, one);
        } else if (all->has_ended || error->kind || !has_helpers(all)) {
            break;
        } else {
            pz_cores_give(all->budget->cores);
            pthread_cond_wait(&all->turn_ended, &all->lock);
            pz_cores_take_back(all->budget->cores);
        }
    }
    end_all_turns(all);
    release_workers(all->runners);
    pthread_mutex_unlock(&all->lock);

    for (runner *helper = all->runners + 1; helper < all->runners + all->runner_count; helper++) {
        join(helper);
        if (helper->error.kind != PZ_ERROR_NONE && helper->error.kind != PZ_ERROR_LIMIT)
            *error = helper->error;
    }
}

/* Only one thread keeps a node limit exactly. */
static bool list_workers(turns *all)
{
    pz_budget *budget = all->budget;
    size_t threads = budget->node_limit == UINT64_MAX ? budget->cores->total : 1;
    all->runner_count = threads < MOST_RUNNERS ? threads : MOST_RUNNERS;
    size_t room = 0;
    for (size_t i = 0; i < PZ_ANYTIME_METHODS; i++)
        room += pz_anytime_methods[i].has_copies ? all->runner_count : 1;
    if (!(all->runners = pz_budget_alloc(budget, all->runner_count, sizeof(runner))) ||
        !(all->workers = pz_budget_alloc(budget, room, sizeof(worker))))
        return false;
    for (unsigned copy = 0; copy < all->runner_count; copy++)
        for (const pz_anytime_method *method = pz_anytime_methods;
             method < pz_anytime_methods + PZ_ANYTIME_METHODS; method++)
            if (copy == 0 || method->has_copies)
                all->workers[all->worker_count++] = (worker){ .method = method, .run.copy = copy };
    all->runners->turns = all;
    return true;
}

static bool take_given_solution(runner *self, const pz_path *given)
{
    pz_path copy = { 0 };
    bool taken = copy_path(&copy, given, self->turns->budget) &&
                 offer(self, &copy, &self->attempt.core, false);
    pz_path_free(&copy);
    return taken;
}

bool pz_anytime_take_turns(const pz_request *request, pz_result *result, bool seeks_proof)
{
    turns all = { .request = request,
                  .best = result,
                  .budget = request->space.query.budget,
                  .seeks_proof = seeks_proof,
                  .began = pz_now(),
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .turn_ended = PTHREAD_COND_INITIALIZER,
                  .may_hire = true };
    if (list_workers(&all)) {
        aim(all.runners, request);
        if (!request->start_from || take_given_solution(all.runners, request->start_from))
            lead(&all);
    }
    pz_memory_free(all.workers);
    pz_memory_free(all.runners);
    return all.is_settled;
}
