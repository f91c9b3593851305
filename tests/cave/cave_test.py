"""The cave as a user meets it: its answers beside the reference's, its files and its messages."""

import random
import unittest

import harness
import levels
from harness import SAMPLES, SOURCE, engine, records, reference, run

LEVELS = SOURCE / "plugins/cave/levels"
SAMPLE = (SAMPLES / "cave.txt").read_text()
LEVEL = SAMPLE.removeprefix("1\n")
DEFEAT = "胜败兵家事不期 卷土重来是大侠"
SHARE = 4 if harness.SANITIZER else 1
FOREVER = 10**18


def flags(horizon):
    return ["--game=cave", "--threads=1", "--set", f"cave.horizon={horizon}"]


def solve(text, *more, horizon=1000, **options):
    return engine(*flags(horizon), *more, stdin=text, **options)


def solutions(text, *more, horizon=1000, **options):
    return records(*flags(horizon), *more, stdin=text, **options)


def small_caves(seed, count):
    rng = random.Random(seed)
    return levels.caves([levels.cave_small(rng) for _ in range(count // SHARE)])


def odd_cave(rng):
    """Any shape, with the start and the exit anywhere."""
    rows, cols = rng.randint(2, 14), rng.choice([20, 59, 60, 61, 62, 119, 125, 190])
    if rng.random() < 0.3:
        rows, cols = cols, rows
    grid = levels.scatter(rng, rows, cols, rng.choice([0, 0.05, 0.25]), "*")
    cells = levels.floor_cells(grid)
    monsters = levels.patrols(rng, cells, len(cells) // rng.choice([15, 30, 90]))
    return levels.cave_text(grid, *rng.sample(cells, 2), monsters)


class Answers(unittest.TestCase):
    def assert_as_reference(self, text, *ways, horizon=1000):
        expected = run(reference("cave"), horizon, stdin=text).out
        for way in ways:
            with self.subTest(way=way, horizon=horizon):
                self.assertEqual(solve(text, *way.split(), horizon=horizon).out, expected)

    def test_small_caves_match_the_reference(self):
        self.assert_as_reference(small_caves(1, 1000), "", "--set engine.vectors=off")

    def test_every_optimal_strategy_matches_the_reference(self):
        names = ("sweep", "bfs", "dijkstra", "astar", "bidirectional")
        ways = [f"--strategy={name}" for name in names]
        for horizon in (0, 7, 60):
            self.assert_as_reference(small_caves(2, 200), *ways, horizon=horizon)

    def test_contest_caves_match_the_reference(self):
        text = levels.cave_mix(random.Random(3), 20 // SHARE, 50, 50)
        self.assert_as_reference(text, "", "--set engine.vectors=off")
        self.assert_as_reference(levels.cave_mix(random.Random(4), 5, 30, 20), "--strategy=bfs")

    def test_wide_caves_match_the_reference(self):
        self.assert_as_reference(levels.cave_mix(random.Random(5), 5, 130, 200), "", horizon=400)

    def test_odd_shapes_match_the_reference(self):
        rng = random.Random(6)
        text = levels.caves([odd_cave(rng) for _ in range(200 // SHARE)])
        self.assert_as_reference(text, "", "--set engine.vectors=off", horizon=300)

    def test_sweep_gives_the_moves_that_bfs_gives(self):
        rng = random.Random(7)
        for text in (small_caves(7, 400), levels.caves([odd_cave(rng) for _ in range(20)])):
            first, swept = (
                solutions(text, f"--strategy={name}", "--set", "search.ties=first", horizon=150)
                for name in ("bfs", "sweep")
            )
            self.assertEqual([r.get("moves") for r in swept], [r.get("moves") for r in first])

    def test_bundled_levels_are_strict_and_have_their_answers(self):
        answers = {"sample": 2, "alcove": 26, "crossing": 32, "gallery": 107, "sealed": DEFEAT}
        self.assertEqual({path.stem for path in LEVELS.iterdir()}, set(answers))
        for name, answer in answers.items():
            text = (LEVELS / f"{name}.txt").read_text()
            self.assertEqual(solve(text, "--strict").out, f"Case 1: {answer}\n")

    def test_the_horizon_is_the_last_second_that_counts(self):
        self.assertEqual(solve(SAMPLE, horizon=2).out, "Case 1: 2\n")
        self.assertEqual(solve(SAMPLE, horizon=1).out, f"Case 1: {DEFEAT}\n")

    def test_the_largest_cave_is_solved(self):
        rows = ["A" + "." * 1023, "." * 1023 + "B", *["*" * 1024] * 2, *["." * 1024] * 1020]
        monsters = [f"{5 + i % 1020} {1 + i % 1021} {3 + i % 2}" for i in range(100_000)]
        text = "\n".join(["1024 1024", *rows, "100000", *monsters])
        (record,) = solutions(text, horizon=2000)
        self.assertEqual(record["moves"], "v" + ">" * 1023)


class HugeHorizons(unittest.TestCase):
    def assert_proved_hopeless(self, text):
        (record,) = solutions(text, "--node-limit=50000000", horizon=FOREVER)
        self.assertEqual(record["status"], "unsolvable")

    def hall(self, *last_rows):
        """Lanes of so many lengths that the cave as a whole never repeats."""
        rows = ["A" + "." * 59, *["." * 60] * 3, *["." * n + "*" * (60 - n) for n in range(20, 60)]]
        rows += ["*" * 50 + "." + "*" * 9] * 30 + [row.rjust(60, "*") for row in last_rows]
        monsters = [f"{row} 10 4" for row in range(5, 45, 3)]
        return rows, monsters

    def text(self, rows, monsters):
        return "\n".join([f"{len(rows)} 60", *rows, str(len(monsters)), *monsters])

    def test_a_hero_with_nowhere_to_hide_ends_the_search(self):
        self.assert_proved_hopeless("1 9\nA.......B\n1\n1 8 3\n")

    def test_a_cave_that_repeats_ends_the_search(self):
        self.assert_proved_hopeless((LEVELS / "sealed.txt").read_text())

    def test_an_exit_behind_walls_ends_the_search(self):
        self.assert_proved_hopeless(self.text(*self.hall("*", "B")))

    def test_a_guarded_exit_ends_the_search(self):
        rows, monsters = self.hall("..********", ".*********", ".*********", "B*********")
        self.assert_proved_hopeless(self.text(rows, [*monsters, "75 52 3", "75 51 3", "75 52 4"]))

    def test_a_solution_is_still_found(self):
        self.assertEqual(solutions(SAMPLE, horizon=FOREVER)[0]["moves"], ">>")


class Files(unittest.TestCase):
    def test_ordinary_forms_are_read_but_are_not_strict(self):
        forms = {
            "no case count": LEVEL,
            "spaced cells": "1\n3 4\n* . * .\n. A . B\n* * * .\n1\n3 4 1\n",
            "a title": "The first cave\n" + SAMPLE,
            "a title and no case count": "The first cave\n" + LEVEL,
            "count and size on one line": "1 " + LEVEL,
            "monsters on one line": SAMPLE.replace("1\n3 4 1", "1 3 4 1"),
            "blank lines": SAMPLE.replace("\n", "\n\n"),
        }
        for name, text in forms.items():
            with self.subTest(name):
                self.assertEqual(solve(text).out, "Case 1: 2\n")
                solve(text, "--strict", code=2)

    def test_short_row_warns_with_its_line(self):
        text = (SAMPLES / "cave-as-posted.txt").read_text()
        done = solve(text)
        self.assertEqual(done.out, "Case 1: 2\n")
        self.assertRegex(done.err, r":3:\d+: warning")
        solve(text, "--strict", code=2)

    def test_a_bad_level_is_refused_at_its_place(self):
        faults = [
            (".A.B", "...B", ":3:1: .*no start"),
            (".A.B", ".A..", ":3:1: .*no exit"),
            (".A.B", ".AAB", ":4:3: .*second start"),
            (".A.B", ".A?B", r":4:3: .*\?"),
            ("3 4 1", "3 2 1", ":7:1: the monster at 3,2 is in a wall"),
            ("3 4 1", "4 4 1", ":7:1: .*monster's row"),
            ("3 4 1", "3 -4 1", ":7:3: .*monster's column"),
            ("3 4 1", "3 4 5", ":7:5: .*monster's direction"),
            ("3 4 1", "3 4", "monster's direction"),
            ("3 4\n", "1025 4\n", ":2:1: .*rows"),
            ("3 4\n", "3 99999999999999999999\n", ":2:3: .*columns"),
            ("1\n3 4 1", "100001\n3 4 1", ":6:1: .*monsters"),
        ]
        for good, bad, message in faults:
            with self.subTest(bad):
                self.assertRegex(solve(SAMPLE.replace(good, bad), code=2).err, message)

    def test_strict_keeps_to_the_bounds_of_the_contest(self):
        beyond = {
            ":1:1: .*cases": levels.caves([LEVEL] * 91),
            ":2:1: .*rows": "1\n1 2\nAB\n0\n",
            ":2:3: .*columns": f"1\n2 51\nAB{'.' * 49}\n{'.' * 51}\n0\n",
            ":6:1: .*monsters": SAMPLE.replace("1\n3 4 1\n", "51\n" + "3 4 1\n" * 51),
        }
        for message, text in beyond.items():
            with self.subTest(message):
                solve(text)
                self.assertRegex(solve(text, "--strict", code=2).err, message)

    def test_reading_goes_on_after_a_bad_level(self):
        for good, bad in ((".A.B", ".A?B"), ("3 4 1", "3 4 9"), ("3 4\n", "3 x\n")):
            broken = LEVEL.replace(good, bad)
            with self.subTest(bad):
                done = solve(levels.caves([broken, LEVEL, broken, LEVEL]), code=2)
                self.assertEqual(done.out, "Case 1: error\nCase 2: 2\nCase 3: error\nCase 4: 2\n")


class Reasons(unittest.TestCase):
    def test_an_illegal_move_is_explained(self):
        hall = "3 7\nA......\n*......\n......B\n1\n1 7 3\n"
        cases = [
            (hall, "^", 1, "leaves the map"),
            (hall, "v", 1, "walks into the wall at 2,1"),
            (hall, ">>", 2, "seen by the monster at 1,5, which started at 1,7"),
            (SAMPLE, "....", 4, "past the horizon"),
            ("1 4\nA..B\n1\n1 3 3\n", ".", 1, "seen by the monster at 1,3 before the first move"),
        ]
        for text, moves, step, reason in cases:
            with self.subTest(reason):
                (record,) = records("verify", *flags(3), f"--moves={moves}", stdin=text, code=1)
                self.assertEqual(record["step"], step)
                self.assertIn(reason, record["reason"])

    def test_a_file_of_answers_is_read_back(self):
        text = small_caves(8, 40)
        answers = solve(text).out
        self.assertIn(DEFEAT, answers)
        caves = harness.scratch_file(text)

        def verify(claimed, code):
            file = harness.scratch_file(claimed, "answers.txt")
            return engine("verify", "--game=cave", f"--answers={file}", caves, code=code)

        verify(answers, 0)
        verify(answers.replace(DEFEAT, "5", 1), 1)
        garbled = verify(answers.replace(DEFEAT, "soon", 1), 1)
        self.assertRegex(garbled.out + garbled.err, "the time.*soon")
