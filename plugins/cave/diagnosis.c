/* Whether it is the horizon, and not the cave, that leaves no way out. */
#include "cave.h"

#include <puzzle/ext/diagnosis.h>

#include <inttypes.h>

/* The horizon is a likely cause if it is shorter than this many walks to the exit. */
enum { GENEROUS_WALKS = 2 };

/* There the horizon is one of the rules, and many caves have no way out. */
static bool is_as_in_contest(const pz_level *level)
{
    return level->rows <= CAVE_CONTEST_MAX_SIDE && level->cols <= CAVE_CONTEST_MAX_SIDE &&
           level->horizon >= CAVE_CONTEST_HORIZON;
}

static void explain_unsolvable(pz_level *level, pz_host *host)
{
    if (level->start_is_seen || level->exit_is_walled_off || is_as_in_contest(level))
        return;
    uint64_t walk = cave_shortest_walk(level, host);
    if (walk == CAVE_UNREACHABLE)
        return;
    if (walk > level->horizon)
        pz_warn(host, NULL,
                "the horizon of %" PRIu64
                " seconds ended the search: the walk to the exit takes %" PRIu64
                " even with no monsters; raise cave.horizon",
                level->horizon, walk);
    else if (level->horizon < CAVE_CONTEST_HORIZON || level->horizon < GENEROUS_WALKS * walk)
        pz_warn(host, NULL,
                "there is no way out within the horizon of %" PRIu64 " seconds, but there may be "
                "a later one; raise cave.horizon",
                level->horizon);
}

const pz_diagnosis cave_diagnosis = { .explain_unsolvable = explain_unsolvable };
