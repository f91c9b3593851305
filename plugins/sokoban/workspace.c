/* Lays out scratch memory. */
#include "workspace.h"

#include "pushes/distances.h"

static workspace lay_out(const pz_level *level, arena *from)
{
    size_t cells = (size_t)level->cells;
    workspace work;
    arena_take(from, 1, sizeof work);
    work.reach = arena_take(from, 1, set_size(level));
    work.expanded = arena_take(from, 1, set_size(level));
    work.region = arena_take(from, 1, set_size(level));
    work.pending = arena_take(from, 1, set_size(level));
    work.waiting = arena_take(from, 1, set_size(level));
    work.frozen = arena_take(from, 1, set_size(level));
    work.zone = arena_take(from, 1, set_size(level));
    work.best_zone = arena_take(from, 1, set_size(level));
    work.untried = arena_take(from, 1, set_size(level));
    work.leaks = arena_take(from, 1, set_size(level));
    work.fence = arena_take(from, 1, set_size(level));
    work.original = arena_take(from, 1, set_size(level));
    work.image = arena_take(from, 1, set_size(level));
    work.flood_queue = arena_take(from, cells, sizeof *work.flood_queue);
    work.zone_queue = arena_take(from, cells + 1, sizeof *work.zone_queue);
    work.walked = arena_take(from, cells, sizeof *work.walked);
    work.came = arena_take(from, cells, sizeof *work.came);
    work.barriers = lay_out_barriers(level, from);
    work.distances = lay_out_distance_cache(level, from);
    return work;
}

size_t workspace_size(const pz_level *level)
{
    arena measure = { 0 };
    lay_out(level, &measure);
    return measure.used;
}

void workspace_lay_out(const pz_level *level, workspace *work)
{
    *work = lay_out(level, &(arena){ .block = (unsigned char *)work });
}
