#include "model/derived/patterns/projection.h"

#include "model/builder.h"
#include "support/hash.h"

#include <stdlib.h>

typedef struct projected_action {
    uint64_t hash; /* of its rows */
    uint32_t cost, action;
} projected_action;

static bool is_possible(const pz_pattern_factors *pattern, size_t row)
{
    for (size_t i = 0; i < pattern->count; i++)
        if (pz_factor_first_allowed(pattern->factors[i], row) == PZ_NONE)
            return false;
    return true;
}

static size_t list_candidates(const pz_task *task, const pz_pattern_factors *pattern,
                              const uint32_t *costs, projected_action *candidates)
{
    size_t count = 0;
    for (uint32_t action = 0; action < task->action_count; action++) {
        bool moves = false;
        for (size_t i = 0; i < pattern->count; i++)
            moves = moves || pz_factor_is_moved_by(pattern->factors[i], action);
        if (!moves || !is_possible(pattern, action))
            continue;
        uint64_t hash = 0;
        for (size_t i = 0; i < pattern->count; i++)
            hash = pz_checksum(hash, pz_factor_row(pattern->factors[i], action),
                               pattern->factors[i]->group.size * sizeof(uint16_t));
        candidates[count++] = (projected_action){ hash, costs[action], action };
    }
    return count;
}

static int compare_candidates(const void *first, const void *second)
{
    const projected_action *a = first, *b = second;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    return (a->cost > b->cost) - (a->cost < b->cost);
}

static bool act_alike(const pz_pattern_factors *pattern, size_t a, size_t b)
{
    for (size_t i = 0; i < pattern->count; i++) {
        const pz_factor *factor = pattern->factors[i];
        if (memcmp(pz_factor_row(factor, a), pz_factor_row(factor, b),
                   factor->group.size * sizeof(uint16_t)) != 0)
            return false;
    }
    return true;
}

static void add_conditions(pz_builder *builder, uint32_t variable, const uint16_t *row,
                           uint32_t size)
{
    uint32_t allowed = 0, last = 0;
    for (uint32_t member = 0; member < size; member++)
        if (row[member] != PZ_BLOCKED) {
            allowed++;
            last = member;
        }
    if (allowed == 1)
        pz_builder_test(builder, PZ_IF_EQUAL, variable, last);
    for (uint32_t member = 0; allowed != 1 && member < size; member++)
        if (row[member] == PZ_BLOCKED)
            pz_builder_test(builder, PZ_IF_NOT, variable, member);
}

/* Blocked members get the values that are left over, so that the table can be inverted if at all.
 */
static void add_effect(pz_builder *builder, uint32_t variable, const uint16_t *row, uint32_t size)
{
    bool taken[PZ_MOST_MEMBERS];
    pz_value table[PZ_MOST_MEMBERS];
    uint32_t results = 0, last = 0;
    memset(taken, 0, size * sizeof *taken);
    for (uint32_t member = 0; member < size; member++)
        if (row[member] != PZ_BLOCKED) {
            last = row[member];
            results += !taken[last];
            taken[last] = true;
        }
    if (results == 1) {
        pz_builder_set(builder, variable, last);
        return;
    }
    for (uint32_t member = 0, spare = 0; member < size; member++) {
        while (row[member] == PZ_BLOCKED && taken[spare])
            spare++;
        table[member] = row[member] == PZ_BLOCKED ? (pz_value)spare++ : row[member];
    }
    pz_builder_change(builder, (pz_action_effect){ variable, variable,
                                                   pz_builder_add_table(builder, table, size) });
}

static void add_parts(pz_builder *builder, const pz_pattern_factors *pattern, size_t row)
{
    for (uint32_t i = 0; i < pattern->count; i++) {
        const pz_factor *factor = pattern->factors[i];
        add_conditions(builder, i, pz_factor_row(factor, row), factor->group.size);
        if (pz_factor_is_moved_by(factor, row))
            add_effect(builder, i, pz_factor_row(factor, row), factor->group.size);
    }
}

pz_task *pz_project(const pz_task *task, const pz_pattern_factors *pattern, const uint32_t *costs)
{
    projected_action *candidates =
        pz_memory_alloc(task->arena.memory, task->action_count, sizeof *candidates);
    if (!candidates)
        return NULL;
    size_t count = list_candidates(task, pattern, costs, candidates);
    qsort(candidates, count, sizeof *candidates, compare_candidates);

    uint32_t sizes[PZ_MOST_FACTORS];
    for (size_t i = 0; i < pattern->count; i++)
        sizes[i] = pattern->factors[i]->group.size;
    pz_builder builder;
    pz_builder_begin(&builder, sizes, pattern->count, task->arena.memory);
    for (const projected_action *each = candidates; each < candidates + count; each++)
        if (each == candidates || each[-1].hash != each->hash ||
            !act_alike(pattern, each[-1].action, each->action)) {
            add_parts(&builder, pattern, each->action);
            pz_builder_end_action(&builder, each->cost, PZ_NONE);
        }
    for (size_t row = task->action_count; row < task->action_count + task->goal_count; row++)
        if (is_possible(pattern, row)) {
            add_parts(&builder, pattern, row);
            pz_builder_end_goal(&builder);
        }
    pz_memory_free(candidates);
    return pz_builder_finish(&builder);
}
