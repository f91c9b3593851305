"""anytime: first solutions, better ones, limits, given solutions, and auto's reserve.

tests/search/conformance_test.py holds its proofs against an oracle, as for every strategy.
"""

import json
import os
import pty
import random
import re
import select
import signal
import subprocess
import unittest

import harness
from harness import BUILD, DATA, engine, needs_data, not_about_threads, records, scratch_file

ANYTIME = ("--strategy=anytime", "--threads=1")
FIRST = (*ANYTIME, "--set=search.stop_at=first")
DIALS = f"--game={BUILD}/tests/anytime/.libs/dials.so"
GUESSING_DIALS = f"--game={BUILD}/tests/anytime/.libs/guessing_dials.so"
MEETING_DIALS = f"--game={BUILD}/tests/anytime/.libs/meeting_dials.so"
LONG_CODE, LONG_CODE_COST = "6 40 50 60 70 80 90\n", 390

SOKOBAN = "--game=sokoban"
CORRIDOR = "##########\n#        #\n# @$  .  #\n#        #\n##########\n"


def shuffled_board(seed, side=5):
    tiles = list(range(1, side * side))
    random.Random(seed).shuffle(tiles)
    if sum(a > b for i, a in enumerate(tiles) for b in tiles[i + 1 :]) % 2:
        tiles[:2] = tiles[1], tiles[0]
    return " ".join(map(str, [*tiles, 0])) + "\n"


def scattered_room(seed, side, boxes):
    """No two boxes touch, and none touches the wall, so it can be solved."""
    rng = random.Random(seed)
    rows = [list(f"#{' ' * side}#") for _ in range(side)]
    inner = range(1, side - 1, 2)
    spots = rng.sample([(row, col + 1) for row in inner for col in inner], 2 * boxes)
    for index, (row, col) in enumerate(spots):
        rows[row][col] = "$."[index % 2]
    rows[0][1] = "@"
    wall = "#" * (side + 2)
    return "\n".join([wall, *map("".join, rows), wall, ""])


def cost_of(game, level, moves):
    [verdict] = records("verify", game, "--valid-only", f"--moves={moves}", stdin=level)
    return verdict["cost"]


def solve(game, level, *arguments, code=0):
    [record] = records(game, *arguments, stdin=level, code=code)
    return record


@not_about_threads
class Guidance(unittest.TestCase):
    @harness.without_sanitizer
    def test_novelty_gets_deep_where_breadth_first_search_cannot(self):
        solve(DIALS, "2 30 20\n", "--strategy=bfs", "--node-limit=100000", code=3)
        record = solve(DIALS, "2 30 20\n", *FIRST, "--node-limit=3000000")
        self.assertEqual(cost_of(DIALS, "2 30 20\n", record["moves"]), record["cost"])

    def test_a_guess_alone_serves_anytime_beam_and_greedy(self):
        for strategy in ("anytime", "beam", "greedy"):
            with self.subTest(strategy):
                settings = ["--set=dials.hints=guess", "--set=search.stop_at=first"]
                settings += ["--set=search.beam_width=3", "--node-limit=20000"]
                record = solve(GUESSING_DIALS, LONG_CODE, f"--strategy={strategy}", *settings)
                self.assertEqual((record["cost"], record["optimal"]), (LONG_CODE_COST, False))
        refusal = engine(DIALS, "--strategy=beam", stdin=LONG_CODE, code=2)
        self.assertIn("beam needs", refusal.err)

    def test_features_and_quick_macro_moves_lead_the_way(self):
        solve(DIALS, LONG_CODE, *FIRST, "--node-limit=50000", code=3)
        for hints in ("features", "macro"):
            with self.subTest(hints):
                settings = (f"--set=dials.hints={hints}", "--node-limit=50000")
                self.assertEqual(solve(DIALS, LONG_CODE, *FIRST, *settings)["cost"], LONG_CODE_COST)

    def test_searches_from_both_ends_meet_where_neither_can_get_through(self):
        settings = (*FIRST, "--set=dials.hints=features", "--node-limit=200000")
        record = solve(MEETING_DIALS, LONG_CODE, *settings)
        self.assertEqual(cost_of(DIALS, LONG_CODE, record["moves"]), LONG_CODE_COST)

    def test_nothing_is_proved_from_a_hint(self):
        record = solve(DIALS, "2 3 2\n", *ANYTIME, "--set=dials.hints=false-dead-ends")
        self.assertEqual((record["cost"], record["optimal"]), (5, True))

    def test_quick_macro_moves_are_replayed(self):
        run = engine(DIALS, *FIRST, "--set=dials.hints=wrong-expansion", stdin=LONG_CODE, code=4)
        self.assertIn("ends on no goal", run.err)


@not_about_threads
class Limits(unittest.TestCase):
    board = shuffled_board(1)

    def check(self, record, cost="cost", moves="moves"):
        self.assertEqual(cost_of("--game=tiles", self.board, record[moves]), record[cost])
        self.assertTrue(0 < record["lower_bound"] < record[cost])

    @harness.without_sanitizer
    def test_more_effort_gives_a_better_solution_and_a_higher_bound(self):
        first = solve("--game=tiles", self.board, *FIRST)
        later = solve("--game=tiles", self.board, *ANYTIME, "--node-limit=600000")
        for record in (first, later):
            self.assertEqual((record["status"], record["optimal"]), ("solved", False))
            self.check(record)
        self.assertLess(later["cost"], first["cost"])
        self.assertGreater(later["lower_bound"], first["lower_bound"])
        self.assertLessEqual(later["expanded"], 600000)

    def test_text_gives_the_gap(self):
        run = engine("--game=tiles", *FIRST, stdin=self.board)
        bound, gap = map(int, re.search(r"lower bound (\d+), gap (\d+)", run.err).groups())
        self.assertTrue(run.out.startswith(f"Case 1: {bound + gap}\n"))

    def test_a_limit_before_any_solution_is_a_limit(self):
        record = solve("--game=tiles", self.board, *ANYTIME, "--node-limit=20", code=3)
        self.assertEqual((record["status"], record["limit"]), ("limit", "nodes"))
        self.assertNotIn("best_moves", record)

    def test_running_out_of_memory_keeps_the_best(self):
        settings = ("--set=dials.hints=macro", "--memory-limit=16M")
        record = solve(DIALS, LONG_CODE, *ANYTIME, *settings)
        self.assertEqual((record["cost"], record["optimal"]), (LONG_CODE_COST, False))
        record = solve(DIALS, LONG_CODE, *ANYTIME, "--memory-limit=16M", code=3)
        self.assertEqual(record["limit"], "memory")

    def test_max_cost_is_met_by_improving_or_refuted_by_the_bound(self):
        first = solve("--game=tiles", self.board, *FIRST)
        better = solve(
            "--game=tiles", self.board, *FIRST, f"--set=search.max_cost={first['cost'] - 6}"
        )
        self.assertLessEqual(better["cost"], first["cost"] - 6)
        bound = first["lower_bound"] + 2
        record = solve(
            "--game=tiles", self.board, *ANYTIME, f"--set=search.max_cost={bound}", code=3
        )
        self.assertEqual((record["limit"], record["lower_bound"]), ("cost", bound + 1))
        self.assertNotIn("best_moves", record)

    def test_the_progress_line_shows_the_best_and_ctrl_c_prints_it(self):
        screen, terminal = pty.openpty()
        with subprocess.Popen(
            [harness.ENGINE, "--game=tiles", *ANYTIME, "--format=json", scratch_file(self.board)],
            stdout=subprocess.PIPE,
            stderr=terminal,
            env=harness.ENVIRONMENT,
            preexec_fn=harness.heed_signals,  # noqa: PLW1509
        ) as process:
            shown = b""
            while (
                not re.search(rb"best \d+, lower", shown) and select.select([screen], [], [], 60)[0]
            ):
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            record = json.loads(process.stdout.read())
        os.close(screen)
        os.close(terminal)
        self.assertLessEqual(record["cost"], int(re.search(rb"best (\d+)", shown)[1]))
        self.check(record)

    def test_auto_keeps_some_of_its_time_for_moves_to_show(self):
        arguments = (DIALS, "--set=dials.hints=macro", "--time-limit=0.8", "--threads=1")
        [record] = records(*arguments, stdin=LONG_CODE, code=3)
        self.assertEqual((record["status"], record["limit"]), ("limit", "time"))
        self.assertEqual(cost_of(DIALS, LONG_CODE, record["best_moves"]), record["best_cost"])
        self.assertIn(
            "the best solution so far costs 390: ", engine(*arguments, stdin=LONG_CODE, code=3).err
        )


@not_about_threads
class GivenSolutions(unittest.TestCase):
    def improve(self, game, level, moves, *arguments, code=0):
        start = scratch_file(moves, "start.txt")
        return solve(game, level, f"--start-from={start}", *arguments, code=code)

    def test_a_detour_is_cut_out_and_the_rest_proved(self):
        record = self.improve(SOKOBAN, CORRIDOR, "RRRRurrdL\n")
        self.assertEqual(
            (record["cost"], record["optimal"], record["strategy"]), (3, True, "anytime")
        )

    def test_the_neighbourhood_improves_what_no_other_method_can_solve(self):
        best = "".join(
            letter * turns for letter, turns in zip("abcdef", range(40, 100, 10), strict=True)
        )
        record = self.improve(DIALS, LONG_CODE, best[:-1] + "l" + best[-1], "--node-limit=200000")
        self.assertEqual((record["cost"], record["optimal"]), (LONG_CODE_COST, False))

    def test_the_given_moves_are_the_answer_if_nothing_better_turns_up(self):
        record = self.improve(DIALS, "1 9\n", "l" + "a" * 9, "--node-limit=1")
        self.assertEqual((record["moves"], record["optimal"]), ("l" + "a" * 9, False))

    def test_a_file_of_answers_gives_each_case_its_own(self):
        levels = scratch_file("1 5\n1 6\n1 7\n1 8\n")
        answers = scratch_file("Case 1: 6\nbaaaaa\nCase 2: limit\nCase 4: 9\ncaaaaaaaa\n")
        found = records(DIALS, levels, f"--start-from={answers}", "--node-limit=1", code=3)
        self.assertEqual([each.get("cost") for each in found], [6, None, None, 9])
        [last] = records(DIALS, levels, f"--start-from={answers}", "--node-limit=1", "--case=4")
        self.assertEqual(last["cost"], 9)

    def test_moves_that_are_no_solution_are_refused(self):
        for moves, complaint in (("RRuu", "step 4: "), ("RR", "before the goal"), ("", "step 1")):
            with self.subTest(moves):
                record = self.improve(SOKOBAN, CORRIDOR, moves, code=2)
                self.assertIn(complaint, record["message"])

    def test_misuse_is_refused(self):
        start = f"--start-from={scratch_file('RRR')}"
        for arguments, complaint in (
            ((start, "--strategy=bfs"), "needs the strategy anytime"),
            (("--start-from=-",), "both come from standard input"),
            ((f"--start-from={harness.scratch_folder()}/absent",), "absent"),
        ):
            with self.subTest(complaint):
                self.assertIn(complaint, engine(SOKOBAN, *arguments, stdin=CORRIDOR, code=2).err)


@not_about_threads
class HardLevels(unittest.TestCase):
    @harness.without_sanitizer
    def test_a_wide_room_with_many_boxes_is_solved(self):
        level = scattered_room(1, 30, 80)
        record = solve(SOKOBAN, level, *FIRST, "--node-limit=50000")
        self.assertEqual(cost_of(SOKOBAN, level, record["moves"]), record["cost"])

    @needs_data
    def test_sokoban_levels_beyond_proof_are_solved_however_they_are_turned(self):
        boards = re.findall(r"(?:^ *#.*\n)+", (DATA / "xsokoban.xsb").read_text(), re.MULTILINE)
        numbers = (44,) if harness.SANITIZER else (4, 8, 12, 27, 44, 63)
        for board in (boards[number - 1] for number in numbers):
            rows = [row.ljust(max(map(len, board.splitlines()))) for row in board.splitlines()]
            turned = "".join("".join(row).rstrip() + "\n" for row in zip(*rows[::-1], strict=True))
            for level in (board, turned):
                record = solve(SOKOBAN, level, *FIRST, "--node-limit=200000")
                self.assertEqual(cost_of(SOKOBAN, level, record["moves"]), record["cost"])
