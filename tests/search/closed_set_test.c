/* The closed set of bfs, through all its changes of form, beside a plain store. */
#include "support/fixture.h"

#include "search/closed/closed_set.h"

#include <puzzle/random.h>
#include <stdlib.h>

enum { MOST_BITS = 44, LONGEST_STATE = 70, BATCH = 150, SEEDS = 130 };

static const size_t sizes[] = { 1, 2, 3, 4, 5, 7, 8, 9, 12, 16, 21, 64, LONGEST_STATE };
enum { SIZES = sizeof sizes / sizeof *sizes };

/* A state is a number, whose bits flip these bits of the start. */
struct pz_level {
    size_t state_size;
    unsigned char start[LONGEST_STATE];
    unsigned bit_count;
    size_t places[MOST_BITS];
};

/* Most places follow the last, as those of a field do, or leave a gap. */
static pz_level invent_encoding(size_t size, unsigned bit_count, pz_random *random)
{
    pz_level level = { size, .bit_count = bit_count < 8 * size ? bit_count : 8 * (unsigned)size };
    for (size_t i = 0; i < size; i++)
        level.start[i] = (unsigned char)pz_random_below(random, 256);
    bool is_taken[8 * LONGEST_STATE] = { false };
    size_t place = 0;
    for (unsigned bit = 0; bit < level.bit_count; bit++) {
        if (pz_random_below(random, 5) == 0)
            place = pz_random_below(random, 8 * size);
        else if (pz_random_below(random, 8) == 0)
            place = (place + 2) % (8 * size);
        while (is_taken[place])
            place = (place + 1) % (8 * size);
        is_taken[place] = true;
        level.places[bit] = place;
    }
    return level;
}

/* States that differ in the first `bits` places. The block has no byte to spare. */
static unsigned char *draw_states(const pz_level *level, unsigned bits, size_t count,
                                  pz_random *random)
{
    unsigned char *states = malloc(count * level->state_size);
    for (size_t i = 0; i < count; i++) {
        unsigned char *state = states + i * level->state_size;
        if (i > 0 && pz_random_below(random, 4) == 0) {
            memcpy(state, states + pz_random_below(random, i) * level->state_size,
                   level->state_size);
            continue;
        }
        memcpy(state, level->start, level->state_size);
        uint64_t number = pz_random_below(random, (uint64_t)1 << bits);
        for (unsigned bit = 0; bit < bits; bit++)
            state[level->places[bit] / 8] ^= (number >> bit & 1) << level->places[bit] % 8;
    }
    return states;
}

static uint64_t count_ranks(const pz_level *level)
{
    return (uint64_t)1 << level->bit_count;
}

static void rank(const pz_level *level, const void *states, size_t count, uint64_t *ranks)
{
    const unsigned char *state = states;
    for (size_t i = 0; i < count; i++, state += level->state_size) {
        ranks[i] = 0;
        for (unsigned bit = 0; bit < level->bit_count; bit++) {
            size_t byte = level->places[bit] / 8;
            ranks[i] |= (uint64_t)((state[byte] ^ level->start[byte]) >> level->places[bit] % 8 & 1)
                        << bit;
        }
    }
}

static void open_any_level(fixture *test, bool vectors)
{
    fixture_open(test, fixture_game("cave"), "1 2\nAB\n0\n", vectors ? NULL : "engine.vectors=off");
}

static void check_keys(const pz_packing *packing, const unsigned char *states, size_t count,
                       uint64_t *keys)
{
    size_t size = packing->state_size;
    bool all_fit = pz_packing_pack(packing, states, count, keys), each_fits = true;
    for (size_t i = 0; i < count; i++) {
        uint64_t key, state[PZ_MOST_PACKED_WORDS];
        bool fits = pz_packing_pack(packing, states + i * size, 1, &key);
        if (fits)
            pz_packing_unpack(packing, &key, 1, state);
        each_fits &= fits;
        if (key != keys[i] ||
            (fits ? key >= packing->size || memcmp(state, states + i * size, size) != 0
                  : key != PZ_OUTLIER))
            ck_abort_msg("state %zu of %zu bytes has a wrong key", i, size);
    }
    ck_assert_int_eq(all_fit, each_fits);
}

START_TEST(a_key_gives_back_its_state)
{
    fixture test;
    open_any_level(&test, _i);
    int kept = 0, changed = 0;
    for (uint64_t seed = 0; seed < 8 * (SIZES - 1); seed++) {
        pz_random random = pz_random_stream(seed, 0);
        pz_level level = invent_encoding(sizes[seed % (SIZES - 1)], MOST_BITS, &random);
        pz_packing packing;
        pz_packing_init(&packing, level.start, level.state_size, test.setup.cpu);
        for (unsigned bits = 1; bits <= level.bit_count && packing.size; bits++) {
            size_t count = 1 + pz_random_below(&random, 40);
            unsigned char *states = draw_states(&level, bits, count, &random);
            uint64_t before[BATCH], after[BATCH];
            check_keys(&packing, states, count, before);
            pz_packing wider = packing;
            pz_packing_widen(&wider, states, count);
            if (wider.size) {
                check_keys(&wider, states, count, after);
                bool keeps = pz_packing_keeps_keys(&packing, &wider), holds = true;
                for (size_t i = 0; i < count; i++)
                    holds &= after[i] != PZ_OUTLIER &&
                             (!keeps || before[i] == PZ_OUTLIER || before[i] == after[i]);
                ck_assert_msg(holds, "seed %d, %u bits", (int)seed, bits);
                kept += keeps && wider.size > packing.size;
                changed += !keeps;
            }
            packing = wider;
            free(states);
        }
    }
    ck_assert(kept > 50 && changed > 50);
    fixture_close(&test);
}
END_TEST

typedef struct trial {
    pz_closed_set closed;
    pz_duplicate_filter filter;
    pz_store plain;
    uint64_t tickets;
} trial;

/* Returns whether the set agrees with the store on which states are new. */
static bool add_to_both(trial *self, const unsigned char *states, size_t count, bool is_shared)
{
    bool agrees = pz_closed_set_has(&self->closed, states) ==
                  (pz_store_find(&self->plain, states) != PZ_NO_ID);
    pz_id ids[BATCH], next = (pz_id)self->plain.count;
    ck_assert(pz_store_add(&self->plain, states, count, ids) &&
              pz_closed_set_add(&self->closed, &self->filter, states, count,
                                is_shared ? self->tickets++ : PZ_ALONE));
    size_t fresh = 0;
    for (size_t i = 0; i < count; i++)
        if (ids[i] == next) {
            agrees &= fresh < self->filter.fresh_count && self->filter.fresh[fresh++] == i;
            next++;
        }
    return agrees && fresh == self->filter.fresh_count;
}

static bool holds_all(const trial *self)
{
    for (pz_id id = 0; id < self->plain.count; id++)
        if (!pz_closed_set_has(&self->closed, pz_store_state(&self->plain, id)))
            return false;
    return true;
}

typedef struct coverage {
    int changes[3][3]; /* from one form to another, or to a wider packing */
    int outliers;
} coverage;

/* In each layer one more bit varies. */
static void grow_a_set(fixture *test, uint64_t seed, coverage *seen)
{
    const pz_extension ranking[] = { { PZ_EXT_RANKING, &(const pz_ranking){ count_ranks, rank } },
                                     { 0 } };
    pz_random random = pz_random_stream(seed, 1);
    pz_level level = invent_encoding(sizes[seed % SIZES], 18 + seed % 7, &random);
    pz_request request = { .space = pz_space_core(fixture_query(test)),
                           .settings = &test->settings.search };
    request.space.level = &level;
    request.space.start = level.start;
    request.space.shape.state_size = level.state_size;
    request.space.extensions = seed % 2 ? NULL : ranking;
    pz_search search = pz_search_begin(&request, NULL);
    trial self = { .plain = pz_store_hashed(search.space.query, level.state_size) };
    ck_assert(pz_closed_set_open(&self.closed, &search) &&
              pz_duplicate_filter_resize(&self.filter, BATCH, search.budget));

    for (unsigned layer = 0; layer < level.bit_count + 2; layer++) {
        const pz_closed_set before = self.closed;
        /* A forecast is only a guess, and a wild one makes a large array pay. */
        uint64_t soon = self.plain.count * (pz_random_below(&random, 12) ? 2 : 64);
        ck_assert(pz_closed_set_expect(&self.closed, (pz_forecast){ .soon = soon }));
        for (int batch = 0; batch < 3; batch++) {
            size_t count = 1 + pz_random_below(&random, BATCH);
            unsigned bits = layer < level.bit_count ? layer + 1 : level.bit_count;
            unsigned char *states = draw_states(&level, bits, count, &random);
            ck_assert_msg(add_to_both(&self, states, count, pz_random_below(&random, 2)),
                          "seed %d, layer %u", (int)seed, layer);
            free(states);
        }
        seen->changes[before.form][self.closed.form] += before.bits != self.closed.bits;
        seen->outliers += self.closed.outliers.count > 0;
    }
    ck_assert_msg(holds_all(&self), "seed %d", (int)seed);
    pz_duplicate_filter_free(&self.filter);
    pz_store_free(&self.plain);
    pz_closed_set_close(&self.closed);
}

START_TEST(the_same_states_are_new_in_every_form)
{
    fixture test;
    open_any_level(&test, _i);
    coverage seen = { 0 };
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        grow_a_set(&test, seed + SEEDS * (uint64_t)_i, &seen);
    for (pz_closed_form to = PZ_HASHED; to <= PZ_RANKED; to++)
        ck_assert(seen.changes[PZ_PACKED][to] && (to == PZ_HASHED || seen.changes[PZ_HASHED][to]));
    ck_assert_int_gt(seen.outliers, 0);
    fixture_close(&test);
}
END_TEST

Suite *make_suite(void)
{
    TCase *tests = tcase_create("closed set");
    tcase_add_loop_test(tests, a_key_gives_back_its_state, 0, 2);
    tcase_add_loop_test(tests, the_same_states_are_new_in_every_form, 0, 2);
    Suite *suite = suite_create("closed set");
    suite_add_tcase(suite, tests);
    return suite;
}
