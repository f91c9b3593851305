#include "search/declared/portfolio.h"

#include "search/declared/instance.h"

#include <puzzle/bits.h>

enum {
    FIRST_SHARE = 8,
    LAST_SHARE = 64,
    HOPELESS_SHARE = 512,
    WINNING_MARGIN = 2,

    /* Work is put on a scale of two steps for each doubling. */
    SCALE_STEPS = 2 * 64 + 2,
    HINDSIGHT = 6,
    FORESIGHT = 2,

    /* In rough nanoseconds, for each state of derive_after. */
    SHORTEST_TURN = 2,
    FIRST_TRIAL = 500,

    LONGEST_TURN = 1000000,

    /* The invariants are derived once one case, or all, have taken so many times their price. */
    CASE_PATIENCE = 8,
    RUN_PATIENCE = 100
};

typedef struct method_run {
    pz_run run;
    pz_cost bounds[SCALE_STEPS]; /* the first that it had at each step of work, or 0 */
    bool is_out;                 /* it ran out of memory */
} method_run;

/* One case. */
typedef struct portfolio_run {
    pz_portfolio *portfolio;
    pz_instance instance;
    method_run by_method[PZ_METHOD_END];
    uint64_t work;
    bool has_checked_invariants;
    pz_method_choice leader, challenger; /* as last seen */
    uint64_t portfolio_work;
} portfolio_run;

const pz_task_method *pz_method_of(pz_method_choice choice)
{
    static const pz_task_method *const methods[PZ_METHOD_END] = {
        [PZ_METHOD_GAPS] = &pz_gap_method,
        [PZ_METHOD_DFS] = &pz_dfs_method,
        [PZ_METHOD_IDASTAR] = &pz_idastar_method,
        [PZ_METHOD_ASTAR] = &pz_astar_method,
        [PZ_METHOD_BIDIRECTIONAL] = &pz_bidirectional_method,
    };
    return methods[choice];
}

pz_portfolio *pz_portfolio_new(const pz_task *task, const pz_switches *switches,
                               const uint64_t *state)
{
    pz_portfolio *portfolio = pz_memory_alloc(task->arena.memory, 1, sizeof *portfolio);
    pz_derivation *derivation = portfolio ? pz_derivation_new(task, switches, state) : NULL;
    if (!derivation) {
        pz_memory_free(portfolio);
        return NULL;
    }
    portfolio->shared.derivation = derivation;
    pz_perimeter_init(&portfolio->shared.perimeter, derivation);
    pz_regions_init(&portfolio->shared.regions, derivation->task, &derivation->orbits,
                    switches->regions && !derivation->walks.task);
    if (switches->after == 0)
        portfolio->shared.perimeter.credit = portfolio->shared.perimeter.price;
    pthread_mutex_init(&portfolio->lock, NULL);
    portfolio->leader = switches->method    ? (pz_method_choice)switches->method
                        : derivation->gaps  ? PZ_METHOD_GAPS
                        : derivation->tours ? PZ_METHOD_ASTAR
                                            : PZ_METHOD_BIDIRECTIONAL;
    uint64_t first_trial = switches->method ? UINT64_MAX : FIRST_TRIAL * (uint64_t)switches->after;
    for (size_t i = 0; i < PZ_METHOD_END; i++)
        portfolio->records[i] =
            (pz_method_record){ .next_trial = first_trial, .share = FIRST_SHARE };
    return portfolio;
}

void pz_portfolio_free(pz_portfolio *portfolio)
{
    if (!portfolio)
        return;
    pz_failures_free(portfolio->shared.failures);
    pz_regions_free(&portfolio->shared.regions);
    pz_perimeter_free(&portfolio->shared.perimeter);
    pz_derivation_free(portfolio->shared.derivation);
    pthread_mutex_destroy(&portfolio->lock);
    pz_memory_free(portfolio);
}

static void grant(portfolio_run *self, pz_method_choice choice, uint64_t work)
{
    if (pz_method_of(choice)->grant)
        pz_method_of(choice)->grant(&self->instance, (int64_t)work);
}

static unsigned scale_of(uint64_t work)
{
    unsigned bits = pz_bits_for(work);
    return 2 * bits + (bits > 1 && work >> (bits - 2) & 1);
}

/* The functions from here to `account` are called with the lock held. */

static void open_trial(portfolio_run *self)
{
    pz_portfolio *portfolio = self->portfolio;
    for (pz_method_choice choice = PZ_METHOD_AUTO + 1; choice < PZ_METHOD_END; choice++) {
        pz_method_record *record = &portfolio->records[choice];
        if (choice == portfolio->leader || portfolio->work < record->next_trial)
            continue;
        uint64_t allowance = portfolio->work / record->share + 1;
        record->next_trial = 2 * portfolio->work + 1;
        portfolio->trial = (pz_trial){ choice, (int64_t)allowance / 2 + 1 };
        grant(self, choice, allowance / (uint64_t)pz_instance_leverage(&self->instance));
        return;
    }
}

/* The winner of a short trial gets a full one at once, as a short one may be won by luck. */
static void close_trial(pz_portfolio *portfolio)
{
    const pz_trial *trial = &portfolio->trial;
    pz_method_record *record = &portfolio->records[trial->challenger];
    bool has_won = trial->won > WINNING_MARGIN * trial->lost;
    if (has_won && record->share > FIRST_SHARE) {
        *record = (pz_method_record){ record->work, record->cases_finished, 0, FIRST_SHARE };
    } else if (has_won) {
        portfolio->records[portfolio->leader].next_trial = 2 * portfolio->work;
        portfolio->leader = trial->challenger;
    } else if (trial->won == 0 && trial->is_far_behind && record->share < HOPELESS_SHARE) {
        record->share *= 4;
    } else if (trial->lost > 0 && record->share < LAST_SHARE) {
        record->share *= 2;
    }
    portfolio->trial = (pz_trial){ 0 };
}

/* The bound that a method will have proved at `horizon`, if each doubling of its work goes on to
 * gain as much as the last few did. */
static double forecast(const method_run *method, unsigned horizon)
{
    unsigned now = scale_of(method->run.work), then = now > HINDSIGHT ? now - HINDSIGHT : 0;
    while (then < now && method->bounds[then] == 0)
        then++;
    double bound = (double)method->run.bound;
    return then == now ? bound
                       : bound + (bound - (double)method->bounds[then]) / (now - then + 1) *
                                     ((double)horizon - now);
}

static bool challenger_is_ahead(const portfolio_run *self)
{
    const method_run *leader = &self->by_method[self->leader];
    unsigned horizon = scale_of(leader->run.work) + FORESIGHT;
    return forecast(&self->by_method[self->challenger], horizon) > forecast(leader, horizon);
}

static void judge_turn(portfolio_run *self, pz_method_choice ran, uint64_t work,
                       pz_run_status progress)
{
    pz_trial *trial = &self->portfolio->trial;
    uint64_t compared = self->by_method[self->challenger].run.work;
    bool finished = progress == PZ_FOUND || progress == PZ_REFUTED;
    if (self->by_method[self->leader].run.work > 0)
        trial->is_far_behind = 2 * self->by_method[self->challenger].run.bound <
                               self->by_method[self->leader].run.bound;
    trial->work_left -= ran == self->challenger ? (int64_t)work : 0;
    if (finished)
        *(ran == self->challenger ? &trial->won : &trial->lost) += compared;
    else if (trial->work_left <= 0 && trial->won + trial->lost < compared)
        *(challenger_is_ahead(self) ? &trial->won : &trial->lost) += compared;
    if (trial->work_left <= 0)
        close_trial(self->portfolio);
}

/* Books a turn of method `ran`, which may be none, and learns who is to run next. */
static void account(portfolio_run *self, pz_method_choice ran, uint64_t work,
                    pz_run_status progress)
{
    pz_portfolio *portfolio = self->portfolio;
    pthread_mutex_lock(&portfolio->lock);
    portfolio->work += work;
    portfolio->records[ran].work += work;
    portfolio->records[ran].cases_finished += progress == PZ_FOUND || progress == PZ_REFUTED;
    if (ran && self->challenger && self->challenger == portfolio->trial.challenger)
        judge_turn(self, ran, work, progress);
    /* Under a grading the cost is known, so there is no bound to race for. */
    if (!portfolio->trial.challenger && portfolio->leader != PZ_METHOD_DFS)
        open_trial(self);
    self->leader = portfolio->leader;
    self->challenger = portfolio->trial.challenger;
    self->portfolio_work = portfolio->work;
    pthread_mutex_unlock(&portfolio->lock);
}

static bool can_run(portfolio_run *self, pz_method_choice choice)
{
    const method_run *each = &self->by_method[choice];
    return !each->is_out && (each->run.state || pz_method_of(choice)->is_ready(&self->instance));
}

static void withdraw_challenger(portfolio_run *self)
{
    pthread_mutex_lock(&self->portfolio->lock);
    if (self->portfolio->trial.challenger == self->challenger)
        close_trial(self->portfolio);
    pthread_mutex_unlock(&self->portfolio->lock);
    self->challenger = PZ_METHOD_AUTO;
}

/* In a trial, whichever of the two has done less on this case. None if all are out of memory. */
static pz_method_choice next_to_run(portfolio_run *self)
{
    for (pz_method_choice stand_in = PZ_METHOD_END; !can_run(self, self->leader);)
        if ((self->leader = --stand_in) == PZ_METHOD_AUTO)
            return PZ_METHOD_AUTO;
    if (self->challenger && (self->challenger == self->leader || !can_run(self, self->challenger)))
        withdraw_challenger(self);
    return self->challenger && self->by_method[self->challenger].run.work <=
                                   self->by_method[self->leader].run.work
               ? self->challenger
               : self->leader;
}

static void retire(portfolio_run *self, pz_method_choice choice)
{
    pz_run *run = &self->by_method[choice].run;
    if (run->state)
        pz_method_of(choice)->end(run);
    pz_memory_free(run->state);
    run->state = NULL;
    self->by_method[choice].is_out = true;
}

static pz_run_status take_turn(portfolio_run *self, pz_method_choice choice)
{
    const pz_task_method *method = pz_method_of(choice);
    pz_run *run = &self->by_method[choice].run;
    uint64_t before = run->work,
             shortest = SHORTEST_TURN * (uint64_t)self->instance.derivation->switches.after + 1;
    uint64_t turn = shortest + before / (self->challenger ? 8 : 2);
    pz_run_status progress = PZ_STOPPED;
    run->instance = &self->instance;
    if (run->state ||
        ((run->state = pz_budget_alloc(self->instance.search->budget, 1, method->state_size)) &&
         method->begin(run)))
        progress = method->advance(run, run->work + (turn < LONGEST_TURN ? turn : LONGEST_TURN));
    pz_cost *bound = &self->by_method[choice].bounds[scale_of(run->work)];
    *bound = *bound ? *bound : run->bound;
    self->work += run->work - before;
    if (choice == self->leader)
        grant(self, choice, run->work - before);
    /* The first pattern databases are small, and show whether any are of use. */
    if (!self->instance.derivation->databases)
        pz_instance_grant_databases(&self->instance, (int64_t)(run->work - before));
    account(self, choice, run->work - before, progress);
    return progress;
}

static bool invariants_are_due(const portfolio_run *self)
{
    const pz_switches *switches = &self->instance.derivation->switches;
    uint64_t price = self->instance.derivation->invariants_price;
    return switches->invariants && (switches->after == 0 || self->work / CASE_PATIENCE > price ||
                                    self->portfolio_work / RUN_PATIENCE > price);
}

/* A grading, once it is found, makes dfs the leader. */
static bool is_refuted_by_invariants(portfolio_run *self)
{
    pz_instance *instance = &self->instance;
    pz_derivation *derivation = instance->shared->derivation;
    if (self->has_checked_invariants)
        return false;
    if (!derivation->invariants && invariants_are_due(self)) {
        pz_derivation_find_invariants(derivation, instance->roots.items, instance->search->budget);
        pthread_mutex_lock(&self->portfolio->lock);
        if (!derivation->switches.method && pz_dfs_method.is_ready(instance)) {
            self->leader = self->portfolio->leader = PZ_METHOD_DFS;
            self->portfolio->trial = (pz_trial){ 0 };
            self->challenger = PZ_METHOD_AUTO;
        }
        pthread_mutex_unlock(&self->portfolio->lock);
    }
    if (!derivation->invariants ||
        (self->work < derivation->invariants->work && derivation->switches.after > 0))
        return false;
    self->has_checked_invariants = true;
    for (size_t i = 0; i < instance->root_costs.count; i++)
        if (!pz_invariants_refute(derivation->invariants,
                                  instance->roots.items + i * instance->task->words))
            return false;
    instance->savings[PZ_SAVED_BY_INVARIANTS]++;
    return true;
}

/* False if the budget stopped. */
static bool find_in_regions(portfolio_run *self, const pz_region **region, pz_id *id)
{
    pz_instance *instance = &self->instance;
    pz_regions *regions = &instance->shared->regions;
    if ((*region = pz_regions_find(regions, instance->roots.items, id)))
        return true;
    if (!pz_regions_grow(regions, instance->roots.items, instance->search->budget))
        return false;
    *region = pz_regions_find(regions, instance->roots.items, id);
    return true;
}

static pz_status follow_region(pz_instance *instance, const pz_region *region, pz_id id)
{
    pz_cost cost = region->distances[id];
    instance->savings[PZ_SAVED_BY_REGIONS]++;
    if (cost == PZ_EXHAUSTED)
        return PZ_STATUS_UNSOLVABLE;
    pz_states trail = { 0 };
    bool going = pz_search_prove(instance->search, cost);
    for (; going && id != PZ_NO_ID; id = region->next[id])
        going = pz_trail_add(instance, &trail, region->states.states + id * instance->task->words);
    going = going && pz_trail_follow(instance, &trail);
    pz_memory_free(trail.items);
    return going ? pz_search_solved_optimally(instance->search, cost)
                 : pz_search_failure(instance->search);
}

static void name_method(const portfolio_run *self, pz_method_choice choice)
{
    pz_result *result = self->instance.search->result;
    result->strategy = pz_method_of(choice)->strategy;
    snprintf(result->why, sizeof result->why, "%s", pz_method_of(choice)->why);
}

static pz_status run_methods(portfolio_run *self, pz_method_choice *last, uint64_t most_expanded)
{
    pz_search *search = self->instance.search;
    const pz_region *region;
    pz_id id;
    if (self->instance.root_costs.count == 0 || self->instance.task->goal_count == 0)
        return PZ_STATUS_UNSOLVABLE;
    if (!find_in_regions(self, &region, &id))
        return pz_search_failure(search);
    if (region)
        return follow_region(&self->instance, region, id);
    while (!is_refuted_by_invariants(self)) {
        if (search->result->statistics.expanded >= most_expanded)
            return PZ_STATUS_GAVE_UP;
        pz_method_choice choice = next_to_run(self);
        if (!choice)
            pz_budget_stop(search->budget, PZ_STOP_MEMORY);
        if (search->budget->stop != PZ_STOP_NONE)
            return pz_search_failure(search);
        pz_run_status progress = take_turn(self, *last = choice);
        const pz_run *run = &self->by_method[choice].run;
        if (progress == PZ_REFUTED)
            break;
        if (!pz_search_prove(search, run->bound))
            return pz_search_failure(search);
        if (progress == PZ_FOUND)
            return pz_search_solved_optimally(search, run->bound);
        if (progress == PZ_STOPPED && pz_budget_retry(search->budget))
            retire(self, choice);
    }
    return PZ_STATUS_UNSOLVABLE;
}

pz_status pz_portfolio_solve(pz_portfolio *portfolio, pz_search *search, const uint64_t *start,
                             uint64_t most_expanded)
{
    portfolio_run self = { portfolio };
    bool is_posed = pz_instance_init(&self.instance, search, &portfolio->shared, start);
    account(&self, PZ_METHOD_AUTO, 0, PZ_UNFINISHED);
    pz_method_choice last = self.leader;
    pz_status status =
        is_posed ? run_methods(&self, &last, most_expanded) : pz_search_failure(search);
    name_method(&self, status == PZ_STATUS_LIMIT && self.leader ? self.leader : last);
    for (pz_method_choice choice = PZ_METHOD_AUTO + 1; choice < PZ_METHOD_END; choice++) {
        search->result->statistics.stored += self.by_method[choice].run.stored;
        retire(&self, choice);
    }
    pthread_mutex_lock(&portfolio->lock);
    for (size_t i = 0; i < PZ_SAVING_COUNT; i++)
        portfolio->savings[i] += self.instance.savings[i];
    pthread_mutex_unlock(&portfolio->lock);
    pz_instance_free(&self.instance);
    return status;
}
