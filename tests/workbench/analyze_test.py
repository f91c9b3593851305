"""engine analyze, against brute force and past its limits."""

import math
import random
import time
import unittest

import harness
import levels
from brute_force import CORE_ONLY, STAMPS, Cave, Sokoban, Stamps, Tiles, Tower, Truth
from harness import engine, records, without_sanitizer

LEVELS = 8 if harness.SANITIZER else 30
HORIZON = 14
FIFTEEN = "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 0 14 15\n"
ERRAND = "3 5 1\nA.@B*\n.###.\n....C\nA Key Red\nB Door Red\nC Herb 1\n"


def analyze(game, text, *flags, **options):
    return records("analyze", game, *flags, stdin=text, **options)


def empty_tower(side):
    cells = "@" + "." * (side * side - 2) + "*"
    return f"{side} {side} 1\n" + "".join(
        cells[at : at + side] + "\n" for at in range(0, len(cells), side)
    )


def random_sokoban(rng):
    room = [[" "] * 4 for _ in range(3)]
    spots = rng.sample([(r, c) for r in range(3) for c in range(4)], 4)
    middle = [spot for spot in [(1, 1), (1, 2)] if spot not in spots]
    symbols = ["@", "#" if spots[1][0] != 1 and spots[1][1] in (0, 3) else " ", *"." * len(middle)]
    for (r, c), symbol in zip(spots, symbols, strict=False):
        room[r][c] = symbol
    for r, c in middle:
        room[r][c] = "$"
    return ["######", *(f"#{''.join(row)}#" for row in room), "######"] if middle else None


class BruteForce(unittest.TestCase):
    def compare(self, found, expected):
        self.assertEqual({key: found.get(key) for key in expected}, expected)
        self.assertEqual(found["bounds"], [])

    def compare_parts(self, found, truth):
        parts = [(part["without"], part.get("cost")) for part in found["parts"]]
        self.assertCountEqual(parts, truth.parts())
        return {effect for effect, _ in parts}

    def test_caves(self):
        rng = random.Random(1)
        texts = [levels.cave_small(rng) for _ in range(LEVELS)]
        found = analyze("--game=cave", levels.caves(texts), f"--set=cave.horizon={HORIZON}")
        for text, record in zip(texts, found, strict=True):
            with self.subTest(text):
                truth = Truth(Cave.parse(text, HORIZON))
                self.compare(record, truth.solutions() | truth.states())
                self.compare_parts(record, truth)

    def test_towers(self):
        rng = random.Random(2)
        grids = [levels.scatter(rng, 3, 5, 0.25, "#") for _ in range(2 * LEVELS)]
        texts = [ERRAND, *(levels.tower_random(rng, grid, 5) for grid in grids)]
        for text, record in zip(texts, analyze("--game=tower", "".join(texts)), strict=True):
            with self.subTest(text):
                truth = Truth(Tower.parse(text))
                self.compare(record, truth.solutions() | truth.states())
                self.compare_parts(record, truth)

    def test_sokoban_by_moves_and_by_pushes(self):
        rng = random.Random(3)
        boards = [rows for _ in range(LEVELS) if (rows := random_sokoban(rng))]
        text = "\n\n".join("\n".join(rows) for rows in boards) + "\n"
        by_moves = analyze("--game=sokoban", text, "--set=sokoban.metric=moves")
        by_pushes = analyze("--game=sokoban", text)
        for rows, moves, pushes in zip(boards, by_moves, by_pushes, strict=True):
            with self.subTest(rows):
                truth = Truth(Sokoban(rows))
                self.compare(moves, truth.solutions() | truth.states())
                expected = Truth(Sokoban(rows, pushes=True)).solutions()
                self.assertEqual(len(pushes["solutions"]), len(expected.pop("solutions")))
                self.compare(pushes, expected | truth.states())
        self.assertTrue(any(int(record["optimal_solutions"]) > 1 for record in by_pushes))

    def test_tiles(self):
        rng = random.Random(4)
        boards = [Tiles(3, tuple(rng.sample(range(6), 6))) for _ in range(LEVELS // 2)]
        found = analyze("--game=tiles", "\n".join(board.text() for board in boards))
        for board, record in zip(boards, found, strict=True):
            truth = Truth(board)
            self.compare(record, truth.solutions() | truth.states())

    def test_moves_of_different_costs(self):
        rng = random.Random(5)
        models = [
            Stamps(rng.randint(0, 40), [(rng.randint(2, 9), rng.randint(1, 4)) for _ in range(3)])
            for _ in range(40)
        ]
        effects = set()
        found = analyze(STAMPS, "".join(model.text() for model in models))
        for model, record in zip(models, found, strict=True):
            truth = Truth(model)
            self.compare(record, truth.solutions() | truth.states())
            effects |= self.compare_parts(record, truth)
        self.assertEqual(effects, {"no_change", "longer", "unsolvable"})


class Figures(unittest.TestCase):
    def test_counts_past_64_bits(self):
        sides = [2, 32, 33, 64]
        found = analyze("--game=tower", "".join(map(empty_tower, sides)))
        self.assertEqual(
            [record["optimal_solutions"] for record in found],
            [str(math.comb(2 * side - 2, side - 1)) for side in sides],
        )
        self.assertEqual(found[-1]["solutions"][1], "v" * 62 + ">v" + ">" * 62)

    def test_lists_as_many_solutions_as_asked(self):
        for asked, listed in [(0, 0), (2, 2), (100, 6)]:
            [record] = analyze("--game=tower", empty_tower(3), f"--solutions={asked}")
            self.assertEqual(len(set(record["solutions"])), listed)

    def test_text_names_each_part_and_draws_a_chart(self):
        lines = engine("analyze", "--game=tower", stdin=ERRAND).out.splitlines()
        self.assertEqual(
            lines[:8],
            [
                "Case 1: optimal cost 6",
                "  Optimal solutions: 1",
                "    <<>>>>",
                "  Reachable states: 44",
                "  Dead ends: 0",
                "  Without the Red key A at 1,1: longer, cost 10",
                "  Without the Red door B at 1,4: shorter, cost 2",
                "  Without the herb C at 3,5: no change",
            ],
        )
        self.assertEqual(sum(int(line.split()[1]) for line in lines[9:]), 44)

    def test_part_that_the_level_cannot_do_without(self):
        [record] = analyze(STAMPS, "4 1 2 3\n")
        self.assertEqual(record["parts"], [{"name": "the stamp of 2", "without": "no_level"}])

    def test_game_without_editing_says_what_it_lacks(self):
        out = engine("analyze", CORE_ONLY, stdin="S.\n.G\n").out
        self.assertIn("Optimal solutions: 2\n", out)
        self.assertIn("maze lacks the editing extension", out)

    def test_bad_level_is_an_error(self):
        [record] = analyze("--game=tower", "3 3 1\n...\n", code=2)
        self.assertEqual(record["status"], "error")


class Dice(unittest.TestCase):
    BOARD = "2\n.#\n..\n2 2\n1 1\n"

    def expected(self, board):
        return records("--game=coins", "--strategy=exact", "-", stdin=board)[0]["expected"]

    def test_small_board_gets_its_expected_cost_with_and_without_each_block(self):
        [record] = analyze("--game=coins", self.BOARD)
        self.assertEqual((record["cost"], record["dead_ends"]), (1, 0))
        self.assertAlmostEqual(record["expected"], self.expected(self.BOARD), places=5)
        bare = self.expected(self.BOARD.replace("#", "."))
        self.assertAlmostEqual(record["parts"][0]["expected"], bare, places=5)

    def test_large_board_is_played(self):
        board = "5\n.....\n.#...\n.....\n.....\n.....\n1 5\n1 1\n"
        flags = ["--memory-limit=8M", "--set=chance.games=2"]
        [record] = analyze("--game=coins", board, *flags, code=3)
        self.assertEqual(record["games"], 2)
        self.assertNotIn("expected", record)


class Limits(unittest.TestCase):
    def test_too_many_states_leave_the_other_figures_exact(self):
        for limit in ["--node-limit=5000", "--memory-limit=4M"]:
            [record] = analyze("--game=tiles", FIFTEEN, limit, code=3)
            self.assertEqual((record["cost"], record["optimal_solutions"]), (2, "1"))
            self.assertEqual((record["bounds"], record["dead_ends"]), (["states", "dead_ends"], 0))
        run = engine("analyze", "--game=tiles", "--node-limit=5000", stdin=FIFTEEN, code=3)
        self.assertIn("Reachable states: at least ", run.out)
        self.assertIn("node limit, so some figures are only bounds", run.err)

    def test_every_bound_is_true_and_every_other_figure_is_exact(self):
        level = "#######\n#     #\n# $$  #\n#@  ..#\n#######\n"
        [truth] = analyze("--game=sokoban", level)
        bounded = set()
        for nodes in [1, 4, 16, 32, 64, 256, 512]:
            [record] = analyze("--game=sokoban", level, f"--node-limit={nodes}", code=3)
            bounded |= set(record["bounds"])
            record.setdefault("cost", record.get("lower_bound"))
            for field in ["cost", "optimal_solutions", "states", "dead_ends"]:
                check = self.assertLessEqual if field in record["bounds"] else self.assertEqual
                check(int(record[field]), int(truth[field]), (nodes, field))
        self.assertEqual(bounded, {"cost", "optimal_solutions", "states", "dead_ends", "parts"})
        self.assertGreater(record["dead_ends"], 0)

    @without_sanitizer
    def test_time_limit_covers_all_stages(self):
        started = time.monotonic()
        analyze("--game=tiles", FIFTEEN, "--time-limit=200ms", code=3)
        self.assertLess(time.monotonic() - started, 3)
