"""engine generate: what it promises of its levels, and what it does when it cannot."""

import unittest

from brute_force import CORE_ONLY, STAMPS, Cave, Tower, Truth
from harness import engine, not_about_threads, records, scratch_folder

TOWERS = ["--game=tower", "--size=6x7", "--parts=4"]


def generate(*flags, code=0):
    return engine("generate", *flags, code=code)


def levels(*flags, code=0):
    return [record["level"] for record in records("generate", *flags, code=code)]


class Demands(unittest.TestCase):
    def test_every_game_makes_a_strict_file_within_the_costs(self):
        for game, size in [("cave", "8x9"), ("tower", "6"), ("tiles", "3x3"), ("sokoban", "7X7")]:
            flags = [f"--size={size}", "--count=3", "--min-cost=12", "--max-cost=14"]
            text = generate(f"--game={game}", *flags).out
            found = records(f"--game={game}", "--strict", stdin=text)
            self.assertEqual([12 <= record["cost"] <= 14 for record in found], [True] * 3, game)

    @not_about_threads
    def test_every_game_makes_unsolvable_levels(self):
        for game in ["cave", "tower", "tiles", "sokoban"]:
            text = generate(f"--game={game}", "--size=6", "--count=2", "--unsolvable").out
            found = records(f"--game={game}", "--strict", stdin=text)
            self.assertEqual([record["status"] for record in found], ["unsolvable"] * 2, game)

    def test_unique_solution_and_no_useless_part(self):
        for text in levels(*TOWERS, "--count=3", "--min-cost=25", "--unique", "--no-useless"):
            truth = Truth(Tower.parse(text))
            self.assertEqual((len(truth.model.rows), len(truth.model.rows[0])), (6, 7))
            self.assertGreaterEqual(truth.cost, 25)
            self.assertEqual(truth.solutions()["optimal_solutions"], "1")
            self.assertEqual([effect != "no_change" for effect, _ in truth.parts()], [True] * 4)

    def test_parts_multiply_the_cost(self):
        flags = ["--game=cave", "--size=8", "--count=3", "--set=cave.horizon=40"]
        for text in levels(*flags, "--min-factor=2.5"):
            cave = Cave.parse(text, 40)
            self.assertGreaterEqual(Truth(cave).cost, 2.5 * Truth(Cave(cave.rows, [], 40)).cost)

    def test_boards_with_dice(self):
        flags = ["--game=coins", "--size=5", "--parts=6", "--count=2"]
        self.assertEqual([text.count("#") for text in levels(*flags)], [6, 6])
        self.assertGreaterEqual(records("generate", *flags, "--min-cost=3")[0]["cost"], 3)

    def test_game_that_cannot_mutate_draws_lots(self):
        text = generate(STAMPS, "--min-cost=100", "--count=2").out
        self.assertEqual([each["cost"] >= 100 for each in records(STAMPS, stdin=text)], [True] * 2)


class Seeds(unittest.TestCase):
    def test_file_depends_on_the_seed_alone(self):
        flags = [*TOWERS, "--min-cost=50", "--count=4"]
        first = generate(*flags, "--seed=7", "--threads=1").out
        self.assertEqual(generate(*flags, "--seed=7", "--threads=3").out, first)
        self.assertEqual(generate(*flags, "--seed=7", "--set=engine.vectors=off").out, first)
        self.assertNotEqual(generate(*flags, "--seed=8").out, first)

    def test_levels_differ_while_they_can(self):
        self.assertEqual(len(set(levels("--game=tiles", "--size=2", "--count=5"))), 5)
        run = generate("--game=tiles", "--size=2", "--count=2", "--min-cost=6")
        self.assertIn("1 of the 2 are repeats", run.err)

    def test_writes_to_a_file(self):
        path = scratch_folder() / "new.txt"
        self.assertEqual(generate(*TOWERS, "-o", path).out, "")
        self.assertEqual(path.read_text(), generate(*TOWERS).out)


class Refusals(unittest.TestCase):
    def test_impossible_request_ends_with_the_nearest_level(self):
        run = generate("--game=tiles", "--size=2", "--min-cost=7", "--time-limit=500ms", code=3)
        [record] = records("--game=tiles", stdin=run.out)
        self.assertIn(f"found: its cost is {record['cost']}, not 7 or more", run.err)
        self.assertIn("stopped at the time limit", run.err)

    def test_level_that_is_not_proved_is_never_written(self):
        flags = ["--game=sokoban", "--min-cost=5", "--strategy=greedy"]
        run = generate(*flags, code=3)
        self.assertEqual(run.out, "")
        self.assertIn("strategy greedy gives no proof", run.err)

    def test_bad_requests_are_named(self):
        for flags, cause in [
            (["--game=tower", "--size=3x"], "ROWSxCOLUMNS"),
            (["--game=tower", "--size=0"], "ROWSxCOLUMNS"),
            (["--game=tower", "--size=99999999999999999999"], "ROWSxCOLUMNS"),
            (["--game=tower", "--parts=27"], "at most 26 elements"),
            (["--game=tower", "--size=13", "--strict"], "does not pass --strict"),
            (["--game=tower", "--unsolvable", "--unique"], "no solution to ask about"),
            (["--game=tower", "--min-cost=5", "--max-cost=4"], "less than --min-cost"),
            (["--game=tower", "out.txt"], "use -o"),
            (["--game=tiles", "--min-factor=2"], "have none"),
            (["--game=coins", "--unsolvable"], "every level can be won"),
            ([CORE_ONLY], "maze lacks the editing extension"),
        ]:
            self.assertIn(cause, generate(*flags, code=2).err)

    def test_plugin_that_cannot_read_its_inventions_is_blamed(self):
        run = generate(STAMPS, "--set=stamps.babbles=on", code=4)
        self.assertIn("cannot read the levels that it invents", run.err)
