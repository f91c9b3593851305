"""The warning that the horizon may have ended a search."""

import random
import re
import unittest

from harness import SOURCE, engine, records

LEVELS = SOURCE / "plugins/cave/levels"


class Horizon(unittest.TestCase):
    def test_a_walk_that_is_too_long_is_named(self):
        rows = ["A" + "." * 599, *["." * 600] * 598, "." * 599 + "B"]
        (case,) = records("--game=cave", stdin="\n".join(["600 600", *rows, "0\n"]))
        self.assertEqual(case["status"], "unsolvable")
        self.assertRegex(case["warnings"][0], "horizon of 1000 .* takes 1198 .*cave.horizon")

    def test_the_walk_is_what_a_search_finds_with_time_enough(self):
        rng, text = random.Random(3), ""
        for _ in range(300):
            rows, cols = rng.randint(1, 14), rng.randint(2, 14)
            cells = rng.choices(".*", [7, 3], k=rows * cols)
            start, end = rng.sample(range(rows * cols), 2)
            cells[start], cells[end] = "A", "B"
            grid = ["".join(cells[row * cols :][:cols]) for row in range(rows)]
            text += "\n".join([f"{rows} {cols}", *grid, "0\n"])
        hurried, patient = (
            records("--game=cave", f"--set=cave.horizon={horizon}", stdin=text)
            for horizon in (0, 200)
        )
        walks = [re.findall(r"takes (\d+)", str(case.get("warnings"))) for case in hurried]
        costs = [[str(case["cost"])] if case["status"] == "solved" else [] for case in patient]
        self.assertEqual(walks, costs)
        self.assertIn(costs.count([]), range(30, 200))

    def test_a_horizon_that_leaves_no_time_to_wait_is_named(self):
        def warning(horizon):
            return engine("--game=cave", f"--set=cave.horizon={horizon}", LEVELS / "alcove.txt").err

        self.assertIn("within the horizon of 25 seconds", warning(25))
        self.assertEqual(warning(26), "")

    def test_a_cave_that_is_shut_anyway_gets_none(self):
        self.assertEqual(engine("--game=cave", LEVELS / "sealed.txt").err, "")
        self.assertEqual(engine("--game=cave", "--set=cave.horizon=1", stdin="1 3 A*B 0").err, "")


class Answers(unittest.TestCase):
    def test_a_time_must_be_written_as_a_contest_wants_it(self):
        for time, code in [("2", 0), ("+2", 1), ("02", 1)]:
            flags = ["--game=cave", LEVELS / "sample.txt", "--answers=-"]
            done = engine("verify", *flags, stdin=f"Case 1: {time}\n", code=code)
            self.assertIn("wrong" if code else "right", done.out)
