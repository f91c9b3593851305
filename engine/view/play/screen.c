#include "view/play/screen.h"

#include "host/position.h"
#include "search/maximise/score.h"
#include "support/wrap.h"
#include "view/legend.h"

#include <inttypes.h>

/* The texts around the board, in the order in which they give way, last first. */
enum part { NEWS, STATUS, HEADING, COMMANDS, MENU, PARTS };
enum { LEAST_BOARD_ROWS = 3, LEGEND_GAP = 3, MOST_WRAPPED_ROWS = 3 };

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static pz_style style_of(const pz_cell *cell)
{
    static const pz_tint colours[PZ_PIECE_BONUS + 1] = {
        [PZ_PIECE_HERO] = PZ_TINT_CYAN,
        [PZ_PIECE_ENEMY] = PZ_TINT_RED,
        [PZ_PIECE_BOX] = PZ_TINT_YELLOW,
        [PZ_PIECE_BONUS] = PZ_TINT_GREEN,
    };
    if (cell->piece)
        return (pz_style){ .colour = cell->tint ? (pz_tint)cell->tint : colours[cell->piece],
                           .bold = true,
                           .reverse =
                               cell->piece == PZ_PIECE_HERO || cell->piece == PZ_PIECE_DOOR };
    if (cell->danger)
        return (pz_style){ .colour = PZ_TINT_RED, .reverse = cell->ground == PZ_GROUND_GOAL };
    if (cell->ground == PZ_GROUND_GOAL)
        return (pz_style){ .colour = PZ_TINT_PURPLE, .bold = true };
    return (pz_style){ .colour = (pz_tint)cell->ground_tint,
                       .faint = cell->ground != PZ_GROUND_WALL && !cell->ground_tint };
}

/* The first of `shown` places among `total` that keep `focus` near their middle. */
static int scroll_to(int focus, int shown, int total)
{
    int first = smaller(focus - shown / 2, total - shown);
    return first > 0 ? first : 0;
}

/* The hero's cell on its floor, or else the first free one, as in a sliding puzzle. */
static int focus_of(const pz_scene *scene)
{
    int floor_area = scene->rows * scene->cols;
    if (scene->hero != PZ_NO_CELL)
        return scene->hero % floor_area;
    for (int i = 0; i < floor_area; i++)
        if (!scene->cells[i].piece && scene->cells[i].ground == PZ_GROUND_FLOOR)
            return i;
    return 0;
}

/* Returns the columns that it took. */
static int put_board(const pz_terminal *terminal, const pz_scene *scene, int top, int rows,
                     int columns)
{
    const pz_cell *floor = pz_scene_floor_cells(scene, pz_scene_floor(scene));
    int width = pz_cells_width(scene->cells, scene->area), focus = focus_of(scene);
    /* Characters are tall, so a cell looks square with a space beside it. */
    int pitch = width == 1 && 2 * scene->cols <= columns ? 2 : width;
    int cols = smaller(scene->cols, columns / pitch);
    int first_row = scroll_to(focus / scene->cols, rows, scene->rows);
    int first_col = scroll_to(focus % scene->cols, cols, scene->cols);
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++) {
            const pz_cell *cell = &floor[(first_row + row) * scene->cols + first_col + col];
            char text[PZ_CELL_TEXT_SIZE];
            pz_cell_as_text(cell, width, text);
            terminal->put(top + row, col * pitch, text, style_of(cell));
        }
    return cols * pitch;
}

/* Beside the board, in as many columns as it takes and the window holds. */
static void put_legend(const pz_terminal *terminal, const pz_scene *scene, int top, int rows,
                       int left, int columns)
{
    pz_legend legend = pz_legend_of(scene);
    for (int i = 0; i < legend.count; i++) {
        int col = left + LEGEND_GAP + i / rows * (legend.width + LEGEND_GAP);
        pz_style style = { .colour = style_of(legend.entries[i].cell).colour };
        if (col + legend.width <= columns)
            terminal->put(top + i % rows, col, legend.entries[i].text, style);
    }
}

/* An empty text keeps a row, so that the rows below it stay in place. */
static int rows_for(const pz_text *text, int columns)
{
    int rows = 0;
    for (pz_span rest = pz_text_span(text), line; pz_wrap_line(&rest, (size_t)columns, &line);)
        rows++;
    return rows ? rows : 1;
}

static void put_text(const pz_terminal *terminal, const pz_text *text, int top, int rows,
                     int columns, pz_style style)
{
    pz_text copy = { 0 };
    pz_span rest = pz_text_span(text), line;
    for (int row = 0; row < rows && pz_wrap_line(&rest, (size_t)columns, &line); row++) {
        pz_text_clear(&copy);
        pz_text_append(&copy, line.text, line.length);
        terminal->put(top + row, 0, pz_text_string(&copy), style);
    }
    pz_text_free(&copy);
}

static void write_news(const pz_playthrough *play, const char *message, pz_text *out)
{
    if (pz_playthrough_is_won(play)) {
        pz_text_add(out, "Solved, ");
        pz_write_goal_value(&play->scene.walker, out);
        pz_text_add(out, "! ");
    } else if (play->prospect == PZ_PROSPECT_LOST) {
        pz_text_add(out, play->moves.length ? "This can no longer be won: undo or restart. "
                                            : "This level cannot be won. ");
    }
    if (play->rolled.length)
        pz_text_printf(out, "Rolled %s. ", pz_text_string(&play->rolled));
    pz_text_add(out, message);
}

static void write_parts(const pz_playthrough *play, const char *message, pz_text parts[PARTS])
{
    const pz_case *puzzle = play->query.puzzle;
    const pz_walker *walker = &play->scene.walker;
    pz_text_printf(&parts[HEADING], "%s, case %" PRIu64, puzzle->setup->game->name,
                   puzzle->origin.number);
    if (puzzle->title.length)
        pz_text_printf(&parts[HEADING], ": %s", puzzle->title.text);
    if (pz_scoring_of(puzzle->setup->game))
        pz_text_printf(&parts[STATUS], "step %zu", walker->steps);
    else
        pz_text_printf(&parts[STATUS], "cost %" PRIu64, walker->cost);
    pz_scene_write_status(&play->scene, &parts[STATUS]);
    write_news(play, message, &parts[NEWS]);
    pz_text_add(&parts[COMMANDS],
                "q quit  u undo  r restart  h hint  s show me  n next  p previous");
}

typedef struct row_shares {
    int board;
    int parts[PARTS];
    int spare;
} row_shares;

static void give(row_shares *shares, int *share, int wanted)
{
    int more = smaller(wanted - *share, shares->spare);
    if (more > 0) {
        *share += more;
        shares->spare -= more;
    }
}

/* `menu_rows` is what the menu would take if it had the whole window. */
static row_shares share_rows(const pz_text parts[PARTS], int board_rows, int menu_rows, int rows,
                             int columns)
{
    row_shares shares = { .spare = rows };
    give(&shares, &shares.board, smaller(board_rows, LEAST_BOARD_ROWS));
    for (int part = 0; part < PARTS; part++)
        give(&shares, &shares.parts[part], 1);
    give(&shares, &shares.parts[MENU], smaller(menu_rows, rows / 3));
    give(&shares, &shares.board, smaller(board_rows, rows / 2));
    for (int part = NEWS; part <= STATUS; part++)
        give(&shares, &shares.parts[part],
             smaller(rows_for(&parts[part], columns), MOST_WRAPPED_ROWS));
    give(&shares, &shares.board, board_rows);
    give(&shares, &shares.parts[MENU], menu_rows);
    return shares;
}

void pz_screen_show(const pz_terminal *terminal, const pz_playthrough *play, pz_move_menu *menu,
                    const char *message)
{
    static const enum part below_board[] = { STATUS, NEWS, MENU, COMMANDS };
    static const pz_style styles[PARTS] = { [HEADING] = { .bold = true },
                                            [NEWS] = { .bold = true },
                                            [MENU] = { .faint = true },
                                            [COMMANDS] = { .faint = true } };
    const pz_scene *scene = &play->scene;
    int rows, columns;
    terminal->begin(&rows, &columns);
    pz_text parts[PARTS] = { 0 };
    write_parts(play, message, parts);
    pz_move_menu_lay_out(menu, scene, rows, columns, &parts[MENU]);
    row_shares shares =
        share_rows(parts, scene->drawing ? scene->rows : rows_for(&scene->position, columns),
                   rows_for(&parts[MENU], columns), rows, columns);
    pz_move_menu_lay_out(menu, scene, shares.parts[MENU], columns, &parts[MENU]);

    put_text(terminal, &parts[HEADING], 0, shares.parts[HEADING], columns, styles[HEADING]);
    int gap = shares.spare >= 2, row = shares.parts[HEADING] + gap;
    if (!scene->drawing)
        put_text(terminal, &scene->position, row, shares.board, columns, (pz_style){ 0 });
    else if (shares.board > 0)
        put_legend(terminal, scene, row, shares.board,
                   put_board(terminal, scene, row, shares.board, columns), columns);
    row += shares.board + gap;
    for (size_t i = 0; i < sizeof below_board / sizeof below_board[0]; i++) {
        enum part part = below_board[i];
        put_text(terminal, &parts[part], row, shares.parts[part], columns, styles[part]);
        row += shares.parts[part];
    }
    terminal->show();

    for (size_t i = 0; i < PARTS; i++)
        pz_text_free(&parts[i]);
}
