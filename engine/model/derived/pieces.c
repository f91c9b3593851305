#include "model/derived/pieces.h"

enum { MOST_ACTIONS = 2048 };

/* False unless the action is always legal, and only permutes the variables. */
static bool read_permutation(pz_permutation *permutation, const pz_action *action)
{
    uint8_t *sources = permutation->sources, *targets = permutation->targets;
    for (uint8_t place = 0; place < PZ_MOST_PLACES; place++)
        sources[place] = place;
    PZ_FOR_EFFECTS (effect, action) {
        if (effect->source == PZ_NONE || effect->value != PZ_NONE)
            return false;
        sources[effect->variable] = (uint8_t)effect->source;
    }
    for (uint8_t place = 0; place < PZ_MOST_PLACES; place++)
        targets[sources[place]] = place;
    for (uint8_t place = 0; place < PZ_MOST_PLACES; place++)
        if (sources[targets[place]] != place)
            return false;
    return action->condition_count == 0;
}

static void find_orbits(pz_pieces *pieces)
{
    for (size_t place = 0; place < pieces->places; place++)
        pieces->orbit_of[place] = pieces->companions[place] = (uint8_t)place;
    for (bool merged = true; merged;) {
        merged = false;
        for (size_t i = 0; i < pieces->task->action_count; i++)
            for (size_t place = 0; place < pieces->places; place++) {
                uint8_t target = pieces->actions[i].targets[place];
                uint8_t *after = &pieces->orbit_of[target];
                pieces->moves[place] |= target != place;
                merged |= pieces->orbit_of[place] < *after;
                *after = pieces->orbit_of[place] < *after ? pieces->orbit_of[place] : *after;
            }
    }
}

/* Gives `first` this companion, and the rest of its orbit those that follow. False if some place
 * would need two. */
static bool accompany(pz_pieces *pieces, uint8_t first, uint8_t companion)
{
    uint8_t queue[PZ_MOST_PLACES] = { first };
    bool is_queued[PZ_MOST_PLACES] = { 0 };
    pieces->companions[first] = companion;
    is_queued[first] = true;
    for (size_t head = 0, tail = 1; head < tail; head++)
        for (size_t i = 0; i < pieces->task->action_count; i++) {
            const uint8_t *targets = pieces->actions[i].targets;
            uint8_t place = targets[queue[head]], beside = targets[pieces->companions[queue[head]]];
            if (is_queued[place] && pieces->companions[place] != beside)
                return false;
            if (!is_queued[place])
                queue[tail++] = place;
            is_queued[place] = true;
            pieces->companions[place] = beside;
        }
    return true;
}

/* Among the moving variables of one size. */
static size_t count_distinct(const pz_pieces *pieces, const uint32_t *values, uint32_t size)
{
    pz_piece_name names[PZ_MOST_PLACES];
    size_t count = 0;
    pz_pieces_name(pieces, values, names);
    for (size_t place = 0; place < pieces->task->variable_count; place++) {
        size_t first = 0;
        while (names[first] != names[place])
            first++;
        count += first == place && names[place] != PZ_NO_PIECE && pieces->moves[place] &&
                 pieces->task->sizes[place] == size;
    }
    return count;
}

static void find_companions(pz_pieces *pieces, const uint32_t *values)
{
    const pz_task *task = pieces->task;
    size_t most_of_all = 0;
    for (uint8_t first = 0; first < task->variable_count; first++) {
        if (pieces->orbit_of[first] != first || !pieces->moves[first])
            continue;
        uint8_t best = first;
        size_t most = count_distinct(pieces, values, task->sizes[first]);
        for (uint8_t other = 0; other < task->variable_count; other++) {
            size_t count = pieces->moves[other] && accompany(pieces, first, other)
                               ? count_distinct(pieces, values, task->sizes[first])
                               : 0;
            best = count > most ? other : best;
            most = count > most ? count : most;
        }
        accompany(pieces, first, best);
        pieces->telling_size = most > most_of_all ? task->sizes[first] : pieces->telling_size;
        most_of_all = most > most_of_all ? most : most_of_all;
    }
}

bool pz_pieces_find(pz_pieces *pieces, const pz_task *task, const uint32_t *values, pz_arena *arena)
{
    *pieces = (pz_pieces){ task, .places = task->variable_count + PZ_ANCHORS };
    bool suits = task->copies && pieces->places <= PZ_MOST_PLACES &&
                 task->action_count <= MOST_ACTIONS &&
                 PZ_ARENA_NEW(arena, pieces->actions, task->action_count);
    for (size_t i = 0; suits && i < task->action_count; i++)
        suits = read_permutation(&pieces->actions[i], &task->actions[i]);
    if (!suits)
        return false;
    find_orbits(pieces);
    find_companions(pieces, values);
    return true;
}

bool pz_pieces_name(const pz_pieces *pieces, const uint32_t *values, pz_piece_name *names)
{
    bool is_whole = true;
    for (size_t place = 0; place < pieces->places; place++) {
        bool is_anchor = place >= pieces->task->variable_count;
        uint32_t own = is_anchor ? 0 : values[place];
        uint32_t beside = is_anchor ? 0 : values[pieces->companions[place]];
        pz_piece_name kind = (pz_piece_name)pieces->orbit_of[place] * PZ_MAX_VALUES + beside;
        names[place] =
            own == PZ_NONE || beside == PZ_NONE ? PZ_NO_PIECE : kind * PZ_MAX_VALUES + own;
        is_whole &= own != PZ_NONE;
    }
    return is_whole;
}

void pz_pieces_unpack(const pz_pieces *pieces, const uint64_t *state, pz_piece_name *names)
{
    uint32_t values[PZ_MOST_PLACES];
    for (size_t variable = 0; variable < pieces->task->variable_count; variable++)
        values[variable] = pz_state_get(pieces->task, state, variable);
    pz_pieces_name(pieces, values, names);
}
