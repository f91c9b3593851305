/* Makes levels by pulling boxes off their goals, so that they can be solved, and changes them. */
#include "invent.h"

#include "level.h"

enum {
    MIN_SIDE = 3,
    USUAL_SIDE = 9,
    USUAL_BOXES = 3,
    SQUARES_PER_USUAL_BOX = 5,
    OPEN_PERCENT = 65,
    STEPS_PER_SQUARE = 20,
    KEEP_GOING_ODDS = 3, /* one step in so many picks a new direction */
    ATTEMPTS = 100
};

static int random_inner_square(const board *map, pz_random *random)
{
    int row = pz_random_between(random, 1, map->rows - 2);
    return row * map->cols + pz_random_between(random, 1, map->cols - 2);
}

/* A square in play whose flags under `mask` are `wanted`, or NO_SQUARE. */
static int random_square(const board *map, pz_random *random, unsigned mask, unsigned wanted)
{
    int chosen = NO_SQUARE;
    uint64_t seen = 0;
    for (int square = 0; square < board_area(map); square++)
        if ((map->squares[square] & (mask | INSIDE)) == (wanted | INSIDE) &&
            pz_random_below(random, ++seen) == 0)
            chosen = square;
    return chosen;
}

static pz_direction wander(pz_direction way, pz_random *random)
{
    return pz_random_below(random, KEEP_GOING_ODDS)
               ? way
               : (pz_direction)pz_random_below(random, PZ_DIRECTIONS);
}

/* Digs one connected room of `wanted` squares out of solid wall. */
static void dig(board *map, int wanted, pz_random *random)
{
    memset(map->squares, WALL, (size_t)board_area(map));
    int square = random_inner_square(map, random);
    for (pz_direction way = PZ_RIGHT; wanted > 0; way = wander(way, random)) {
        wanted -= map->squares[square] == WALL;
        map->squares[square] = INSIDE;
        if (!board_on_edge(map, square + pz_cell_step(way, map->cols)))
            square += pz_cell_step(way, map->cols);
    }
}

static void move_flag(board *map, unsigned flag, int from, int to)
{
    map->squares[from] &= (uint8_t)~flag;
    map->squares[to] |= (uint8_t)flag;
}

/* The player wanders backward in time, and pulls most boxes that it steps away from. */
static void play_backward(board *map, int steps, pz_random *random)
{
    int player = board_find(map, PLAYER, 0);
    for (pz_direction way = PZ_UP; steps-- > 0;) {
        way = wander(way, random);
        int step = pz_cell_step(way, map->cols);
        if ((map->squares[player + step] & (INSIDE | BOX)) != INSIDE)
            continue;
        move_flag(map, PLAYER, player, player + step);
        if ((map->squares[player - step] & (INSIDE | BOX)) == (INSIDE | BOX) &&
            pz_random_below(random, KEEP_GOING_ODDS))
            move_flag(map, BOX, player - step, player);
        player += step;
    }
}

static void scatter(board *map, unsigned flags, int count, pz_random *random)
{
    while (count > 0) {
        uint8_t *square = &map->squares[random_inner_square(map, random)];
        if (*square == INSIDE) {
            *square |= (uint8_t)flags;
            count--;
        }
    }
}

void invent(const pz_recipe *recipe, pz_random *random, pz_host *host)
{
    int rows = recipe->rows ? recipe->rows : USUAL_SIDE;
    int cols = recipe->cols ? recipe->cols : USUAL_SIDE;
    if (rows < MIN_SIDE || rows > MAX_SIDE || cols < MIN_SIDE || cols > MAX_SIDE)
        pz_fail(host, NULL, "the sides of a level are from %d to %d", MIN_SIDE, MAX_SIDE);
    int room = (rows - 2) * (cols - 2), boxes = recipe->parts;
    if (boxes < 0)
        boxes = room < USUAL_BOXES * SQUARES_PER_USUAL_BOX ? 1 : USUAL_BOXES;
    int most = room - 1 < MAX_BOXES ? room - 1 : MAX_BOXES;
    if (boxes > most)
        pz_fail(host, NULL, "a level of %dx%d has room for at most %d boxes", rows, cols, most);

    board map = board_new(host, rows, cols);
    int open = boxes + 1 + ((room - boxes - 1) * OPEN_PERCENT + 99) / 100;
    dig(&map, open, random);
    scatter(&map, BOX | GOAL, boxes, random);
    scatter(&map, PLAYER, 1, random);
    play_backward(&map, open * STEPS_PER_SQUARE, random);
    board_print(&map, host);
}

static bool toggle_wall(board *map, pz_random *random)
{
    uint8_t *square = &map->squares[random_inner_square(map, random)];
    if (*square != WALL && *square != INSIDE)
        return false;
    *square ^= WALL | INSIDE;
    return true;
}

/* Moves a box, a goal or the player to a square that has none of `obstacles`. */
static bool relocate(board *map, unsigned flag, unsigned obstacles, pz_random *random)
{
    int from = random_square(map, random, flag, flag);
    if (from == NO_SQUARE)
        return false;
    int to =
        pz_random_below(random, 2)
            ? from + pz_cell_step((pz_direction)pz_random_below(random, PZ_DIRECTIONS), map->cols)
            : random_square(map, random, obstacles, 0);
    if (to == NO_SQUARE || (map->squares[to] & (obstacles | INSIDE)) != INSIDE)
        return false;
    move_flag(map, flag, from, to);
    return true;
}

static bool change(board *map, pz_random *random)
{
    enum { WALL_CHANGE, OTHER_WALL_CHANGE, BOX_CHANGE, GOAL_CHANGE, PLAYER_CHANGE, PULLS, KINDS };
    switch (pz_random_below(random, KINDS)) {
    case BOX_CHANGE:
        return relocate(map, BOX, BOX | PLAYER, random);
    case GOAL_CHANGE:
        return relocate(map, GOAL, GOAL, random);
    case PLAYER_CHANGE:
        return relocate(map, PLAYER, BOX | PLAYER, random);
    case PULLS:
        play_backward(map, STEPS_PER_SQUARE, random);
        return true;
    default:
        return toggle_wall(map, random);
    }
}

/* Whether the level is closed, and no box or goal that was in play has been walled off. */
static bool is_sound(pz_host *host, board *changed, const board *original)
{
    if (board_enclose(host, changed) != NO_SQUARE)
        return false;
    for (int square = 0; square < board_area(changed); square++)
        if ((changed->squares[square] == BOX || changed->squares[square] == GOAL) &&
            original->squares[square] & INSIDE)
            return false;
    return true;
}

void mutate(const pz_level *level, pz_random *random, pz_host *host)
{
    const board *original = &level->map;
    size_t size = (size_t)board_area(original);
    board map = board_copy(host, original);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (change(&map, random) && is_sound(host, &map, original) &&
            memcmp(map.squares, original->squares, size) != 0)
            break;
        memcpy(map.squares, original->squares, size);
    }
    board_print(&map, host);
    pz_release(host, map.squares);
}
