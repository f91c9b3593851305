#include "box_search.h"

#include "../reach.h"

box_search lay_out_box_search(const pz_level *level, arena *from)
{
    box_search search = { .others = lay_out_barriers(level, from) };
    search.obstacles = arena_take(from, 1, set_size(level));
    search.seen = arena_take(from, (size_t)level->cells, sizeof *search.seen);
    search.visits = arena_take(from, most_placements(level), sizeof *search.visits);
    return search;
}

static const uint64_t *useful_cells(const pz_level *level, box_motion motion)
{
    return motion == BY_PUSHING ? level->live : level->range;
}

bool can_move_box(const pz_level *level, const uint64_t *state, const uint64_t *reach, int box,
                  box_motion motion)
{
    for (pz_direction way = 0; way < PZ_DIRECTIONS; way++) {
        int to = box + level->step[way];
        bool can = motion == BY_PUSHING ? can_push(level, state, reach, box, way)
                                        : leads_within(level, reach, box, way) &&
                                              leads_within(level, reach, to, way);
        if (can && has_cell(useful_cells(level, motion), to))
            return true;
    }
    return false;
}

static void begin(const pz_level *level, const uint64_t *obstacles, box_search *search)
{
    join_barriers(level, obstacles, &search->others);
    while (search->count > 0)
        search->seen[search->visits[--search->count].box] = 0;
}

static inline void visit_once(const pz_level *level, box_search *search, box_visit visit,
                              pz_direction side)
{
    if (search->seen[visit.box] >> side & 1)
        return;
    visit.sides = sides_around(level, &search->others, visit.box, side);
    search->seen[visit.box] |= visit.sides.reached;
    search->visits[search->count++] = visit;
}

static void run(const pz_level *level, box_search *search, box_motion motion,
                const uint64_t *allowed, int limit)
{
    bool pulling = motion == BY_PULLING;
    for (int head = 0; head < search->count && head < limit; head++) {
        box_visit from = search->visits[head];
        for (unsigned sides = from.sides.reached; sides; sides &= sides - 1) {
            pz_direction side = (pz_direction)__builtin_ctz(sides);
            pz_direction way = pulling ? side : pz_opposite(side);
            int step = level->step[way], to = from.box + step;
            if (is_free(&search->others, pulling ? to + step : to) && has_cell(allowed, to))
                visit_once(level, search,
                           (box_visit){ .box = (uint16_t)to,
                                        .moves = (uint16_t)(from.moves + 1),
                                        .way = (uint8_t)way,
                                        .parent = head },
                           side);
        }
    }
}

void search_box(const pz_level *level, const uint64_t *state, int box, const uint64_t *reach,
                box_motion motion, int limit, box_search *search, workspace *work)
{
    remove_cell(memcpy(search->obstacles, state, set_size(level)), box);
    begin(level, search->obstacles, search);
    pz_direction side = 0;
    while (!leads_within(level, reach, box, side))
        side++;
    visit_once(level, search, (box_visit){ .box = (uint16_t)box }, side);
    run(level, search, motion, useful_cells(level, motion), limit);

    int first = search->visits[0].sides.is_cut
                    ? flood(level, search->obstacles, box, work->region, work)
                    : first_cell(level, reach);
    search->first_free = box < first ? box : first;
}

void search_lone_box(const pz_level *level, const uint64_t *walls, const uint64_t *sources,
                     box_motion motion, box_search *search)
{
    begin(level, walls, search);
    FOR_CELLS (source, level, sources)
        for (pz_direction side = 0; side < PZ_DIRECTIONS; side++)
            if (is_free(&search->others, source) &&
                is_free(&search->others, source + level->step[side]))
                visit_once(level, search, (box_visit){ .box = (uint16_t)source }, side);
    run(level, search, motion, level->floor, ANY_DISTANCE);
}

void find_basin(const pz_level *level, const uint64_t *walls, const uint64_t *targets,
                uint64_t *basin, box_search *search)
{
    search_lone_box(level, walls, targets, BY_PULLING, search);
    memset(basin, 0, set_size(level));
    for (int i = 0; i < search->count; i++)
        add_cell(basin, search->visits[i].box);
}

int first_cell_after(const pz_level *level, const uint64_t *moved, const box_search *search,
                     const box_visit *visit, workspace *work)
{
    if (!visit->sides.is_cut && visit->box != search->first_free)
        return search->first_free;
    int player = visit->box + level->step[__builtin_ctz(visit->sides.reached)];
    return flood(level, moved, player, work->region, work);
}
