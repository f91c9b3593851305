/* Every derivation, alone and with all the others, against plain Dijkstra on random models.
 * Each model is tried in half of the configurations. PZ_MODELS sets how many models there are. */
#include "support/fixture.h"

#include "model/adapter.h"
#include "model/sketch.h"
#include "search/declared/declared.h"

#include <inttypes.h>
#include <stdlib.h>

struct pz_level {
    pz_problem problem;
};

static sketch model;

/* A level is the number of one of the model's starts. */
static pz_level *read_level(pz_host *host)
{
    pz_level *level = pz_alloc(host, 1, sizeof *level);
    const sketch_state *start =
        &model.starts[pz_read_integer(host, "a start", 0, SKETCH_STARTS - 1)];
    pz_pose(&level->problem, sketch_declare(&model, host), start->values);
    return level;
}

static const pz_declared_rules declared = { 0 };
static const pz_extension extensions[] = { { PZ_EXT_MODEL, &declared }, { 0 } };
static const pz_game game = { .version = PZ_INTERFACE_VERSION,
                              .name = "g",
                              .read = read_level,
                              .extensions = extensions,
                              .rules_version = 1 };

static const char *const derivations[] = { "groups",  "walks",        "invariants", "symmetry",
                                           "reverse", "move_pruning", "patterns",   "gaps",
                                           "tours",   "potentials",   "regions",    "sorting",
                                           "product", "dual",         "dispatch",   "narrowing",
                                           "census",  "traps",        "ranks",      "implications",
                                           "avatar",  "multiset" };

typedef struct configuration {
    const char *on; /* the derivations, or NULL for all */
    const char *settings;
    const char *evidence; /* what --stats must say for many models, or NULL */
    bool may_not_end;     /* IDA* need not, on a start with no solution or many paths */
} configuration;

#define METHOD(name) "g.derive_after=0 g.derive_method=" #name
#define CAUTIOUS " search.node_limit=1500", .may_not_end = true

static const configuration configurations[] = {
    { NULL, "g.derive_after=0", "derived methods" },
    { NULL, "g.derive_after=6", "derived methods" },
    { NULL, METHOD(bidirectional), "bidirectional had" },
    { NULL, METHOD(astar), "astar had" },
    { NULL, METHOD(dfs), "dfs had" },
    { NULL, .evidence = "idastar had", .settings = METHOD(idastar) CAUTIOUS },
    { NULL, .evidence = "gaps had", .settings = METHOD(gaps) CAUTIOUS },
    { "", METHOD(bidirectional) },
    { "groups", METHOD(bidirectional), "derived groups" },
    { "product", METHOD(bidirectional), "derived product" },
    { "narrowing", METHOD(bidirectional), "derived narrowing" },
    { "census reverse", METHOD(bidirectional), "derived census" },
    { "implications reverse", METHOD(bidirectional), "drops 1 variables" },
    { "multiset reverse symmetry", METHOD(bidirectional), "derived multiset" },
    { "implications reverse symmetry", METHOD(bidirectional), "derived symmetry" },
    { "traps", METHOD(bidirectional), "derived traps" },
    { "reverse ranks symmetry", METHOD(bidirectional), "by rank" },
    { "dual", METHOD(bidirectional), "derived dual" },
    { "avatar reverse", METHOD(bidirectional), "derived avatar" },
    { "avatar narrowing walks tours", METHOD(astar), "derived walks" },
    { "walks", METHOD(bidirectional), "derived walks" },
    { "walks tours", METHOD(astar), "things for 2 walkers" },
    { "reverse move_pruning", METHOD(bidirectional), "derived move pruning" },
    { "invariants move_pruning", METHOD(dfs), "derived move pruning" },
    { "patterns dispatch", .evidence = "derived dispatch", .settings = METHOD(idastar) CAUTIOUS },
    { "gaps move_pruning", .evidence = "at most 2", .settings = METHOD(gaps) CAUTIOUS },
    { "invariants", METHOD(bidirectional), "invariants: refuted 1" },
    { "invariants", METHOD(dfs), "derived grading" },
    { "invariants tours", METHOD(dfs), "derived grading" },
    { "invariants potentials", METHOD(dfs), "derived potentials" },
    { "symmetry", METHOD(bidirectional), "derived symmetry" },
    { "reverse", METHOD(bidirectional), "derived reverse" },
    { "regions symmetry", METHOD(bidirectional), "derived regions" },
    { "patterns", METHOD(astar), "patterns: the sum" },
    { "patterns symmetry", METHOD(astar), "mirror images" },
    { "tours", METHOD(astar), "derived tours" },
    { "potentials", METHOD(astar), "derived potentials" },
    { "patterns", .evidence = "patterns: the greatest", .settings = METHOD(idastar) CAUTIOUS },
    { "patterns move_pruning", .evidence = "derived move pruning",
      .settings = METHOD(idastar) CAUTIOUS },
    { "gaps", .evidence = "derived gaps", .settings = "engine.vectors=off " METHOD(gaps) CAUTIOUS },
    { NULL, "g.derive_after=0 search.strategy=astar" },
};

enum { CONFIGURATIONS = sizeof configurations / sizeof configurations[0] };

typedef struct session {
    pz_plugin plugin;
    fixture test;
} session;

static void session_open(session *self, const char *on, const char *more)
{
    pz_text settings = { 0 };
    pz_error error;
    pz_text_add(&settings, more);
    for (size_t i = 0; on && i < sizeof derivations / sizeof derivations[0]; i++)
        if (!strstr(on, derivations[i]))
            pz_text_printf(&settings, " g.derive_%s=off", derivations[i]);
    if (!pz_plugin_link(&self->plugin, &game, &error) || !pz_adapter_install(&self->plugin, &error))
        ck_abort_msg("%s", error.message);
    fixture_open(&self->test, self->plugin.game, "0", pz_text_string(&settings));
    pz_text_free(&settings);
}

static pz_result session_solve(session *self, int start)
{
    fixture *test = &self->test;
    pz_case_free(test->puzzle);
    test->puzzle =
        pz_case_from_text(&test->setup, (char[]){ (char)('0' + start), '\0' }, &test->error);
    return fixture_solve(test);
}

static void session_close(session *self)
{
    pz_case_free(self->test.puzzle);
    self->test.puzzle = NULL;
    pz_adapter_remove(&self->plugin);
    fixture_close(&self->test);
}

static bool is_right(const pz_result *result, uint64_t cost, bool may_not_end)
{
    if (result->status == PZ_STATUS_LIMIT)
        return may_not_end && result->lower_bound <= cost;
    if (cost == NO_SOLUTION)
        return result->status == PZ_STATUS_UNSOLVABLE;
    return result->status == PZ_STATUS_SOLVED && result->optimal && result->cost == cost;
}

/* Returns whether the evidence was seen. */
static bool try_configuration(const configuration *tried, const uint64_t *costs, uint64_t seed)
{
    session run;
    session_open(&run, tried->on, tried->settings);
    for (int start = 0; start < SKETCH_STARTS; start++) {
        pz_result result = session_solve(&run, start);
        if (!is_right(&result, costs[start], tried->may_not_end))
            ck_abort_msg("seed %" PRIu64 ", start %d, with %s and %s: %s at %" PRIu64
                         ", not %" PRId64 "; %s",
                         seed, start, tried->on ? tried->on : "all", tried->settings,
                         pz_status_name(result.status), result.cost, (int64_t)costs[start],
                         run.test.error.kind ? run.test.error.message : "");
        pz_result_free(&result);
    }
    pz_text report = { 0 };
    pz_declared_report(run.test.puzzle, &report);
    bool seen = !tried->evidence || strstr(pz_text_string(&report), tried->evidence);
    pz_text_free(&report);
    session_close(&run);
    return seen;
}

static uint64_t model_count(void)
{
    const char *asked = getenv("PZ_MODELS");
    return asked ? strtoull(asked, NULL, 10) : fixture_has_sanitizer(NULL) ? 260 : 2600;
}

START_TEST(derivations_agree_with_dijkstra)
{
    uint64_t count = model_count(), unsolvable = 0, seen[CONFIGURATIONS] = { 0 };
    for (uint64_t seed = 0; seed < count; seed++) {
        uint64_t costs[SKETCH_STARTS];
        sketch_invent(&model, seed);
        for (int start = 0; start < SKETCH_STARTS; start++)
            unsolvable +=
                (costs[start] = sketch_solve(&model, &model.starts[start])) == NO_SOLUTION;
        for (size_t i = pz_mix(seed) % 2; i < CONFIGURATIONS; i += 2)
            seen[i] += try_configuration(&configurations[i], costs, seed);
    }
    for (size_t i = 0; i < CONFIGURATIONS; i++)
        ck_assert_msg(seen[i] >= count / 500, "only %" PRIu64 " models showed \"%s\"", seen[i],
                      configurations[i].evidence);
    ck_assert_uint_gt(unsolvable, count * SKETCH_STARTS / 10);
    ck_assert_uint_lt(unsolvable, count * SKETCH_STARTS / 2);
}
END_TEST

START_TEST(the_first_solution_does_not_depend_on_what_is_derived)
{
    for (uint64_t seed = 0; seed < model_count() / 2; seed++) {
        session plain, derived;
        sketch_invent(&model, seed);
        session_open(&plain, NULL,
                     "search.ties=first search.strategy=dijkstra search.extensions=off");
        session_open(&derived, NULL, "search.ties=first g.derive_after=0");
        for (int start = 0; start < SKETCH_STARTS; start++) {
            pz_result wanted = session_solve(&plain, start), found = session_solve(&derived, start);
            size_t length = wanted.path.length;
            if (found.status != wanted.status || found.path.length != length ||
                (length &&
                 memcmp(found.path.moves, wanted.path.moves, length * sizeof(pz_move)) != 0))
                ck_abort_msg("seed %" PRIu64 ", start %d: another solution", seed, start);
            pz_result_free(&wanted);
            pz_result_free(&found);
        }
        session_close(&plain);
        session_close(&derived);
    }
}
END_TEST

static bool has_unit_costs(void)
{
    for (int i = 0; i < model.rule_count; i++)
        if (!model.rules[i].is_goal && model.rules[i].cost != 1)
            return false;
    return true;
}

/* The reverse is listed only where the goals are few, and the ranks where the states are. */
START_TEST(the_derived_extensions_serve_the_general_strategies)
{
    static const char *const settings[] = { "search.strategy=bidirectional",
                                            "search.strategy=dijkstra search.store=ranked",
                                            "search.strategy=sweep" };
    for (uint64_t seed = 0; seed < model_count() / 3; seed++) {
        sketch_invent(&model, seed);
        double states = 1;
        for (int variable = 0; variable < model.variable_count; variable++)
            states *= model.sizes[variable];
        if (model.variable_count > 10 || states > 50000 || (_i == 2 && !has_unit_costs()))
            continue;
        uint64_t costs[SKETCH_STARTS];
        for (int start = 0; start < SKETCH_STARTS; start++)
            costs[start] = sketch_solve(&model, &model.starts[start]);
        try_configuration(&(configuration){ "reverse", settings[_i] }, costs, seed);
    }
}
END_TEST

Suite *make_suite(void)
{
    Suite *suite = suite_create("soundness");
    TCase *tests = tcase_create("random models");
    tcase_set_timeout(tests, 120 + (double)model_count() / 10);
    tcase_add_test(tests, derivations_agree_with_dijkstra);
    tcase_add_test(tests, the_first_solution_does_not_depend_on_what_is_derived);
    tcase_add_loop_test(tests, the_derived_extensions_serve_the_general_strategies, 0, 3);
    suite_add_tcase(suite, tests);
    return suite;
}
