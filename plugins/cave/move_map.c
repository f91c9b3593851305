/* A drawing starts from the moves that walls allow, and each monster masks some with a stencil. */
#include "move_map.h"

/* Rows share the margin between them. */
static size_t map_width(const pz_level *level)
{
    return (size_t)level->cols + CAVE_REACH;
}

/* In whole words, with room for the last row of a stencil in the far corner. */
static size_t map_area(const pz_level *level)
{
    size_t cells = (size_t)(level->rows + 2 * CAVE_REACH) * map_width(level);
    return (cells / sizeof(uint64_t) + 2) * sizeof(uint64_t);
}

size_t cave_move_map_size(const pz_level *level)
{
    return sizeof(cave_move_map) + 2 * map_area(level);
}

static void list_moves(cave_move_list *list, unsigned set)
{
    for (pz_move move = 0; move < CAVE_MOVES; move++)
        if (set >> move & 1) {
            list->steps[list->count] = (pz_step){ .cost = 1, .move = move };
            list->offsets[list->count++] = CAVE_ONE_SECOND + cave_state_step(move);
        }
}

static void cut_stencil(uint64_t *rows, pz_direction facing)
{
    const cave_monster monster = { { CAVE_REACH, CAVE_REACH }, facing };
    cave_move_set sets[CAVE_STENCIL_SIDE][sizeof *rows];
    memset(sets, UINT8_MAX, sizeof sets);
    for (int row = 1; row <= CAVE_CONE_SIDE; row++)
        for (int col = 1; col <= CAVE_CONE_SIDE; col++)
            if (cave_sees(monster, (cave_spot){ row, col }))
                for (pz_move move = 0; move < CAVE_MOVES; move++) {
                    cave_spot step = cave_after((cave_spot){ 0, 0 }, move);
                    sets[row - step.row][col - step.col] &= (cave_move_set) ~(1 << move);
                }
    memcpy(rows, sets, sizeof sets);
}

static void draw_walls(cave_move_set *cells, const pz_level *level)
{
    for (int row = 0; row < level->rows; row++, cells += map_width(level))
        for (int col = 0; col < level->cols; col++) {
            unsigned set = 0;
#pragma GCC unroll 5
            for (pz_move move = 0; move < CAVE_MOVES; move++)
                set |= (unsigned)cave_is_open(level, cave_after((cave_spot){ row, col }, move))
                       << move;
            cells[col] = (cave_move_set)set;
        }
}

static void set_up(cave_move_map *map, const pz_level *level)
{
    map->width = map_width(level);
    for (unsigned set = 0; set < 1 << CAVE_MOVES; set++)
        list_moves(&map->lists[set], set);
    for (pz_direction facing = 0; facing < PZ_DIRECTIONS; facing++)
        cut_stencil(map->stencils[facing], facing);
    draw_walls(map->cells + map_area(level) + cave_move_map_place(map->width, (cave_spot){ 0, 0 }),
               level);
}

static void draw(cave_move_map *map, const pz_level *level, uint64_t second)
{
    const size_t width = map->width;
    memcpy(map->cells, map->cells + map_area(level), map_area(level));
    for (int i = 0; i < level->monster_count; i++) {
        cave_monster monster = cave_monster_at(&level->patrols[i], second);
        cave_move_set *corner = map->cells + (size_t)monster.at.row * width + monster.at.col;
#pragma GCC unroll 7
        for (size_t row = 0; row < CAVE_STENCIL_SIDE; row++) {
            uint64_t sets;
            memcpy(&sets, corner + row * width, sizeof sets);
            sets &= map->stencils[monster.facing][row];
            memcpy(corner + row * width, &sets, sizeof sets);
        }
    }
    map->second = second;
}

/* What a drawing costs, in states that are looked at one by one. */
static uint64_t price(const pz_level *level)
{
    enum { LEAST = 4, CELLS_PER_STATE = 1024, MONSTERS_PER_STATE = 4 };
    return LEAST + map_area(level) / CELLS_PER_STATE +
           (uint64_t)level->monster_count / MONSTERS_PER_STATE;
}

void cave_move_map_request(cave_move_map *map, const pz_level *level, uint64_t second)
{
    map->requests = second == map->wanted_second ? map->requests + 1 : 1;
    map->wanted_second = second;
    if (map->requests < price(level))
        return;
    if (map->second == 0)
        set_up(map, level);
    draw(map, level, second);
}
