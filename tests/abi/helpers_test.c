/* The inline helpers for bit sets and grids, against the plainest way to do the same. */
#include "support/fixture.h"

#include <puzzle/bits.h>
#include <puzzle/direction.h>
#include <puzzle/random.h>

START_TEST(a_bit_set_agrees_with_an_array)
{
    enum { WORDS = 3, BITS = 64 * WORDS };
    uint64_t words[WORDS] = { 0 };
    bool plain[BITS] = { 0 };
    pz_random random = pz_random_stream(1, 0);
    for (int round = 0; round < 200; round++) {
        size_t changed = pz_random_below(&random, BITS), next = SIZE_MAX;
        plain[changed] = pz_random_below(&random, 4) == 0;
        (plain[changed] ? pz_bit_set : pz_bit_clear)(words, changed);
        bool agrees = pz_bit_next(words, WORDS, BITS) == SIZE_MAX;
        for (size_t bit = BITS; bit-- > 0;) {
            next = plain[bit] ? bit : next;
            agrees &= pz_bit_test(words, bit) == plain[bit];
            agrees &= pz_bit_next(words, WORDS, bit) == next;
        }
        ck_assert_msg(agrees, "round %d", round);
    }
}
END_TEST

START_TEST(sizes_are_just_enough)
{
    ck_assert_uint_eq(pz_words_for(0), 0);
    ck_assert_uint_eq(pz_words_for(64), 1);
    ck_assert_uint_eq(pz_words_for(65), 2);
    ck_assert_uint_eq(pz_bits_for(0), 1);
    ck_assert_uint_eq(pz_bits_for(255), 8);
    ck_assert_uint_eq(pz_bits_for(256), 9);
    ck_assert_uint_eq(pz_bits_for(UINT64_MAX), 64);
}
END_TEST

START_TEST(neighbours_stop_at_the_edges)
{
    enum { ROWS = 2, COLS = 3 };
    static const int expected[PZ_DIRECTIONS][ROWS * COLS] = {
        [PZ_UP] = { -1, -1, -1, 0, 1, 2 },
        [PZ_DOWN] = { 3, 4, 5, -1, -1, -1 },
        [PZ_LEFT] = { -1, 0, 1, -1, 3, 4 },
        [PZ_RIGHT] = { 1, 2, -1, 4, 5, -1 },
    };
    pz_direction way = (pz_direction)_i;
    for (int cell = 0; cell < ROWS * COLS; cell++) {
        int beside = expected[way][cell];
        ck_assert_int_eq(pz_neighbour(cell, way, ROWS, COLS), beside);
        if (beside < 0)
            continue;
        ck_assert_int_eq(cell + pz_cell_step(way, COLS), beside);
        ck_assert_int_eq(pz_neighbour(beside, pz_opposite(way), ROWS, COLS), cell);
    }
}
END_TEST

Suite *make_suite(void)
{
    TCase *cases = tcase_create("helpers");
    tcase_add_test(cases, a_bit_set_agrees_with_an_array);
    tcase_add_test(cases, sizes_are_just_enough);
    tcase_add_loop_test(cases, neighbours_stop_at_the_edges, 0, PZ_DIRECTIONS);
    Suite *suite = suite_create("helpers");
    suite_add_tcase(suite, cases);
    return suite;
}
