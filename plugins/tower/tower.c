/* The rules: a hero walks to the princess, past monsters and doors, with herbs and keys. */
#include "extensions.h"
#include "layout.h"
#include "routes.h"
#include "tour.h"

#include <puzzle/read.h>

static pz_level *read_level(pz_host *host)
{
    if (!*pz_peek(host))
        return NULL;
    pz_level *level = pz_alloc(host, 1, sizeof *level);
    tower_read_plan(&level->plan, host);
    return level;
}

static int find_cell(const pz_level *level, char symbol)
{
    int number = find_symbol(&level->plan, symbol);
    return cell_at(level, number / level->plan.cols, number % level->plan.cols);
}

static void lay_board(pz_level *level, pz_host *host)
{
    const tower_plan *plan = &level->plan;
    level->width = plan->cols + 1;
    level->cells = (plan->rows + 2) * level->width;
    memcpy(level->steps, (int[MOVES]){ -level->width, -1, level->width, 1 }, sizeof level->steps);

    int8_t *board = level->board = pz_alloc(host, (size_t)level->cells, sizeof *board);
    memset(board, WALL, (size_t)level->cells);
    const char *symbol = plan->symbols;
    for (int row = 0; row < plan->rows; row++)
        for (int cell = cell_at(level, row, 0), end = cell + plan->cols; cell < end; cell++)
            board[cell] = *symbol++ == WALL_SYMBOL ? WALL : FLOOR;

    level->hero = find_cell(level, HERO_SYMBOL);
    level->princess = find_cell(level, PRINCESS_SYMBOL);
    for (int index = 0; index < plan->count; index++) {
        level->cell_of[index] = find_cell(level, plan->elements[index].letter);
        board[level->cell_of[index]] = (int8_t)index;
    }
}

/* Health matters only if the monsters together could kill, and a key only if it has a door. */
static void sort_elements(pz_level *level)
{
    const tower_plan *plan = &level->plan;
    element_set of_kind[KINDS] = { 0 };
    for (int index = 0; index < plan->count; index++) {
        const tower_element *element = &plan->elements[index];
        if (element->kind != KEY || tower_of_colour(plan, DOOR, element->colour))
            of_kind[element->kind] |= only(index);
    }
    if (can_afford(&level->effects, of_kind[MONSTER]))
        of_kind[MONSTER] = of_kind[HERB] = 0;
    level->pickups = of_kind[HERB] | of_kind[KEY];
    level->obstacles = of_kind[MONSTER] | of_kind[DOOR];
}

static void prepare(pz_level *level, pz_host *host)
{
    lay_board(level, host);
    tower_find_effects(&level->effects, &level->plan);
    sort_elements(level);
}

/* The moves from a cell that no wall bars. Each thread lists them in its scratch memory when it
 * first comes to the cell. */
typedef struct exits {
    pz_step steps[MOVES];
    tower_state targets[MOVES]; /* each with only the element that starts there gone */
    element_set obstacles;      /* among those */
    uint32_t count;
} exits;

static void shape(const pz_level *level, pz_shape *shape)
{
    shape->scratch_size = (size_t)level->cells * sizeof(exits);
    shape->state_size = sizeof(tower_state);
    shape->max_successors = MOVES;
    shape->costs = PZ_COSTS_UNIT;
}

static void initial(const pz_level *level, void *state)
{
    *(tower_state *)state = (tower_state){ .cell = level->hero };
}

bool tower_is_goal(const pz_level *level, const void *state)
{
    return ((const tower_state *)state)->cell == level->princess;
}

static void list_exits(const pz_level *level, int from, exits *ways)
{
    for (pz_move move = 0; move < MOVES; move++) {
        int cell = from + level->steps[move];
        if (level->board[cell] == WALL)
            continue;
        ways->steps[ways->count] = (pz_step){ .cost = 1, .move = move };
        ways->targets[ways->count++] = (tower_state){ element_on(level, cell), cell };
        ways->obstacles |= element_on(level, cell) & level->obstacles;
    }
}

static __attribute__((noinline)) void emit_affordable(const pz_level *level, tower_state from,
                                                      exits *ways, pz_successors *out)
{
    if (ways->count == 0)
        list_exits(level, from.cell, ways);
    for (uint32_t index = 0; index < ways->count; index++) {
        tower_state to = ways->targets[index];
        to.gone |= from.gone;
        if (to.gone == from.gone || can_afford(&level->effects, to.gone))
            *(tower_state *)pz_emit(out, ways->steps[index].move, 1) = to;
    }
}

/* All four places are written, two states at a time, however many are kept. */
static void emit_all(element_set gone, const exits *ways, pz_successors *out)
{
    typedef uint32_t two_states __attribute__((vector_size(16), aligned(4), may_alias));
    const two_states *targets = (const two_states *)ways->targets, taken = { gone, 0, gone, 0 };
    two_states *states = (two_states *)((tower_state *)out->states + out->count);
    pz_step *steps = out->steps + out->count;
    out->count += ways->count;
    states[0] = targets[0] | taken;
    states[1] = targets[1] | taken;
    memcpy(steps, ways->steps, sizeof ways->steps);
}

static void successors(const pz_level *level, const void *state, pz_successors *out)
{
    const tower_state *from = state;
    exits *ways = (exits *)out->scratch + from->cell;
    if (ways->count == 0 || ways->obstacles & ~from->gone)
        emit_affordable(level, *from, ways, out);
    else
        emit_all(from->gone, ways, out);
}

static const pz_option options[] = {
    { .name = "tour_stops",
      .kind = PZ_OPTION_INTEGER,
      .offset = offsetof(tower_options, tour_stops),
      .fallback = "18",
      .max = MAX_STOPS,
      .help = "the most herbs and keys in the table of tours; 18 take 16 MB, and each more doubles "
              "that" },
    { 0 },
};

static const pz_extension extensions[] = {
    { .name = PZ_EXT_DOMINANCE, .functions = &tower_dominance },
    { .name = PZ_EXT_DRAWING, .functions = &tower_drawing },
    { .name = PZ_EXT_EDITING, .functions = &tower_editing },
    { .name = PZ_EXT_HEURISTIC, .functions = &tower_distance, .prepare = tower_measure_distances },
    { .name = PZ_EXT_MACRO, .functions = &tower_macro, .prepare = tower_find_routes },
    { .name = PZ_EXT_NOTATION, .functions = &tower_notation },
    { .name = PZ_EXT_RANKING, .functions = &tower_ranking },
    { .name = PZ_EXT_SWEEP, .functions = &tower_sweep, .prepare = tower_lay_out_sets },
    { 0 },
};

PZ_GAME = {
    .version = PZ_INTERFACE_VERSION,
    .traits = PZ_TIES_FIRST | PZ_FREE_LAYOUT,
    .name = "tower",
    .summary = "reach the princess past monsters and doors, with herbs and keys",
    .options = options,
    .options_size = sizeof(tower_options),
    .read = read_level,
    .prepare = prepare,
    .shape = shape,
    .initial = initial,
    .is_goal = tower_is_goal,
    .successors = successors,
    .move_letters = MOVE_LETTERS,
    .extensions = extensions,
    .rules_version = 1,
};
