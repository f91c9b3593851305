#include "search/declared/stages.h"

#include "search/declared/report.h"

enum {
    MOST_SHARED = 32,
    MOST_UNLIKE = 4, /* after so many, only a derivation with another multiset is added */
    MANY_ACTIONS = 2048,
    SHRINKING = 16,

    /* Once the plain search has failed so often, it gets one part in SHORTENING of its states. */
    PLAIN_PATIENCE = 2,
    SHORTENING = 16
};

/* Whether starts do better with one derivation or with one each. The first of them decides. */
enum { UNDECIDED, IN_COMMON, ONE_EACH };

/* A derivation need not serve every start. One that none of those so far serves gets another. */
struct pz_stages {
    pthread_mutex_t lock;
    pz_portfolio *plain; /* in which nothing is derived */
    pz_portfolio *derived[MOST_SHARED];
    _Atomic int declared_verdict, verdicts[MOST_SHARED]; /* on the task before and after each */
    pz_text own_report; /* of the last case, if it had a portfolio to itself */
    _Atomic uint64_t plainly_expanded;
    _Atomic unsigned plain_failures; /* in a row, before derivations for one start */
};

pz_stages *pz_stages_new(pz_memory *memory)
{
    pz_stages *self = pz_memory_alloc(memory, 1, sizeof *self);
    if (self)
        pthread_mutex_init(&self->lock, NULL);
    return self;
}

void pz_stages_free(pz_stages *self)
{
    pz_text_free(&self->own_report);
    pz_portfolio_free(self->plain);
    for (size_t i = 0; i < MOST_SHARED; i++)
        pz_portfolio_free(self->derived[i]);
    pthread_mutex_destroy(&self->lock);
    pz_memory_free(self);
}

/* A start, and the task that it is a state of. */
typedef struct posed_start {
    const pz_task *task;
    const uint64_t *state;
} posed_start;

/* Makes the portfolio for this start, if there is none yet. NULL if memory ran out. */
static pz_portfolio *portfolio_for(pz_stages *self, pz_portfolio **slot, pz_switches switches,
                                   const posed_start *start)
{
    pthread_mutex_lock(&self->lock);
    if (!*slot)
        *slot = pz_portfolio_new(start->task, &switches, start->state);
    pz_portfolio *portfolio = *slot;
    pthread_mutex_unlock(&self->lock);
    return portfolio;
}

static pz_status run_out(pz_search *search)
{
    pz_budget_stop(search->budget, PZ_STOP_MEMORY);
    return PZ_STATUS_LIMIT;
}

static pz_status solve_by(pz_portfolio *portfolio, pz_search *search, const posed_start *start,
                          uint64_t most_expanded)
{
    uint64_t state[PZ_MAX_STATE_WORDS];
    if (!portfolio)
        return run_out(search);
    return pz_rewrite_state(&portfolio->shared.derivation->rewriting, start->state, state)
               ? pz_portfolio_solve(portfolio, search, state, most_expanded)
               : PZ_STATUS_GAVE_UP;
}

static pz_status solve_plainly(pz_stages *self, pz_search *search, const posed_start *start,
                               int64_t after, uint64_t allowed)
{
    pz_result *result = search->result;
    uint64_t before = result->statistics.expanded;
    pz_switches nothing = { after, PZ_METHOD_BIDIRECTIONAL };
    pz_status status = solve_by(portfolio_for(self, &self->plain, nothing, start), search, start,
                                before + allowed);
    self->plainly_expanded += result->statistics.expanded - before;
    result->strategy = search->space.shape.costs == PZ_COSTS_UNIT ? pz_bfs_strategy.name
                                                                  : pz_dijkstra_strategy.name;
    snprintf(result->why, sizeof result->why, "the search was too short to derive anything for");
    return status;
}

static void keep_for_report(pz_stages *self, pz_portfolio *own)
{
    pthread_mutex_lock(&self->lock);
    pz_text_truncate(&self->own_report, 0);
    if (own)
        pz_portfolio_report(own, &self->own_report);
    pthread_mutex_unlock(&self->lock);
    pz_portfolio_free(own);
}

/* Whether the start holds much of the puzzle, as a deal of cards does, so that states would be far
 * shorter in a derivation of its own. */
static bool fixes_much(const posed_start *start)
{
    const pz_task *task = start->task;
    return task->words > 2 && pz_task_only_sets(task) &&
           pz_narrowest_bits(task, start->state) * 3 <= task->words * 64;
}

/* Whether a walker has too many places to visit for tours, but far fewer from this start. */
static bool has_few_errands(const pz_derivation *derivation, const posed_start *start)
{
    return !derivation->tours && derivation->switches.tours && derivation->switches.narrowing &&
           pz_walkers_find(start->task).count &&
           pz_narrowest_bits(start->task, start->state) * 2 <= pz_task_bits(start->task);
}

/* Whether to try one more derivation for starts that this one, the last, does not serve. If one
 * start has a use for only a few of many actions, others will too, and each wants its own few. */
static bool is_worth_another(const pz_rewriting *last, size_t number)
{
    size_t actions = last->declared->action_count;
    return (number + 1 < MOST_UNLIKE || last->multiset.size > 0) &&
           (actions < MANY_ACTIONS || last->stepwise->action_count * SHRINKING > actions);
}

/* Gives up on a start that needs a derivation of its own, which may then begin from `*start`. That
 * may now lie in `room`. */
static pz_status solve_in_common(pz_stages *self, pz_search *search, pz_switches switches,
                                 posed_start *start, uint64_t *room)
{
    if (self->declared_verdict == UNDECIDED)
        self->declared_verdict = switches.narrowing && fixes_much(start) ? ONE_EACH : IN_COMMON;
    for (size_t i = 0; i < MOST_SHARED && self->declared_verdict == IN_COMMON; i++) {
        pz_portfolio *portfolio = portfolio_for(self, &self->derived[i], switches, start);
        if (!portfolio)
            return run_out(search);
        const pz_derivation *derivation = portfolio->shared.derivation;
        if (pz_rewrite_state(&derivation->rewriting, start->state, room)) {
            const posed_start restated = { derivation->rewriting.stepwise, room };
            if (self->verdicts[i] == UNDECIDED)
                self->verdicts[i] = has_few_errands(derivation, &restated) ? ONE_EACH : IN_COMMON;
            if (self->verdicts[i] == IN_COMMON)
                return pz_portfolio_solve(portfolio, search, restated.state, UINT64_MAX);
            *start = restated;
            break;
        }
        if (!is_worth_another(&derivation->rewriting, i))
            break;
        switches.implications = false; /* mutexes that fail one more start will fail most */
    }
    return PZ_STATUS_GAVE_UP;
}

pz_status pz_stages_solve(pz_stages *self, pz_search *search, const pz_ruleset *ruleset,
                          const uint64_t *state)
{
    pz_switches switches = ruleset->switches;
    switches.cpu = search->space.query.puzzle->setup->cpu;
    const posed_start declared = { ruleset->task, state };
    uint64_t room[PZ_MAX_STATE_WORDS];
    posed_start start = declared;
    uint64_t allowed = (uint64_t)switches.after, spent = self->plainly_expanded;
    pz_status status = spent < allowed
                           ? solve_plainly(self, search, &declared, switches.after, allowed - spent)
                           : PZ_STATUS_GAVE_UP;
    if (status == PZ_STATUS_GAVE_UP)
        status = solve_in_common(self, search, switches, &start, room);
    if (status == PZ_STATUS_GAVE_UP && spent >= allowed && allowed > 0) {
        allowed /= self->plain_failures < PLAIN_PATIENCE ? 1 : SHORTENING;
        status = solve_plainly(self, search, &declared, switches.after, allowed);
        self->plain_failures = status == PZ_STATUS_GAVE_UP ? self->plain_failures + 1 : 0;
    }
    pz_portfolio *own = NULL;
    switches.for_one_start = true;
    if (status == PZ_STATUS_GAVE_UP)
        status = solve_by(own = pz_portfolio_new(start.task, &switches, start.state), search,
                          &start, UINT64_MAX);
    keep_for_report(self, own);
    return status;
}

void pz_stages_report(pz_stages *self, pz_text *lines)
{
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < MOST_SHARED && self->derived[i]; i++)
        pz_portfolio_report(self->derived[i], lines);
    pz_text_add(lines, pz_text_string(&self->own_report));
    pthread_mutex_unlock(&self->lock);
}
