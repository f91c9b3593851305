/* Holds all that the plugin knows against the truth, in every state of seeded random levels. The
 * truth is the exact cost left, worked out from the core rules alone. */
#include "../../plugins/sokoban/level.h"
#include "support/fixture.h"

#include <puzzle/bits.h>
#include <puzzle/direction.h>
#include <puzzle/ext/editing.h>
#include <puzzle/ext/guidance.h>
#include <puzzle/ext/heuristic.h>
#include <puzzle/ext/pruning.h>
#include <puzzle/ext/quick_macro.h>
#include <puzzle/ext/ranking.h>
#include <puzzle/ext/reverse.h>
#include <puzzle/random.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEVELS = 180, SANITIZED_LEVELS = 24 };
enum { MAX_STATES = 40000, SLOTS = 1 << 17, MAX_WORDS = 16, MAX_ROOM = 7, MAX_WALK = 256 };
enum { ABSENT = -1, LOST = INT32_MAX };

/* A dead-end corridor takes a level to more words, and past 63 columns to the floods for any size.
 */
static const int corridors[] = { 0, 0, 0, 0, 0, 8, 0, 18, 0, 30, 0, 40, 0, 64 };

static const char *const variants[] = {
    "sokoban.metric=pushes",
    "sokoban.metric=moves",
    "sokoban.freeze=off",
    "sokoban.dead_squares=off",
    "sokoban.heuristic=nearest sokoban.corrals=off",
};

typedef struct edge {
    int to;
    pz_step step;
} edge;

typedef struct node {
    uint64_t state[MAX_WORDS];
    int left;
    int edge_count;
    edge edges[PZ_DIRECTIONS];
} node;

typedef struct world {
    fixture test;
    char text[1024];
    pz_space core, macro, quick;
    pz_successors steps, pushes, kept, macro_pushes, pulls;
    int lost_by_corrals; /* states that only the search for corral deadlocks knew for lost */
    int count;
    int slots[SLOTS]; /* 1 + the index of a node */
    node nodes[MAX_STATES];
} world;

/* Check logs every assertion that passes, which is too slow for these loops. */
#define REQUIRE(world, condition)                              \
    do {                                                       \
        if (!(condition))                                      \
            ck_abort_msg("%s\n%s", #condition, (world)->text); \
    } while (0)

typedef struct room {
    int rows, cols;
    char squares[MAX_ROOM][MAX_ROOM + 1];
} room;

/* Turns a random square that holds one of `from` into the matching one of `to`. */
static void replace_one(room *map, pz_random *random, const char *from, const char *to)
{
    for (;;) {
        int row = pz_random_between(random, 0, map->rows - 1);
        char *square = &map->squares[row][pz_random_between(random, 0, map->cols - 1)];
        const char *found = strchr(from, *square);
        if (found) {
            *square = to[found - from];
            return;
        }
    }
}

static void write_room(char *text, const room *map, int corridor)
{
    /* The corridor starts round a corner, so that no box goes far into it. */
    text += corridor ? sprintf(text, "%d#|#%d-#|#-%d#|", corridor + 3, corridor + 1,
                               map->cols + corridor)
                     : sprintf(text, "%d#|", map->cols + 2);
    for (int row = 0; row < map->rows; row++)
        text += sprintf(text, "#%s#|", map->squares[row]);
    sprintf(text, "%d#\n", map->cols + 2);
}

/* Copies walls and goals to their images under a random symmetry. Returns the number of goals. */
static int make_symmetric(room *map, pz_random *random)
{
    enum { FLIP_ROWS = 1, FLIP_COLS = 2, TRANSPOSE = 4, FORMS = 7, LONGEST_CYCLE = 4 };
    int form = pz_random_between(random, 1, FORMS), goals = 0;
    for (int square = 0; square < map->rows * map->cols; square++) {
        int row = square / map->cols, col = square % map->cols;
        char symbol = map->squares[row][col];
        goals += symbol == '.';
        for (int turn = 0; turn < LONGEST_CYCLE; turn++) {
            int down = form & FLIP_ROWS ? map->rows - 1 - row : row;
            int across = form & FLIP_COLS ? map->cols - 1 - col : col;
            row = form & TRANSPOSE ? across : down;
            col = form & TRANSPOSE ? down : across;
            map->squares[row][col] = symbol;
        }
    }
    return goals;
}

static void write_symmetric_level(char *text, uint64_t seed)
{
    enum { SIDE = 5, MOST_BOXES = 4 };
    pz_random random = pz_random_stream(seed, 0);
    room map = { SIDE, SIDE };
    int boxes = 0;
    while (boxes < 1 || boxes > MOST_BOXES) {
        for (int row = 0; row < SIDE; row++)
            memset(map.squares[row], ' ', SIDE);
        for (const char *symbol = "####.."; *symbol; symbol++)
            replace_one(&map, &random, " ", symbol);
        boxes = make_symmetric(&map, &random);
    }
    while (boxes--)
        replace_one(&map, &random, " .", "$*");
    replace_one(&map, &random, " .", "@+");
    write_room(text, &map, 0);
}

static void write_random_level(char *text, uint64_t seed)
{
    pz_random random = pz_random_stream(seed, 0);
    room map = { pz_random_between(&random, 4, 5), pz_random_between(&random, 4, 6) };
    int corridor = corridors[seed % (sizeof corridors / sizeof *corridors)];
    for (int row = 0; row < map.rows; row++)
        memset(map.squares[row], ' ', (size_t)map.cols);
    for (int walls = pz_random_between(&random, 0, map.rows * map.cols / 3); walls > 0; walls--)
        replace_one(&map, &random, " ", "#");
    for (int boxes = pz_random_between(&random, 1, corridor ? 2 : 4); boxes > 0; boxes--) {
        if (pz_random_below(&random, 2)) {
            replace_one(&map, &random, " ", "*");
        } else {
            replace_one(&map, &random, " $", ".*");
            replace_one(&map, &random, " .", "$*");
        }
    }
    replace_one(&map, &random, " .", "@+");

    write_room(text, &map, corridor);
}

static const pz_game *sokoban(void)
{
    static const pz_game *game;
    return game ? game : (game = fixture_game("sokoban"));
}

static void invent(pz_host *host, void *random)
{
    static const pz_recipe cramped = { .rows = 7, .cols = 7, .parts = 4 };
    const pz_editing *editing = pz_extension_functions(sokoban()->extensions, PZ_EXT_EDITING);
    editing->invent(&cramped, random, host);
}

/* Pulled levels are solvable however crowded they are, so their corrals matter. */
static void write_pulled_level(char *text, uint64_t seed)
{
    fixture maker;
    pz_text printed = { 0 };
    pz_random random = pz_random_stream(seed, 0);
    fixture_open(&maker, sokoban(), "5#|#@$.#|5#", NULL);
    ck_assert(pz_case_call(fixture_query(&maker), invent, &random, &printed));
    memcpy(text, printed.data, printed.length + 1);
    pz_text_free(&printed);
    fixture_close(&maker);
}

static void (*const writers[])(char *text, uint64_t seed) = { write_random_level,
                                                              write_symmetric_level,
                                                              write_pulled_level };

static int *slot_of(world *all, const void *state)
{
    size_t size = all->core.shape.state_size;
    uint64_t hash = 0;
    for (size_t word = 0; word < size / sizeof hash; word++)
        hash = pz_mix(hash ^ ((const uint64_t *)state)[word]);
    while (all->slots[hash % SLOTS] &&
           memcmp(all->nodes[all->slots[hash % SLOTS] - 1].state, state, size) != 0)
        hash++;
    return &all->slots[hash % SLOTS];
}

static int find_or_add(world *all, const void *state)
{
    int *slot = slot_of(all, state);
    if (!*slot) {
        node *added = &all->nodes[all->count];
        memcpy(added->state, state, all->core.shape.state_size);
        added->left = all->core.is_goal(all->core.level, state) ? 0 : LOST;
        *slot = ++all->count;
    }
    return *slot - 1;
}

static bool explore(world *all)
{
    all->count = 0;
    memset(all->slots, 0, sizeof all->slots);
    find_or_add(all, all->core.start);
    for (node *from = all->nodes; from < all->nodes + all->count; from++) {
        if (all->count + PZ_DIRECTIONS > MAX_STATES)
            return false;
        from->edge_count = (int)pz_space_expand(&all->core, from->state, &all->steps);
        for (int i = 0; i < from->edge_count; i++)
            from->edges[i] = (edge){ find_or_add(all, pz_successor_state(&all->steps, (size_t)i)),
                                     all->steps.steps[i] };
    }
    return true;
}

static int64_t left_through(const world *all, int to, pz_cost cost)
{
    return all->nodes[to].left + (int64_t)cost;
}

static void work_out_costs_left(world *all)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int index = all->count - 1; index >= 0; index--) {
            node *from = &all->nodes[index];
            for (const edge *out = from->edges; out < from->edges + from->edge_count; out++)
                if (left_through(all, out->to, out->step.cost) < from->left) {
                    from->left = (int)left_through(all, out->to, out->step.cost);
                    changed = true;
                }
        }
    }
}

static void check_bound(world *all)
{
    const pz_heuristic *bound = pz_space_extension(&all->core, PZ_EXT_HEURISTIC);
    static pz_cost estimates[MAX_STATES];
    for (int index = 0; index < all->count; index++)
        estimates[index] =
            bound->estimate(all->core.level, all->nodes[index].state, all->steps.scratch);
    for (int index = all->count - 1; index >= 0; index--) {
        const node *from = &all->nodes[index];
        REQUIRE(all, from->left == LOST || estimates[index] <= (pz_cost)from->left);
        /* What the scratch memory has seen before must not matter. */
        REQUIRE(all, bound->estimate(all->core.level, from->state, all->kept.scratch) ==
                         estimates[index]);
        for (const edge *out = from->edges; out < from->edges + from->edge_count; out++)
            REQUIRE(all, estimates[out->to] == PZ_DEAD_END ||
                             estimates[index] <= estimates[out->to] + out->step.cost);
    }
}

static const edge *follow(const world *all, int index, pz_move move)
{
    const node *from = &all->nodes[index];
    const edge *out = from->edges;
    while (out < from->edges + from->edge_count && out->step.move != move)
        out++;
    REQUIRE(all, out < from->edges + from->edge_count);
    return out;
}

/* Plays a push through the core rules, and returns the node that it leads to. */
static int play_push(world *all, int index, const pz_step *push, const void *child)
{
    pz_move moves[MAX_WALK];
    size_t length = all->macro.macro->expand(all->core.level, all->nodes[index].state, push->move,
                                             moves, MAX_WALK, all->steps.scratch);
    pz_cost cost = 0;
    for (size_t i = 0; i < length; i++) {
        const edge *out = follow(all, index, moves[i]);
        cost += out->step.cost;
        index = out->to;
    }
    uint64_t projected[MAX_WORDS] = { 0 };
    all->macro.macro->project(all->core.level, all->nodes[index].state, projected,
                              all->steps.scratch);
    REQUIRE(all, cost == push->cost && memcmp(projected, child, all->macro.shape.state_size) == 0);
    return index;
}

static bool keeps(world *all, pz_successors_fn *pruned, const void *state, pz_move move)
{
    all->kept.count = 0;
    pruned(all->core.level, state, &all->kept);
    for (size_t i = 0; i < all->kept.count; i++)
        if (all->kept.steps[i].move == move)
            return true;
    return false;
}

/* Where the first optimal path in move order stands after its first push. */
static int after_first_push(const world *all, int index)
{
    for (;;) {
        const node *from = &all->nodes[index];
        const edge *out = from->edges;
        while (left_through(all, out->to, out->step.cost) != from->left)
            out++;
        index = out->to;
        if (out->step.move >= PZ_DIRECTIONS)
            return index;
    }
}

static void check_pushes(world *all, int index, const void *state)
{
    const pz_pruning *pruning = pz_space_extension(&all->macro, PZ_EXT_PRUNING);
    int left = all->nodes[index].left, first_best = ABSENT;
    bool kept_one = false;
    pz_space_expand(&all->macro, state, &all->pushes);
    for (size_t i = 0; i < all->pushes.count; i++) {
        const pz_step *push = &all->pushes.steps[i];
        int to = play_push(all, index, push, pz_successor_state(&all->pushes, i));
        if (left == LOST || left_through(all, to, push->cost) != left)
            continue;
        first_best = first_best == ABSENT ? to : first_best;
        REQUIRE(all, keeps(all, pruning->keeping_all, state, push->move));
        kept_one |= keeps(all, pruning->keeping_one, state, push->move);
    }
    if (left == LOST || left == 0)
        return;
    REQUIRE(all, kept_one);
    if (all->core.shape.costs == PZ_COSTS_UNIT)
        REQUIRE(all, first_best == after_first_push(all, index));
}

static bool lists(const pz_successors *list, const void *state, pz_cost cost)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->steps[i].cost == cost &&
            memcmp(pz_successor_state(list, i), state, list->state_size) == 0)
            return true;
    return false;
}

static bool lists_goal(world *all, const pz_reverse *reverse, const void *state)
{
    uint64_t goal[MAX_WORDS] = { 0 };
    for (uint64_t i = 0; reverse->goal(all->core.level, i, goal, all->kept.scratch); i++)
        if (memcmp(goal, state, all->core.shape.state_size) == 0)
            return true;
    return false;
}

static void check_reverse(world *all, const pz_space *space, const void *state)
{
    const pz_reverse *reverse = pz_space_extension(space, PZ_EXT_REVERSE);
    REQUIRE(all, !space->is_goal(space->level, state) || lists_goal(all, reverse, state));
    pz_space_expand(space, state, &all->pushes);
    for (size_t i = 0; i < all->pushes.count; i++) {
        all->kept.count = 0;
        reverse->predecessors(space->level, pz_successor_state(&all->pushes, i), &all->kept);
        REQUIRE(all, all->kept.count <= reverse->max_predecessors(space->level));
        REQUIRE(all, lists(&all->kept, state, all->pushes.steps[i].cost));
    }
    all->kept.count = 0;
    reverse->predecessors(space->level, state, &all->kept);
    for (size_t i = 0; i < all->kept.count; i++) {
        pz_space_expand(space, pz_successor_state(&all->kept, i), &all->pushes);
        REQUIRE(all, lists(&all->pushes, state, all->kept.steps[i].cost));
    }
}

static void check_ranking(world *all)
{
    const pz_ranking *ranking = pz_space_extension(&all->core, PZ_EXT_RANKING);
    uint64_t size = ranking->size(all->core.level), rank;
    uint64_t *taken = calloc(pz_words_for(size) + 1, sizeof *taken);
    for (int index = 0; index < all->count; index++) {
        ranking->rank(all->core.level, all->nodes[index].state, 1, &rank);
        REQUIRE(all, rank < size && !pz_bit_test(taken, rank));
        pz_bit_set(taken, rank);
    }
    free(taken);
}

static void mark_region(const pz_level *level, const uint64_t *state, int cell, uint64_t *seen)
{
    int stack[MAX_WORDS * 64];
    add_cell(seen, stack[0] = cell);
    for (int depth = 1; depth > 0;) {
        cell = stack[--depth];
        for (pz_direction way = 0; way < PZ_DIRECTIONS; way++)
            if (can_step(level, state, cell, way) && !has_cell(seen, cell + level->step[way]))
                add_cell(seen, stack[depth++] = cell + level->step[way]);
    }
}

static uint32_t count_regions(const pz_level *level, const uint64_t *state)
{
    uint64_t seen[MAX_WORDS] = { 0 };
    uint32_t regions = 0;
    FOR_CELLS(cell, level, level->floor)
    {
        if (has_cell(state, cell) || has_cell(seen, cell))
            continue;
        regions++;
        mark_region(level, state, cell, seen);
    }
    return regions;
}

static uint32_t count_shut_sides(const pz_level *level, const uint64_t *state,
                                 const uint64_t *reach)
{
    uint32_t sides = 0;
    FOR_CELLS(box, level, state)
    {
        for (pz_direction way = 0; way < PZ_DIRECTIONS; way++)
            sides += !has_exit(level, box, way) || !has_cell(reach, box + level->step[way]);
    }
    return sides;
}

/* Plays a macro push through the core rules, and returns the node that it leads to. */
static int play_macro_push(world *all, int index, pz_move move, const void *child)
{
    const pz_macro *rules = all->quick.macro;
    void *scratch = all->macro_pushes.scratch;
    pz_move moves[MAX_WALK * MAX_ROOM];
    size_t room = sizeof moves / sizeof *moves;
    const void *state = all->nodes[index].state;
    size_t length = rules->expand(all->core.level, state, move, moves, 1, scratch);
    REQUIRE(all, length <= room &&
                     rules->expand(all->core.level, state, move, moves, room, scratch) == length);
    for (size_t i = 0; i < length; i++)
        index = follow(all, index, moves[i])->to;
    uint64_t projected[MAX_WORDS] = { 0 };
    rules->project(all->core.level, all->nodes[index].state, projected, scratch);
    REQUIRE(all, memcmp(projected, child, all->quick.shape.state_size) == 0);
    return index;
}

static const pz_guidance *backward_guidance(const world *all)
{
    const pz_guidance *guidance = pz_space_extension(&all->quick, PZ_EXT_GUIDANCE);
    while (!guidance->goal)
        guidance = guidance->alternative;
    return guidance;
}

/* The pulls from `state` lead back to its parent, and each can be played forward. */
static void check_pulls(world *all, const void *parent, const void *state)
{
    const pz_guidance *guidance = backward_guidance(all);
    bool has_parent = false;
    all->pulls.count = 0;
    guidance->moves(all->core.level, state, &all->pulls);
    for (size_t i = 0; i < all->pulls.count; i++) {
        const void *pulled = pz_successor_state(&all->pulls, i);
        has_parent |= memcmp(pulled, parent, all->pulls.state_size) == 0;
        if (*slot_of(all, pulled))
            play_macro_push(all, *slot_of(all, pulled) - 1, all->pulls.steps[i].move, state);
    }
    REQUIRE(all, has_parent);
}

static void check_features(world *all, const void *state)
{
    enum { REGIONS = 2, SHUT_SIDES = 5 };
    const pz_level *level = all->core.level;
    const pz_guidance *guidance = pz_space_extension(&all->quick, PZ_EXT_GUIDANCE);
    uint32_t features[PZ_MAX_FEATURES];
    uint64_t reach[MAX_WORDS] = { 0 };
    guidance->features(level, state, features, all->macro_pushes.scratch);
    REQUIRE(all, features[REGIONS] == count_regions(level, state));
    mark_region(level, state, player_of(level, state), reach);
    REQUIRE(all, features[SHUT_SIDES] == count_shut_sides(level, state, reach));
}

/* What leads to a position by pushes is not out of its reach, nor it out of theirs by pulls. */
static void check_aim(world *all, const void *parent, const void *child)
{
    const pz_guidance *guidance = pz_space_extension(&all->quick, PZ_EXT_GUIDANCE);
    for (; guidance; guidance = guidance->alternative) {
        if (!guidance->aim)
            continue;
        uint32_t features[PZ_MAX_FEATURES];
        void *scratch = all->macro_pushes.scratch;
        guidance->aim(all->core.level, guidance->goal ? parent : child, scratch);
        guidance->features(all->core.level, guidance->goal ? child : parent, features, scratch);
        REQUIRE(all, features[0] != UINT32_MAX);
    }
}

/* The engine takes these as hints, but a position that is wrongly given up costs solutions. */
static void check_guidance(world *all, int index, bool plays_moves)
{
    const pz_level *level = all->core.level;
    const pz_guidance *guidance = pz_space_extension(&all->quick, PZ_EXT_GUIDANCE);
    const pz_heuristic *bound = pz_space_extension(&all->core, PZ_EXT_HEURISTIC);
    void *scratch = all->macro_pushes.scratch;
    int left = all->nodes[index].left;
    uint64_t state[MAX_WORDS] = { 0 };
    all->quick.macro->project(level, all->nodes[index].state, state, scratch);

    bool is_lost = guidance->is_lost(level, state, scratch);
    REQUIRE(all, !is_lost || left == LOST);
    all->lost_by_corrals +=
        is_lost && bound->estimate(level, state, all->kept.scratch) != PZ_DEAD_END;
    check_features(all, state);
    if (!plays_moves)
        return;

    bool can_win = left == 0;
    size_t count = pz_space_expand(&all->quick, state, &all->macro_pushes);
    for (size_t i = 0; i < count; i++) {
        const void *child = pz_successor_state(&all->macro_pushes, i);
        int to = play_macro_push(all, index, all->macro_pushes.steps[i].move, child);
        check_features(all, child);
        if (all->nodes[to].left == LOST || can_win)
            continue;
        can_win = true;
        check_pulls(all, state, child);
        check_aim(all, state, child);
    }
    REQUIRE(all, can_win == (left != LOST));
}

/* Lost states are many and teach little, so only some of them are checked. */
static void check_states(world *all)
{
    enum { LOST_STRIDE = 61 };
    for (int index = 0; index < all->count; index++) {
        const node *at = &all->nodes[index];
        if (at->left == LOST && index % LOST_STRIDE)
            continue;
        uint64_t projected[MAX_WORDS] = { 0 };
        all->macro.macro->project(all->core.level, at->state, projected, all->steps.scratch);

        check_pushes(all, index, projected);
        if (all->quick.macro)
            check_guidance(all, index, index % LOST_STRIDE == 0);
        if (index % LOST_STRIDE == 0 || at->left == 0) {
            check_reverse(all, &all->core, at->state);
            check_reverse(all, &all->macro, projected);
        }
    }
}

/* Returns whether the level could be checked and can be solved. */
static bool check_level(world *all, const pz_game *game, const char *settings)
{
    enum { ROOM_FOR_PREDECESSORS = 64 };
    fixture_open(&all->test, game, all->text, settings);
    all->core = pz_space_core(fixture_query(&all->test));
    REQUIRE(all, pz_space_macro(&all->core, &all->macro));
    REQUIRE(all, pz_successors_init(&all->steps, &all->macro, 1) &&
                     pz_successors_init(&all->pushes, &all->macro, 1) &&
                     pz_successors_init(&all->kept, &all->macro, ROOM_FOR_PREDECESSORS));
    const pz_macro *quick = pz_space_extension(&all->core, PZ_EXT_QUICK_MACRO);
    all->quick.macro = NULL; /* a level may have no box in play */
    REQUIRE(all, !quick || (pz_space_coarser(&all->core, quick, &all->quick) &&
                            pz_successors_init(&all->macro_pushes, &all->quick, 1) &&
                            pz_successors_init(&all->pulls, &all->quick, 1)));
    bool explored = explore(all);
    if (explored) {
        work_out_costs_left(all);
        REQUIRE(all, !all->core.shape.unsolvable || all->nodes[0].left == LOST);
        check_bound(all);
        check_ranking(all);
        check_states(all);
    }
    pz_successors_free(&all->steps);
    pz_successors_free(&all->pushes);
    pz_successors_free(&all->kept);
    pz_successors_free(&all->macro_pushes);
    pz_successors_free(&all->pulls);
    fixture_close(&all->test);
    return explored && all->nodes[0].left != LOST;
}

START_TEST(bounds_and_pruning_never_lose_the_optimum)
{
    static world all;
    const pz_game *game = sokoban();
    int levels = fixture_has_sanitizer(NULL) ? SANITIZED_LEVELS : LEVELS, solvable = 0;
    for (int seed = _i * levels; seed < (_i + 1) * levels; seed++) {
        writers[seed % (sizeof writers / sizeof *writers)](all.text, (uint64_t)seed);
        solvable += check_level(&all, game, variants[_i]);
    }
    ck_assert_int_gt(solvable, levels / 10);
    ck_assert_int_lt(solvable, levels);
    ck_assert(all.lost_by_corrals > 0 || strstr(variants[_i], "corrals=off"));
}
END_TEST

START_TEST(a_corral_waits_for_the_box_that_stands_behind_its_fence)
{
    static const char level[] = "7#|3#3-#|3#3-#|#.$$2-#|3#.2-#|3#-@-#|7#";
    static world all;
    memcpy(all.text, level, sizeof level);
    ck_assert(check_level(&all, sokoban(), NULL));
}
END_TEST

Suite *make_suite(void)
{
    enum { TIMEOUT = 120 };
    Suite *suite = suite_create("sokoban knowledge");
    TCase *cases = tcase_create("random levels");
    tcase_set_timeout(cases, TIMEOUT);
    tcase_add_loop_test(cases, bounds_and_pruning_never_lose_the_optimum, 0,
                        sizeof variants / sizeof *variants);
    tcase_add_test(cases, a_corral_waits_for_the_box_that_stands_behind_its_fence);
    suite_add_tcase(suite, cases);
    return suite;
}
