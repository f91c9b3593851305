"""The forms of a tiles file, and the place and cause of each fault."""

import unittest

from harness import engine, records

GRID = "1 2 3\n4 0 6\n7 5 8\n"
ANSWER = "Case 1: 2\nDR\n"


def solve(text, *flags, code=0):
    return engine("--game=tiles", *flags, stdin=text, code=code)


def costs(text, *flags, code=0):
    return [case.get("cost") for case in records("--game=tiles", *flags, stdin=text, code=code)]


class OrdinaryForms(unittest.TestCase):
    def test_each_form_gives_the_same_answer(self):
        forms = [
            GRID,
            "1 2 3 4 0 6 7 5 8",
            "1,2,3,4,_,6,7,5,8\n",
            "[1, 2, 3, 4, x, 6, 7, 5, 8]\n",
            "[[1,2,3],[4,0,6],[7,5,8]]\n",
            "[\n  [1, 2, 3],\n  [4, 0, 6],\n  [7, 5, 8],\n]\n",
            "01 02 03\r\n04 00 06\r\n07 05 08\r\n",
            "\n\n   1\t2\t3  \n   4\t-\t6\n   7\t5\t8\n\n\n",
            "1,2,3\n4,X,6\n7,5,8\n,,\n",
            "1;2;3\n4;0;6\n7;5;8\n;;\n",
            "01 02 03\n04 __ 06\n07 05 08\n",
            "; Board 7\n" + GRID,
            "Board 7 of my set\n" + GRID,
            "```\n" + GRID + "```\n",
        ]
        for form in forms:
            with self.subTest(form):
                self.assertEqual(solve(form).out, ANSWER)

    def test_boards_of_one_line_need_no_blank_line(self):
        text = "1 2 3 4 0 6 7 5 8\n1 2 0 3\n0 1 3 2\n[[1,2,3],[0,4,5]]\n" + GRID
        self.assertEqual(costs(text), [2, 1, 2, 2, 2])

    def test_four_small_numbers_can_start_a_grid(self):
        self.assertEqual(costs("1 0 2 3\n4 5 6 7\n", "--set=tiles.goal=blank-first"), [1])

    def test_a_single_row_is_read_with_a_warning(self):
        run = solve("1 0 2 3 4\n")
        self.assertEqual(run.out, "Case 1: 3\nRRR\n")
        self.assertIn("single row", run.err)


class Faults(unittest.TestCase):
    def test_each_fault_has_its_place_and_cause(self):
        faults = [
            ("1 2 3\n4 0 6\n7 5 5\n", "3:5", "a second tile 5; the first is on line 3"),
            ("1 2 3\n4 0 6\n7 5 _\n", "3:5", "a second blank"),
            ("1 2 3\n4 9 6\n7 5 8\n", "1:1", "no blank"),
            ("1 2 3\n4 0 6\n7 5 9\n", "3:5", "tiles up to 8, not 9"),
            ("1 2 3\n4 0 6\n7 5\n", "3:4", "ends after 2 of its 3 cells"),
            ("1 2 3\n4 0 6 9\n7 5 8\n", "2:7", "longer than the first"),
            ("1 2 3\n4 0 ?\n7 5 8\n", "2:5", "a tile"),
            ("1 2 3\n4 0 -6\n7 5 8\n", "2:5", "a tile"),
            ("1 2 3\n4 0 99999999999999999999999\n", "2:5", "a tile"),
            ("1 2 3\n\n4 0 6\n", "1:1", "the blank line 2 ends the board"),
            (GRID + GRID, "4:1", "boards need a blank line between them"),
            ("1 2 3 4 5 6 7 8 9 0\n", "1:1", "no square board"),
            ("".join(f"{tile}\n" for tile in range(9)), "9:1", "at most 8 rows"),
            (f"{list(range(9))}{list(range(9, 18))}\n", "1:26", "at most 8 cells"),
            ("0\n", "1:1", "at least one tile"),
        ]
        for text, place, cause in faults:
            with self.subTest(text):
                message = solve(text, code=2).err.splitlines()[0]
                self.assertIn(f":{place}: ", message)
                self.assertIn(cause, message)

    def test_reading_goes_on_after_a_bad_board(self):
        self.assertEqual(costs(f"{GRID}\n1 2 3\n4 4 6\n7 5 8\n\n{GRID}", code=2), [2, None, 2])
        line = "1 2 3 4 0 6 7 5 8\n"
        self.assertEqual(costs(line + "1 2 3 4 0 6 7 5\n" + line, code=2), [2, None, 2])
        self.assertEqual(costs(line + "1 2 3 4 0 6 7 5 5\n" + GRID, code=2), [2, None, 2])

    def test_strict_wants_plain_numbers_one_space_apart(self):
        self.assertEqual(solve(GRID, "--strict").out, ANSWER)
        for text, place in [("1,2\n3,0\n", "1:2"), ("1  2\n3 0\n", "1:3"), ("1 2\n03 0\n", "2:1")]:
            with self.subTest(text):
                self.assertIn(f":{place}: ", solve(text, "--strict", code=2).err)
