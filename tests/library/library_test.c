/* The library through its public header, as a program of someone else's would use it. */
#include "support/fixture.h"

#include <malloc.h>
#include <puzzle/engine.h>
#include <stdio.h>
#include <stdlib.h>

static const char eight[] = "4 1 3\n7 2 6\n0 5 8\n";
static const char hard[] = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 3 10\n";
static const char boxes[] = "#######\n#@ $ .#\n# $ . #\n#######\n";

typedef struct subject {
    pz_engine *engine;
    pz_puzzle *puzzle;
    pz_error error;
} subject;

#define INSIST(test, call) ck_assert_msg(call, "%s", (test)->error.message)

static void set(subject *test, const char *key, const char *value)
{
    INSIST(test, pz_engine_set(test->engine, key, value, &test->error));
}

static void read_level(subject *test, const char *text)
{
    pz_levels *levels = pz_levels_open_text(test->engine, text, strlen(text), &test->error);
    INSIST(test, levels);
    INSIST(test, test->puzzle = pz_levels_next(levels, &test->error));
    pz_levels_close(levels);
}

static void open_subject(subject *test, const char *game, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/plugins/.libs/%s.so", getenv("PZ_BUILD"), game);
    *test = (subject){ .engine = pz_engine_new(&test->error) };
    INSIST(test, pz_engine_load_game(test->engine, path, &test->error));
    set(test, "engine.threads", "1");
    if (text)
        read_level(test, text);
}

static void close_subject(subject *test)
{
    pz_puzzle_free(test->puzzle);
    pz_engine_free(test->engine);
}

static pz_solution *solve(subject *test)
{
    pz_solution *solution = pz_puzzle_solve(test->puzzle, &test->error);
    INSIST(test, solution);
    return solution;
}

START_TEST(each_position_of_a_solution_costs_what_is_left)
{
    subject test;
    open_subject(&test, _i ? "sokoban" : "tiles", _i ? boxes : eight);
    pz_solution *best = solve(&test);
    ck_assert(pz_solution_is_optimal(best));
    ck_assert_uint_eq(pz_solution_cost(best), _i ? 4 : 6);
    size_t length = pz_solution_length(best);
    for (size_t steps = 0; steps <= length; steps++) {
        pz_position *position = pz_solution_position(best, steps, &test.error);
        pz_solution *rest = pz_position_solve(position, &test.error);
        ck_assert_uint_eq(pz_position_cost(position) + pz_solution_cost(rest),
                          pz_solution_cost(best));
        ck_assert_int_eq(pz_position_is_goal(position), steps == length);
        ck_assert(pz_position_play(position, pz_solution_moves(rest), &test.error));
        ck_assert(pz_position_is_goal(position));
        pz_solution_free(rest);
        pz_position_free(position);
    }
    ck_assert_ptr_null(pz_solution_position(best, length + 1, &test.error));
    pz_solution_free(best);
    close_subject(&test);
}
END_TEST

START_TEST(a_given_solution_is_improved_and_kept_at_a_limit)
{
    subject test;
    open_subject(&test, "tiles", eight);
    ck_assert_ptr_null(pz_puzzle_improve(test.puzzle, "UU", &test.error));
    ck_assert_ptr_nonnull(strstr(test.error.message, "no solution"));
    set(&test, "search.node_limit", _i ? "1" : "0");
    pz_solution *better = pz_puzzle_improve(test.puzzle, "UDUURDDR", &test.error);
    ck_assert_int_eq(pz_solution_status(better), PZ_STATUS_SOLVED);
    ck_assert_uint_le(pz_solution_cost(better), _i ? 8 : 6);
    pz_solution_free(better);
    close_subject(&test);
}
END_TEST

START_TEST(a_game_that_the_settings_refuse_is_not_loaded)
{
    subject test = { .engine = pz_engine_new(&test.error) };
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/plugins/.libs", getenv("PZ_BUILD"));
    set(&test, "engine.plugin_path", folder);
    set(&test, "search.strategy", "bfs");
    ck_assert(!pz_engine_load_game(test.engine, "coins", &test.error));
    ck_assert_ptr_nonnull(strstr(test.error.message, "coins has dice"));
    ck_assert_ptr_null(pz_levels_open_text(test.engine, "", 0, &test.error));
    INSIST(&test, pz_engine_load_game(test.engine, "tiles", &test.error));
    close_subject(&test);
}
END_TEST

START_TEST(an_illegal_move_leaves_the_position_as_it_was)
{
    subject test;
    open_subject(&test, "sokoban", boxes);
    pz_position *position = pz_puzzle_start(test.puzzle, &test.error);
    ck_assert_uint_eq(pz_position_move_count(position), 2);
    ck_assert_str_eq(pz_position_move_name(position, 0), "d");
    ck_assert(!pz_position_play(position, "rRu", &test.error));
    ck_assert_int_eq(test.error.kind, PZ_ERROR_WRONG);
    ck_assert_ptr_nonnull(strstr(test.error.message, "step 3"));
    ck_assert_ptr_nonnull(strstr(pz_position_describe(position, &test.error), "#@ $ .#"));
    pz_position_free(position);
    close_subject(&test);
}
END_TEST

START_TEST(a_review_tells_valid_from_optimal)
{
    static const struct {
        const char *moves;
        bool valid;
        pz_optimality optimality;
        size_t step;
    } rows[] = { { "UURDDR", true, PZ_OPTIMALITY_PROVED },
                 { "UDUURDDR", true, PZ_OPTIMALITY_REFUTED },
                 { "UL", false, PZ_OPTIMALITY_UNASKED, 2 } };
    subject test;
    open_subject(&test, "tiles", eight);
    pz_review *review = pz_puzzle_verify(test.puzzle, rows[_i].moves, true, &test.error);
    ck_assert_int_eq(pz_review_is_valid(review), rows[_i].valid);
    ck_assert_int_eq(pz_review_optimality(review), rows[_i].optimality);
    ck_assert_uint_eq(pz_review_step(review), rows[_i].step);
    ck_assert_int_eq(pz_position_is_goal(pz_review_position(review)), rows[_i].valid);
    pz_review_free(review);
    close_subject(&test);
}
END_TEST

START_TEST(distances_agree_with_a_search_from_every_state)
{
    subject test;
    open_subject(&test, "sokoban", boxes);
    pz_distances *distances = pz_puzzle_distances(test.puzzle, &test.error);
    size_t dead_ends = 0;
    for (size_t i = 0; i < pz_distances_count(distances); i++) {
        pz_position *position = pz_distances_position(distances, i, &test.error);
        ck_assert_uint_eq(pz_distances_index(distances, position), i);
        pz_solution *rest = pz_position_solve(position, &test.error);
        bool lost = pz_solution_status(rest) == PZ_STATUS_UNSOLVABLE;
        ck_assert_uint_eq(pz_distances_to_goal(distances, i),
                          lost ? PZ_NO_PATH : pz_solution_cost(rest));
        if (pz_position_is_goal(position))
            ck_assert_uint_ge(pz_distances_from_start(distances, i), 4);
        dead_ends += lost;
        pz_solution_free(rest);
        pz_position_free(position);
    }
    ck_assert_uint_gt(dead_ends, 0);
    ck_assert_uint_lt(dead_ends, pz_distances_count(distances));
    pz_distances_free(distances);
    close_subject(&test);
}
END_TEST

static size_t bytes_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

START_TEST(many_questions_take_no_more_memory_than_a_few)
{
    enum { FEW = 50, MANY = 1000, CACHED_BY_MALLOC = 8192 };
    subject test;
    open_subject(&test, "sokoban", boxes);
    size_t after_few = 0;
    for (int i = 0; i < MANY; i++) {
        set(&test, "search.node_limit", i % 2 ? "1000" : "2000");
        pz_solution_free(solve(&test));
        after_few = i == FEW ? bytes_in_use() : after_few;
    }
    ck_assert_uint_le(bytes_in_use(), after_few + CACHED_BY_MALLOC);
    close_subject(&test);
}
END_TEST

START_TEST(a_bad_level_is_an_error_and_the_next_is_still_read)
{
    static const char text[] = "1 2\n3 3\n\n1 2\n0 3\n";
    subject test;
    open_subject(&test, "tiles", NULL);
    pz_levels *levels = pz_levels_open_text(test.engine, text, strlen(text), &test.error);
    ck_assert_ptr_null(pz_levels_next(levels, &test.error));
    ck_assert_int_eq(test.error.kind, PZ_ERROR_INPUT);
    ck_assert_ptr_nonnull(strstr(test.error.message, "<text>:2:3: "));
    test.puzzle = pz_levels_next(levels, &test.error);
    ck_assert_uint_eq(pz_puzzle_number(test.puzzle), 2);
    ck_assert_ptr_null(pz_levels_next(levels, &test.error));
    ck_assert_int_eq(test.error.kind, PZ_ERROR_NONE);
    pz_levels_close(levels);
    close_subject(&test);
}
END_TEST

START_TEST(options_hold_for_later_levels_and_a_bad_one_changes_nothing)
{
    subject test;
    open_subject(&test, "sokoban", boxes);
    pz_puzzle *by_pushes = test.puzzle;
    set(&test, "sokoban.metric", "moves");
    ck_assert(!pz_engine_set(test.engine, "sokoban.metric", "miles", &test.error));
    ck_assert(!pz_engine_load_game(test.engine, "tiles", &test.error));
    read_level(&test, boxes);
    pz_solution *moves = solve(&test), *pushes = pz_puzzle_solve(by_pushes, &test.error);
    ck_assert_uint_eq(pz_solution_cost(pushes), 4);
    ck_assert_uint_eq(pz_solution_cost(moves), pz_solution_length(moves));
    pz_solution_free(moves);
    pz_solution_free(pushes);
    pz_puzzle_free(by_pushes);
    close_subject(&test);
}
END_TEST

static void *solve_on_thread(void *context)
{
    subject *test = context;
    return pz_puzzle_solve(test->puzzle, &test->error);
}

static void note_progress(const pz_progress_report *report, void *context)
{
    *(atomic_bool *)context = report->seconds >= 0;
}

START_TEST(two_engines_keep_their_own_limits_and_one_is_cancelled)
{
    subject tests[2];
    atomic_bool has_begun = false;
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        open_subject(&tests[i], "tiles", hard);
        set(&tests[i], "search.strategy", "bfs");
    }
    set(&tests[0], "search.node_limit", "5000");
    pz_engine_on_progress(tests[1].engine, note_progress, &has_begun);
    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, solve_on_thread, &tests[i]), 0);
    while (!has_begun)
        sched_yield();
    pz_engine_cancel(tests[1].engine);
    for (int i = 0; i < 2; i++) {
        void *solution;
        pthread_join(threads[i], &solution);
        ck_assert_str_eq(pz_solution_limit(solution), i ? "interrupt" : "nodes");
        pz_solution_free(solution);
    }

    set(&tests[1], "search.node_limit", "10");
    pz_solution *after = solve(&tests[1]);
    ck_assert_str_eq(pz_solution_limit(after), "nodes");
    pz_solution_free(after);
    for (int i = 0; i < 2; i++)
        close_subject(&tests[i]);
}
END_TEST

/* Count from 0 to the level's number, by ones or by threes. */
struct pz_level {
    uint8_t end;
};

static pz_level *read_end(pz_host *host)
{
    pz_level *level = pz_alloc(host, 1, sizeof *level);
    if (*pz_peek(host) == '-')
        pz_note(host, "counting goes up");
    level->end = (uint8_t)pz_read_integer(host, "the end", 0, 100);
    return level;
}

static void shape(const pz_level *level, pz_shape *out)
{
    (void)level;
    *out = (pz_shape){ .state_size = 1, .max_successors = 2, .costs = PZ_COSTS_UNIT };
}

static void initial(const pz_level *level, void *state)
{
    (void)level, (void)state;
}

static bool is_goal(const pz_level *level, const void *state)
{
    return *(const uint8_t *)state == level->end;
}

static void successors(const pz_level *level, const void *state, pz_successors *out)
{
    uint8_t at = *(const uint8_t *)state;
    if (at == 13)
        pz_refuse(out, "13 is unlucky");
    for (pz_move move = 0; move < 2 && at != 13 && at < level->end; move++)
        *(uint8_t *)pz_emit(out, move, 1) = (uint8_t)(at + 1 + 2 * move);
}

static const pz_game counting = { .version = PZ_INTERFACE_VERSION,
                                  .name = "counting",
                                  .read = read_end,
                                  .shape = shape,
                                  .initial = initial,
                                  .is_goal = is_goal,
                                  .successors = successors,
                                  .move_letters = "ot" };

START_TEST(a_linked_game_is_solved_unless_it_refuses_a_move)
{
    subject test = { .engine = pz_engine_new(&test.error) };
    INSIST(&test, pz_engine_link_game(test.engine, &counting, &test.error));
    read_level(&test, "7");
    pz_solution *solution = solve(&test);
    ck_assert_str_eq(pz_solution_moves(solution), "ott");
    pz_solution_free(solution);
    pz_puzzle_free(test.puzzle);

    read_level(&test, "30");
    ck_assert_ptr_null(pz_puzzle_solve(test.puzzle, &test.error));
    ck_assert_str_eq(test.error.message, "13 is unlucky");
    pz_review *review = pz_puzzle_verify(test.puzzle, "10t", false, &test.error);
    ck_assert(pz_review_is_valid(review));
    pz_review_free(review);
    ck_assert_ptr_null(pz_puzzle_verify(test.puzzle, "4too", false, &test.error));
    close_subject(&test);
}
END_TEST

START_TEST(what_a_game_says_of_a_bad_level_is_kept)
{
    subject test = { .engine = pz_engine_new(&test.error) };
    INSIST(&test, pz_engine_link_game(test.engine, &counting, &test.error));
    pz_levels *levels = pz_levels_open_text(test.engine, "-1", 2, &test.error);
    ck_assert_ptr_null(pz_levels_next(levels, &test.error));
    ck_assert_str_eq(pz_levels_warnings(levels), "counting goes up\n");
    pz_levels_close(levels);
    close_subject(&test);
}
END_TEST

static pz_score score(const pz_level *level, const void *state)
{
    return level->end - *(const uint8_t *)state;
}

static bool decline(pz_level *level, pz_host *host)
{
    (void)level, (void)host;
    return false;
}

START_TEST(a_fault_of_the_game_is_not_taken_for_a_lack_of_memory)
{
    const pz_scoring scoring = { .score = score };
    pz_game scored = counting;
    scored.extensions = (const pz_extension[]){ { PZ_EXT_SCORE, &scoring, decline }, { 0 } };
    subject test = { .engine = pz_engine_new(&test.error) };
    INSIST(&test, pz_engine_link_game(test.engine, &scored, &test.error));
    read_level(&test, "7");
    ck_assert_ptr_null(pz_puzzle_start(test.puzzle, &test.error));
    ck_assert_str_eq(test.error.message, "plugin counting has no score for this level");
    close_subject(&test);
}
END_TEST

Suite *make_suite(void)
{
    TCase *tests = tcase_create("library");
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, each_position_of_a_solution_costs_what_is_left, 0, 2);
    tcase_add_test(tests, an_illegal_move_leaves_the_position_as_it_was);
    tcase_add_loop_test(tests, a_review_tells_valid_from_optimal, 0, 3);
    tcase_add_test(tests, distances_agree_with_a_search_from_every_state);
    /* A sanitizer has an allocator of its own, which mallinfo does not see. */
    if (!fixture_has_sanitizer(NULL))
        tcase_add_test(tests, many_questions_take_no_more_memory_than_a_few);
    tcase_add_test(tests, a_bad_level_is_an_error_and_the_next_is_still_read);
    tcase_add_test(tests, options_hold_for_later_levels_and_a_bad_one_changes_nothing);
    tcase_add_test(tests, two_engines_keep_their_own_limits_and_one_is_cancelled);
    tcase_add_test(tests, a_linked_game_is_solved_unless_it_refuses_a_move);
    tcase_add_loop_test(tests, a_given_solution_is_improved_and_kept_at_a_limit, 0, 2);
    tcase_add_test(tests, a_game_that_the_settings_refuse_is_not_loaded);
    tcase_add_test(tests, what_a_game_says_of_a_bad_level_is_kept);
    tcase_add_test(tests, a_fault_of_the_game_is_not_taken_for_a_lack_of_memory);
    Suite *suite = suite_create("library");
    suite_add_tcase(suite, tests);
    return suite;
}
