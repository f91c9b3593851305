/* How far a position has come in a packing order. */
#include "packing.h"

static bool is_subset(const pz_level *level, const uint64_t *part, const uint64_t *whole)
{
    for (int word = 0; word < level->words; word++)
        if (part[word] & ~whole[word])
            return false;
    return true;
}

/* The boxes that are due by a stage, less the places that are filled until then, at the worst. */
static int count_overdue(const pz_level *level, const packing_order *order, int now,
                         const uint64_t *waiting)
{
    uint16_t due[MAX_STAGES];
    memset(due, 0, (size_t)(now + 1) * sizeof *due);
    FOR_CELLS (box, level, waiting)
        due[order->deadline[box] < now ? order->deadline[box] : now]++;
    int worst = 0, boxes = 0;
    for (int stage = now; stage >= 0; stage--) {
        boxes += due[stage];
        int excess = boxes - (order->boxes_left[now] - order->boxes_left[stage]);
        worst = excess > worst ? excess : worst;
    }
    return worst;
}

packing_progress follow_packing(const pz_level *level, const packing_order *order,
                                const uint64_t *state, uint64_t *waiting)
{
    int now = 0, last = order->stage_count - 1;
    while (now < last && !is_subset(level, stage_at(level, order, now), state))
        now++;
    const uint64_t *stage = stage_at(level, order, now);
    for (int word = 0; word < level->words; word++)
        waiting[word] = state[word] & level->floor[word] & ~stage[word];

    /* The plan may start with boxes in place, which can be put there in any order. */
    int missing = 0;
    if (now == last)
        FOR_CELLS (cell, level, stage)
            missing += !has_cell(state, cell);
    return (packing_progress){ .stages_left = now + missing,
                               .out_of_plan = count_overdue(level, order, now, waiting) };
}

int count_stages_done(const pz_level *level, const packing_order *order, const uint64_t *state)
{
    for (int done = 0; done < order->stage_count; done++) {
        const uint64_t *stage = stage_at(level, order, order->stage_count - 1 - done);
        uint64_t amiss = 0;
        for (int word = 0; word < level->words && !amiss; word++)
            amiss = (stage[word] ^ state[word]) & (stage[word] | level->goals[word]);
        if (!amiss)
            return done;
    }
    return order->stage_count;
}
