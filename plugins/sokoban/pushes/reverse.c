/* Both games played backward, by pulling. No box is pulled to where it could never have been. */
#include "../extensions.h"
#include "../reach.h"
#include "../rules.h"
#include "symmetry.h"

/* Goals that the level cannot reach are left out, since they would have no rank. */
static bool has_goals(const pz_level *level)
{
    for (int word = 0; word < level->words; word++)
        if (level->goals[word] & ~level->range[word])
            return false;
    return !level->hopeless;
}

static bool goal_by_cell(const pz_level *level, uint64_t index, void *state, void *scratch)
{
    (void)scratch;
    for (int word = 0; word < level->words; word++) {
        uint64_t empty = level->floor[word] & ~level->goals[word];
        uint64_t count = (uint64_t)__builtin_popcountll(empty);
        if (index < count) {
            while (index--)
                empty &= empty - 1;
            memcpy(state, level->goals, set_size(level));
            place_player(level, state, word * 64 + __builtin_ctzll(empty));
            return has_goals(level);
        }
        index -= count;
    }
    return false;
}

static bool goal_by_region(const pz_level *level, uint64_t index, void *state, workspace *work)
{
    list_free_cells(level, level->goals, work->zone);
    for (int first; (first = first_cell(level, work->zone)) != NO_CELL;) {
        memcpy(state, level->goals, set_size(level));
        bool is_least = !normalise(level, state, first, work);
        if (is_least && index-- == 0)
            return has_goals(level);
        remove_cells(level, work->zone, work->region);
    }
    return false;
}

static bool push_goal(const pz_level *level, uint64_t index, void *state, void *scratch)
{
    return walk_cost(level) ? goal_by_cell(level, index, state, scratch)
                            : goal_by_region(level, index, state, workspace_in(level, scratch));
}

/* Whether a player on `cell` can step back along `way` and bring the box in front along. */
static bool can_pull(const pz_level *level, const uint64_t *state, int cell, pz_direction way)
{
    return can_step(level, state, cell, way) && has_exit(level, cell, pz_opposite(way)) &&
           has_cell(state, cell - level->step[way]) && has_cell(level->range, cell);
}

static uint64_t *pull(const pz_level *level, uint64_t *state, int cell, pz_direction way)
{
    move_box(state, cell - level->step[way], cell);
    place_player(level, state, cell + level->step[way]);
    return state;
}

static void step_predecessors(const pz_level *level, const void *state, pz_successors *out)
{
    int player = player_of(level, state);
    for (pz_direction way = 0; way < PZ_DIRECTIONS; way++) {
        if (can_step(level, state, player, way))
            place_player(level, pz_emit_copy(out, state, 0, walk_cost(level)),
                         player + level->step[way]);
        if (can_pull(level, state, player, way))
            pull(level, pz_emit_copy(out, state, 0, push_cost(level)), player, way);
    }
}

static size_t max_step_predecessors(const pz_level *level)
{
    (void)level;
    return 2 * (size_t)PZ_DIRECTIONS;
}

static void pull_from_region(const pz_level *level, const uint64_t *state, pz_successors *out)
{
    workspace *work = workspace_in(level, out->scratch);
    flood(level, state, player_of(level, state), work->reach, work);
    FOR_CELLS (box, level, state)
        for (pz_direction way = 0; way < PZ_DIRECTIONS; way++) {
            int cell = box + level->step[way];
            if (!has_exit(level, box, way) || !has_cell(work->reach, cell) ||
                !can_pull(level, state, cell, way))
                continue;
            uint64_t *parent = pull(level, pz_emit_copy(out, state, 0, 1), cell, way);
            normalise(level, parent, player_of(level, parent), work);
        }
}

/* The walk before the last push may have started anywhere. */
static void pull_and_walk(const pz_level *level, const uint64_t *state, pz_successors *out)
{
    workspace *work = workspace_in(level, out->scratch);
    int player = player_of(level, state);
    for (pz_direction way = 0; way < PZ_DIRECTIONS; way++) {
        if (!can_pull(level, state, player, way))
            continue;
        uint64_t *pulled = pull(level, memcpy(work->zone, state, set_size(level)), player, way);
        trace_walks(level, pulled, work);
        FOR_CELLS (cell, level, work->reach)
            place_player(level, pz_emit_copy(out, pulled, 0, work->walked[cell] + push_cost(level)),
                         cell);
    }
}

static void push_predecessors(const pz_level *level, const void *state, pz_successors *out)
{
    (walk_cost(level) ? pull_and_walk : pull_from_region)(level, state, out);
}

/* A pull needs a box on one side and room on the other, so a player has at most one on each axis.
 */
static size_t max_push_predecessors(const pz_level *level)
{
    return (size_t)(walk_cost(level) ? AXES * level->floor_count
                                     : PZ_DIRECTIONS * level->box_count + 1);
}

const pz_reverse reverse_steps = {
    .goal = goal_by_cell,
    .predecessors = step_predecessors,
    .max_predecessors = max_step_predecessors,
};

const pz_reverse reverse_pushes = {
    .goal = push_goal,
    .predecessors = push_predecessors,
    .max_predecessors = max_push_predecessors,
};
