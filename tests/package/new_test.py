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

    def build(self, name, *flags):
        engine("new", *flags, name, cwd=self.folder)
        done = run("make", "check", cwd=self.folder / name, env={"MAKEFLAGS": ""})
        self.assertEqual(done.err, "")
        self.assertNotIn("not covered", done.out)
        return f"--game={self.folder}/{name}/{name}.so"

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

    @without_sanitizer
    def test_the_starter_plays_replays_and_generates(self):
        game = self.build("ice")
        frames = engine("replay", game, "--case=1", self.folder / "ice/levels.txt").out
        self.assertIn("Step 2: R", frames)
        levels = engine(
            "generate", game, "--size=5x7", "--parts=3", "--count=3", "--min-cost=4"
        ).out
        for level, answer in zip(levels.split("\n\n"), records(game, stdin=levels), strict=True):
            self.assertEqual([len(row) for row in level.split()], [7] * 5)
            self.assertEqual([level.count(symbol) for symbol in "#SG"], [3, 1, 1])
            self.assertGreaterEqual(answer["cost"], 4)
        self.assertIn("the rock at 2,3", engine("analyze", game, stdin="S..\n.G#\n").out)
        self.assertIn(
            "room for 2 parts", engine("generate", game, "--size=2", "--parts=3", code=2).err
        )
        self.assertIn("no room for the goal", engine("generate", game, "--size=1", code=2).err)
        self.assertIn("a second start", engine(game, stdin="SSG\n", code=2).err)

    @without_sanitizer
    def test_terrain_is_scattered_and_is_no_part(self):
        engine("new", "ice", cwd=self.folder)
        source = self.folder / "ice/ice.c"
        source.write_text(source.read_text().replace("PZ_SYMBOL_PART", "PZ_SYMBOL_TERRAIN"))
        run("make", "check", cwd=source.parent, env={"MAKEFLAGS": ""})
        game = f"--game={source.with_suffix('.so')}"
        level = engine("generate", game, "--size=20").out
        self.assertAlmostEqual(level.count("#"), 80, delta=30)
        self.assertNotIn("the rock", engine("analyze", game, stdin=level).out)
        self.assertIn("room for 0 parts", engine("generate", game, "--parts=1", code=2).err)

    @without_sanitizer
    def test_the_declared_starter_is_short_and_finds_the_frame_stewart_numbers(self):
        game = self.build("hanoi", "--kind=declared")
        self.assertLess((self.folder / "hanoi/hanoi.c").read_text().count("\n"), 80)
        answers = records(game, stdin="\n".join("A" * discs for discs in range(1, 9)))
        self.assertEqual([each["cost"] for each in answers], [1, 3, 5, 9, 13, 17, 25, 33])
        self.assertIn("1:2: a peg is a letter", engine(game, stdin="AE", code=2).err)
        self.assertIn("at most 32 discs", engine(game, stdin="A" * 33, code=2).err)
        self.assertRegex(engine("generate", game, "--size=5").out, "^[A-D]{5}\n$")

    def test_an_unknown_kind(self):
        done = engine("new", "--kind=other", "game", cwd=self.folder, code=2)
        self.assertIn("expected callbacks, declared", done.err)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_bad_names(self):
        for name in "", "Game", "2d", "-x", "a b", "a/b", "../up", ".", "a.c", "é", "a$b", "a\nb":
            self.assertIn("cannot name a plugin", self.refusal(name))
        self.assertIn("at most 47 characters", self.refusal("a" * 48))
        self.assertIn("takes one name", self.refusal())
        self.assertIn("takes one name", self.refusal("one", "two"))

    def test_names_that_are_taken(self):
        self.assertIn("already a plugin called tiles", self.refusal("tiles"))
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
