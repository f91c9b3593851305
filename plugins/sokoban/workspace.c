/* Lays out scratch memory. */
#include "workspace.h"

#include "atlas.h"

static workspace carve_workspace(const pz_level *level, carver *from)
{
    size_t cells = (size_t)level->cells;
    workspace work;
    carve(from, 1, sizeof work);
    work.reach = carve(from, 1, set_size(level));
    work.region = carve(from, 1, set_size(level));
    work.frozen = carve(from, 1, set_size(level));
    work.zone = carve(from, 1, set_size(level));
    work.best_zone = carve(from, 1, set_size(level));
    work.untried = carve(from, 1, set_size(level));
    work.leaks = carve(from, 1, set_size(level));
    work.original = carve(from, 1, set_size(level));
    work.image = carve(from, 1, set_size(level));
    work.flood_queue = carve(from, cells, sizeof *work.flood_queue);
    work.zone_queue = carve(from, cells + 1, sizeof *work.zone_queue);
    work.walked = carve(from, cells, sizeof *work.walked);
    work.came = carve(from, cells, sizeof *work.came);
    work.atlas = carve_atlas(level, from);
    return work;
}

size_t workspace_size(const pz_level *level)
{
    carver measure = { 0 };
    carve_workspace(level, &measure);
    return measure.used;
}

void workspace_lay_out(const pz_level *level, workspace *work)
{
    *work = carve_workspace(level, &(carver){ .block = (unsigned char *)work });
}
