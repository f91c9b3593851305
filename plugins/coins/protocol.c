/* The contest's dialogue, from both sides. The player follows the game by the rules, and holds each
 * position that the judge reports against its own. */
#include "coins.h"

#include <puzzle/read.h>

/* What the judge prints for a row and a column once the game is won, and as filler. */
#define NO_PLACE (-1)

static void write_opening(const pz_level *level, pz_host *host)
{
    coins_write(level, NULL, host);
}

/* A `cell` of OFF_BOARD is written as no place. */
static void write_cell(const pz_level *level, int cell, pz_host *host)
{
    if (cell == OFF_BOARD)
        pz_print(host, "%d %d\n", NO_PLACE, NO_PLACE);
    else
        pz_print(host, "%d %d\n", row_of(level, cell), col_of(level, cell));
}

static void write_roll(const pz_level *level, const void *state, pz_move move, pz_host *host)
{
    const position *now = state;
    const coins_options *options = host->options;
    pz_print(host, "%s\n", coins_move_names[move]);
    if (now->stage != ROLL_DIE)
        return;
    outcome result = coins_outcome(level, now, (int)move - FIRST_DIRECTION);
    if (now->action == RAM && (result.filled != OFF_BOARD || options->filler)) {
        write_cell(level, result.emptied, host);
        write_cell(level, result.filled, host);
    }
    write_cell(level, result.piece == level->finish ? OFF_BOARD : result.piece, host);
}

/* The place of the judge's next word. */
static const char *await(pz_host *host, const char *what)
{
    const char *place = pz_peek(host);
    if (*place == '\0')
        pz_fail(host, place, "the judge's output ended before %s", what);
    return place;
}

static pz_move read_side(const position *now, const char *what, pz_host *host)
{
    move_range legal = coins_legal_moves(now);
    const char *sides[DIRECTIONS + 1] = { 0 };
    memcpy(sides, coins_move_names + legal.first, legal.count * sizeof *sides);
    await(host, what);
    pz_move move = legal.first + (pz_move)pz_read_keyword(host, what, sides);
    pz_end_line(host);
    return move;
}

typedef struct report {
    const char *place;
    long long row, col;
} report;

static report read_report(const char *what, pz_host *host)
{
    report said = { .place = await(host, what) };
    said.row = pz_read_integer(host, what, INT32_MIN, INT32_MAX);
    said.col = pz_read_integer(host, what, INT32_MIN, INT32_MAX);
    pz_end_line(host);
    return said;
}

static void check_report(const pz_level *level, report said, int cell, const char *what,
                         pz_host *host)
{
    if (said.row != row_of(level, cell) || said.col != col_of(level, cell))
        pz_fail(host, said.place, "the judge gives %s as %lld %lld, but by the rules it is %d %d",
                what, said.row, said.col, row_of(level, cell), col_of(level, cell));
}

static void expect_cell(const pz_level *level, int cell, const char *what, pz_host *host)
{
    check_report(level, read_report(what, host), cell, what, host);
}

static const char piece_position[] = "the piece's position";

static void expect_piece(const pz_level *level, int piece, pz_host *host)
{
    if (piece != level->finish) {
        expect_cell(level, piece, piece_position, host);
        return;
    }
    report said = read_report("the end of the game", host);
    if (said.row != NO_PLACE || said.col != NO_PLACE)
        pz_fail(host, said.place, "the piece rests on the finish, so the judge should print -1 -1");
}

static bool number_follows(pz_host *host)
{
    char first = *pz_peek(host);
    return first == '-' || (first >= '0' && first <= '9');
}

/* After a RAM that hit nothing, the position may or may not follow two lines of filler, which may
 * hold any numbers. Waiting to see would hang on a judge that prints none. So the player, who knows
 * where the piece is, answers first, and reads these lines when the next action marks their end. */
static void catch_up(const pz_level *level, int piece, pz_host *host)
{
    report said = read_report(piece_position, host);
    if (number_follows(host)) {
        read_report("the second line of filler", host);
        said = read_report(piece_position, host);
    }
    check_report(level, said, piece, piece_position, host);
}

/* `*lagging` is set while the lines after a RAM that hit nothing are unread. */
static pz_move read_roll(const pz_level *level, const void *state, uint64_t *lagging, pz_host *host)
{
    const position *now = state;
    if (now->stage == TOSS_COIN) {
        if (*lagging)
            catch_up(level, now->piece, host);
        return read_side(now, "the action", host);
    }
    pz_move move = read_side(now, "the direction", host);
    outcome result = coins_outcome(level, now, (int)move - FIRST_DIRECTION);
    *lagging = now->action == RAM && result.filled == OFF_BOARD;
    if (*lagging) {
        await(host, piece_position);
        return move;
    }
    if (now->action == RAM) {
        expect_cell(level, result.emptied, "the cell where the block stood", host);
        expect_cell(level, result.filled, "the cell where the block stopped", host);
    }
    expect_piece(level, result.piece, host);
    return move;
}

const pz_protocol coins_protocol = {
    .write_opening = write_opening,
    .write_roll = write_roll,
    .read_roll = read_roll,
};
