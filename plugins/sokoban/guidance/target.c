#include "target.h"

#include "../pushes/matching.h"
#include "../words.h"

/* In steps. Of the targets that are set, about two in three get a focus. */
enum { LEAST_RADIUS = 2, MOST_RADIUS = 5, UNFOCUSED_ONE_IN = 3 };

typedef struct target {
    uint64_t *boxes;
    int32_t *moves; /* from each cell to each of the boxes; or NO_WAY */
    matching pairs; /* of cells to the boxes */
    int radius;     /* of the focus, or 0 */
    pz_random random;
    uint64_t *focus, *spare, *nothing; /* sets of cells */
} target;

target *lay_out_target(const pz_level *level, arena *from)
{
    size_t boxes = (size_t)level->box_count, cells = (size_t)level->cells;
    target *place = arena_take(from, 1, sizeof *place), aim = { .pairs.size = level->box_count };
    aim.boxes = arena_take(from, 1, set_size(level));
    aim.focus = arena_take(from, 1, set_size(level));
    aim.spare = arena_take(from, 1, set_size(level));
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
        add_cell(memset(aim->spare, 0, set_size(level)), box);
        search_lone_box(level, aim->nothing, aim->spare,
                        motion == BY_PUSHING ? BY_PULLING : BY_PUSHING, search);
        for (int i = search->count - 1; i >= 0; i--)
            column[search->visits[i].box * width] = search->visits[i].moves;
        column++;
    }
    matching_reset(&aim->pairs);
    aim->radius = pz_random_below(&aim->random, UNFOCUSED_ONE_IN)
                      ? pz_random_between(&aim->random, LEAST_RADIUS, MOST_RADIUS)
                      : 0;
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

const uint64_t *cells_in_focus(const pz_level *level, const uint64_t *state, target *aim)
{
    if (!aim->radius)
        return level->floor;
    for (int word = 0; word < level->words; word++)
        aim->focus[word] = (state[word] ^ aim->boxes[word]) & level->floor[word];
    for (int step = 0; step < aim->radius; step++)
        find_touching(level, level->floor, memcpy(aim->spare, aim->focus, set_size(level)),
                      aim->focus);
    return aim->focus;
}
