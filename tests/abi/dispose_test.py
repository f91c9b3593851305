"""Every level that `read` returns is disposed of once, whatever becomes of it."""

import re
import unittest

from harness import BUILD, engine

GAME = f"--game={BUILD}/tests/abi/.libs/ledger.so"
GOOD = "1 returns\n2 returns\n3 returns\n"


class Dispose(unittest.TestCase):
    def assert_balanced(self, levels, *arguments, code=0):
        log = engine(*arguments, GAME, stdin=levels, code=code).err
        made, freed = (sorted(re.findall(rf"{verb} (\d)\n", log)) for verb in ("made", "freed"))
        self.assertIn("2", made)
        self.assertEqual(made, freed, arguments)

    def test_after_each_command(self):
        for command in "solve", "explore", "compare", "analyze":
            for threads in "--threads=1", "--threads=2":
                self.assert_balanced(GOOD, command, threads)
        self.assert_balanced(GOOD, "verify", "--moves=xx", code=1)

    def test_for_levels_that_are_passed_over(self):
        self.assert_balanced(GOOD, "--case=3")

    def test_when_prepare_does_not_return(self):
        self.assert_balanced("2 fails\n" + GOOD, code=2)
        self.assert_balanced("2 runs-out\n" + GOOD, "--threads=2", code=3)
        self.assert_balanced("2 times-out\n", "--time-limit=20ms", code=3)

    def test_but_not_for_a_level_that_read_refused(self):
        self.assert_balanced(GOOD + "4 nonsense\n", code=2)
