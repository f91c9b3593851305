#include "search/declared/declared.h"

#include "host/extension.h"
#include "model/level.h"
#include "search/declared/report.h"

#include <puzzle/ext/abstraction.h>
#include <puzzle/ext/sweep.h>

enum {
    MOST_SHARED = 32,
    MOST_UNLIKE = 4, /* after these, only derivations that differ in their multiset are added */
    SHRINKING = 16,  /* if one start needs so small a part of the actions, others will too */
    /* Once the plain search has failed so often, it gets one part in SHORTENING of its states. */
    PLAIN_PATIENCE = 2,
    SHORTENING = 16
};

/* Whether starts do better with a derivation each than with one in common. The first one decides.
 */
enum { UNDECIDED, IN_COMMON, ONE_EACH };

/* A derivation need not serve every start. One that none of those so far serves gets another. */
typedef struct staged_solver {
    pthread_mutex_t lock;
    pz_portfolio *plain; /* in which nothing is derived */
    pz_portfolio *derived[MOST_SHARED];
    _Atomic int suitability[MOST_SHARED + 1]; /* of the declared task, and then of each of those */
    pz_text own_report; /* of the last case, if it had a portfolio to itself */
    _Atomic uint64_t plainly_expanded;
    _Atomic unsigned plain_failures; /* in a row, before derivations for one start */
} staged_solver;

static void *make_solver(pz_ruleset *ruleset, void *context)
{
    (void)context;
    staged_solver *self = pz_memory_alloc(ruleset->arena.memory, 1, sizeof *self);
    if (self)
        pthread_mutex_init(&self->lock, NULL);
    return self;
}

static void free_solver(void *content)
{
    staged_solver *self = content;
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
    uint64_t state[PZ_MAX_STATE_WORDS];
} posed_start;

/* Makes the portfolio for this start, if there is none yet. NULL if memory ran out. */
static pz_portfolio *portfolio_for(staged_solver *self, pz_portfolio **slot, pz_switches switches,
                                   const posed_start *start)
{
    pthread_mutex_lock(&self->lock);
    if (!*slot)
        *slot = pz_portfolio_new(start->task, &switches, start->state);
    pz_portfolio *portfolio = *slot;
    pthread_mutex_unlock(&self->lock);
    return portfolio;
}

/* False if the portfolio does not serve the start. */
static bool restate(const pz_portfolio *portfolio, const posed_start *start, posed_start *restated)
{
    const pz_rewriting *rewriting = &portfolio->shared.derivation->rewriting;
    restated->task = rewriting->stepwise;
    return pz_rewrite_state(rewriting, start->state, restated->state);
}

static pz_status run_out(pz_search *search)
{
    pz_budget_stop(search->budget, PZ_STOP_MEMORY);
    return PZ_STATUS_LIMIT;
}

static pz_status solve_by(pz_portfolio *portfolio, pz_search *search, const posed_start *start,
                          uint64_t most_expanded)
{
    posed_start restated;
    if (!portfolio)
        return run_out(search);
    return restate(portfolio, start, &restated)
               ? pz_portfolio_solve(portfolio, search, restated.state, most_expanded)
               : PZ_STATUS_GAVE_UP;
}

static pz_status solve_plainly(staged_solver *self, pz_search *search, const posed_start *start,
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

static void keep_for_report(staged_solver *self, pz_portfolio *own)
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

/* Whether a walker may find something in too many places for tours, but far fewer from this start.
 */
static bool has_few_errands(const pz_derivation *derivation, const posed_start *start)
{
    return !derivation->tours && derivation->switches.tours && pz_walkers_find(start->task).count &&
           pz_narrowest_bits(start->task, start->state) * 2 <= pz_task_bits(start->task);
}

/* Gives up on a start that needs a derivation of its own, which may then begin from `*start`. */
static pz_status solve_in_common(staged_solver *self, pz_search *search, pz_switches switches,
                                 posed_start *start)
{
    _Atomic int *verdict = self->suitability;
    if (*verdict == UNDECIDED)
        *verdict = switches.narrowing && fixes_much(start) ? ONE_EACH : IN_COMMON;
    for (size_t i = 0; i < MOST_SHARED && *self->suitability == IN_COMMON; i++) {
        posed_start restated;
        pz_portfolio *portfolio = portfolio_for(self, &self->derived[i], switches, start);
        if (!portfolio)
            return run_out(search);
        switches.implications = false; /* mutexes that fail one more start will fail most */
        bool serves = restate(portfolio, start, &restated);
        if (!serves && i + 1 >= MOST_UNLIKE &&
            !portfolio->shared.derivation->rewriting.multiset.size)
            break;
        if (!serves && restated.task->action_count * SHRINKING <= start->task->action_count)
            break;
        if (!serves)
            continue;
        if (*(verdict = &self->suitability[1 + i]) == UNDECIDED)
            *verdict =
                switches.narrowing && has_few_errands(portfolio->shared.derivation, &restated)
                    ? ONE_EACH
                    : IN_COMMON;
        if (*verdict == IN_COMMON)
            return pz_portfolio_solve(portfolio, search, restated.state, UINT64_MAX);
        *start = restated;
        break;
    }
    return PZ_STATUS_GAVE_UP;
}

static pz_status solve(staged_solver *self, pz_search *search, const pz_declared_level *level)
{
    pz_switches switches = level->ruleset->switches;
    switches.cpu = search->space.query.puzzle->setup->cpu;
    posed_start declared = { level->ruleset->task };
    pz_state_assign(declared.state, level->start, declared.task->words);
    posed_start start = declared;
    uint64_t allowed = (uint64_t)switches.after, spent = self->plainly_expanded;
    pz_status status = spent < allowed
                           ? solve_plainly(self, search, &declared, switches.after, allowed - spent)
                           : PZ_STATUS_GAVE_UP;
    if (status == PZ_STATUS_GAVE_UP)
        status = solve_in_common(self, search, switches, &start);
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

/* Turns declared operators into the moves of the game's own callbacks that bear their names. */
static bool rename_moves(pz_search *search, const pz_ruleset *ruleset)
{
    pz_path *path = &search->result->path;
    pz_query query = search->space.query;
    pz_walker walker;
    bool going = pz_walker_init(&walker, &search->space);
    for (size_t i = 0; going && i < path->length; i++) {
        const char *name = ruleset->names[path->moves[i]];
        going =
            pz_walker_play_named(&walker, name, &path->moves[i]) ||
            pz_error_set(query.error, PZ_ERROR_PLUGIN,
                         "plugin %s: its model allows %s at step %zu, but its callbacks do not; "
                         "try `engine check`",
                         query.puzzle->setup->game->name, name, i + 1);
    }
    pz_walker_free(&walker);
    return going;
}

static pz_status run(pz_search *search)
{
    pz_declared_level level = *pz_declared_level_of(search->space.query.puzzle);
    pz_ruleset *ruleset = level.ruleset;
    uint64_t start[PZ_MAX_STATE_WORDS];
    if (!level.own_states)
        level.start = memcpy(start, search->space.start, search->space.shape.state_size);
    if (pz_task_is_goal(ruleset->task, level.start))
        return pz_search_solved_optimally(search, 0);

    staged_solver *self = search->own_tables ? make_solver(ruleset, NULL)
                                             : pz_ruleset_part_of(ruleset, &ruleset->solver,
                                                                  make_solver, free_solver, NULL);
    if (!self)
        return run_out(search);
    pz_status status = solve(self, search, &level);
    if (search->own_tables)
        free_solver(self);
    if (status != PZ_STATUS_SOLVED || !level.own_states || rename_moves(search, ruleset))
        return status;
    search->result->has_solution = false;
    return pz_search_failure(search);
}

/* What an author has written by hand is not passed over. */
static bool has_own_knowledge(const pz_game *plugin)
{
    static const char *const names[] = { PZ_EXT_HEURISTIC, PZ_EXT_MACRO, PZ_EXT_ABSTRACTION,
                                         PZ_EXT_SWEEP };
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
        if (pz_extension_find(plugin->extensions, names[i]))
            return true;
    return false;
}

static const char *lacks(const pz_search *search)
{
    const pz_case *puzzle = search->space.query.puzzle;
    const pz_declared_level *level = pz_declared_level_of(puzzle);
    bool serves = level && !puzzle->setup->core_only && !search->first_path &&
                  !has_own_knowledge(&level->adapter->plugin) &&
                  (!level->own_states ||
                   memcmp(search->space.start, puzzle->initial, puzzle->shape.state_size) == 0);
    return serves ? NULL : "declared rules";
}

const pz_strategy pz_declared_strategy = {
    .name = PZ_AUTO,
    .core_only = true,
    .unpruned = true,
    .heeds = PZ_NAMES("patterns", "tables", "table_cache"),
    .lacks = lacks,
    .run = run,
};

void pz_declared_report(const pz_case *puzzle, pz_text *lines)
{
    const pz_declared_level *level = puzzle->initial ? pz_declared_level_of(puzzle) : NULL;
    staged_solver *self = level ? pz_ruleset_part_of(level->ruleset, &level->ruleset->solver,
                                                     make_solver, free_solver, NULL)
                                : NULL;
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < MOST_SHARED && self->derived[i]; i++)
        pz_portfolio_report(self->derived[i], lines);
    pz_text_add(lines, pz_text_string(&self->own_report));
    pthread_mutex_unlock(&self->lock);
}
