#include "model/derived/linear/simplex.h"

#include <puzzle/random.h>
#include <string.h>

#define TOLERANCE 1e-7

enum { PIVOTS_PER_COLUMN = 4 };

bool pz_tableau_init(pz_tableau *program, size_t rows, size_t columns, pz_arena *arena)
{
    *program = (pz_tableau){ rows, columns };
    return PZ_ARENA_NEW(arena, program->cells, (rows + 1) * (columns + 1)) &&
           PZ_ARENA_NEW(arena, program->basic, rows) &&
           PZ_ARENA_NEW(arena, program->nonbasic, columns);
}

/* The column that raises the objective fastest, or `columns`. */
static size_t entering_column(const pz_tableau *program)
{
    const double *gains = pz_tableau_row(program, program->rows);
    size_t best = program->columns;
    double most = TOLERANCE;
    for (size_t column = 0; column < program->columns; column++)
        if (gains[column] > most)
            most = gains[best = column];
    return best;
}

/* The row that binds first, or `rows`. Ties are broken at random, which ends cycles. */
static size_t leaving_row(const pz_tableau *program, size_t column, pz_random *random)
{
    size_t best = program->rows, ties = 0;
    double least = 0;
    for (size_t row = 0; row < program->rows; row++) {
        const double *cells = pz_tableau_row(program, row);
        if (cells[column] <= TOLERANCE)
            continue;
        double ratio = cells[program->columns] / cells[column];
        if (ties == 0 || ratio < least - TOLERANCE) {
            least = ratio;
            ties = 0;
        }
        if (ratio <= least + TOLERANCE && pz_random_below(random, ++ties) == 0)
            best = row;
    }
    return best;
}

/* Returns the number of rows that changed. */
static size_t pivot(pz_tableau *program, size_t row, size_t column)
{
    double *chosen = pz_tableau_row(program, row), scale = 1 / chosen[column];
    size_t changed = 1;
    chosen[column] = 1;
    for (size_t j = 0; j <= program->columns; j++)
        chosen[j] *= scale;
    for (size_t i = 0; i <= program->rows; i++) {
        double *cells = pz_tableau_row(program, i), factor = cells[column];
        if (i == row || (factor < TOLERANCE && factor > -TOLERANCE))
            continue;
        cells[column] = 0;
        for (size_t j = 0; j <= program->columns; j++)
            cells[j] -= factor * chosen[j];
        changed++;
    }
    uint32_t left = program->basic[row];
    program->basic[row] = program->nonbasic[column];
    program->nonbasic[column] = left;
    return changed;
}

/* Reads off the point, if `column` is that of b, or else the direction along that column. */
static void read_solution(const pz_tableau *program, size_t column, double *solution)
{
    bool is_point = column == program->columns;
    memset(solution, 0, program->columns * sizeof *solution);
    if (!is_point && program->nonbasic[column] < program->columns)
        solution[program->nonbasic[column]] = 1;
    for (size_t row = 0; row < program->rows; row++)
        if (program->basic[row] < program->columns)
            solution[program->basic[row]] =
                pz_tableau_row(program, row)[column] * (is_point ? 1 : -1);
}

pz_tableau_outcome pz_tableau_solve(pz_tableau *program, double *solution, uint64_t *work)
{
    pz_random random = pz_random_stream(0, 0);
    for (uint32_t column = 0; column < program->columns; column++)
        program->nonbasic[column] = column;
    for (uint32_t row = 0; row < program->rows; row++)
        program->basic[row] = (uint32_t)program->columns + row;
    for (size_t pivots = 0; pivots < PIVOTS_PER_COLUMN * program->columns; pivots++) {
        size_t column = entering_column(program);
        size_t row =
            column < program->columns ? leaving_row(program, column, &random) : program->rows;
        if (row == program->rows) {
            read_solution(program, column, solution);
            return column == program->columns ? PZ_TABLEAU_OPTIMAL : PZ_TABLEAU_UNBOUNDED;
        }
        *work += pivot(program, row, column) * program->columns;
    }
    return PZ_TABLEAU_STALLED;
}
