/* The cave's bit boards, cell by cell and second by second, beside its core rules. */
#include "support/fixture.h"

#include <puzzle/ext/editing.h>
#include <puzzle/ext/sweep.h>

#include <stdio.h>
#include <stdlib.h>

enum { SECONDS = 90, SEEDS = 6 };

typedef struct invention {
    const pz_editing *editing;
    pz_recipe recipe;
    pz_random random;
} invention;

static void invent(pz_host *host, void *context)
{
    invention *self = context;
    self->editing->invent(&self->recipe, &self->random, host);
}

static void open_random_cave(fixture *test, invention *maker, const char *settings)
{
    const pz_game *game = fixture_game("cave");
    fixture blank;
    fixture_open(&blank, game, "1 2\nAB\n0\n", NULL);
    maker->editing = pz_case_extension(fixture_query(&blank), game->extensions, PZ_EXT_EDITING);
    pz_text text = { 0 };
    ck_assert(pz_case_call(fixture_query(&blank), invent, maker, &text));
    fixture_open(test, game, text.data, settings);
    pz_text_free(&text);
    fixture_close(&blank);
}

static int compare_states(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/* Replaces the states with their distinct successors. */
static size_t next_layer(pz_walker *walker, uint64_t *states, size_t count)
{
    uint64_t *found = calloc(count * walker->space.shape.max_successors + 1, sizeof *found);
    size_t total = 0, distinct = 0;
    for (size_t i = 0; i < count; i++) {
        pz_walker_place(walker, &states[i]);
        memcpy(found + total, walker->legal.states, walker->legal.count * sizeof *found);
        total += walker->legal.count;
    }
    qsort(found, total, sizeof *found, compare_states);
    for (size_t i = 0; i < total; i++)
        if (i == 0 || found[i] != found[i - 1])
            states[distinct++] = found[i];
    free(found);
    return distinct;
}

static void wander(pz_walker *walker, pz_random *random, int moves)
{
    for (; moves > 0 && walker->legal.count > 0; moves--)
        pz_walker_take(walker, pz_random_below(random, walker->legal.count));
}

/* Widths on both sides of each strip's edge, and heights on both sides of a block's. */
static const pz_recipe recipes[] = { { 1, 9, 0 },    { 9, 1, 1 },    { 4, 59, 3 },   { 5, 60, 5 },
                                     { 7, 61, 6 },   { 3, 62, 2 },   { 8, 63, 9 },   { 6, 121, 9 },
                                     { 13, 70, 17 }, { 70, 13, 30 }, { 30, 30, 40 }, { 12, 75, 30 },
                                     { 9, 250, 33 } };
enum { RECIPES = sizeof recipes / sizeof *recipes };

static const char *const settings[] = { NULL, "engine.vectors=off" };

/* Aligned as the engine would align it. */
static void *vector_block(fixture *test, size_t size)
{
    enum { LEAST_ALIGNED = 256 };
    return pz_case_alloc(fixture_query(test), 1, size + LEAST_ALIGNED);
}

static void compare_layers(pz_recipe recipe, int seed)
{
    fixture test;
    invention maker = { .recipe = recipe, .random = pz_random_stream((uint64_t)seed, 0) };
    open_random_cave(&test, &maker, settings[seed % 2]);
    pz_space space = pz_space_core(fixture_query(&test));
    const pz_sweep *sweep = pz_space_extension(&space, PZ_EXT_SWEEP);
    pz_sweep_shape shape = { 0 };
    sweep->shape(space.level, &shape);
    void *set = vector_block(&test, shape.set_size);
    void *scratch = vector_block(&test, shape.scratch_size);
    uint64_t *layer = calloc((size_t)maker.recipe.rows * maker.recipe.cols, sizeof *layer);

    pz_walker walker;
    ck_assert(pz_walker_init(&walker, &space));
    wander(&walker, &maker.random, seed % 20);
    memcpy(layer, walker.state, sizeof *layer);
    sweep->forward.begin(space.level, layer, 0, set, scratch);
    size_t count = 1;
    for (int second = 0; second < SECONDS && count > 0; second++) {
        size_t held = 0;
        for (size_t i = 0; i < count; i++)
            held += sweep->contains(space.level, set, &layer[i]);
        ck_assert_msg(held == count && sweep->count(space.level, set) == count,
                      "seed %d, second %d", seed, second);
        count = next_layer(&walker, layer, count);
        ck_assert_int_eq(sweep->forward.step(space.level, set, scratch), count > 0);
    }
    pz_walker_free(&walker);
    free(layer);
    fixture_close(&test);
}

START_TEST(forward_sets_are_the_layers_of_the_rules)
{
    for (int i = 0; i < SEEDS; i++)
        compare_layers(recipes[_i], _i * SEEDS + i);
}
END_TEST

static bool have_same_moves(const pz_successors *a, const pz_successors *b)
{
    bool same = a->count == b->count && memcmp(a->states, b->states, a->count * a->state_size) == 0;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->steps[i].move == b->steps[i].move && a->steps[i].cost == b->steps[i].cost;
    return same;
}

/* The rules draw a map of moves for a thread that keeps to one second. The other thread here turns
 * to the start between any two states, and so looks around each. */
START_TEST(the_map_of_moves_agrees_with_looking_around)
{
    fixture test;
    invention maker = { .recipe = recipes[_i], .random = pz_random_stream((uint64_t)_i, 1) };
    open_random_cave(&test, &maker, "cave.horizon=80");
    pz_space space = pz_space_core(fixture_query(&test));
    pz_walker steady;
    pz_successors restless;
    ck_assert(pz_walker_init(&steady, &space) && pz_successors_init(&restless, &space, 1));
    uint64_t *layer = calloc((size_t)maker.recipe.rows * maker.recipe.cols, sizeof *layer);
    memcpy(layer, space.start, sizeof *layer);
    for (size_t count = 1; count > 0; count = next_layer(&steady, layer, count))
        for (size_t i = 0; i < count; i++) {
            pz_walker_place(&steady, &layer[i]);
            pz_space_expand(&space, space.start, &restless);
            pz_space_expand(&space, &layer[i], &restless);
            if (!have_same_moves(&steady.legal, &restless))
                ck_abort_msg("state %#llx", (unsigned long long)layer[i]);
        }
    free(layer);
    pz_successors_free(&restless);
    pz_walker_free(&steady);
    fixture_close(&test);
}
END_TEST

/* The hero comes along a corridor, and only a monster beyond the strip's edge can see it end. */
START_TEST(sight_crosses_the_edge_of_a_strip)
{
    enum { COLS = 120, EDGE = 60 };
    bool leftward = _i;
    for (int distance = 2; distance < 30; distance++) {
        char row[COLS + 1] = "", text[2 * COLS];
        memset(row, '*', COLS);
        int last = leftward ? EDGE : EDGE - 1, back = leftward ? 1 : -1;
        for (int i = 0; i <= distance; i++)
            row[last + i * back] = (char)(i == 0 ? 'B' : i == distance ? 'A' : '.');
        row[last - 2 * back] = '.';
        /* It turns on the spot, and faces the exit just when the hero could first be there. */
        int facing = leftward == (distance % 2 == 0) ? 4 : 3;
        snprintf(text, sizeof text, "1 %d\n%s\n1\n1 %d %d\n", COLS, row, last - 2 * back + 1,
                 facing);

        fixture test;
        fixture_open(&test, fixture_game("cave"), text, "search.strategy=sweep");
        pz_result result = fixture_solve(&test);
        ck_assert_uint_eq(result.cost, (pz_cost)distance + 1);
        pz_result_free(&result);
        fixture_close(&test);
    }
}
END_TEST

static pz_result solve_from(fixture *test, const void *start, const char *strategy)
{
    pz_search_settings search = test->settings.search;
    search.strategy = strategy;
    pz_request request = { .space = pz_space_core(fixture_query(test)), .settings = &search };
    request.space.start = start;
    pz_result result;
    pz_solve(&request, &result);
    return result;
}

START_TEST(any_start_gives_the_path_that_bfs_gives)
{
    int solved = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        fixture test;
        invention maker = { .recipe = { 9, 14, 3 }, .random = pz_random_stream(seed, 0) };
        open_random_cave(&test, &maker, "cave.horizon=60 search.ties=first");
        pz_space space = pz_space_core(fixture_query(&test));
        pz_walker walker;
        ck_assert(pz_walker_init(&walker, &space));
        wander(&walker, &maker.random, (int)seed);

        pz_result plain = solve_from(&test, walker.state, "bfs");
        pz_result swept = solve_from(&test, walker.state, "sweep");
        ck_assert_msg(swept.status == plain.status && swept.path.length == plain.path.length,
                      "seed %d", (int)seed);
        for (size_t i = 0; i < plain.path.length; i++)
            ck_assert_msg(swept.path.moves[i] == plain.path.moves[i], "seed %d", (int)seed);
        solved += swept.status == PZ_STATUS_SOLVED;
        pz_result_free(&plain);
        pz_result_free(&swept);
        pz_walker_free(&walker);
        fixture_close(&test);
    }
    ck_assert_int_gt(solved, 10);
}
END_TEST

/* Runs a pass to its end, and says whether it found what it looks for. Each time `repeats` claims a
 * proof on the way, the sets must indeed go round from there, and nothing may be found. */
static bool run_to_the_end(fixture *test, const pz_sweep *sweep, const pz_sweep_pass *pass,
                           int *proofs)
{
    const pz_level *level = test->puzzle->level;
    pz_sweep_shape shape = { 0 };
    sweep->shape(level, &shape);
    void *scratch = vector_block(test, shape.scratch_size), *sets[SECONDS + 2];
    sets[0] = vector_block(test, shape.set_size);
    pass->begin(level, test->puzzle->initial, 0, sets[0], scratch);

    bool is_cycle[SECONDS + 1] = { false }, proved = false;
    uint64_t counts[SECONDS + 1];
    for (int k = 0;; k++) {
        if (pass == &sweep->forward ? sweep->holds_goal(level, sets[k])
                                    : sweep->contains(level, sets[k], test->puzzle->initial)) {
            ck_assert(!proved);
            return true;
        }
        counts[k] = sweep->count(level, sets[k]);
        for (int gap = 1; gap < k; gap++) {
            if (is_cycle[gap] && counts[k] != counts[k - gap])
                ck_abort_msg("set %d breaks a cycle of %d", k, gap);
            is_cycle[gap] |= sweep->repeats(level, sets[k - gap], sets[k]);
            proved |= is_cycle[gap];
        }
        sets[k + 1] = memcpy(vector_block(test, shape.set_size), sets[k], shape.set_size);
        if (!pass->step(level, sets[k + 1], scratch)) {
            *proofs += proved;
            return false;
        }
    }
}

START_TEST(both_directions_agree_and_repeat_only_when_hopeless)
{
    int proofs = 0, solved = 0;
    for (int seed = 0; seed < 600; seed++) {
        fixture test;
        invention maker = { .recipe = { 3 + seed % 5, 6, 1 + seed % 3 },
                            .random = pz_random_stream((uint64_t)seed, 0) };
        char horizon[32];
        snprintf(horizon, sizeof horizon, "cave.horizon=%d", seed % 2 ? SECONDS : 4 + seed % 7);
        open_random_cave(&test, &maker, horizon);
        pz_space space = pz_space_core(fixture_query(&test));
        const pz_sweep *sweep = pz_space_extension(&space, PZ_EXT_SWEEP);
        bool found = run_to_the_end(&test, sweep, &sweep->forward, &proofs);
        ck_assert_msg(run_to_the_end(&test, sweep, &sweep->refutation, &proofs) == found, "seed %d",
                      seed);
        solved += found;
        fixture_close(&test);
    }
    ck_assert(proofs > 50 && solved > 50);
}
END_TEST

Suite *make_suite(void)
{
    TCase *tests = tcase_create("sets");
    tcase_add_loop_test(tests, forward_sets_are_the_layers_of_the_rules, 0, RECIPES);
    tcase_add_loop_test(tests, the_map_of_moves_agrees_with_looking_around, 0, RECIPES);
    tcase_add_loop_test(tests, sight_crosses_the_edge_of_a_strip, 0, 2);
    tcase_add_test(tests, both_directions_agree_and_repeat_only_when_hopeless);
    tcase_add_test(tests, any_start_gives_the_path_that_bfs_gives);
    Suite *suite = suite_create("cave");
    suite_add_tcase(suite, tests);
    return suite;
}
