"""The replay page, in a real browser."""

import html
import json
import os
import re
import shutil
import unittest

from harness import BUILD, SOURCE, engine, run, scratch_folder, without_sanitizer

TITLE = "</script><b>"
LEVELS = f"######\n#    #\n#+$  #\n######\nTitle: {TITLE}\n\n#####\n#.$@#\n#####\nTitle: Second\n"
BROWSER = shutil.which("chromium")
BROWSER_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--allow-file-access-from-files",
    "--force-prefers-reduced-motion",
    "--virtual-time-budget=10000",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


def document_of(page, *flags):
    profile = f"--user-data-dir={page.parent}/profile"
    return run(BROWSER, *BROWSER_FLAGS, *flags, profile, "--dump-dom", page.as_uri()).out


def drive(width, *flags):
    folder = scratch_folder()
    engine("replay", "--game=sokoban", "-o", folder / "out.html", stdin=LEVELS)
    script = (SOURCE / "tests/view/drive_page.js").read_text()
    outer = folder / "outer.html"
    outer.write_text(
        f'<pre></pre><iframe src="out.html" width="{width}" height="700"></iframe>'
        f"<script>{script}</script>"
    )
    document = document_of(outer, *flags)
    return json.loads(html.unescape(re.search("<pre>(.*)</pre>", document)[1]))


def brightness(colour):
    return sum(map(int, re.findall(r"\d+", colour))) / 3


@without_sanitizer
@unittest.skipUnless(BROWSER, "chromium is not installed")
class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.desk = drive(1100)
        cls.phone = drive(340, "--blink-settings=preferredColorScheme=0")

    def test_a_title_stays_text(self):
        self.assertEqual((self.desk["title"], self.desk["boldElements"]), (TITLE, 0))
        self.assertEqual(self.desk["cases"], [f"Case 1: {TITLE}", "Case 2: Second"])

    def test_buttons_keys_and_the_slider_move_the_pieces(self):
        self.assertEqual(self.desk["steps"], [0, 1, 2, 1, 5, 3, 0])
        self.assertEqual(
            self.desk["heroes"], [[2, 1], [1, 1], [1, 2], [1, 1], [2, 2], [1, 3], [2, 1]]
        )
        self.assertEqual(self.desk["boxesAtEnd"], [[2, 1]])

    def test_it_plays_and_pauses(self):
        self.assertEqual((self.desk["played"], self.desk["paused"]), (2, 2))

    def test_the_heat_map_and_the_figures(self):
        self.assertEqual(self.desk["heat"], [False, True])
        self.assertIn("Size4 × 6Cost1Steps5", self.desk["figures"])

    def test_the_case_picker(self):
        self.assertEqual(self.desk["second"], ["Second", "1", [[1, 3]]])

    def test_a_page_and_a_picture_tint_the_same_ground(self):
        game, folder = f"--game={BUILD}/tests/view/.libs/drawn_maze.so", scratch_folder()
        for name in ["out.html", "out.svg"]:
            engine("replay", game, "-o", folder / name, stdin="S.\n~G\n")
        for text in [document_of(folder / "out.html"), (folder / "out.svg").read_text()]:
            found = re.findall(r'<path class="terrain (\w+)" d="M(\d+)[ ,](\d+)h100v', text)
            self.assertEqual(found, [("tint4", "0", "100")])

    def test_it_needs_no_other_file(self):
        self.assertEqual(self.desk["requests"], 0)

    def test_it_fits_a_phone_and_follows_the_colour_scheme(self):
        self.assertFalse(self.phone["overflows"])
        self.assertGreater(brightness(self.desk["background"]), 200)
        self.assertLess(brightness(self.phone["background"]), 50)
