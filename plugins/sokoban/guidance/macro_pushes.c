/* The quick macro game, whose move pushes one box any number of times.
 *
 * A state keeps only the player's region, as its first cell, whatever the metric. Mirror images
 * stay apart, since the packing order tells them apart. */
#include "macro_pushes.h"

#include "../extensions.h"
#include "../pushes/corral.h"
#include "../pushes/freeze.h"
#include "../pushes/matching.h"
#include "../reach.h"
#include "../rules.h"
#include "scratch.h"

/* The tables of the guidance grow with the floor cells times the boxes, and with their square. */
enum { MAX_TABLE_WORK = 1000000, MAX_FLOOR = 1 << 12 };

/* Each box gets its share of these, the shortest first: the moves that are searched for, in a long
 * search or a short one, and those that are kept though they end on no goal. */
enum { LONG_SEARCH = 32768, SHORT_SEARCH = 1024, MAX_IDLE_MOVES = 4096, LEAST_SHARE = 5 };

/* A move is where the box stands, above where it ends, above a side that the player ends on. */
enum { SIDE_BITS = 2, CELL_BITS = 15 };

typedef struct box_moves {
    box_motion motion;
    int limit; /* as for search_box */
} box_moves;

static box_moves shared_out(const pz_level *level, box_motion motion, int moves)
{
    int share = moves / level->box_count;
    return (box_moves){ motion, share > LEAST_SHARE ? share : LEAST_SHARE };
}

/* A pull takes the number of the push that undoes it. */
static pz_move move_number(const box_search *search, const box_visit *visit, box_motion motion)
{
    const box_visit *from = motion == BY_PUSHING ? search->visits : visit;
    const box_visit *to = motion == BY_PUSHING ? visit : search->visits;
    return ((pz_move)from->box << CELL_BITS | to->box) << SIDE_BITS |
           (pz_move)__builtin_ctz(to->sides.reached);
}

static bool freezes_astray(const pz_level *level, const uint64_t *state, int box, workspace *work)
{
    return level->options.freeze && !is_plainly_loose(level, state, box) &&
           !find_frozen(level, state, work->frozen);
}

static void emit_moves_of(const pz_level *level, const uint64_t *state, int box, box_moves kind,
                          quick_scratch *parts, pz_successors *out)
{
    box_search *search = &parts->search;
    workspace *work = parts->work;
    const uint64_t *ends = kind.motion == BY_PUSHING ? level->goals : level->start;
    search_box(level, state, box, work->reach, kind.motion, kind.limit, search, work);
    for (int i = 1; i < search->count; i++) {
        const box_visit *visit = &search->visits[i];
        if (i * level->box_count > MAX_IDLE_MOVES && !has_cell(ends, visit->box))
            continue;
        uint64_t *child =
            pz_emit_copy(out, state, move_number(search, visit, kind.motion), visit->moves);
        push_box(level, child, box, visit->box);
        if (kind.motion == BY_PUSHING && freezes_astray(level, child, visit->box, work))
            out->count--;
        else
            place_player(level, child, first_cell_after(level, child, search, visit, work));
    }
}

/* Moves the boxes on `movers`, unless a corral comes first. */
static void emit_moves(const pz_level *level, const uint64_t *state, const uint64_t *movers,
                       box_moves kind, pz_successors *out)
{
    quick_scratch *parts = quick_scratch_in(level, out->scratch);
    workspace *work = parts->work;
    memcpy(work->expanded, state, set_size(level));
    flood(level, state, player_of(level, state), work->reach, work);
    if (kind.motion == BY_PUSHING && level->options.corrals &&
        find_corral(level, state, work) != NO_CORRAL)
        movers = work->best_zone;
    FOR_CELLS_IN_BOTH (box, level, state, movers)
        if (can_move_box(level, state, work->reach, box, kind.motion))
            emit_moves_of(level, state, box, kind, parts, out);
}

static void long_pushes(const pz_level *level, const void *state, pz_successors *out)
{
    emit_moves(level, state, level->floor, shared_out(level, BY_PUSHING, LONG_SEARCH), out);
}

static void emit_short_moves(const pz_level *level, const uint64_t *state, box_motion motion,
                             pz_successors *out)
{
    struct target *target = quick_scratch_in(level, out->scratch)->target;
    emit_moves(level, state, cells_in_focus(level, state, target),
               shared_out(level, motion, SHORT_SEARCH), out);
}

void short_pushes(const pz_level *level, const void *state, pz_successors *out)
{
    emit_short_moves(level, state, BY_PUSHING, out);
}

void short_pulls(const pz_level *level, const void *state, pz_successors *out)
{
    emit_short_moves(level, state, BY_PULLING, out);
}

bool solved_position(const pz_level *level, uint64_t index, void *state, void *scratch)
{
    workspace *work = quick_scratch_in(level, scratch)->work;
    uint64_t *untried = list_free_cells(level, level->goals, work->untried);
    for (int first;
         (first = take_region(level, level->goals, untried, work->region, work)) != NO_CELL;)
        if (index-- == 0) {
            place_player(level, memcpy(state, level->goals, set_size(level)), first);
            return true;
        }
    return false;
}

static void shape(const pz_level *level, pz_shape *shape)
{
    arena measure = { 0 };
    lay_out_quick_scratch(level, &measure);
    size_t searched = (size_t)shared_out(level, BY_PUSHING, LONG_SEARCH).limit * PZ_DIRECTIONS;
    size_t per_box = searched < most_placements(level) ? searched : most_placements(level);
    shape->state_size = set_size(level);
    shape->max_successors = (size_t)level->box_count * per_box;
    shape->scratch_size = measure.used;
}

static void project(const pz_level *level, const void *core_state, void *state, void *scratch)
{
    workspace *work = quick_scratch_in(level, scratch)->work;
    memcpy(state, core_state, set_size(level));
    place_player(level, state, flood(level, state, player_of(level, state), work->region, work));
}

/* Turns the links from visit number `last` back to the first round. Returns the second visit. */
static int reverse_links(box_visit *visits, int last)
{
    int later = 0;
    while (last != 0) {
        int earlier = visits[last].parent;
        visits[last].parent = later;
        later = last;
        last = earlier;
    }
    return later;
}

static size_t expand(const pz_level *level, const void *core_state, pz_move move, pz_move *moves,
                     size_t capacity, void *scratch)
{
    quick_scratch *parts = quick_scratch_in(level, scratch);
    box_visit *visits = parts->search.visits;
    int box = (int)(move >> (CELL_BITS + SIDE_BITS)), last = 1;
    int end = (int)(move >> SIDE_BITS) % (1 << CELL_BITS), side = (int)(move % (1 << SIDE_BITS));
    flood(level, core_state, player_of(level, core_state), parts->work->reach, parts->work);
    search_box(level, core_state, box, parts->work->reach, BY_PUSHING, ANY_DISTANCE, &parts->search,
               parts->work);
    while (visits[last].box != end || !(visits[last].sides.reached >> side & 1))
        last++;

    uint64_t *state = memcpy(parts->work->original, core_state, set_size(level));
    size_t count = 0;
    for (int next = reverse_links(visits, last); next != 0; next = visits[next].parent) {
        size_t written = count < capacity ? count : capacity;
        count += spell_push(level, state, box, visits[next].way, moves + written,
                            capacity - written, parts->work);
        move_box(state, box, visits[next].box);
        place_player(level, state, box);
        box = visits[next].box;
    }
    return count;
}

bool offer_macro_pushes(pz_level *level, pz_host *host)
{
    (void)host;
    return !level->hopeless && level->box_count > 0 && level->box_count <= MAX_MATCHED &&
           level->floor_count <= MAX_FLOOR && level->cells <= 1 << CELL_BITS &&
           level->box_count * level->floor_count <= MAX_TABLE_WORK;
}

static const pz_extension extensions[] = {
    { PZ_EXT_GUIDANCE, macro_push_guidance, prepare_guidance },
    { 0 },
};

const pz_macro macro_pushes = {
    .shape = shape,
    .is_goal = is_solved,
    .successors = long_pushes,
    .project = project,
    .expand = expand,
    .extensions = extensions,
};
