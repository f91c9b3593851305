"""engine check finds each mistake that the plugins here can make, and none in the games."""

import time
import unittest
from itertools import permutations

from harness import (
    BUILD,
    SANITIZER,
    SOURCE,
    engine,
    records,
    run,
    scratch_file,
    scratch_folder,
    without_sanitizer,
)

SPOT = "step jump jump"  # the shortest way to place 5
GOAL = "jump jump jump jump jump jump"
NO_MOVES = None  # the finding is about no one state
ANY = object()

# The mistake: the promise, the callback and the moves of its first finding.
RULES = {
    "unwritten": ("canonical", "successors", SPOT),
    "padding": ("canonical", "successors", SPOT),
    "padding-in-initial": ("canonical", "initial", NO_MOVES),
    "counter-in-state": ("canonical", "successors", SPOT),
    "pointer-in-state": ("canonical", "initial", NO_MOVES),
    "past-state": ("bounds", "successors", SPOT),
    "past-scratch": ("bounds", "successors", SPOT),
    "resets-buffer": ("bounds", "successors", SPOT),
    "endless-successors": ("bounds", "successors", SPOT),
    "writes-parent": ("read-only", "successors", SPOT),
    "writes-level": ("read-only", "successors (or is_goal, or heuristic.estimate)", NO_MOVES),
    "too-many": ("shape", "successors", "jump"),
    "no-state-size": ("shape", "shape", NO_MOVES),
    "false-unsolvable": ("shape", "shape", GOAL),
    "wrong-cost": ("costs", "successors", SPOT),
    "one-number": ("move-names", "successors", SPOT),
    "one-name": ("move-names", "move_name", "jump"),
    "spaced-name": ("move-names", "move_name", ""),
    "changes-between-calls": ("repeatable", "successors", SPOT),
    "changes-later": ("repeatable", "successors", SPOT),
    "fails-in-long-buffer": ("repeatable", "successors", ANY),
    "shape-changes": ("repeatable", "shape", NO_MOVES),
    "reads-once": ("repeatable", "read", NO_MOVES),
    "keeps-input": ("repeatable", "is_goal", ""),
}
DEATHS = {
    "crash": ("no-crash", "successors", SPOT),
    "stack-overflow": ("no-crash", "successors", SPOT),
    "exit": ("no-crash", "successors", SPOT),
    "crash-in-goal": ("no-crash", "is_goal", SPOT),
    "crash-in-read": ("no-crash", "read", NO_MOVES),
    "crash-in-prepare": ("no-crash", "prepare", NO_MOVES),
    "crash-in-dispose": ("no-crash", "dispose", NO_MOVES),
}
HANGS = {
    "hang": ("no-hang", "successors", SPOT),
    "sleep": ("no-hang", "successors", SPOT),
    "estimate-hangs": ("no-hang", "heuristic.estimate", SPOT),
    "hang-in-read": ("no-hang", "read", NO_MOVES),
}
EXTENSIONS = {
    "overestimate": ("admissible", "heuristic.estimate", SPOT),
    "inconsistent": ("consistent", "heuristic.estimate", "step jump"),
    "false-dead-end": ("dead-end", "heuristic.estimate", SPOT),
    "estimate-writes": ("read-only", "heuristic.estimate", SPOT),
    "false-dominance": ("dominance", "dominance.dominates", SPOT),
    "shared-rank": ("ranking", "ranking.rank", SPOT),
    "rank-too-high": ("ranking", "ranking.rank", GOAL),
    "rank-ignores-batch": ("ranking", "ranking.rank", "step"),
    "rank-fails-in-long-batch": ("ranking", "ranking.rank", ANY),
    "pruning-reorders": ("pruning", "pruning.keeping_all", SPOT),
    "pruning-changes-cost": ("pruning", "pruning.keeping_all", SPOT),
    "prunes-a-best": ("pruning", "pruning.keeping_all", SPOT),
    "prunes-the-first": ("pruning", "pruning.keeping_first", SPOT),
    "prunes-every-best": ("pruning", "pruning.keeping_one", SPOT),
    "false-goal": ("reverse", "reverse.goal", SPOT),
    "missing-goal": ("reverse", "reverse.goal", GOAL),
    "missing-predecessor": ("reverse", "reverse.predecessors", "jump jump jump"),
    "false-predecessor": ("reverse", "reverse.predecessors", SPOT),
    "macro-false-goal": ("macro", "macro.is_goal", SPOT),
    "macro-illegal": ("macro", "macro.expand", SPOT),
    "macro-cost": ("macro", "macro.expand", SPOT),
    "macro-ignores-capacity": ("bounds", "macro.expand", SPOT),
    "macro-loses": ("macro", "macro.successors", ""),
    "macro-invents": ("macro", "macro.project", SPOT),
    "macro-strays": ("macro", ANY, ANY),
    "macro-never-fits": ("macro", "macro.expand", SPOT),
    "macro-order": ("macro", "macro.successors", SPOT),
    "macro-projects-wrongly": ("macro", "macro.project", SPOT),
    "macro-overestimate": ("admissible", "macro.heuristic.estimate", SPOT),
    "sweep-too-much": ("sweep", "sweep.backward.step", SPOT),
    "sweep-too-little": ("sweep", "sweep.backward.step", ANY),
    "sweep-ends-early": ("sweep", "sweep.backward.step", ""),
    "forward-too-much": ("sweep", "sweep.forward.begin", SPOT),
    "sees-goal-early": ("sweep", "sweep.holds_goal", ""),
    "never-sees-goal": ("sweep", "sweep.holds_goal", ""),
    "no-set-size": ("shape", "sweep.shape", NO_MOVES),
    "false-refutation": ("sweep", "sweep.refutation.step", ""),
    "false-repeat": ("sweep", "sweep.repeats", ""),
    "wrong-goal-entry": ("abstraction", "abstraction.project", GOAL),
    "entry-jumps": ("abstraction", "abstraction.project", "jump jump"),
    "pays-twice": ("abstraction", "abstraction.project", ""),
    "one-way-neighbours": ("abstraction", "abstraction.neighbours", NO_MOVES),
    "entry-out-of-range": ("abstraction", "abstraction.neighbours", NO_MOVES),
    "no-patterns": ("abstraction", "abstraction.lay_out", NO_MOVES),
    "miscounts-neighbours": ("shape", "abstraction.neighbours", NO_MOVES),
    "neighbours-cut-long-batch": ("abstraction", "abstraction.neighbours", NO_MOVES),
    "offers-wrap-batch": ("in-place", "in-place.offer", ANY),
    "offers-too-many": ("shape", "in-place.offer", SPOT),
    "offers-illegal": ("in-place", "in-place.offer", ""),
    "offers-too-few": ("in-place", "in-place.offer", SPOT),
    "offers-ignore-batch": ("in-place", "in-place.offer", "step"),
    "applies-wrongly": ("in-place", "in-place.apply", SPOT),
    "estimate-drifts": ("admissible", "in-place.offer", ANY),
    "wrong-answer": ("round-trip", "notation.read_answer", GOAL),
    "refuses-answer": ("round-trip", "notation.read_answer", NO_MOVES),
    "unended-answer": ("round-trip", "notation.write_answer", GOAL),
    "explanation-fails": ("no-crash", "notation.explain", ""),
    "no-rows": ("drawing", "drawing.size", NO_MOVES),
    "long-explanation": ("phrase", "notation.explain", ""),
    "draws-outside": ("bounds", "drawing.draw", GOAL),
    "bad-cell": ("drawing", "drawing.draw", SPOT),
    "writes-nonsense": ("round-trip", "editing.write", NO_MOVES),
    "writes-another": ("round-trip", "editing.write", ANY),
    "writes-more-parts": ("round-trip", "editing.write", NO_MOVES),
    "unended-level": ("round-trip", "editing.write", NO_MOVES),
    "keeps-part": ("editing", "editing.write", NO_MOVES),
    "mutation-adds-part": ("editing", "editing.mutate", NO_MOVES),
    "ignores-seed": ("repeatable", "editing.invent", NO_MOVES),
}
DICE = {
    "zero-weight": ("weights", "chance.weight", "pHp"),
    "no-outcome": ("weights", "successors", "pHp"),
    "weight-changes": ("repeatable", "chance.weight", "pHp"),
    "study-changes": ("repeatable", "chance.study", ""),
    "no-way-out": ("chance", "successors", ""),
    "free-goal": ("chance", "successors", "pHpH"),
    "endless-turn": ("chance", "successors", "pH"),
    "negative-guess": ("chance", "chance.estimate", "pH"),
    "wrong-opening": ("round-trip", "chance.protocol.write_opening", "pHpH"),
    "wrong-report": ("round-trip", "chance.protocol.read_roll", "pHp"),
}

SCORES = {
    "low-bound": ("score", "score.upper_bound", "pass"),
    "false-dead-end": ("dead-end", "score.upper_bound", "pass"),
    "unbounded-score": ("score", "score.score", "pass"),
    "infinite-estimate": ("score", "score.estimate", "pass"),
    "stage-falls": ("score", "score.stage", "pass"),
    "ignores-money": ("dominance", "score.dominates", "buy"),
    "ignores-distance": ("dominance", "score.dominates", ""),
    "review-has-no-topic": ("text", "score.review", ANY),
    "macro-loses": ("macro", "macro.successors (or project)", ""),
    "macro-invents": ("macro", "macro.successors (or score.score)", ""),
    "macro-low-bound": ("score", "macro.score.upper_bound", "pass"),
    "free-credit": ("route", "route.play", "buy buy"),
    "negative-debt": ("route", "route.play", "buy buy"),
    "plays-wrongly": ("route", "route.play", "pass"),
    "ignores-literal": ("route", "route.play", "pass"),
    "changes-without-playing": ("route", "route.play", ANY),
    "approaches-avoided": ("route", "route.approach", ANY),
}
MODELS = {
    "other-cost": ("model", "model", "a"),
    "missing-operator": ("model", "model", "a"),
    "extra-operator": ("model", "model", "b"),
    "other-effect": ("model", "model", "b"),
    "other-goal": ("model", "model", "ab"),
}
ON_STAIRS = {"game": "stairs", "level": "3\n7 1\n"}  # strides of up to 3, to step 7
STAIRS = {
    "unscaled-cost": ("tie-break", "tie_break.combine_costs", "2"),
    "other-moves": ("tie-break", "tie_break.combine_costs", "2"),
    "large-second-costs": ("tie-break", "tie_break.scale", ""),
    "breaks-ties-again": ("tie-break", "tie_break.combine_costs", NO_MOVES),
    "combined-overestimate": ("admissible", "tie_break.heuristic.estimate", "2"),
    "drops-old-solutions": ("round-trip", "solutions.write", NO_MOVES),
    "drops-new-solution": ("round-trip", "solutions.write", NO_MOVES),
    "writes-another": ("round-trip", "solutions.write", ANY),
    "quick-illegal": ("macro", "quick_macro.expand", "2"),
    "quick-false-goal": ("macro", "quick_macro.is_goal", "2"),
    "guess-changes": ("repeatable", "guidance.guess", "2"),
    "unset-feature": ("repeatable", "guidance.features", "2"),
    "too-many-features": ("bounds", "guidance.features", "2"),
    "position-ends-line": ("text", "position.write", "2"),
    "too-many-rules": ("editing", "rule-parts.count", NO_MOVES),
    "writes-rules": ("read-only", "a callback", NO_MOVES),
}

# It holds back the signal that asks a hung process for its moves, and is slow to start one.
not_under_tsan = unittest.skipIf(SANITIZER == "thread", "runs in the plain build only, and ASan's")


def arguments(fault, game="track"):
    return "check", f"--game={BUILD}/tests/check/.libs/{game}.so", "--set", f"{game}.fault={fault}"


def check(fault, *more, level="12 2\n", game="track", code=1):
    return records(*arguments(fault, game), *more, "-", stdin=level, code=code)


@not_under_tsan
class Findings(unittest.TestCase):
    def expect(self, table, *more, **options):
        for fault, expected in table.items():
            with self.subTest(fault):
                finding = check(fault, *more, **options)[0]["findings"][0]
                found = finding["promise"], finding["callback"], finding.get("moves")
                wanted = tuple(a if b is ANY else b for a, b in zip(found, expected))
                self.assertEqual(found, wanted, finding["detail"])

    def test_mistakes_in_the_rules(self):
        self.expect(RULES)

    def test_mistakes_in_extensions(self):
        self.expect(EXTENSIONS)

    def test_mistakes_with_dice(self):
        self.expect(DICE, game="tosses", level="2\n")

    def test_mistakes_with_a_score(self):
        self.expect(SCORES, game="stalls", level="4\n")

    def test_a_model_that_differs_from_the_callbacks(self):
        self.expect(MODELS, game="lamps", level="3\n")

    def test_solve_holds_a_model_to_the_callbacks(self):
        for after in 0, 2048:
            lamps = (
                f"--game={BUILD}/tests/check/.libs/lamps.so",
                f"--set=lamps.derive_after={after}",
            )
            (right,) = records(*lamps, stdin="4")
            self.assertEqual((sorted(right["moves"]), right["optimal"]), (list("abcd"), True))
            self.assertIn("derive" if after else "declared rules", right["why"])
            for fault in "other-effect", "other-goal":
                wrong = engine(*lamps, f"--set=lamps.fault={fault}", stdin="4", code=4)
                self.assertIn("by the core rules the solution ends on no goal", wrong.err)

    def test_mistakes_with_rules_from_a_file_and_second_costs(self):
        self.expect(STAIRS, **ON_STAIRS)
        unsolvable = {"diagnosis-fails": ("no-crash", "diagnosis.explain_unsolvable", NO_MOVES)}
        self.expect(unsolvable, game="stairs", level="0\n7\n")

    def test_a_position_that_claims_to_be_json(self):
        for text in '{"a": [1, -0.5e+3, true, null, {}, []], "b": "\\u00e9\\n"}', ' "x" ':
            check(f"={text}", **ON_STAIRS, code=0)
        wrong = (
            "",
            "{a: 1}",
            "[1,]",
            "01",
            "1.",
            '"\\x"',
            '"\\u12"',
            '"open',
            "[1] 2",
            '{"a" 1}',
            "[1}",
        )
        self.expect({f"={text}": ("text", "position.write", "2") for text in wrong}, **ON_STAIRS)

    def test_guidance_that_gives_up_too_soon_gets_a_warning(self):
        warning = warnings_of(check("falsely-lost", **ON_STAIRS, code=0)[0])[0]
        self.assertRegex(warning, "^guidance.is_lost .* the state after 2$")

    @without_sanitizer
    def test_mistakes_in_tables(self):
        for game, mistake, level, expected in [
            ("track", "-DFIRST_KEY=1", "12 2", ("drawing", "drawing.bindings")),
            ("tosses", "-DREQUIRED=false", "2", ("chance", "extensions")),
            ("stalls", "-DREQUIRED=false", "4", ("score", "extensions")),
        ]:
            plugin, source = scratch_folder() / "wrong.so", SOURCE / f"tests/check/{game}.c"
            run("gcc", "-shared", "-fPIC", f"-I{SOURCE}/include", mistake, "-o", plugin, source)
            found = records("check", f"--game={plugin}", "-", stdin=level, code=1)[0]["findings"][0]
            self.assertEqual((found["promise"], found["callback"]), expected)

    @without_sanitizer
    def test_maps_that_run_together_in_a_file(self):
        def build(between):
            plugin, source = scratch_folder() / "heap.so", SOURCE / "tests/check/heap.c"
            flags = f"-I{SOURCE}/include", f"-DBETWEEN={between}"
            run("gcc", "-shared", "-fPIC", *flags, "-o", plugin, source)
            return f"--game={plugin}"

        for between, words in ("NULL", "read as fewer"), ('"?"', "is refused"):
            found = records("check", build(between), "-", stdin="ab\n", code=1)[0]["findings"][0]
            self.assertIn("editing.between_levels", found["callback"])
            self.assertIn(words, found["detail"])
        game = build('"\\n"')
        engine("check", game)
        levels = engine("generate", game, "--count=6").out.strip().split("\n\n")
        orders = {"".join(order) for order in permutations("abc")}
        self.assertEqual({level.replace("\n", "") for level in levels}, orders)

    def test_a_crash_names_its_callback(self):
        self.expect(DEATHS)

    def test_a_hang_names_its_callback(self):
        self.expect(HANGS, "--patience=60ms")

    def test_levels_after_a_crash_are_checked(self):
        reports = check("crash", level="12 0\n4 0\n")
        self.assertEqual([each["status"] for each in reports], ["fault", "ok"])

    def test_a_level_in_a_global_shows_beside_another_level(self):
        first, second = check("level-in-global", level="12 0\n9 0\n")
        self.assertIn("global", first["warnings"][0])
        self.assertIn("another level", second["findings"][0]["detail"])

    def test_a_shared_buffer_shows_on_two_threads(self):
        self.assertIn("two threads", check("shared-buffer")[0]["findings"][0]["detail"])

    def test_a_key_that_unlike_levels_share(self):
        second = check("shared-key", level="12 0\n300 0\n")[1]
        self.assertEqual(second["findings"][0]["callback"], "abstraction.plan")

    def test_the_heuristic_leads_to_a_goal_that_breadth_cannot_reach(self):
        report = check("overestimate-near-goal", "--node-limit=1000", level="1030 0\n")[0]
        self.assertEqual(report["findings"][0]["promise"], "admissible")

    def test_a_goal_beyond_the_node_limit_is_found_as_solve_finds_it(self):
        for fault, promise in [
            ("overestimate-near-goal", "admissible"),
            ("dead-end-near-goal", "dead-end"),  # with which the search sees no solution
        ]:
            report = check(fault, "--node-limit=200", level="3000 0\n")[0]
            finding = report["findings"][0]
            self.assertEqual(
                (finding["promise"], finding["callback"]), (promise, "heuristic.estimate")
            )
            self.assertNotIn("no goal", "".join(report["not_covered"]))

    def test_a_false_optimum_shows_beside_a_search_by_the_rules_alone(self):
        finding = check("macro-loses-far", "--node-limit=200", level="3000 0\n")[0]["findings"][0]
        self.assertEqual(finding["promise"], "search")
        self.assertIn("a solution that costs 1500", finding["detail"])

    def test_text_names_the_promise_and_the_moves(self):
        out = engine(*arguments("overestimate"), "-", stdin="12 0\n", code=1).out
        self.assertIn(
            "<stdin>: case 1: fault (all 13 states)\n"
            "  heuristic.estimate gives 5, but a goal can be reached at cost 4\n"
            "    promise: admissible (an estimate is at most the cost left)\n"
            f"    moves: {SPOT}\n",
            out,
        )


def warnings_of(report):
    """The counters of ./dev coverage are globals that every plugin writes to."""
    counted = BUILD.name == "coverage"
    return [text for text in report["warnings"] if not (counted and "global" in text)]


class Coverage(unittest.TestCase):
    def test_right_games_pass_in_every_extension(self):
        for report in check("", level="12 2\n9 0\n", code=0):
            self.assertEqual((report["status"], report["complete"]), ("ok", True))
            self.assertEqual(len(report["passed"]), 14)
            self.assertEqual(warnings_of(report), [])
        self.assertEqual(check("", game="tosses", level="2\n", code=0)[0]["passed"][1], "chance")

    def test_right_games_with_a_score_a_model_or_second_costs_pass(self):
        stairs = (
            "rules heuristic guidance position solutions diagnosis rule-parts quick_macro "
            "quick_macro.guidance tie_break tie_break.heuristic tie_break.guidance "
            "tie_break.quick_macro tie_break.quick_macro.guidance"
        )
        for game, level, passed in [
            ("stalls", "4\n", "rules score route macro macro.score"),
            ("lamps", "3\n", "rules model"),
            ("stairs", "3\n7 1\n", stairs.replace("diagnosis", "")),
            ("stairs", "0\n7\n", stairs),
        ]:
            report = check("", game=game, level=level, code=0)[0]
            self.assertEqual((report["passed"], report["complete"]), (passed.split(), True))

    def test_a_diagnosis_is_tried_where_only_a_search_proves_a_level_unsolvable(self):
        level = SOURCE / "plugins/cave/levels/sealed.txt"
        (report,) = records("check", "--game=cave", "--node-limit=5000", level)
        self.assertFalse(report["complete"])
        self.assertIn("diagnosis", report["passed"])

    def test_a_refused_move_is_left_out_and_proves_nothing(self):
        report = check("refuses", game="stairs", level="1\n7\n", code=0)[0]
        self.assertEqual((report["states"], report["complete"]), (3, False))
        self.assertIn("cannot work out (the step is loose)", report["not_covered"][0])
        self.assertNotIn("diagnosis", report["passed"])

    def test_a_move_that_polls_is_no_hang_and_meets_the_time_limit(self):
        limits = "--time-limit=300ms", "--patience=100ms"
        report = check("endless-move", *limits, **ON_STAIRS, code=3)[0]
        self.assertEqual((report["status"], report["findings"]), ("limit", []))

    def test_it_says_what_it_left_out(self):
        report = check("", "--node-limit=200", level="2000000 0\n", code=0)[0]
        gaps = "\n".join(report["not_covered"])
        self.assertFalse(report["complete"])
        for words in "states beyond", "no goal", "sweep: it declines", "plan 0", "from-the-future":
            self.assertIn(words, gaps)
        self.assertNotIn("heuristic", report["passed"])

    def test_set_up_that_polls_is_no_hang_and_meets_the_time_limit(self):
        started = time.monotonic()
        report = check("long-prepare", "--time-limit=400ms", "--patience=300ms", code=3)[0]
        self.assertEqual((report["status"], report["findings"]), ("limit", []))
        self.assertLess(time.monotonic() - started, 10)

    def test_a_small_memory_limit_makes_a_smaller_sample(self):
        report = check("", "--memory-limit=4M", level="2000000 0\n", code=0)[0]
        self.assertLess(report["states"], 50000)

    def test_a_bad_level_is_an_error_and_no_finding(self):
        done = engine(*arguments(""), "--format=json", "-", stdin="0 0\n", code=2)
        self.assertEqual(done.records[0]["status"], "error")
        self.assertNotIn("exit()", done.err)

    def test_what_the_plugin_prints_stays_out_of_the_report(self):
        self.assertEqual(check("chatter", code=0)[0]["status"], "ok")

    def test_with_no_level_it_uses_invented_ones(self):
        done = engine(*arguments("overestimate"), "--format=json", code=1)
        self.assertIn("invents from seed 1", done.err)
        again = records(*arguments("overestimate"), scratch_file(done.records[0]["level"]), code=1)
        self.assertEqual(again[0]["findings"], done.records[0]["findings"])

    def test_with_no_level_and_none_to_invent_it_asks_for_one(self):
        self.assertIn("name a file", engine(*arguments("", "tosses"), code=2).err)


class BundledGames(unittest.TestCase):
    def test_every_extension_of_every_game_passes_or_is_named_as_not_covered(self):
        samples = sorted(SOURCE.glob("plugins/*/levels/sample.txt"))
        self.assertGreaterEqual(len(samples), 5)
        limit = f"--node-limit={500 if SANITIZER else 4000}"
        for sample in samples:
            game = f"--game={sample.parents[1].name}"
            extensions = records("list", "games", game)[0]["extensions"].split(", ")
            reports = records("check", game, limit, sample)
            # To study a large board with dice takes a sanitized build too long.
            if not (SANITIZER and "chance" in extensions):
                reports += self.check_invented_levels(game, limit, sample)
            for report in reports:
                with self.subTest(game, file=report["file"], case=report["case"]):
                    self.assert_accounted_for(report, extensions)

    def check_invented_levels(self, game, limit, sample):
        done = engine("check", game, limit, "--format=json", code=None)
        if "needs --rules" in done.err:
            done = engine("check", game, limit, "--format=json", f"--rules={sample}", code=None)
        self.assertEqual(done.code, 2 if "no editing.invent" in done.err else 0, done)
        return done.records

    def assert_accounted_for(self, report, extensions):
        gaps = "\n".join(report["not_covered"])
        self.assertEqual((report["status"], warnings_of(report)), ("ok", []))
        self.assertIn("rules", report["passed"])
        self.assertTrue(report["complete"] or "states beyond" in gaps)
        for extension in extensions:
            self.assertTrue(extension in report["passed"] or f"{extension}:" in gaps, extension)
