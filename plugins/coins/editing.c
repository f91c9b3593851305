/* Writing boards, and making random ones. The parts of a board are its blocks. */
#include "coins.h"

enum { USUAL_SIDE = 10, FRACTION_BITS = 53 };

void coins_write(const pz_level *level, const bool *removed, pz_host *host)
{
    pz_print(host, "%d\n", level->side);
    size_t part = 0;
    for (int first = 0; first < level->cells; first += level->side) {
        char row[MAX_SIDE];
        memcpy(row, level->map + first, level->side);
        for (int col = 0; removed && col < level->side; col++)
            if (row[col] == '#' && removed[part++])
                row[col] = '.';
        pz_print(host, "%.*s\n", level->side, row);
    }
    pz_print(host, "%d %d\n", row_of(level, level->finish), col_of(level, level->finish));
    pz_print(host, "%d %d\n", row_of(level, level->start), col_of(level, level->start));
}

static size_t count_parts(const pz_level *level)
{
    size_t blocks = 0;
    for (int cell = 0; cell < level->cells; cell++)
        blocks += level->map[cell] == '#';
    return blocks;
}

static void name_part(const pz_level *level, size_t part, pz_host *host)
{
    int cell = 0;
    while (level->map[cell] != '#' || part-- > 0)
        cell++;
    pz_print(host, "the block at %d,%d", row_of(level, cell), col_of(level, cell));
}

static int side_for(const pz_recipe *recipe, pz_host *host)
{
    int side = recipe->rows ? recipe->rows : recipe->cols ? recipe->cols : USUAL_SIDE;
    if (recipe->cols && recipe->cols != side)
        pz_fail(host, NULL, "a board is square, so it cannot be %dx%d", side, recipe->cols);
    if (side < MIN_SIDE || side > MAX_SIDE)
        pz_fail(host, NULL, "the side must be from %d to %d, not %d", MIN_SIDE, MAX_SIDE, side);
    if (recipe->parts > side * side - 2)
        pz_fail(host, NULL, "a board of side %d has room for %d blocks, not %d", side,
                side * side - 2, recipe->parts);
    return side;
}

static int random_cell(const pz_level *level, pz_random *random)
{
    return pz_random_between(random, 0, level->cells - 1);
}

static bool happens(double chance, pz_random *random)
{
    double draw = (double)(pz_random_next(random) >> (64 - FRACTION_BITS));
    return draw < chance * (double)(UINT64_C(1) << FRACTION_BITS);
}

static void invent(const pz_recipe *recipe, pz_random *random, pz_host *host)
{
    const coins_options *options = host->options;
    int side = side_for(recipe, host);
    char *map = pz_alloc(host, side, side);
    pz_level board = { .side = side, .cells = side * side, .map = map };
    int centre = (side - 1) / 2 * (side + 1);
    board.finish = options->finish == FINISH_CENTRE ? centre : random_cell(&board, random);
    board.start = (board.finish + pz_random_between(random, 1, board.cells - 1)) % board.cells;

    memset(map, '.', board.cells);
    int blocks_left = recipe->parts, cells_left = board.cells - 2;
    for (int cell = 0; cell < board.cells; cell++) {
        if (cell == board.start || cell == board.finish)
            continue;
        if (recipe->parts < 0 ? happens(options->density, random)
                              : pz_random_between(random, 1, cells_left--) <= blocks_left) {
            map[cell] = '#';
            blocks_left--;
        }
    }
    coins_write(&board, NULL, host);
    pz_release(host, map);
}

static int after_swap(int cell, int one, int other)
{
    return cell == one ? other : cell == other ? one : cell;
}

static bool is_bare(const pz_level *level, int cell)
{
    return level->map[cell] == '.' && cell != level->start && cell != level->finish;
}

/* Moves a block, the piece or the finish, by swapping the contents of two cells. */
static void mutate(const pz_level *level, pz_random *random, pz_host *host)
{
    int one = random_cell(level, random);
    while (is_bare(level, one))
        one = random_cell(level, random);
    int other = random_cell(level, random);
    while (other == one || (level->map[one] == '#' && level->map[other] == '#'))
        other = random_cell(level, random);

    char *map = memcpy(pz_alloc(host, level->cells, 1), level->map, level->cells);
    map[one] = level->map[other];
    map[other] = level->map[one];
    pz_level changed = *level;
    changed.map = map;
    changed.start = after_swap(level->start, one, other);
    changed.finish = after_swap(level->finish, one, other);
    coins_write(&changed, NULL, host);
    pz_release(host, map);
}

const pz_editing coins_editing = {
    .write = coins_write,
    .count_parts = count_parts,
    .name_part = name_part,
    .invent = invent,
    .mutate = mutate,
};
