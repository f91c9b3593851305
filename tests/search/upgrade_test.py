"""Checkpoints and tables that another build wrote; the first release wrote those in released/."""

import shutil
import unittest

from graphs import GAME, Graph, starts_no_threads
from harness import BUILD, SOURCE, engine, records, scratch_folder

RELEASED = SOURCE / "tests/search/released"
GOAL_3X3 = "1 2 3 4 5 6 7 8 0\n"
BOARD_31 = "8 6 7 2 5 4 3 0 1\n"
BFS = ("--game=tiles", "--strategy=bfs")


def released(pattern):
    (path,) = RELEASED.glob(pattern)
    return shutil.copyfile(path, scratch_folder() / path.name)


@starts_no_threads
class Released(unittest.TestCase):
    def test_a_checkpoint_of_bfs_is_resumed_and_added_to(self):
        flag = f"--checkpoint={released('bfs-*')}"
        (record,) = records(*BFS, flag, "--node-limit=1", stdin=BOARD_31, code=3)
        self.assertEqual(record["lower_bound"], 10)
        records(*BFS, flag, "--node-limit=9000", stdin=BOARD_31, code=3)
        (record,) = records(*BFS, flag, "--node-limit=1", stdin=BOARD_31, code=3)
        self.assertGreater(record["lower_bound"], 15)
        (resumed,), (fresh,) = (records(*BFS, *more, stdin=BOARD_31) for more in ([flag], []))
        self.assertEqual((resumed["moves"], resumed["optimal"]), (fresh["moves"], True))

    def test_a_checkpoint_of_explore_is_resumed_in_any_store_and_kept(self):
        for store in ("hash", "ranked"):
            path = released("explore-*")
            flags = (f"--checkpoint={path}", f"--set=search.store={store}")
            (record,) = records("explore", "--game=tiles", *flags, stdin=GOAL_3X3)
            self.assertEqual((record["states"], path.exists()), (181440, True))

    def test_a_search_that_prints_no_moves_resumes_with_or_without_saved_ones(self):
        """The release saved no moves for a macro game. Today only the core rules go without."""
        stairs = (f"--game={BUILD}/tests/search/.libs/stairs.so", "--strategy=bfs")
        for before, after in (0, 1), (1, 0):
            folder = scratch_folder()
            saving = (f"--set=stairs.stride={before}", f"--checkpoint={folder}", "--node-limit=30")
            engine(*stairs, *saving, stdin="50", code=3)
            (path,) = folder.iterdir()
            resuming = (f"--set=stairs.stride={after}", f"--checkpoint={path}", "--node-limit=25")
            run = engine(*stairs, *resuming, stdin="50")
            self.assertEqual((run.out, "not replayed" in run.err), ("50\n", bool(after)))

    def test_a_folder_with_no_match_is_mentioned(self):
        path = released("bfs-*")
        run = engine(*BFS, f"--checkpoint={path.parent}", stdin=BOARD_31)
        self.assertIn(f"--checkpoint={path}", run.err)

    def test_another_level_is_refused_and_the_file_left_alone(self):
        path = released("bfs-*")
        before = path.read_bytes()
        run = engine(*BFS, f"--checkpoint={path}", stdin="6 4 7 8 5 0 3 2 1\n", code=2)
        self.assertIn("another level", run.err)
        self.assertEqual(path.read_bytes(), before)

    def test_a_mistyped_name_does_not_start_afresh(self):
        path = scratch_folder() / "bfs-0123456789abcdef.checkpoint"
        self.assertIn(str(path), engine(*BFS, f"--checkpoint={path}", stdin=BOARD_31, code=2).err)

    def test_a_table_is_read(self):
        path = released("*.table")
        flags = ("--game=tiles", "--format=json")
        board = "0 7 2 1\n4 3 6 5\n"
        run = engine(*flags, f"--set=search.table_cache={path.parent}", stdin=board)
        self.assertEqual((run.err, list(path.parent.iterdir())), ("", [path]))
        (bare,) = engine(*flags, "--set=search.patterns=off", stdin=board).records
        self.assertEqual(run.records[0]["cost"], bare["cost"])
        self.assertLess(run.records[0]["expanded"], bare["expanded"] / 2)


@starts_no_threads
class ChangedRules(unittest.TestCase):
    """Two paths of 20 moves side by side, with one change halfway along."""

    EDGES = tuple((at, at + 2, 1) for at in range(1, 39)) + ((0, 1, 1), (0, 2, 1))

    def resume(self, edges, goals, code):
        folder = scratch_folder()
        flags = (GAME, "--strategy=bfs", "--format=json", "--set=graph.ranking=off")
        saved = Graph(50, list(self.EDGES), {40}).text()
        engine(*flags, f"--checkpoint={folder}", "--node-limit=34", stdin=saved, code=3)
        (path,) = folder.iterdir()
        text = Graph(50, list(edges), goals).text()
        return engine(*flags, f"--checkpoint={path}", stdin=text, code=code)

    def test_a_change_within_the_saved_layers_is_refused(self):
        lost = [(20, 20, 1) if edge[0] == 20 else edge for edge in self.EDGES]
        for edges, goals in [([*self.EDGES, (20, 40, 1)], {40}), (lost, {40}), (self.EDGES, {20})]:
            self.assertIn("other rules", self.resume(edges, goals, 2).err)

    def test_a_change_beyond_them_is_searched(self):
        self.assertEqual(self.resume(self.EDGES, {38}, 0).records[0]["cost"], 19)
