#include "target.h"

#include "../pushes/matching.h"

typedef struct target {
    uint64_t *boxes;
    box_motion motion;
    int32_t *moves; /* from each cell to each of the boxes; or NO_WAY */
    matching pairs; /* of cells to the boxes */
    uint64_t *source, *nothing;
} target;

target *lay_out_target(const pz_level *level, arena *from)
{
    size_t boxes = (size_t)level->box_count, cells = (size_t)level->cells;
    target *place = arena_take(from, 1, sizeof *place), aim = { .pairs.size = level->box_count };
    aim.boxes = arena_take(from, 1, set_size(level));
    aim.source = arena_take(from, 1, set_size(level));
    aim.nothing = arena_take(from, 1, set_size(level));
    aim.pairs.costs = aim.moves = arena_take(from, cells * boxes, sizeof *aim.moves);
    aim.pairs.row_at = arena_take(from, boxes, sizeof *aim.pairs.row_at);
    aim.pairs.price = arena_take(from, boxes, sizeof *aim.pairs.price);
    aim.pairs.wanted = arena_take(from, cells, sizeof *aim.pairs.wanted);
    if (place)
        *place = aim;
    return place;
}

void set_target(const pz_level *level, const uint64_t *state, box_motion motion, target *aim,
                box_search *search)
{
    for (int word = 0; word < level->words; word++)
        aim->boxes[word] = state[word] & level->floor[word];
    ptrdiff_t width = level->box_count;
    for (ptrdiff_t entry = 0; entry < level->cells * width; entry++)
        aim->moves[entry] = NO_WAY;

    int32_t *column = aim->moves;
    FOR_CELLS (box, level, state) {
        add_cell(aim->source, box);
        search_lone_box(level, aim->nothing, aim->source,
                        motion == BY_PUSHING ? BY_PULLING : BY_PUSHING, search);
        remove_cell(aim->source, box);
        for (int i = search->count - 1; i >= 0; i--)
            column[search->visits[i].box * width] = search->visits[i].moves;
        column++;
    }
    matching_reset(&aim->pairs);
}

int64_t distance_to_target(const pz_level *level, const uint64_t *state, target *aim)
{
    int32_t cells[MAX_MATCHED];
    int count = 0;
    FOR_CELLS (box, level, state)
        cells[count++] = box;
    return matching_cost(&aim->pairs, cells);
}

int count_misplaced(const pz_level *level, const uint64_t *state, const target *aim)
{
    return level->box_count - count_common(level, state, aim->boxes);
}
