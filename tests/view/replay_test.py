"""Replays as plain frames, as pictures, and as the data of a page."""

import json
import re
import unittest
from xml.etree import ElementTree

from harness import BUILD, SAMPLES, SOURCE, engine, records, scratch_folder

GAMES = ["cave", "coins", "sokoban", "tiles", "tower"]
SVG = "{http://www.w3.org/2000/svg}"
CORRIDOR = "#####\n#@$.#\n#####\n"


def sample(game):
    return SOURCE / f"plugins/{game}/levels/sample.txt"


def replay_into(name, *arguments, **options):
    path = scratch_folder() / name
    engine("replay", "-o", path, *arguments, **options)
    return path


def films(page):
    return [
        json.loads(text)
        for text in re.findall(r'class="film">(.*?)</script>', page.read_text(), re.DOTALL)
    ]


class Frames(unittest.TestCase):
    def test_the_cave_shows_its_monster_and_what_it_sees(self):
        self.assertEqual(
            engine("replay", "--game=cave", SAMPLES / "cave.txt").out,
            "Case 1: cost 2, proved optimal\n"
            "\nStart; second 0 of 1000\n*!*!\n.A!B\n***^\n"
            "\nStep 1: > (cost 1); second 1 of 1000\n*.*!\n..A^\n***.\n"
            "\nStep 2: > (cost 2); second 2 of 1000\n*.*^\n...A\n***.\n",
        )

    def test_the_first_frame_says_what_its_letters_stand_for(self):
        level = "1 5 1\n@BCA*\nA Monster 4\nB Herb 5\nC Key Blue\n"
        out = engine("replay", "--game=tower", "-o", "-", stdin=level).out
        self.assertIn("@BCA*\nA enemy 4, B bonus 5, C blue key\n\nStep 1", out)
        self.assertEqual(out.count("enemy"), 1)

    def test_numbered_pieces_line_up(self):
        out = engine("replay", "--game=tiles", stdin="1 2 3 4\n5 6 7 8\n9 10 0 11\n").out
        self.assertIn("  1  2  3  4\n  5  6  7  8\n  9 10  . 11\n", out)

    def test_the_users_moves_are_shown_up_to_the_first_illegal_one(self):
        run = engine("replay", "--game=sokoban", "--moves=RR", stdin=CORRIDOR, code=2)
        self.assertIn("step 2 is illegal: ", run.err)
        self.assertIn("Step 1: R", run.out)
        self.assertNotIn("Step 2", run.out)
        self.assertIn(
            "stop short", engine("replay", "--game=sokoban", "--moves=", stdin=CORRIDOR).out
        )

    def test_a_level_with_no_solution_still_shows_its_start(self):
        unsolvable = engine("replay", "--game=tower", SAMPLES / "tower.txt", "--case=2").out
        self.assertRegex(unsolvable, r"^Case 2: proved unsolvable\n\nStart")
        stopped = engine(
            "replay", "--game=tiles", sample("tiles"), "--case=1", "--node-limit=5", code=3
        )
        self.assertRegex(stopped.out, r"^Case 1: no solution was found\n\nStart")

    def test_a_game_that_cannot_draw_says_so(self):
        for command in ["replay", "play"]:
            run = engine(command, f"--game={BUILD}/tests/host/.libs/maze.so", stdin="S.G\n", code=2)
            self.assertIn("lacks the drawing extension", run.err)


class Files(unittest.TestCase):
    def test_a_page_holds_the_solution_of_every_case_of_every_game(self):
        for game in GAMES:
            with self.subTest(game=game):
                found = films(replay_into("out.html", f"--game={game}", sample(game)))
                solved = records(f"--game={game}", sample(game))
                self.assertEqual(len(found), len(solved))
                for film, answer in zip(found, solved):
                    moves = "".join(frame[0] for frame in film["frames"])
                    self.assertEqual(moves, answer.get("moves", "").replace(" ", ""))
                    self.assertEqual(len(film["heat"]), film["rows"] * film["cols"])

    def test_the_heat_lies_where_the_search_went(self):
        level = "3 5 1\n.#...\n.#@.*\n.#...\n"
        heat = films(replay_into("out.html", "--game=tower", "--strategy=bfs", stdin=level))[0][
            "heat"
        ]
        self.assertEqual([heat[cell] for cell in (0, 1, 5, 6, 10, 11)], [0] * 6)
        self.assertEqual([heat[cell] for cell in (2, 7, 8, 12)], [1] * 4)

    def test_a_picture_of_every_game_is_well_formed(self):
        for game in GAMES:
            picture = ElementTree.parse(replay_into("out.svg", f"--game={game}", sample(game)))
            self.assertIn(f"{game}, ", picture.find(f"{SVG}title").text)

    def test_a_picture_has_the_trail_and_keeps_its_title_as_text(self):
        title = "</title><b>&\x01"
        level = f"{CORRIDOR}Title: {title}\n"
        picture = ElementTree.parse(replay_into("out.svg", "--game=sokoban", stdin=level))
        self.assertIn("</title><b>&\ufffd", picture.find(f"{SVG}title").text)
        self.assertEqual(
            picture.find(f"{SVG}polyline").get("points").split(), ["150,150", "250,150"]
        )

    def test_a_failure_leaves_the_old_file(self):
        path = scratch_folder() / "out.html"
        path.write_text("old")
        engine("replay", "--game=cave", "-o", path, stdin="nonsense", code=2)
        self.assertEqual(
            [(each.name, each.read_text()) for each in path.parent.iterdir()], [("out.html", "old")]
        )

    def test_bad_destinations(self):
        full = scratch_folder() / "full.html"
        full.symlink_to("/dev/full")
        for path, words in [
            ("out.png", ".html, .svg"),
            ("/no/such/out.svg", "No such file"),
            (full, "No space left"),
        ]:
            self.assertIn(
                words, engine("replay", "--game=cave", sample("cave"), "-o", path, code=2).err
            )
