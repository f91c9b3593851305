/* The Hungarian method, as shortest augmenting paths (Jonker and Volgenant, 1987). Prices stay
 * valid when a row leaves, so only new rows need a path. */
#include "matching.h"

#include <stddef.h>

enum { NO_ROW = -1, NO_COLUMN = -1 };

void matching_reset(matching *pairs)
{
    for (int column = 0; column < pairs->size; column++) {
        pairs->row_at[column] = NO_ROW;
        pairs->price[column] = 0;
    }
}

static const int32_t *costs_of(const matching *pairs, int32_t row)
{
    return pairs->costs + (ptrdiff_t)row * pairs->size;
}

/* Dijkstra's algorithm from `row` to a free column, through columns whose rows would move on. */
static void add_row(matching *pairs, int32_t row)
{
    int64_t distance[MAX_MATCHED], offset = 0;
    int16_t before[MAX_MATCHED], columns[MAX_MATCHED]; /* the first `open` are not yet passed */
    int column = NO_COLUMN, open = pairs->size;
    for (int other = 0; other < pairs->size; other++) {
        distance[other] = INT64_MAX;
        before[other] = NO_COLUMN;
        columns[other] = (int16_t)other;
    }

    int32_t mover = row;
    do {
        const int32_t *costs = costs_of(pairs, mover);
        if (open < pairs->size)
            offset = distance[column] - costs[column] - pairs->price[column];
        /* The key puts a free column first among equals, since it ends the path. */
        int64_t best_key = INT64_MAX;
        for (int place = 0; place < open; place++) {
            int other = columns[place];
            int64_t through = offset + costs[other] + pairs->price[other];
            before[other] = (int16_t)(through < distance[other] ? column : before[other]);
            distance[other] = through < distance[other] ? through : distance[other];
            int64_t key = (distance[other] * 2 + (pairs->row_at[other] != NO_ROW)) * MAX_MATCHED;
            best_key = key + place < best_key ? key + place : best_key;
        }
        int16_t *best = &columns[best_key & (MAX_MATCHED - 1)];
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): one column at least is free
        column = *best;
        *best = columns[--open];
        columns[open] = (int16_t)column;
        mover = pairs->row_at[column];
    } while (mover != NO_ROW);

    for (int place = open; place < pairs->size; place++)
        pairs->price[columns[place]] += distance[column] - distance[columns[place]];
    for (; before[column] != NO_COLUMN; column = before[column])
        pairs->row_at[column] = pairs->row_at[before[column]];
    pairs->row_at[column] = row;
}

/* Only differences of prices matter, and those are bounded; this keeps the prices so too. */
static void rebase_prices(matching *pairs)
{
    for (int column = pairs->size - 1; column >= 0; column--)
        pairs->price[column] -= pairs->price[0];
}

int64_t matching_cost(matching *pairs, const int32_t *rows)
{
    for (int i = 0; i < pairs->size; i++)
        pairs->wanted[rows[i]] = 1;
    for (int column = 0; column < pairs->size; column++) {
        int32_t row = pairs->row_at[column];
        if (row != NO_ROW && pairs->wanted[row])
            pairs->wanted[row] = 0;
        else
            pairs->row_at[column] = NO_ROW;
    }
    for (int i = 0; i < pairs->size; i++)
        if (pairs->wanted[rows[i]]) {
            pairs->wanted[rows[i]] = 0;
            add_row(pairs, rows[i]);
        }
    rebase_prices(pairs);

    int64_t total = 0;
    for (int column = 0; column < pairs->size; column++)
        total += costs_of(pairs, pairs->row_at[column])[column];
    return total;
}
