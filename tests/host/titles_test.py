"""Titles above levels, and lines that only look like titles."""

import unittest

from harness import engine, not_about_threads, records, scratch_file
from maze import EASY, GAME

TOWER = "3 3 5\n@.*\n...\n...\n"


def outcomes(game, text, code=0):
    found = records(game, stdin=text, code=code)
    return [(record.get("title"), record.get("cost")) for record in found]


@not_about_threads
class Titles(unittest.TestCase):
    def test_each_level_may_have_one(self):
        for title in "A maze", "Sample 1", "Maze", "Склад", "Case 2: the long way":
            with self.subTest(title=title):
                text = f"{title}\n{EASY}\n{title}\n{EASY}"
                self.assertEqual(outcomes(GAME, text), [(title, 2)] * 2)

    def test_a_comment_needs_no_word_and_may_end_the_file(self):
        text = f"{EASY}\n; 2\n{EASY}\n// next\n{EASY}\n; the end\n"
        self.assertEqual(outcomes(GAME, text), [(None, 2), ("2", 2), ("next", 2)])

    def test_a_heading_or_a_comment_may_hold_cells(self):
        for title in "### The first maze", "; was ... before":
            with self.subTest(title=title):
                self.assertEqual(outcomes(GAME, f"{title}\n{EASY}")[0][1], 2)

    def test_a_title_may_start_with_a_number(self):
        self.assertEqual(outcomes("--game=tower", f"15 small towers\n{TOWER}")[0][1], 2)

    def test_the_error_below_a_title_is_the_one_reported(self):
        run = engine("--game=tower", stdin="Sample Input\n3 3 1,000\n@.*\n...\n...\n", code=2)
        self.assertRegex(run.err, r"^<stdin>:2:5: .*health")
        self.assertNotIn("Sample", run.err)

    def test_the_note_is_in_the_json_too(self):
        first, second = records(GAME, stdin=f"A maze\n{EASY}\n{EASY}")
        self.assertEqual(first["warnings"], ["<stdin>:1:1: note: taken as a title, not as data"])
        self.assertNotIn("warnings", second)


@not_about_threads
class DamagedData(unittest.TestCase):
    def assert_refused_on_line(self, game, text, line):
        self.assertRegex(
            engine(game, stdin=text, code=2).err, rf"(?m)^<stdin>:{line}:\d+: (?!note)"
        )

    def test_a_top_row_with_a_typo(self):
        for row in ".--ice.", "..ice..", "iceice.", "grass..#", "abcdefg", ";.....", "# . ice . #":
            with self.subTest(row=row):
                self.assert_refused_on_line(GAME, f"{row}\nS.....G\n", 1)

    def test_a_top_row_that_became_a_capitalised_word(self):
        for text in "Sixteen\nS.....G\n", "Gsab\nS.G\n":
            with self.subTest(text=text):
                self.assert_refused_on_line(GAME, text, 1)

    def test_a_top_row_with_a_remark(self):
        for row in "....... the top row", "Level one: ...#...", "####### the upper wall here":
            with self.subTest(row=row):
                self.assert_refused_on_line(GAME, f"{row}\nS.....G\n", 1)
                self.assert_refused_on_line(GAME, f"{EASY}\n{row}\nS.....G\n", 3)

    def test_a_board_of_digits_with_a_remark(self):
        for line in "123406758 easy", "First: 123406758", "123406758oops":
            with self.subTest(line=line):
                self.assert_refused_on_line("--game=tiles", f"{line}\n123456078\n", 1)

    def test_numbers_with_units(self):
        self.assert_refused_on_line("--game=tower", f"3rows 3cols 5\n{TOWER}", 1)

    def test_a_line_of_numbers_with_a_word_in_it(self):
        for line in "1 2 3 4 5 6 0 7 eight", "one 2 3 4 5 6 0 7 8", "1 two 3 4 5 6 0 7 8":
            with self.subTest(line=line):
                self.assert_refused_on_line("--game=tiles", f"{line}\n1 2 3 4 5 6 7 0 8\n", 1)

    def test_a_level_on_one_line_keeps_its_number(self):
        text = "3 3 5 @A* ... ... A Monstr 4\n3 3 5 @A* ... ... A Monster 4\n"
        self.assert_refused_on_line("--game=tower", text, 1)
        self.assertEqual(records("--game=tower", stdin=text, code=2)[0]["status"], "error")

    def test_a_short_line_borrows_no_number_from_the_next_level(self):
        text = "2 3\nA..\n..B\n1\n2 1\n2 3\nA..\n..B\n0\n"
        self.assert_refused_on_line("--game=cave", text, 5)
        self.assertEqual(outcomes("--game=cave", text, code=2), [(None, None), (None, 3)])

    def test_a_lone_row_borrows_no_column_from_the_next_board(self):
        board = "2\n..\n..\n2 2\n"
        file = scratch_file(f"{board}1\n{board}1 1\n")
        first, second = records("--game=coins", file, code=2)
        self.assertRegex(first["message"], ":5:1: .*not its column")
        self.assertEqual(second["status"], "solved")

    def test_words_right_below_a_level_are_no_title(self):
        self.assert_refused_on_line("--game=tower", f"{TOWER}Bonus Key Red\n{TOWER}", 5)

    def test_stray_words_take_no_case_number(self):
        board, cave = "2\n..\n..\n2 2\n1 1", "1 2\nAB\n0"
        for game, level, line in ("coins", board, 5), ("cave", cave, 3), ("tower", TOWER[:-1], 4):
            for gap in " ", "\n":
                with self.subTest(game=game, gap=gap):
                    file = scratch_file(f"{level}{gap}good luck\n{level}\n")
                    run = engine(f"--game={game}", "--format=json", file, code=2)
                    self.assertRegex(run.err, rf":{line + (gap != ' ')}:\d+: ")
                    self.assertEqual([each["case"] for each in run.records], [1, 2])
                    self.assertEqual(run.records[1]["status"], "solved")
