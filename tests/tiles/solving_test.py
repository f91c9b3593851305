"""Sliding tiles from the command line: optimal answers, parity, tables and threads."""

import itertools
import random
import unittest

from harness import (
    DATA,
    SOURCE,
    engine,
    needs_data,
    records,
    reference,
    run,
    scratch_file,
    scratch_folder,
    without_sanitizer,
)

BLANK_FIRST = "--set=tiles.goal=blank-first"
MANHATTAN = "--set=tiles.heuristic=manhattan"
HARDEST_3X3 = "8 6 7\n2 5 4\n3 0 1\n"


def neighbours(board, cols):
    blank = board.index(0)
    for letter, cell in zip("ULRD", (blank - cols, blank - 1, blank + 1, blank + cols)):
        if 0 <= cell < len(board) and (letter in "UD" or cell // cols == blank // cols):
            moved = list(board)
            moved[blank], moved[cell] = board[cell], 0
            yield letter, tuple(moved)


def distances(goal, cols):
    found, queue = {goal: 0}, [goal]
    for board in queue:
        for _, moved in neighbours(board, cols):
            if moved not in found:
                found[moved] = found[board] + 1
                queue.append(moved)
    return found


def first_path(board, cols, distance):
    if board not in distance:
        return None
    path = ""
    while distance[board]:
        letter, board = min(neighbours(board, cols), key=lambda move: distance[move[1]])
        path += letter
    return path


def scrambled(rows, cols, moves, seed, goal=None):
    """A board some moves from `goal`, or else from the blank-first one."""
    chance = random.Random(seed)
    board = before = goal or tuple(range(rows * cols))
    for _ in range(moves):
        onward = [moved for _, moved in neighbours(board, cols) if moved != before]
        before, board = board, chance.choice(onward)
    return board


def as_text(boards, cols):
    def grid(board):
        rows = (board[first : first + cols] for first in range(0, len(board), cols))
        return "".join(" ".join(map(str, row)) + "\n" for row in rows)

    return "\n".join(map(grid, boards))


def solve(text, *flags, code=0):
    return records("--game=tiles", *flags, stdin=text, code=code)


def column(cases, field):
    return [case.get(field) for case in cases]


class Answers(unittest.TestCase):
    def test_the_sample(self):
        cases = records("--game=tiles", SOURCE / "plugins/tiles/levels/sample.txt")
        self.assertEqual(column(cases, "cost"), [31, None, 7])
        self.assertEqual(cases[1]["status"], "unsolvable")

    def test_every_small_board_gets_the_first_shortest_path_or_is_unsolvable(self):
        for (rows, cols), blank_first in zip([(2, 2), (2, 3), (3, 2), (4, 1)], [1, 0, 1, 0]):
            cells = rows * cols
            distance = distances(
                tuple((cell + 1 - blank_first) % cells for cell in range(cells)), cols
            )
            boards = list(itertools.permutations(range(cells)))
            flags = ["--set=search.ties=first", *[BLANK_FIRST] * blank_first]
            with self.subTest(rows=rows, cols=cols):
                self.assertEqual(
                    column(solve(as_text(boards, cols), *flags), "moves"),
                    [first_path(board, cols, distance) for board in boards],
                )

    def test_wrong_parity_is_unsolvable_at_once_with_a_hint(self):
        board = "1 2 3 7 12 8 15 4 13 10 11 5 9 6 14 0\n"
        refused = engine("--game=tiles", "--node-limit=1", stdin=board)
        self.assertEqual(refused.out, "Case 1: unsolvable\n")
        self.assertIn("tiles.goal=blank-first", refused.err)
        (case,) = solve(board, BLANK_FIRST, "--node-limit=100", code=3)
        self.assertEqual(case["status"], "limit")

    def test_the_hint_names_only_goals_that_fit(self):
        hint = engine("--game=tiles", stdin="2 3 4\n1 6 0\n8 7 5\n").err
        self.assertRegex(hint, "with --set tiles.goal=snail\n")
        self.assertEqual(engine("--game=tiles", stdin="2\n1\n0\n").err, "")

    def test_an_illegal_move_is_explained(self):
        (case,) = records("verify", "--game=tiles", "--moves=RD", stdin="1 2 0 3\n", code=1)
        self.assertIn("bottom edge", case["reason"])

    def test_every_way_of_searching_agrees_with_the_reference(self):
        boards = [scrambled(4, 4, 36, seed) for seed in range(6)]
        text = as_text(boards, 4)
        printed = run(reference("tiles_ida"), stdin=text).out
        expected = [int(line.split()[0]) for line in printed.splitlines()]
        paths = set()
        for flags in (
            [],
            [MANHATTAN, "--threads=3"],
            ["--set=search.in_place=off", "--threads=3"],
            ["--set=search.order=heuristic", "--threads=1"],
        ):
            cases = solve(
                text, BLANK_FIRST, "--strategy=idastar", "--set=search.ties=first", *flags
            )
            self.assertEqual(column(cases, "cost"), expected, flags)
            paths.add(tuple(column(cases, "moves")))
        self.assertEqual(len(paths), 1)

    def test_tables_change_no_answer_on_any_shape(self):
        for rows, cols in [(2, 7), (5, 3), (5, 5), (8, 8)]:
            text = as_text([scrambled(rows, cols, 32, seed) for seed in range(4)], cols)
            self.assertEqual(
                column(solve(text, BLANK_FIRST), "moves"),
                column(solve(text, BLANK_FIRST, MANHATTAN), "moves"),
            )

    def test_linear_conflicts_raise_the_bound(self):
        # Two pairs are swapped in their home rows: 4 steps, and 2 more for each pair.
        flags = ["2 1 3\n5 4 6\n7 8 0\n", "--strategy=astar", "--node-limit=1"]
        (plain,), (better,) = solve(*flags, MANHATTAN, code=3), solve(*flags, code=3)
        self.assertEqual(better["lower_bound"], plain["lower_bound"] + 4)

    def test_idastar_counts_linear_conflicts_without_patterns(self):
        flags = [HARDEST_3X3, "--strategy=idastar", "--set=search.patterns=off", "--threads=1"]
        (plain,), (better,) = solve(*flags, MANHATTAN), solve(*flags)
        self.assertEqual((plain["cost"], better["cost"]), (31, 31))
        self.assertLess(better["expanded"], 0.8 * plain["expanded"])

    @without_sanitizer
    def test_tables_leave_room_for_the_search(self):
        text = as_text([scrambled(4, 4, 90, 1)], 4)
        (roomy,) = solve(text, BLANK_FIRST)
        (tight,) = solve(text, BLANK_FIRST, "--memory-limit=4M")
        self.assertEqual((tight["strategy"], tight["moves"]), ("idastar", roomy["moves"]))

    def test_an_easy_board_waits_for_no_table(self):
        folder = scratch_folder()
        solve(
            as_text([scrambled(5, 5, 12, 0)], 5), BLANK_FIRST, f"--set=search.table_cache={folder}"
        )
        self.assertEqual(list(folder.iterdir()), [])

    @without_sanitizer
    def test_the_ranking_counts_every_board(self):
        for text, states, depth in [(HARDEST_3X3, 181440, 31), ("1 2 3 4\n5 6 7 0\n", 20160, 36)]:
            (case,) = records("explore", "--game=tiles", "--set=search.store=ranked", stdin=text)
            self.assertEqual((case["states"], case["depth"]), (states, depth))

    @needs_data
    @without_sanitizer
    def test_korfs_boards_have_their_published_lengths(self):
        rows = [line.split("\t") for line in (DATA / "korf100.tsv").read_text().splitlines()[1:]]
        cases = solve("\n".join(row[2] for row in rows), BLANK_FIRST, "--memory-limit=512M")
        self.assertEqual(column(cases, "cost"), [int(row[1]) for row in rows])


def goal_flag(goal):
    return "--set=tiles.goal=" + " ".join(map(str, goal))


class Goals(unittest.TestCase):
    def test_the_snail_and_its_spellings(self):
        for goal in ["snail", "1 2 3 8 0 4 7 6 5", "123804765", "[[1,2,3],[8,_,4],[7,6,5]]"]:
            (case,) = solve("2 3 4\n1 6 0\n8 7 5\n", f"--set=tiles.goal={goal}")
            self.assertEqual(case["cost"], 7, goal)
        snails = "1 2 3 4 12 13 14 5 11 0 15 6 10 9 8 7\n[1 2 3 4; 10 11 0 5; 9 8 7 6]\n[1 2; 0 3]"
        self.assertEqual(column(solve(snails, "--set=tiles.goal=snail"), "cost"), [0, 0, 0])

    def test_a_goal_that_is_no_board_or_does_not_fit_is_refused(self):
        for goal, cause in [
            ("spiral", "blank-last, blank-first, snail"),
            ("1 2 3 4 4 0", "each tile and the blank once"),
            ("1 2 3 0", "has 4 cells, but this board is 2x3"),
            ("1 2; 3 4; 5 0", "rows of tiles.goal do not fit"),
        ]:
            done = engine(
                "--game=tiles", f"--set=tiles.goal={goal}", stdin="[1 2 3; 4 0 5]", code=2
            )
            self.assertIn(cause, done.err)

    def test_any_goal_splits_the_boards_as_breadth_first_search_does(self):
        chance = random.Random(2)
        for rows, cols in [(2, 3), (3, 2), (4, 1)]:
            goal = tuple(chance.sample(range(rows * cols), rows * cols))
            boards, distance = list(itertools.permutations(goal)), distances(goal, cols)
            self.assertEqual(
                column(solve(as_text(boards, cols), goal_flag(goal)), "cost"),
                [distance.get(board) for board in boards],
            )

    @without_sanitizer
    def test_every_bound_is_right_wherever_the_blank_belongs(self):
        chance, cache = random.Random(3), f"--set=search.table_cache={scratch_folder()}"
        for rows, cols in [(3, 3), (3, 4), (4, 4)]:
            for home in range(rows * cols):
                tiles = chance.sample(range(1, rows * cols), rows * cols - 1)
                goal = (*tiles[:home], 0, *tiles[home:])
                text = as_text([scrambled(rows, cols, 38, seed, goal) for seed in range(4)], cols)
                flags = [text, goal_flag(goal), "--set=search.ties=first", "--threads=1"]
                expected = column(solve(*flags, MANHATTAN), "moves")
                for bound in [cache, "--set=search.patterns=off"]:
                    self.assertEqual(column(solve(*flags, bound), "moves"), expected, goal)

    @without_sanitizer
    def test_the_checker_passes_a_goal_with_the_blank_off_the_diagonal(self):
        board = as_text([scrambled(3, 3, 20, 0, (5, 0, 3, 1, 8, 2, 7, 4, 6))], 3)
        done = engine("check", "--game=tiles", "--set=tiles.goal=503182746", scratch_file(board))
        self.assertIn("abstraction", done.out)


class UniformBoards(unittest.TestCase):
    def test_each_solvable_board_is_as_likely_as_any_other(self):
        flags = ["--game=tiles", "--set=tiles.shuffle=uniform", "--size=3x3", "--count=900"]
        text = engine("generate", *flags).out
        costs = column(solve(text), "cost")
        # Over all 181,440 boards the mean is 21.97, with a standard deviation of 3.4.
        self.assertAlmostEqual(sum(costs) / len(costs), 21.97, delta=0.4)
        blanks = [board.split().index("0") for board in text.split("\n\n")]
        self.assertGreater(min(blanks.count(cell) for cell in range(9)), 65)


class Cache(unittest.TestCase):
    def solve(self, folder):
        done = engine(
            "--game=tiles",
            "--strategy=idastar",
            "--threads=1",
            f"--set=search.table_cache={folder}",
            "--format=json",
            stdin=HARDEST_3X3,
        )
        self.assertEqual(done.records[0]["cost"], 31)
        return done

    def test_a_second_run_reads_the_tables_and_searches_less(self):
        folder = scratch_folder() / "made/on/demand"
        first = self.solve(folder)
        written = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
        second = self.solve(folder)
        self.assertLess(second.records[0]["expanded"], first.records[0]["expanded"])
        self.assertEqual(second.err, "")
        self.assertEqual({path: path.stat().st_mtime_ns for path in written}, written)

    def test_a_damaged_file_is_built_again(self):
        def flipped(offset):
            return lambda data: data[:offset] + bytes([data[offset] ^ 1]) + data[offset + 1 :]

        folder = scratch_folder()
        self.solve(folder)
        path = max(folder.iterdir(), key=lambda each: each.stat().st_size)
        whole = path.read_bytes()
        for damage in (flipped(8), flipped(1000), lambda data: data[:-1], lambda data: data + b"!"):
            path.write_bytes(damage(whole))
            self.assertIn(f"{path} is damaged", self.solve(folder).err)
            self.assertEqual(path.read_bytes(), whole)

    def test_a_folder_that_cannot_be_made_is_only_a_warning(self):
        self.assertIn("not kept", self.solve(scratch_file("") / "tables").err)
