#include "search/declared/declared.h"

#include "host/extension.h"
#include "model/level.h"
#include "search/declared/report.h"

#include <puzzle/ext/abstraction.h>
#include <puzzle/ext/sweep.h>

enum { MOST_SHARED = 4 };

/* A derivation need not serve every start. One that none of those so far serves gets another. */
typedef struct staged_solver {
    pthread_mutex_t lock;
    pz_portfolio *plain; /* in which nothing is derived */
    pz_portfolio *derived[MOST_SHARED];
    pz_text own_report; /* of the last case, if it had a portfolio to itself */
    _Atomic uint64_t plainly_expanded;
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

/* Makes the portfolio for this level, if there is none yet. Gives up if it does not serve. */
static pz_status solve_by(staged_solver *self, pz_portfolio **slot, pz_switches switches,
                          pz_search *search, const pz_declared_level *level, uint64_t most_expanded)
{
    pthread_mutex_lock(&self->lock);
    if (!*slot)
        *slot = pz_portfolio_new(level->ruleset->task, &switches, level->start);
    pz_portfolio *portfolio = *slot;
    pthread_mutex_unlock(&self->lock);
    if (!portfolio) {
        pz_budget_stop(search->budget, PZ_STOP_MEMORY);
        return PZ_STATUS_LIMIT;
    }
    uint64_t start[PZ_MAX_STATE_WORDS];
    return pz_rewrite_state(&portfolio->shared.derivation->rewriting, level->start, start)
               ? pz_portfolio_solve(portfolio, search, start, most_expanded)
               : PZ_STATUS_GAVE_UP;
}

static pz_status solve_plainly(staged_solver *self, pz_search *search,
                               const pz_declared_level *level, uint64_t allowed)
{
    pz_result *result = search->result;
    uint64_t before = result->statistics.expanded;
    pz_switches nothing = { level->ruleset->switches.after, PZ_METHOD_BIDIRECTIONAL };
    pz_status status = solve_by(self, &self->plain, nothing, search, level, before + allowed);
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
static bool fixes_much(const pz_declared_level *level)
{
    const pz_task *task = level->ruleset->task;
    return level->ruleset->switches.narrowing && task->words > 2 && pz_task_only_sets(task) &&
           pz_narrowest_bits(task, level->start) * 3 <= task->words * 64;
}

static pz_status solve(staged_solver *self, pz_search *search, const pz_declared_level *level)
{
    pz_switches switches = level->ruleset->switches;
    uint64_t allowed = (uint64_t)switches.after, spent = self->plainly_expanded;
    pz_status status =
        spent < allowed ? solve_plainly(self, search, level, allowed - spent) : PZ_STATUS_GAVE_UP;
    size_t shared = status == PZ_STATUS_GAVE_UP && !fixes_much(level) ? MOST_SHARED : 0;
    for (size_t i = 0; status == PZ_STATUS_GAVE_UP && i < shared; i++) {
        pz_switches cautious = switches;
        cautious.implications &= i == 0; /* mutexes that fail one more start will fail most */
        status = solve_by(self, &self->derived[i], cautious, search, level, UINT64_MAX);
    }
    if (status == PZ_STATUS_GAVE_UP && spent >= allowed && allowed > 0)
        status = solve_plainly(self, search, level, allowed);
    pz_portfolio *own = NULL;
    switches.for_one_start = true;
    if (status == PZ_STATUS_GAVE_UP)
        status = solve_by(self, &own, switches, search, level, UINT64_MAX);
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
    if (!self) {
        pz_budget_stop(search->budget, PZ_STOP_MEMORY);
        return PZ_STATUS_LIMIT;
    }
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
