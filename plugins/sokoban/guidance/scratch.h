/* The scratch memory of the game of macro pushes: a workspace, and then what only it needs. */
#ifndef SOKOBAN_SCRATCH_H
#define SOKOBAN_SCRATCH_H

#include "box_search.h"
#include "deadlocks.h"
#include "target.h"

typedef struct quick_scratch {
    workspace *work;
    box_search search;
    struct deadlock_finder *deadlocks;
    struct target *target;
} quick_scratch;

static inline quick_scratch lay_out_quick_scratch(const pz_level *level, arena *from)
{
    quick_scratch parts;
    arena_take(from, 1, sizeof parts);
    parts.work = arena_take(from, 1, workspace_size(level));
    parts.search = lay_out_box_search(level, from);
    parts.deadlocks = lay_out_deadlock_finder(level, from);
    parts.target = lay_out_target(level, from);
    return parts;
}

static inline quick_scratch *quick_scratch_in(const pz_level *level, void *scratch)
{
    quick_scratch *parts = scratch;
    if (!parts->work) {
        *parts = lay_out_quick_scratch(level, &(arena){ .block = scratch });
        workspace_lay_out(level, parts->work);
    }
    return parts;
}

#endif
