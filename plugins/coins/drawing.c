/* How the coin maze looks, and its keys. */
#include "coins.h"

static void size(const pz_level *level, int *rows, int *cols)
{
    *rows = *cols = level->side;
}

static void draw(const pz_level *level, const void *state, pz_cell *cells, void *scratch)
{
    (void)scratch;
    const position *now = state;
    for (int cell = 0; cell < level->cells; cell++)
        if (pz_bit_test(now->blocks, cell))
            cells[cell] = (pz_cell){ .piece = PZ_PIECE_BOX, .glyph = '#' };
    cells[now->piece].piece = PZ_PIECE_HERO;
    /* The engine's own glyph tells a block on the finish from any other. */
    cells[level->finish].ground = PZ_GROUND_GOAL;
    cells[level->finish].glyph = 0;
}

static void describe(const pz_level *level, const void *state, pz_host *host)
{
    const position *now = state;
    const char *action = coins_move_names[now->action];
    if (now->stage == PICK_COIN && now->piece == level->finish)
        pz_print(host, "at rest on the finish");
    else if (now->stage == PICK_COIN)
        pz_print(host, "pick a coin: 1 slides or rams, 2 places or removes");
    else if (now->stage == TOSS_COIN)
        pz_print(host, "tossing %s", coins_move_names[now->coin]);
    else if (now->stage == PICK_DIE)
        pz_print(host, "%s; pick a die: 1 has four directions, 2 has eight", action);
    else
        pz_print(host, "%s; rolling %s", action, coins_move_names[now->die]);
}

static const pz_binding bindings[] = {
    { '1', "COIN1" }, { '1', "DICE1" }, { '2', "COIN2" }, { '2', "DICE2" }, { 0 },
};

const pz_drawing coins_drawing = {
    .size = size,
    .draw = draw,
    .describe = describe,
    .bindings = bindings,
};
