"""Board files: their ordinary forms, their faults, and the boards that the engine writes."""

import unittest

import harness
from boards import GAME, SAMPLE, board

CLEAN = SAMPLE.read_text()
SMALL = "3\n...\n.#.\n...\n3 3\n1 1\n"


def play(text, *flags, code=0):
    return harness.engine(GAME, "-", "--strategy=random", *flags, stdin=text, code=code)


class Forms(unittest.TestCase):
    def test_ordinary_forms_play_the_same_game(self):
        for text in (
            CLEAN.replace("\n", "\r\n"),
            CLEAN.rstrip(),
            CLEAN.replace("\n", " \n\n  "),
            CLEAN.replace(".", ". ").replace("#", "# "),
            f"My first board\n```\n{CLEAN}```\n",
            CLEAN.encode("utf-16"),
        ):
            self.assertEqual(play(text).out, play(CLEAN, "--strict").out, text)

    def test_faults_are_shown_in_place(self):
        for text, place, words in (
            ("1\n.\n1 1\n1 1\n", "1:1", "the side of the board must be from 2 to 200"),
            ("99999999999999999999\n", "1:1", "must be from 2 to 200"),
            (SMALL.replace(".#.", ".x."), "3:2", "x"),
            (SMALL.replace(".#.", ".#"), "3:3", "row"),
            (SMALL.replace("3 3", "3 4"), "5:3", "the finish's column must be from 1 to 3"),
            (SMALL.replace("1 1", "0 1"), "6:1", "the piece's row must be from 1 to 3"),
            (SMALL.replace("1 1", "2 2"), "6:1", "the piece is at 2,2, where line 3 has a block"),
            (SMALL.replace("1 1\n", ""), "5:4", "the input ends before the piece's row"),
        ):
            error = play(text, code=2).err
            self.assertIn(f":{place}: ", error)
            self.assertIn(words, error)

    def test_strict_keeps_the_contests_bounds_and_layout(self):
        self.assertIn("from 5 to 40", play(SMALL, "--strict", code=2).err)
        self.assertIn("from 5 to 40", play(board(41, (1, 41)), "--strict", code=2).err)
        self.assertIn("--strict", play(CLEAN.replace("\n1 1", " 1 1"), "--strict", code=2).err)

    def test_reading_goes_on_after_a_bad_board(self):
        run = play(SMALL + SMALL.replace(".#.", ".?.") + SMALL, "--format=json", code=2)
        self.assertEqual([case["status"] for case in run.records], ["solved", "error", "solved"])

    def test_the_bundled_levels_can_be_won(self):
        paths = sorted(SAMPLE.parent.glob("*.txt"))
        results = harness.records(GAME, "--strategy=random", *paths)
        self.assertGreater(len(results), len(paths))
        self.assertEqual({result["status"] for result in results}, {"solved"})
