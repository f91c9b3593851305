/* A pattern is a state with only some of its boxes. The search goes from pattern to pattern, and
 * drops each box that no longer touches a corral, so it meets the same few again and again. */
#include "deadlocks.h"

#include "../pushes/corral.h"
#include "../pushes/cuts.h"
#include "../pushes/freeze.h"
#include "../reach.h"
#include "../words.h"

enum { MAX_PATTERNS = 500, MAX_MEMO_BITS = 20, MIN_MEMO_BITS = 6, NO_PATTERN = -1 };

/* Searches could take nearly all the time. So each state that is asked about pays for this many
 * patterns, and a search that proves a deadlock gets half of its patterns back. */
enum { CREDIT_PER_STATE = 12 };

/* What is known of a pattern. Greater values are the numbers of the searches that last met it. */
enum { UNSEEN, DEAD, NOT_PROVED_DEAD, FIRST_SEARCH };

typedef struct memo {
    uint32_t tag; /* of the hash */
    uint32_t verdict;
} memo;

typedef struct pattern_node {
    int parent;
    int next; /* among the open nodes with as many boxes */
} pattern_node;

typedef struct deadlock_finder {
    memo *memos; /* by hash; a newcomer takes the place of what was there */
    size_t memo_mask;
    uint32_t searches;
    int64_t credit; /* no search starts while it is negative */

    uint64_t *patterns;
    pattern_node *nodes;
    int count;
    int *open; /* by number of boxes: the last node queued */

    /* Sets of cells. */
    uint64_t *outside, *untried, *corral, *group, *fence; /* of the state that was asked about */
    uint64_t *walkable, *unsorted, *part;                 /* of a pattern */
} deadlock_finder;

deadlock_finder *lay_out_deadlock_finder(const pz_level *level, arena *from)
{
    int bits = MIN_MEMO_BITS + level->box_count;
    deadlock_finder *place = arena_take(from, 1, sizeof *place), finder = { 0 };
    finder.memo_mask = ((size_t)1 << (bits < MAX_MEMO_BITS ? bits : MAX_MEMO_BITS)) - 1;
    finder.memos = arena_take(from, finder.memo_mask + 1, sizeof *finder.memos);
    finder.patterns = arena_take(from, MAX_PATTERNS, set_size(level));
    finder.nodes = arena_take(from, MAX_PATTERNS, sizeof *finder.nodes);
    finder.open = arena_take(from, (size_t)level->box_count + 1, sizeof *finder.open);
    uint64_t **sets[] = { &finder.outside, &finder.untried,  &finder.corral,   &finder.group,
                          &finder.fence,   &finder.walkable, &finder.unsorted, &finder.part };
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++)
        *sets[i] = arena_take(from, 1, set_size(level));
    if (place)
        *place = finder;
    return place;
}

static uint64_t *pattern_at(const pz_level *level, const deadlock_finder *finder, int node)
{
    return finder->patterns + (ptrdiff_t)node * level->words;
}

static uint32_t *verdict_at(deadlock_finder *finder, uint64_t hash)
{
    memo *entry = &finder->memos[hash & finder->memo_mask];
    if (entry->tag != (uint32_t)(hash >> 32))
        *entry = (memo){ .tag = (uint32_t)(hash >> 32), .verdict = UNSEEN };
    return &entry->verdict;
}

static uint32_t *verdict_on(const pz_level *level, deadlock_finder *finder, int node)
{
    return verdict_at(finder, hash_set(level, pattern_at(level, finder, node)));
}

/* An empty goal tells nothing here: one of the boxes that were left out may fill it. */
static bool holds_stray_box(const pz_level *level, const uint64_t *pattern, const uint64_t *cells)
{
    uint64_t astray = 0;
    for (int word = 0; word < level->words; word++)
        astray |= pattern[word] & cells[word] & ~level->goals[word];
    return astray;
}

/* Keeps the frozen boxes and those that are joined, side by side, to a corral with a stray
 * box, and normalises the player. False if there is no such corral. `work->frozen` is up to date.
 */
static bool trim(const pz_level *level, uint64_t *pattern, int player, deadlock_finder *finder,
                 workspace *work)
{
    int first = flood(level, pattern, player, finder->walkable, work);
    uint64_t *kept = work->frozen;
    bool has_corral = false;
    remove_cells(level, list_free_cells(level, pattern, finder->unsorted), finder->walkable);
    while (take_region(level, finder->walkable, finder->unsorted, finder->part, work) != NO_CELL) {
        if (!holds_stray_box(level, pattern, finder->part))
            continue;
        has_corral = true;
        for (int word = 0; word < level->words; word++)
            kept[word] |= pattern[word] & finder->part[word];
    }
    if (!has_corral)
        return false;
    if (count_common(level, kept, kept) < count_common(level, pattern, level->floor))
        first = flood(level, kept, player, finder->walkable, work);
    place_player(level, memcpy(pattern, kept, set_size(level)), first);
    return true;
}

/* Takes in the pattern that has been written after the last node. False if it is not known to be
 * dead and will not be searched, so that nothing can be proved. */
static bool add_pattern(const pz_level *level, int parent, int player, deadlock_finder *finder,
                        workspace *work)
{
    uint64_t *pattern = pattern_at(level, finder, finder->count);
    finder->credit -= parent != NO_PATTERN;
    if (!find_frozen(level, pattern, work->frozen))
        return true;
    if (!trim(level, pattern, player, finder, work))
        return false;
    uint32_t *verdict = verdict_on(level, finder, finder->count);
    if (*verdict == DEAD || *verdict == FIRST_SEARCH + finder->searches)
        return true;
    if (*verdict == NOT_PROVED_DEAD || finder->count + 1 == MAX_PATTERNS)
        return false;
    *verdict = FIRST_SEARCH + finder->searches;
    int *open = &finder->open[count_common(level, pattern, level->floor)];
    finder->nodes[finder->count] = (pattern_node){ .parent = parent, .next = *open };
    *open = finder->count++;
    return true;
}

/* False as for add_pattern. */
static bool expand(const pz_level *level, int node, deadlock_finder *finder, workspace *work)
{
    const uint64_t *pattern = pattern_at(level, finder, node);
    flood(level, pattern, player_of(level, pattern), work->reach, work);
    bool is_forced = find_corral(level, pattern, work) != NO_CORRAL &&
                     holds_stray_box(level, pattern, work->best_zone);
    const uint64_t *movers = is_forced ? work->best_zone : level->floor;
    FOR_CELLS_IN_BOTH (box, level, pattern, movers)
        for (pz_direction way = 0; way < PZ_DIRECTIONS; way++) {
            int ahead = box + level->step[way];
            if (!can_push(level, pattern, work->reach, box, way) || !has_cell(level->live, ahead))
                continue;
            uint64_t *child = pattern_at(level, finder, finder->count);
            move_box(memcpy(child, pattern, set_size(level)), box, ahead);
            if (!add_pattern(level, node, box, finder, work))
                return false;
        }
    return true;
}

/* A way out is most likely found where the fewest boxes are left. */
static int take_open_node(const pz_level *level, deadlock_finder *finder)
{
    for (int *open = finder->open; open <= finder->open + level->box_count; open++)
        if (*open != NO_PATTERN) {
            int node = *open;
            *open = finder->nodes[node].next;
            return node;
        }
    return NO_PATTERN;
}

/* Searches from the first pattern, and records what it learns. Returns whether that one is dead. */
static bool search_patterns(const pz_level *level, deadlock_finder *finder, workspace *work)
{
    int64_t credit = finder->credit;
    for (int node; (node = take_open_node(level, finder)) != NO_PATTERN;)
        if (!expand(level, node, finder, work)) {
            bool gave_up = finder->count + 1 == MAX_PATTERNS;
            for (node = gave_up ? 0 : node; node != NO_PATTERN; node = finder->nodes[node].parent)
                *verdict_on(level, finder, node) = NOT_PROVED_DEAD;
            return false;
        }
    for (int node = 0; node < finder->count; node++)
        *verdict_on(level, finder, node) = DEAD;
    finder->credit += (credit - finder->credit) / 2;
    return true;
}

/* Whether the boxes of `state` that are on `cells` are known to be enough to lose the level. The
 * answer is also remembered for them as they are, since to trim them takes several floods. */
static bool is_dead(const pz_level *level, const uint64_t *state, const uint64_t *cells,
                    deadlock_finder *finder, workspace *work)
{
    int player = player_of(level, state);
    for (int word = 0; word < level->words; word++)
        finder->patterns[word] = state[word] & cells[word];
    place_player(level, finder->patterns, player);
    uint64_t hash = hash_set(level, finder->patterns);
    uint32_t known = *verdict_at(finder, hash);
    if (known == DEAD || known == NOT_PROVED_DEAD)
        return known == DEAD;

    finder->searches++;
    finder->count = 0;
    for (int boxes = 0; boxes <= level->box_count; boxes++)
        finder->open[boxes] = NO_PATTERN;
    bool may_be_dead = add_pattern(level, NO_PATTERN, player, finder, work);
    if (finder->count > 0 && finder->credit < 0)
        return false;
    bool is_proved = may_be_dead && search_patterns(level, finder, work);
    *verdict_at(finder, hash) = is_proved ? DEAD : NOT_PROVED_DEAD;
    return is_proved;
}

/* Small patterns come first: they are settled sooner, and recur more often. */
bool has_corral_deadlock(const pz_level *level, const uint64_t *state, deadlock_finder *finder,
                         workspace *work)
{
    finder->credit += CREDIT_PER_STATE;
    flood(level, state, player_of(level, state), finder->outside, work);
    remove_cells(level, list_free_cells(level, state, finder->untried), finder->outside);
    while (take_region(level, state, finder->untried, finder->corral, work) != NO_CELL) {
        find_touching(level, state, finder->corral, finder->fence);
        if (is_dead(level, state, finder->fence, finder, work))
            return true;
        find_touching(level, state, finder->fence, finder->group);
        if (is_dead(level, state, finder->group, finder, work))
            return true;
    }
    remove_cells(level, list_free_cells(level, state, finder->untried), finder->outside);
    while (take_region(level, finder->outside, finder->untried, finder->group, work) != NO_CELL)
        if (is_dead(level, state, finder->group, finder, work))
            return true;
    return false;
}
