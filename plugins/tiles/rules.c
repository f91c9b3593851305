/* The rules of the sliding puzzle, and the plugin's entry. A move is the way that the blank goes.
 */
#include "tiles.h"

#include <puzzle/ext/notation.h>
#include <puzzle/ext/reverse.h>

static const char move_letters[] = PZ_DIRECTION_LETTERS;
/* The tiles beside the blank, in reading order. */
static const pz_direction move_order[] = { PZ_UP, PZ_LEFT, PZ_RIGHT, PZ_DOWN };
static const char *const heuristics[] = { "patterns", "manhattan", NULL };
static const char *const shuffles[] = { "walk", "uniform", NULL };

static const pz_option options[] = {
    { .name = "goal",
      .kind = PZ_OPTION_TEXT,
      .offset = offsetof(tiles_options, goal),
      .fallback = "blank-last",
      .help = "blank-last, blank-first, snail, or any board: \"1 2 3 8 0 4 7 6 5\"" },
    { .name = "heuristic",
      .kind = PZ_OPTION_CHOICE,
      .offset = offsetof(tiles_options, heuristic),
      .choices = heuristics,
      .fallback = "patterns",
      .help = "the best bounds that a search pays for, or Manhattan distance alone" },
    { .name = "shuffle",
      .kind = PZ_OPTION_CHOICE,
      .offset = offsetof(tiles_options, shuffle),
      .choices = shuffles,
      .fallback = "walk",
      .help = "a random board is a short walk from the goal, or any that can be solved" },
    { 0 },
};

static exits list_exits(const board *start, int cell, int last_move)
{
    exits list = { 0 };
    for (size_t turn = 0; turn < PZ_DIRECTIONS; turn++) {
        pz_direction direction = move_order[turn];
        int next = pz_neighbour(cell, direction, start->rows, start->cols);
        if (next < 0 || (int)pz_opposite(direction) == last_move)
            continue;
        list.ways[list.count++] = (way_out){ (uint8_t)next, (uint8_t)direction };
    }
    return list;
}

static void list_changes(pz_level *level, int blank)
{
    const exits *open = &level->exits[blank][NO_MOVE];
    for (size_t way = 0; way < open->count; way++)
        for (int tile = 1, cell = open->ways[way].cell; tile < level->cells; tile++)
            level->change[cell][open->ways[way].direction][tile] =
                (int8_t)(level->distance[tile][blank] - level->distance[tile][cell]);
}

static void prepare(pz_level *level, pz_host *host)
{
    const tiles_options *chosen = host->options;
    level->counts_conflicts = chosen->heuristic != BY_MANHATTAN;
    level->cpu = host->cpu;
    const board *start = &level->start;
    tiles_pack(level->cells, level->goal.tiles, level->goal_state);
    tiles_invert(&level->goal, level->home);
    for (pz_direction direction = 0; direction < PZ_DIRECTIONS; direction++)
        level->steps[direction] = pz_cell_step(direction, start->cols);
    for (int cell = 0; cell < level->cells; cell++) {
        for (int last_move = 0; last_move <= NO_MOVE; last_move++)
            level->exits[cell][last_move] = list_exits(start, cell, last_move);
        for (int tile = 1; tile < level->cells; tile++)
            level->distance[tile][cell] =
                (uint8_t)tiles_distance(cell, level->home[tile], start->cols);
    }
    for (int cell = 0; cell < level->cells; cell++) {
        int tile = level->goal.tiles[cell];
        level->home_row[tile] = (uint8_t)(tile == BLANK ? MAX_SIDE : cell / start->cols);
        level->home_col[tile] = (uint8_t)(tile == BLANK ? MAX_SIDE : cell % start->cols);
    }
    for (int blank = 0; blank < level->cells; blank++)
        list_changes(level, blank);

    if (!tiles_solvable(start, &level->goal))
        tiles_suggest_goals(start, host);
}

static size_t state_size(const pz_level *level)
{
    return is_packed(level->cells) ? sizeof(uint64_t) : (size_t)level->cells;
}

static void describe_shape(const pz_level *level, pz_shape *shape)
{
    shape->state_size = state_size(level);
    shape->max_successors = PZ_DIRECTIONS;
    shape->costs = PZ_COSTS_UNIT;
    shape->unsolvable = !tiles_solvable(&level->start, &level->goal);
}

static void initial(const pz_level *level, void *state)
{
    tiles_pack(level->cells, level->start.tiles, state);
}

static bool is_goal(const pz_level *level, const void *state)
{
    if (is_packed(level->cells))
        return *(const uint64_t *)state == level->goal_state[0];
    return memcmp(state, level->goal_state, (size_t)level->cells) == 0;
}

static void slide_nibbles(const pz_level *level, uint64_t packed, pz_successors *out)
{
    unsigned blank = blank_shift(packed);
    const exits *open = &level->exits[blank / NIBBLE][NO_MOVE];
    pz_successors buffer = *out; /* a copy can stay in registers */
    for (size_t way = 0, count = open->count; way < count; way++) {
        unsigned from = NIBBLE * open->ways[way].cell;
        uint64_t tile = packed >> from & NIBBLE_MASK;
        *(uint64_t *)pz_emit(&buffer, open->ways[way].direction, 1) =
            packed ^ tile << from ^ tile << blank;
    }
    out->count = buffer.count;
}

/* Out of line, so that small boards do not pay for its registers. */
__attribute__((noinline)) static void slide_bytes(const pz_level *level, const uint8_t *tiles,
                                                  pz_successors *out)
{
    int blank = tiles_find_blank(tiles);
    const exits *open = &level->exits[blank][NO_MOVE];
    for (size_t way = 0; way < open->count; way++) {
        uint8_t *next = pz_emit_copy(out, tiles, open->ways[way].direction, 1);
        next[blank] = tiles[open->ways[way].cell];
        next[open->ways[way].cell] = BLANK;
    }
}

static void successors(const pz_level *level, const void *state, pz_successors *out)
{
    if (is_packed(level->cells))
        slide_nibbles(level, *(const uint64_t *)state, out);
    else
        slide_bytes(level, state, out);
}

static bool list_goal(const pz_level *level, uint64_t index, void *state, void *scratch)
{
    (void)scratch;
    if (index == 0)
        memcpy(state, level->goal_state, state_size(level));
    return index == 0;
}

static void explain(const pz_level *level, const void *state, const char *name, pz_host *host)
{
    static const char *const edges[] = { "top", "bottom", "left", "right" };
    (void)level, (void)state;
    const char *letter = strlen(name) == 1 ? strchr(move_letters, name[0]) : NULL;
    if (letter)
        pz_print(host, "the blank is at the %s edge", edges[letter - move_letters]);
}

static bool wants_patterns(pz_level *level, pz_host *host)
{
    const tiles_options *chosen = host->options;
    return chosen->heuristic == BY_PATTERNS && level->start.rows > 1 && level->start.cols > 1;
}

static const pz_reverse reverse = { .goal = list_goal };
static const pz_notation notation = { .explain = explain, .skip_level = tiles_skip_level };

static const pz_extension extensions[] = {
    { .name = PZ_EXT_HEURISTIC, .functions = &tiles_heuristic },
    { .name = PZ_EXT_GUIDANCE, .functions = &tiles_guidance, .prepare = tiles_prepare_guidance },
    { .name = PZ_EXT_REVERSE, .functions = &reverse },
    { .name = PZ_EXT_RANKING, .functions = &tiles_ranking },
    { .name = PZ_EXT_IN_PLACE, .functions = &tiles_in_place },
    { .name = PZ_EXT_ABSTRACTION, .functions = &tiles_abstraction, .prepare = wants_patterns },
    { .name = PZ_EXT_NOTATION, .functions = &notation },
    { .name = PZ_EXT_DRAWING, .functions = &tiles_drawing },
    { .name = PZ_EXT_EDITING, .functions = &tiles_editing },
    { 0 },
};

PZ_GAME = {
    .version = PZ_INTERFACE_VERSION,
    .name = "tiles",
    .summary = "the sliding puzzle, on any rectangle up to 8x8",
    .options = options,
    .options_size = sizeof(tiles_options),
    .read = tiles_read,
    .prepare = prepare,
    .shape = describe_shape,
    .initial = initial,
    .is_goal = is_goal,
    .successors = successors,
    .move_letters = move_letters,
    .extensions = extensions,
    .rules_version = 1,
};
