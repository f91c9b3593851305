"""When an allocation fails, a command gives the same result or says that it met a limit."""

import os
import re
import unittest

from harness import BUILD, engine, scratch_file, scratch_folder, without_sanitizer

MOST_POINTS = 100_000 if os.environ.get("PZ_THOROUGH") else 60
PRELOAD = {"LD_PRELOAD": str(BUILD / "tests/host/.libs/failing_malloc.so")}
TOWER = "3 3 1\n@..\nB..\nA.*\nA Door Red\nB Herb 1\n"


def without_figures(run):
    """The output without times, sizes and first estimates, which a failed allocation changes."""
    return re.sub(r"\d+\.\d+(,\d{4,})?|(?<=,game,)\d+", "", run.out)


@without_sanitizer
class FailingAllocations(unittest.TestCase):
    def check(self, *arguments, code=0):
        arguments = (*arguments, "--game=tower", "--threads=1")
        count_file = scratch_folder() / "count"
        counting = {**PRELOAD, "PZ_COUNT_TO": str(count_file)}
        right = engine(*arguments, stdin=TOWER, env=counting, code=code)
        count = int(count_file.read_text())
        codes = set()
        for number in range(1, count + 1, count // MOST_POINTS + 1):
            failing = {**PRELOAD, "PZ_FAIL_AT": str(number)}
            run = engine(*arguments, stdin=TOWER, env=failing, code=None)
            codes.add(run.code)
            self.assertIn(run.code, [3, code], f"allocation {number}")
            self.assertTrue(
                without_figures(run) == without_figures(right) or run.err or "memory" in run.out,
                f"{number}: {run}",
            )
        self.assertIn(3, codes)

    def test_verify(self):
        self.check("verify", f"--answers={scratch_file('Case 1: 6 v>^>vv')}", code=1)

    def test_analyze(self):
        self.check("analyze")

    def test_generate(self):
        self.check("generate", "--size=4", "--parts=2", "--unique", "--no-useless", "--count=2")

    def test_generate_from_a_level(self):
        self.check("generate", "--from=-", "--count=2")

    def test_pick(self):
        self.check("pick")

    def test_compare(self):
        self.check("compare", "--strategy=astar", "--vary=search.ties=any,first", "--format=csv")
