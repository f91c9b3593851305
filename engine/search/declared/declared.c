#include "search/declared/declared.h"

#include "host/extension.h"
#include "model/level.h"
#include "search/declared/stages.h"

#include <puzzle/ext/abstraction.h>
#include <puzzle/ext/heuristic.h>
#include <puzzle/ext/sweep.h>

static void *make_stages(pz_ruleset *ruleset, void *context)
{
    (void)context;
    return pz_stages_new(ruleset->arena.memory);
}

static void free_stages(void *content)
{
    pz_stages_free(content);
}

/* Those that all levels with these rules share. NULL if memory ran out. */
static pz_stages *stages_of(pz_ruleset *ruleset)
{
    return pz_ruleset_part_of(ruleset, &ruleset->solver, make_stages, free_stages, NULL);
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

    pz_stages *stages =
        search->own_tables ? pz_stages_new(ruleset->arena.memory) : stages_of(ruleset);
    if (!stages) {
        pz_budget_stop(search->budget, PZ_STOP_MEMORY);
        return PZ_STATUS_LIMIT;
    }
    pz_status status = pz_stages_solve(stages, search, ruleset, level.start);
    if (search->own_tables)
        pz_stages_free(stages);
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
    pz_stages *stages = level ? stages_of(level->ruleset) : NULL;
    if (stages)
        pz_stages_report(stages, lines);
}
