/* Dropping a slow heuristic, by a clock that the test makes up. */
#include "support/fixture.h"

#include "search/heuristics/payoff.h"

#include <stdio.h>

enum { SIDE = 80 };

/* What a made-up blind search does, and what should come of it. */
typedef struct script {
    int wins;          /* of its first trials */
    uint64_t nodes;    /* in each */
    double allowed[5]; /* for each trial, in nodes of A*; then 0 */
    pz_status status;
} script;

/* For the clock and that search, which have no context. */
static double seconds_per_node;
static script playing;
static int trials;

static double made_up_clock(const pz_search *search)
{
    return 1 + (double)search->result->statistics.expanded * seconds_per_node;
}

/* In an empty cave the heuristic is perfect, so no count of nodes speaks against it. */
static void open_empty_cave(fixture *test, const char *settings)
{
    char text[(SIDE + 2) * (SIDE + 1)], *end = text + sprintf(text, "%d %d\n", SIDE, SIDE);
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
        *end++ = (char)(cell == 0 ? 'A' : cell == SIDE * SIDE - 1 ? 'B' : '.');
        if (cell % SIDE == SIDE - 1)
            *end++ = '\n';
    }
    sprintf(end, "0\n");
    fixture_open(test, fixture_game("cave"), text, settings);
}

static bool is_poor(void *payoff, const pz_search *search)
{
    return pz_payoff_is_poor(payoff, search);
}

/* The moves are wanted, and any optimal path will do. */
static pz_status run_astar(const pz_strategy *blind, bool own_tables)
{
    fixture test;
    open_empty_cave(&test, "search.ties=any");
    pz_request request = { .space = pz_space_core(fixture_query(&test)),
                           .settings = &test.settings.search };
    pz_result result = { 0 };
    pz_search search = pz_search_begin(&request, &result);
    search.own_tables = own_tables;
    search.should_yield = is_poor;
    search.yield_context = &(pz_payoff){ .blind = blind, .clock = made_up_clock };
    trials = 0;
    pz_status status = pz_astar_strategy.run(&search);
    pz_result_free(&result);
    fixture_close(&test);
    return status;
}

START_TEST(a_heuristic_is_dropped_for_being_slow)
{
    seconds_per_node = 1e-7;
    ck_assert_int_eq(run_astar(&pz_bfs_strategy, false), PZ_STATUS_SOLVED);
    seconds_per_node = 1000;
    ck_assert_int_eq(run_astar(&pz_bfs_strategy, false), PZ_STATUS_GAVE_UP);
}
END_TEST

START_TEST(the_clock_has_no_say_in_a_run_that_must_repeat)
{
    seconds_per_node = 1000;
    ck_assert_int_eq(run_astar(&pz_bfs_strategy, true), PZ_STATUS_SOLVED);
}
END_TEST

static pz_status follow_script(pz_search *search)
{
    double allowed = (search->budget->deadline - pz_now()) / seconds_per_node;
    ck_assert_double_eq_tol(allowed, playing.allowed[trials], 0.2);
    ck_assert_uint_eq(search->max_cost, 2 * (SIDE - 1));
    search->result->statistics.expanded = playing.nodes;
    return ++trials <= playing.wins ? PZ_STATUS_UNSOLVABLE : PZ_STATUS_LIMIT;
}

/* The milestones are at 1, 4, 18 and 76 nodes. */
static const script scripts[] = {
    { 0, 20, { 1 / 2.0, 4 / 2.0 }, PZ_STATUS_SOLVED },
    { 0, 30, { 1 / 2.0, 18 / 4.0, 4 / 2.0 }, PZ_STATUS_SOLVED },
    { 1, 0, { 1 / 2.0, 18 / 4.0, 4 / 2.0 }, PZ_STATUS_SOLVED },
    { 2, 0, { 1 / 2.0, 18 / 4.0 }, PZ_STATUS_GAVE_UP },
};

START_TEST(a_long_trial_decides_and_a_short_one_earns_it)
{
    seconds_per_node = 1000;
    playing = scripts[_i];
    ck_assert_int_eq(run_astar(&(pz_strategy){ .run = follow_script }, false), playing.status);
    ck_assert_double_eq(playing.allowed[trials], 0);
}
END_TEST

Suite *make_suite(void)
{
    TCase *tests = tcase_create("payoff");
    tcase_add_test(tests, a_heuristic_is_dropped_for_being_slow);
    tcase_add_test(tests, the_clock_has_no_say_in_a_run_that_must_repeat);
    tcase_add_loop_test(tests, a_long_trial_decides_and_a_short_one_earns_it, 0,
                        sizeof scripts / sizeof *scripts);
    Suite *suite = suite_create("payoff");
    suite_add_tcase(suite, tests);
    return suite;
}
