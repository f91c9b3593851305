#include "host/path.h"

#include <inttypes.h>

bool pz_path_push(pz_path *path, pz_move move, pz_budget *budget)
{
    if (!pz_budget_reserve(budget, &path->moves, &path->capacity, path->length + 1, sizeof move))
        return false;
    path->moves[path->length++] = move;
    return true;
}

void pz_path_reverse(pz_path *path)
{
    for (size_t front = 0, back = path->length; front + 1 < back; front++, back--) {
        pz_move move = path->moves[front];
        path->moves[front] = path->moves[back - 1];
        path->moves[back - 1] = move;
    }
}

void pz_path_free(pz_path *path)
{
    pz_memory_free(path->moves);
    *path = (pz_path){ 0 };
}

/* Plays the moves of `path` from number `walker->steps` on. */
static bool play_rest(pz_walker *walker, const pz_path *path)
{
    pz_query query = walker->space.query;
    while (walker->steps < path->length) {
        if (!pz_budget_poll(query.budget))
            return pz_query_fail(query);
        if (!pz_walker_play(walker, path->moves[walker->steps]))
            return pz_error_set(
                query.error, PZ_ERROR_PLUGIN,
                "plugin %s: step %zu of the solution is not legal by the core rules",
                query.puzzle->setup->game->name, walker->steps + 1);
    }
    return true;
}

static bool expand_move(const pz_space *macro, pz_move move, const void *core_state, pz_path *path,
                        void *scratch)
{
    for (size_t count = 1;;) {
        if (!pz_budget_reserve(macro->query.budget, &path->moves, &path->capacity,
                               path->length + count, sizeof move))
            return pz_query_out_of_memory(macro->query);
        size_t room = path->capacity - path->length;
        count = macro->macro->expand(macro->level, core_state, move, path->moves + path->length,
                                     room, scratch);
        if (count <= room) {
            path->length += count;
            return true;
        }
    }
}

static bool expand_path(pz_path *path, const pz_space *macro, pz_walker *walker)
{
    pz_path expanded = { 0 };
    void *scratch = pz_budget_alloc(macro->query.budget, 1, macro->shape.scratch_size);
    bool done = scratch || pz_query_out_of_memory(macro->query);
    for (size_t i = 0; done && i < path->length; i++)
        done = expand_move(macro, path->moves[i], walker->state, &expanded, scratch) &&
               play_rest(walker, &expanded);
    pz_memory_free(scratch);
    pz_path_free(path);
    *path = expanded;
    return done;
}

static bool check_arrival(const pz_walker *walker)
{
    pz_query query = walker->space.query;
    return pz_walker_at_goal(walker) ||
           pz_error_set(query.error, PZ_ERROR_PLUGIN,
                        "plugin %s: by the core rules the solution ends on no goal",
                        query.puzzle->setup->game->name);
}

static bool check_letters(const pz_path *path, pz_query query)
{
    const pz_game *game = query.puzzle->setup->game;
    size_t known = game->move_letters ? strlen(game->move_letters) : SIZE_MAX;
    for (size_t i = 0; i < path->length; i++)
        if (path->moves[i] >= known)
            return pz_error_set(query.error, PZ_ERROR_PLUGIN,
                                "plugin %s: move %" PRIu32 " has no letter in \"%s\"", game->name,
                                path->moves[i], game->move_letters);
    return true;
}

bool pz_path_replay(pz_path *path, const pz_space *searched, const pz_space *core, pz_cost *cost)
{
    pz_walker walker;
    bool confirmed =
        pz_walker_init(&walker, core) &&
        (searched->macro ? expand_path(path, searched, &walker) : play_rest(&walker, path)) &&
        check_arrival(&walker) && check_letters(path, core->query);
    *cost = walker.cost;
    pz_walker_free(&walker);
    return confirmed;
}

bool pz_path_confirm(pz_path *path, const pz_space *searched, const pz_space *core, pz_cost cost)
{
    pz_cost played;
    return pz_path_replay(path, searched, core, &played) &&
           (played == cost ||
            pz_error_set(core->query.error, PZ_ERROR_PLUGIN,
                         "plugin %s: by the core rules the solution costs %" PRIu64
                         ", not %" PRIu64,
                         core->query.puzzle->setup->game->name, played, cost));
}

static void write_letters(const pz_path *path, const char *letters, pz_text *text)
{
    size_t known = strlen(letters);
    char *room = pz_text_extend(text, path->length);
    for (size_t i = 0; room && i < path->length; i++)
        room[i] = path->moves[i] < known ? letters[path->moves[i]] : '?';
}

void pz_path_write(const pz_path *path, const pz_case *puzzle, pz_text *text)
{
    const char *letters = puzzle->setup->game->move_letters;
    if (letters) {
        write_letters(path, letters, text);
        return;
    }
    for (size_t i = 0; i < path->length; i++) {
        char name[PZ_MOVE_NAME_SIZE];
        pz_move_name(puzzle, path->moves[i], name);
        pz_text_printf(text, "%s%s", i ? " " : "", name);
    }
}
