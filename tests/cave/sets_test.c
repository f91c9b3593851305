/* The cave's bit boards, cell by cell and second by second, beside its core rules. */
#include "support/fixture.h"

#include <puzzle/ext/editing.h>
#include <puzzle/ext/sweep.h>

#include <stdlib.h>

enum { SECONDS = 90 };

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
    maker->editing = pz_case_extension(blank.puzzle, game->extensions, PZ_EXT_EDITING);
    pz_text text = { 0 };
    ck_assert(pz_case_call(blank.puzzle, invent, maker, &text));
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
static const pz_recipe recipes[] = { { 1, 9, 0 },    { 9, 1, 1 },    { 4, 59, 3 },  { 5, 60, 5 },
                                     { 7, 61, 6 },   { 3, 62, 2 },   { 8, 63, 9 },  { 6, 121, 9 },
                                     { 13, 70, 17 }, { 70, 13, 16 }, { 9, 250, 33 } };

static const char *const settings[] = { NULL, "engine.vectors=off" };

START_TEST(forward_sets_are_the_layers_of_the_rules)
{
    fixture test;
    invention maker = { .recipe = recipes[_i / 2], .random = pz_random_stream(1, (uint64_t)_i) };
    open_random_cave(&test, &maker, settings[_i % 2]);
    pz_space space = pz_space_core(test.puzzle);
    const pz_sweep *sweep = pz_space_extension(&space, PZ_EXT_SWEEP);
    pz_sweep_shape shape = { 0 };
    sweep->shape(space.level, &shape);
    void *set = pz_case_alloc(test.puzzle, 1, shape.set_size + 256);
    void *scratch = pz_case_alloc(test.puzzle, 1, shape.scratch_size + 256);
    uint64_t *layer = calloc((size_t)maker.recipe.rows * maker.recipe.cols, sizeof *layer);

    pz_walker walker;
    ck_assert(pz_walker_init(&walker, &space));
    wander(&walker, &maker.random, _i);
    memcpy(layer, walker.state, sizeof *layer);
    sweep->forward.begin(space.level, layer, 0, set, scratch);
    size_t count = 1;
    for (int second = 0; second < SECONDS && count > 0; second++) {
        size_t held = 0;
        for (size_t i = 0; i < count; i++)
            held += sweep->contains(space.level, set, &layer[i]);
        ck_assert_uint_eq(held, count);
        ck_assert_uint_eq(sweep->count(space.level, set), count);
        count = next_layer(&walker, layer, count);
        ck_assert_int_eq(sweep->forward.step(space.level, set, scratch), count > 0);
    }
    pz_walker_free(&walker);
    free(layer);
    fixture_close(&test);
}
END_TEST

static pz_result solve_from(fixture *test, const void *start, const char *strategy)
{
    pz_search_settings search = test->settings.search;
    search.strategy = strategy;
    pz_request request = { .space = pz_space_core(test->puzzle), .settings = &search };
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
        pz_space space = pz_space_core(test.puzzle);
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

Suite *make_suite(void)
{
    TCase *tests = tcase_create("sets");
    tcase_add_loop_test(tests, forward_sets_are_the_layers_of_the_rules, 0,
                        2 * (int)(sizeof recipes / sizeof *recipes));
    tcase_add_test(tests, any_start_gives_the_path_that_bfs_gives);
    Suite *suite = suite_create("cave");
    suite_add_tcase(suite, tests);
    return suite;
}
