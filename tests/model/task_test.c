/* The tables of a compiled task against the plain reading of its actions, on tasks with many words,
 * many blocks and wide variables; and the faults that a model can have. */
#include "support/fixture.h"

#include "model/builder.h"
#include "model/compile.h"
#include "model/derived/orbits.h"
#include "model/derived/rewriting/sorting.h"
#include "model/reverse.h"
#include "search/declared/stores/tree.h"
#include "support/cpu.h"

enum { TASKS = 60, STATES = 200, MOST_VARIABLES = 40, MOST_ACTIONS = 12000, WIDE = 700 };

static pz_memory memory = { .limit = (size_t)1 << 30 };

static uint32_t below(pz_random *random, size_t bound)
{
    return (uint32_t)pz_random_below(random, bound);
}

/* Most conditions are on small values, so that they often hold. */
static uint32_t some_value(pz_random *random, uint32_t size)
{
    return below(random, 3) ? below(random, 2) % size : size - 1 - below(random, 2) % size;
}

static void add_parts(pz_builder *builder, pz_random *random, bool has_walker)
{
    const pz_task *task = builder->task;
    if (has_walker)
        pz_builder_test(builder, PZ_IF_EQUAL, 0, below(random, task->sizes[0]));
    for (uint32_t variable = 0; variable < task->variable_count; variable++) {
        uint32_t size = task->sizes[variable], other = below(random, task->variable_count);
        uint32_t kind = below(random, 3 * task->variable_count);
        if (kind < 2)
            pz_builder_test(builder, kind ? PZ_IF_NOT : PZ_IF_EQUAL, variable,
                            some_value(random, size));
        else if (kind == 2 && task->sizes[other] == size)
            pz_builder_test(builder, PZ_IF_SAME, variable, other);
        else if (kind == 3 && size < WIDE)
            pz_builder_set(builder, variable, below(random, size));
        else if (kind == 4 && size < WIDE && task->sizes[other] == size)
            pz_builder_change(builder, (pz_action_effect){ variable, other, PZ_NONE });
        else if (kind == 5 && size == 3)
            pz_builder_change(builder, (pz_action_effect){ variable, variable, 0 });
    }
}

static pz_task *random_task(pz_random *random, size_t actions)
{
    static const uint32_t choices[] = { 1, 2, 2, 3, 3, 5, WIDE };
    uint32_t sizes[MOST_VARIABLES] = { 20 };
    size_t count = 2 + below(random, MOST_VARIABLES - 1);
    for (size_t variable = 1; variable < count; variable++)
        sizes[variable] = choices[below(random, sizeof choices / sizeof choices[0])];
    pz_builder builder;
    pz_builder_begin(&builder, sizes, count, &memory);
    pz_builder_add_table(&builder, (const pz_value[]){ 1, 2, 0 }, 3);
    bool has_walker = below(random, 2);
    for (uint32_t origin = 0; origin < actions; origin++) {
        add_parts(&builder, random, has_walker);
        pz_builder_end_action(&builder, 1, origin);
    }
    pz_task *task = pz_builder_finish(&builder);
    ck_assert_ptr_nonnull(task);
    return task;
}

static void random_state(const pz_task *task, pz_random *random, uint64_t *state)
{
    memset(state, 0, task->words * sizeof *state);
    for (size_t variable = 0; variable < task->variable_count; variable++)
        pz_state_put(task, state, variable,
                     variable ? some_value(random, task->sizes[variable])
                              : below(random, task->sizes[0]));
}

static bool applies_plainly(const pz_task *task, size_t action, const uint64_t *state)
{
    uint64_t fast[PZ_MAX_STATE_WORDS], plain[PZ_MAX_STATE_WORDS];
    pz_task_apply(task, action, state, fast, task->words);
    pz_state_assign(plain, state, task->words);
    PZ_FOR_EFFECTS (effect, &task->actions[action]) {
        uint32_t old = effect->source == PZ_NONE ? 0 : pz_state_get(task, state, effect->source);
        pz_state_put(task, plain, effect->variable, pz_effect_result(task, effect, old));
    }
    return pz_states_equal(fast, plain, task->words);
}

static bool matches_plainly(const pz_task *task, const uint64_t *state)
{
    static uint32_t legal[MOST_ACTIONS];
    size_t count = pz_task_legal(task, state, legal), next = 0;
    for (size_t action = 0; action < task->action_count; action++)
        if (pz_action_is_legal(task, &task->actions[action], state) &&
            (next == count || legal[next++] != action || !applies_plainly(task, action, state)))
            return false;
    return next == count && count <= task->max_successors;
}

START_TEST(tables_give_the_legal_actions_and_their_results)
{
    size_t gated = 0;
    for (uint64_t seed = 0; seed < TASKS; seed++) {
        pz_random random = pz_random_stream(seed, 0);
        pz_task *task = random_task(&random, seed % 10 ? below(&random, 1000) : MOST_ACTIONS);
        pz_task *sorted = pz_task_sort(task);
        gated += sorted && sorted->action_matcher.gate_count > 0;
        for (int i = 0; i < STATES / 4; i++) {
            uint64_t state[PZ_MAX_STATE_WORDS];
            random_state(task, &random, state);
            if (!matches_plainly(task, state) || (sorted && !matches_plainly(sorted, state)))
                ck_abort_msg("seed %d, state %d", (int)seed, i);
        }
        ck_assert(!sorted || sorted->action_count == task->action_count);
        pz_task_free(sorted);
        pz_task_free(task);
    }
    ck_assert_uint_gt(gated, TASKS / 10);
    ck_assert_uint_eq(memory.used, 0);
}
END_TEST

/* Whether each step from `state` in one task is a step back in the other, by the same operator. */
static bool is_mirrored(const pz_task *one, const pz_task *other, const uint64_t *state)
{
    static uint32_t steps[MOST_ACTIONS], returns[MOST_ACTIONS];
    for (size_t i = 0, count = pz_task_legal(one, state, steps); i < count; i++) {
        uint64_t next[PZ_MAX_STATE_WORDS], back[PZ_MAX_STATE_WORDS];
        bool found = false;
        pz_task_apply(one, steps[i], state, next, one->words);
        for (size_t j = pz_task_legal(other, next, returns); j-- > 0;) {
            pz_task_apply(other, returns[j], next, back, one->words);
            found |= other->actions[returns[j]].origin == one->actions[steps[i]].origin &&
                     pz_states_equal(back, state, one->words);
        }
        if (!found)
            return false;
    }
    return true;
}

START_TEST(the_reverse_has_just_the_predecessors)
{
    for (uint64_t seed = 0; seed < TASKS; seed++) {
        pz_random random = pz_random_stream(seed, 1);
        pz_task *task = random_task(&random, 30), *reverse = pz_task_reverse(task);
        ck_assert_ptr_nonnull(reverse);
        for (int i = 0; i < STATES; i++) {
            uint64_t state[PZ_MAX_STATE_WORDS];
            random_state(task, &random, state);
            if (!is_mirrored(task, reverse, state) || !is_mirrored(reverse, task, state))
                ck_abort_msg("seed %d, state %d", (int)seed, i);
        }
        pz_task_free(reverse);
        pz_task_free(task);
    }
}
END_TEST

/* Neighbours in a ring swap values, so every turn and reflection of the ring is a symmetry. */
static pz_task *ring_task(uint32_t count, uint32_t size)
{
    uint32_t sizes[MOST_VARIABLES];
    for (size_t variable = 0; variable < count; variable++)
        sizes[variable] = size;
    pz_builder builder;
    pz_builder_begin(&builder, sizes, count, &memory);
    for (uint32_t variable = 0; variable < count; variable++) {
        for (uint32_t value = 0; value < size; value++) {
            pz_builder_test(&builder, PZ_IF_EQUAL, variable, value);
            pz_builder_change(&builder,
                              (pz_action_effect){ variable, (variable + 1) % count, PZ_NONE });
            pz_builder_set(&builder, (variable + 1) % count, value);
            pz_builder_end_action(&builder, 1 + value, 0);
            pz_builder_test(&builder, PZ_IF_EQUAL, (variable + 1) % count, value);
            pz_builder_change(&builder,
                              (pz_action_effect){ (variable + 1) % count, variable, PZ_NONE });
            pz_builder_set(&builder, variable, value);
            pz_builder_end_action(&builder, 1 + value, 0);
        }
    }
    return pz_builder_finish(&builder);
}

/* Whether all images are replaced by one of them. */
static bool has_one_representative(const pz_task *task, const pz_symmetries *group,
                                   const pz_orbits *orbits, const uint64_t *state)
{
    uint64_t images[PZ_MOST_IMAGES * PZ_MOST_ORBIT_WORDS],
        reduced[PZ_MOST_IMAGES * PZ_MOST_ORBIT_WORDS];
    size_t words = task->words;
    for (size_t i = 0; i < group->count; i++)
        pz_symmetry_apply(task, group->images + i * task->fact_count, state, images + i * words);
    memcpy(reduced, images, group->count * words * sizeof *images);
    pz_orbits_reduce(orbits, reduced, group->count);
    bool is_image = false;
    for (size_t i = 0; i < group->count; i++) {
        is_image |= pz_states_equal(reduced, images + i * words, words);
        if (!pz_states_equal(reduced, reduced + i * words, words))
            return false;
    }
    return is_image;
}

START_TEST(one_image_stands_for_an_orbit)
{
    static const struct {
        uint32_t count, size, order;
    } rings[] = { { 3, 2, 2 },   { 4, 3, 8 },   { 7, 2, 14 }, { 12, 5, 24 },
                  { 17, 9, 34 }, { 24, 5, 48 }, { 32, 9, 2 } };
    pz_task *task = ring_task(rings[_i].count, rings[_i].size);
    pz_random random = pz_random_stream((uint64_t)_i, 2);
    uint64_t start[PZ_MAX_STATE_WORDS];
    random_state(task, &random, start);
    pz_state_put(task, start, 0, !pz_state_get(task, start, 1));
    pz_symmetries group = pz_symmetries_find(task, start, rings[_i].order);
    pz_orbits orbits, quick;
    pz_orbits_init(&orbits, task, &group, 0);
    pz_orbits_init(&quick, task, &group, pz_cpu_features());
    ck_assert_uint_eq(orbits.group_size, rings[_i].order);
    for (int i = 0; i < 10 * STATES; i++) {
        uint64_t state[PZ_MAX_STATE_WORDS];
        random_state(task, &random, state);
        if (!has_one_representative(task, &group, &orbits, state))
            ck_abort_msg("state %d", i);
        uint64_t twin[PZ_MOST_ORBIT_WORDS];
        pz_state_assign(twin, state, task->words);
        pz_orbits_reduce(&orbits, state, 1);
        pz_orbits_reduce(&quick, twin, 1);
        if (!pz_states_equal(state, twin, task->words))
            ck_abort_msg("state %d, by vectors", i);
    }
    pz_orbits_free(&quick);
    pz_orbits_free(&orbits);
    pz_memory_free(group.images);
    pz_task_free(task);
}
END_TEST

/* As the perimeter is where no state meets a goal. */
START_TEST(a_tree_without_roots_is_exhausted)
{
    pz_task *task = ring_task(3, 2);
    pz_budget budget = { .memory = &memory };
    pz_tree tree;
    ck_assert(pz_tree_init(&tree, task, _i, &budget) && pz_tree_advance(&tree));
    ck_assert_uint_eq(tree.expanded + tree.store.count, 0);
    ck_assert_uint_eq(pz_tree_top(&tree), PZ_EXHAUSTED);
    pz_tree_free(&tree);
    pz_task_free(task);
}
END_TEST

#define GO                   \
    {                        \
        PZ_OPERATOR, 0, 1, 0 \
    }
#define GOAL    \
    {           \
        PZ_GOAL \
    }

/* Variables 0 and 1 have two values, and variable 2 has three. */
static const struct {
    pz_statement statements[4];
    size_t count;
    const char *fault;
} faulty[] = {
    { { GO }, 1, "there is no goal" },
    { { { PZ_IF_EQUAL }, GOAL }, 2, "comes before any operator or goal" },
    { { GOAL, { PZ_THEN_SET } }, 2, "goal 1 has an effect" },
    { { GOAL, { PZ_IF_EQUAL, 3 } }, 2, "goal 1 names a variable that was never added" },
    { { GOAL, GO, { PZ_THEN_SET, 0, 2 } },
      3,
      "operator 1 (go) names a value that its variable lacks" },
    { { GOAL, GO, { PZ_THEN_COPY, 0, 2 } }, 3, "variables of different sizes" },
    { { GOAL, GO, { PZ_THEN_MAP, 0, 2 } }, 3, "has a table with a value that its variable lacks" },
    { { GOAL, GO, { PZ_THEN_SET, 1, 0 }, { PZ_THEN_COPY, 1, 0 } }, 4, "writes a variable twice" },
    { { GOAL, { PZ_OPERATOR, 0, 1, 3 } }, 2, "holds a space or a comma" },
};

START_TEST(a_faulty_model_is_refused_with_the_cause)
{
    uint32_t sizes[] = { 2, 2, 3 };
    pz_value table[] = { 0, 1, 2 };
    char names[] = "go\0a,b";
    pz_statement statements[4];
    memcpy(statements, faulty[_i].statements, sizeof statements);
    pz_model model = { .sizes = { sizes, 3 },
                       .statements = { statements, faulty[_i].count },
                       .tables = { table, 3 },
                       .names = { names, sizeof names } };
    pz_model_fault fault;
    ck_assert(!pz_model_validate(&model, &fault));
    ck_assert_msg(strstr(fault.text, faulty[_i].fault), "%s", fault.text);
}
END_TEST

Suite *make_suite(void)
{
    Suite *suite = suite_create("task");
    TCase *tests = tcase_create("task");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, tables_give_the_legal_actions_and_their_results);
    tcase_add_test(tests, the_reverse_has_just_the_predecessors);
    tcase_add_loop_test(tests, one_image_stands_for_an_orbit, 0, 7);
    tcase_add_loop_test(tests, a_tree_without_roots_is_exhausted, 0, 2);
    tcase_add_loop_test(tests, a_faulty_model_is_refused_with_the_cause, 0,
                        sizeof faulty / sizeof faulty[0]);
    suite_add_tcase(suite, tests);
    return suite;
}
