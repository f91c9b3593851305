"""What engine new writes, and what it refuses."""

import resource
import signal
import unittest

from harness import engine, records, run, scratch_folder, without_sanitizer


class New(unittest.TestCase):
    def setUp(self):
        self.folder = scratch_folder()

    def refusal(self, *names, **options):
        before = sorted(self.folder.rglob("*"))
        done = engine("new", "--", *names, cwd=self.folder, code=2, **options)
        self.assertEqual((done.out, sorted(self.folder.rglob("*"))), ("", before))
        return done.err

    def test_it_writes_four_files_with_the_name_filled_in(self):
        self.assertEqual(records("new", "my-game_2", cwd=self.folder), [{"folder": "my-game_2"}])
        files = {path.name: path.read_text() for path in (self.folder / "my-game_2").iterdir()}
        self.assertEqual(set(files), {"Makefile", "answers.txt", "levels.txt", "my-game_2.c"})
        self.assertIn('.name = "my-game_2"', files["my-game_2.c"])
        self.assertNotRegex("".join(files.values()), r"@\w+@")

    @without_sanitizer
    def test_a_game_builds_against_the_build_tree(self):
        engine("new", "check", cwd=self.folder)
        out = run("make", "check", cwd=self.folder / "check", env={"MAKEFLAGS": ""}).out
        self.assertIn("Case 1: right, cost 2, optimal\nCase 2: right, unsolvable\n", out)

    @without_sanitizer
    def test_the_game_builds_as_cxx_with_its_library(self):
        engine("new", "plus", cwd=self.folder)
        game = self.folder / "plus"
        source = (game / "plus.c").rename(game / "plus.cpp")
        source.write_text(source.read_text() + "int *on_the_heap = new int;\n")
        done = run("make", "check", cwd=game, env={"MAKEFLAGS": ""})
        self.assertIn("Case 1: right, cost 2, optimal\n", done.out)
        self.assertEqual(done.err, "")

    def test_bad_names(self):
        for name in "", "Game", "2d", "-x", "a b", "a/b", "../up", ".", "a.c", "é", "a$b", "a\nb":
            self.assertIn("cannot name a game", self.refusal(name))
        self.assertIn("at most 47 characters", self.refusal("a" * 48))
        self.assertIn("takes one name", self.refusal())
        self.assertIn("takes one name", self.refusal("one", "two"))

    def test_names_that_are_taken(self):
        self.assertIn("already a game called tiles", self.refusal("tiles"))
        self.assertIn("[search] is a section", self.refusal("search"))

    def test_nothing_is_overwritten(self):
        (self.folder / "empty").mkdir()
        (self.folder / "file").write_text("mine")
        (self.folder / "link").symlink_to("nowhere")
        for name in "empty", "file", "link":
            self.assertIn(f"cannot create {name}: File exists", self.refusal(name))
        self.assertEqual((self.folder / "file").read_text(), "mine")

    @without_sanitizer
    def test_a_failed_write_leaves_nothing(self):
        def allow_only_small_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

        self.assertIn("File too large", self.refusal("big", preexec_fn=allow_only_small_files))
