#include "search/declared/portfolio.h"

#include "search/declared/instance.h"

enum {
    /* In rough nanoseconds, for each state of derive_after. */
    SHORTEST_TURN = 2,
    FIRST_TRIAL = 500,

    LONGEST_TURN = 1000000,

    /* The invariants are derived once one case, or all, have taken so many times their price. */
    CASE_PATIENCE = 8,
    RUN_PATIENCE = 100
};

/* One case. */
typedef struct portfolio_run {
    pz_portfolio *portfolio;
    pz_instance instance;
    pz_race race;
    pz_run runs[PZ_METHOD_END];
    bool is_out[PZ_METHOD_END]; /* it ran out of memory */
    uint64_t work, portfolio_work;
    bool has_checked_invariants;
} portfolio_run;

static const pz_task_method *method_of(pz_method_choice choice)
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

static pz_method_choice first_leader(const pz_derivation *derivation)
{
    if (derivation->gaps)
        return PZ_METHOD_GAPS;
    return derivation->tours ? PZ_METHOD_ASTAR : PZ_METHOD_BIDIRECTIONAL;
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
                    switches->regions && !derivation->rewriting.walks.task);
    if (switches->after == 0)
        portfolio->shared.perimeter.credit = portfolio->shared.perimeter.price;
    pthread_mutex_init(&portfolio->lock, NULL);
    pz_standings_init(&portfolio->standings, first_leader(derivation),
                      FIRST_TRIAL * (uint64_t)switches->after);
    if (switches->method)
        pz_standings_settle(&portfolio->standings, (pz_method_choice)switches->method);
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
    if (method_of(choice)->grant)
        method_of(choice)->grant(&self->instance, (int64_t)work);
}

/* The lock is held. A challenger has yet to earn the leader's leverage. */
static void consult(portfolio_run *self)
{
    uint64_t allowance = pz_standings_consult(&self->portfolio->standings, &self->race);
    if (allowance > 0)
        grant(self, self->race.challenger,
              allowance / (uint64_t)pz_instance_leverage(&self->instance));
    self->portfolio_work = self->portfolio->standings.work;
}

static bool can_run(portfolio_run *self, pz_method_choice choice)
{
    return !self->is_out[choice] &&
           (self->runs[choice].state || method_of(choice)->is_ready(&self->instance));
}

/* In a trial, whichever of the two has done less on this case. None if all are out of memory. */
static pz_method_choice next_to_run(portfolio_run *self)
{
    pz_race *race = &self->race;
    for (pz_method_choice stand_in = PZ_METHOD_END; !can_run(self, race->leader);)
        if ((race->leader = --stand_in) == PZ_METHOD_AUTO)
            return PZ_METHOD_AUTO;
    if (race->challenger &&
        (race->challenger == race->leader || !can_run(self, race->challenger))) {
        pthread_mutex_lock(&self->portfolio->lock);
        pz_standings_withdraw(&self->portfolio->standings, race);
        pthread_mutex_unlock(&self->portfolio->lock);
    }
    return race->challenger && self->runs[race->challenger].work <= self->runs[race->leader].work
               ? race->challenger
               : race->leader;
}

static void retire(portfolio_run *self, pz_method_choice choice)
{
    pz_run *run = &self->runs[choice];
    if (run->state)
        method_of(choice)->end(run);
    pz_memory_free(run->state);
    run->state = NULL;
    self->is_out[choice] = true;
}

static pz_run_status take_turn(portfolio_run *self, pz_method_choice choice)
{
    const pz_task_method *method = method_of(choice);
    pz_instance *instance = &self->instance;
    pz_run *run = &self->runs[choice];
    uint64_t before = run->work;
    uint64_t turn = SHORTEST_TURN * (uint64_t)instance->derivation->switches.after + 1 +
                    before / (self->race.challenger ? 8 : 2);
    pz_run_status progress = PZ_STOPPED;
    run->instance = instance;
    if (run->state ||
        ((run->state = pz_budget_alloc(instance->search->budget, 1, method->state_size)) &&
         method->begin(run)))
        progress = method->advance(run, run->work + (turn < LONGEST_TURN ? turn : LONGEST_TURN));
    self->work += run->work - before;
    if (choice == self->race.leader)
        grant(self, choice, run->work - before);
    /* The first pattern databases are small, and show whether any are of use. */
    if (!instance->derivation->databases)
        pz_instance_grant_databases(instance, (int64_t)(run->work - before));

    pthread_mutex_lock(&self->portfolio->lock);
    pz_standings_book(&self->portfolio->standings, &self->race, choice, run->work, run->bound,
                      progress == PZ_FOUND || progress == PZ_REFUTED);
    consult(self);
    pthread_mutex_unlock(&self->portfolio->lock);
    return progress;
}

static bool invariants_are_due(const portfolio_run *self)
{
    const pz_switches *switches = &self->instance.derivation->switches;
    uint64_t price = self->instance.derivation->invariants_price;
    return switches->invariants && (switches->after == 0 || self->work / CASE_PATIENCE >= price ||
                                    self->portfolio_work / RUN_PATIENCE > price);
}

/* Under a grading the cost is known, so there is no bound to race for, and dfs leads for good. */
static bool is_refuted_by_invariants(portfolio_run *self)
{
    pz_instance *instance = &self->instance;
    pz_derivation *derivation = instance->shared->derivation;
    if (self->has_checked_invariants)
        return false;
    if (!derivation->invariants && invariants_are_due(self)) {
        pz_derivation_find_invariants(derivation, instance->roots.items, instance->search->budget);
        pthread_mutex_lock(&self->portfolio->lock);
        if (!derivation->switches.method && pz_dfs_method.is_ready(instance))
            pz_standings_settle(&self->portfolio->standings, PZ_METHOD_DFS);
        consult(self);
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
    result->strategy = method_of(choice)->strategy;
    snprintf(result->why, sizeof result->why, "%s", method_of(choice)->why);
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
        const pz_run *run = &self->runs[choice];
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

/* The lock is held. Each time that the cases noted have taken half of all work, it weighs a larger
 * perimeter. */
static void look_ahead(portfolio_run *self, pz_cost cost)
{
    pz_portfolio *portfolio = self->portfolio;
    pz_standings *standings = &portfolio->standings;
    pz_perimeter *perimeter = &portfolio->shared.perimeter;
    if (standings->is_settled || standings->leader == PZ_METHOD_BIDIRECTIONAL ||
        self->instance.task->least_cost == 0)
        return;
    pz_payback_note(&portfolio->payback, cost / self->instance.task->least_cost, self->work);
    if (2 * portfolio->payback.work < standings->work ||
        portfolio->payback.cases < PZ_FEWEST_FORESEEN)
        return;
    uint64_t work =
        pz_payback_investment(&portfolio->payback, perimeter, self->instance.cases_ahead);
    portfolio->payback = (pz_payback){ 0 };
    perimeter->credit += (int64_t)work;
    if (work > 0)
        pz_standings_appoint(standings, PZ_METHOD_BIDIRECTIONAL);
}

pz_status pz_portfolio_solve(pz_portfolio *portfolio, pz_search *search, const uint64_t *start,
                             uint64_t most_expanded)
{
    portfolio_run self = { portfolio };
    bool is_posed = pz_instance_init(&self.instance, search, &portfolio->shared, start);
    pthread_mutex_lock(&portfolio->lock);
    consult(&self);
    pthread_mutex_unlock(&portfolio->lock);
    pz_method_choice last = self.race.leader;
    pz_status status =
        is_posed ? run_methods(&self, &last, most_expanded) : pz_search_failure(search);
    name_method(&self, status == PZ_STATUS_LIMIT && self.race.leader ? self.race.leader : last);
    for (pz_method_choice choice = PZ_METHOD_AUTO + 1; choice < PZ_METHOD_END; choice++) {
        search->result->statistics.stored += self.runs[choice].stored;
        retire(&self, choice);
    }
    pthread_mutex_lock(&portfolio->lock);
    for (size_t i = 0; i < PZ_SAVING_COUNT; i++)
        portfolio->savings[i] += self.instance.savings[i];
    if (status == PZ_STATUS_SOLVED)
        look_ahead(&self, search->result->cost);
    pthread_mutex_unlock(&portfolio->lock);
    pz_instance_free(&self.instance);
    return status;
}
