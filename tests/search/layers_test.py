"""`explore`, and what it shares with bfs: threads and checkpoints."""

import itertools
import random
import signal
import subprocess
import time
import unittest

import graphs
import harness
from graphs import GAME, starts_no_threads
from harness import engine, records, scratch_file, scratch_folder, without_sanitizer

GOAL_3X3 = "1 2 3 4 5 6 7 8 0\n"
GOAL_2X5 = "1 2 3 4 5\n6 7 8 9 0\n"
GOAL_3X4 = "1 2 3 4\n5 6 7 8\n9 10 11 0\n"
BOARD_31 = "8 6 7 2 5 4 3 0 1\n"


def explore(board, *flags, code=0):
    (record,) = records("explore", "--game=tiles", *flags, stdin=board, code=code)
    return record


def timeless(record):
    return {key: value for key, value in record.items() if key != "seconds"}


class Explore(unittest.TestCase):
    def test_the_eight_puzzle_in_every_store(self):
        for store in ("auto", "hash", "ranked"):
            record = explore(GOAL_3X3, "--set", f"search.store={store}")
            self.assertEqual(
                [record[key] for key in ("states", "depth", "complete")], [181440, 31, True]
            )
            self.assertEqual(record["layers"][:5] + record["layers"][-2:], [1, 2, 4, 8, 16, 221, 2])
            self.assertEqual((record["expanded"], record["generated"]), (181440, 483840))

    @without_sanitizer
    def test_two_by_five(self):
        record = explore(GOAL_2X5)
        self.assertEqual((record["states"], record["depth"]), (1814400, 55))

    @without_sanitizer
    def test_three_by_four_which_trades_its_hash_tables_for_bits(self):
        record = explore(GOAL_3X4, "--threads=1", "--set", "search.max_depth=28")
        self.assertEqual(
            [record[key] for key in ("states", "depth", "complete")], [17683964, 28, False]
        )

    def test_random_graphs_through_their_goals_and_unpruned(self):
        cases = graphs.random_graphs(7, 40, 200)
        for size in (1, 3, 6, 8, 24):
            flags = ("--set", f"graph.state_size={size}", "--set", "search.store=hash")
            found = records("explore", GAME, *flags, stdin=graphs.file_of(cases))
            self.assertEqual([record["layers"] for record in found], [g.layers() for g in cases])

    @starts_no_threads
    def test_states_keep_their_marks_when_tables_become_bits(self):
        """With this many ranks, bits pay once some 20,000 states are seen."""
        size = 30000
        edges = [(at, to % size, 1) for at in range(size) for to in (2 * at + 1, 2 * at + 2)]
        graph = graphs.Graph(size, edges, set())
        path, layers = scratch_file(graph.text()), graph.layers()
        for state_size in (3, 6, 12):
            flags = (
                "--set",
                f"graph.state_size={state_size}",
                "--set",
                "graph.spare_ranks=5000000",
            )
            self.assertEqual(records("explore", GAME, *flags, path)[0]["layers"], layers)

    def test_the_text_and_the_depth_limit(self):
        run = engine("explore", "--game=tiles", "--set", "search.max_depth=2", stdin=GOAL_3X3)
        lines = [" ".join(line.split()) for line in run.out.splitlines()]
        self.assertEqual(
            lines, ["Case 1: 7 states up to depth 2", "depth states", "0 1", "1 2", "2 4"]
        )
        self.assertEqual(explore(GOAL_3X3, "--set", "search.max_depth=0")["layers"], [1])

    @starts_no_threads
    def test_at_a_limit_only_whole_layers_count(self):
        whole = explore(GOAL_3X4, "--set", "search.max_depth=22")["layers"]
        for limit in ("--node-limit=5000", "--memory-limit=3M"):
            record = explore(GOAL_3X4, limit, code=3)
            self.assertEqual((record["status"], record["complete"]), ("limit", False))
            self.assertGreater(record["depth"], 10)
            self.assertEqual(record["layers"], whole[: record["depth"] + 1])


def wide_graph(seed):
    """One vertex has many edges, which makes chunks small, so that threads share the layers."""
    rng, size = random.Random(seed), 4000
    edges = [(0, rng.randrange(size), 1) for _ in range(3)] + [(size - 1, 0, 1)] * 400
    edges += [(source, rng.randrange(size), 1) for source in range(1, size) for _ in range(3)]
    graph = graphs.Graph(size, edges, set())
    distance = graphs.Graph(size, [(to, source, 1) for source, to, _ in edges], {0}).left
    graph.goals = set(rng.sample([v for v in range(size) if distance[v] == 9], 5))
    return graph


class Threads(unittest.TestCase):
    def test_answers_and_statistics_do_not_depend_on_threads(self):
        graph = wide_graph(8)
        path = scratch_file(graph.text())
        stores = [("hash", 4), ("hash", 16), ("hash", 21), ("ranked", 8)]
        for (store, size), command in itertools.product(stores, ["solve", "explore"]):
            flags = ("--set", f"search.store={store}", "--set", f"graph.state_size={size}")
            found = [
                timeless(
                    records(command, GAME, "--strategy=bfs", f"--threads={n}", *flags, path)[0]
                )
                for n in (1, 2, 5)
            ]
            self.assertEqual(found, found[:1] * 3)
            if command == "solve":
                self.assertEqual(found[0]["moves"], graph.first_path())
            else:
                self.assertEqual(found[0]["layers"], graph.layers())

    def test_threads_stop_together_at_a_limit(self):
        flags = ("--game=tiles", "--strategy=bfs", "--threads=4", "--set", "search.store=hash")
        (record,) = records(*flags, "--node-limit=90000", stdin=BOARD_31, code=3)
        self.assertEqual(record["status"], "limit")
        self.assertIn(record["lower_bound"], range(20, 26))


@starts_no_threads
class Checkpoints(unittest.TestCase):
    def setUp(self):
        self.folder = scratch_folder() / "new"
        self.flag = f"--checkpoint={self.folder}"

    def stop_early(self, *flags):
        explore(GOAL_3X3, self.flag, "--node-limit=20000", *flags, code=3)
        (path,) = self.folder.iterdir()
        return path

    def test_runs_that_each_hit_the_limit_add_up_to_the_answer(self):
        for command in ("explore", "solve"):
            flags = (command, "--game=tiles", "--strategy=bfs", "--format=json")
            whole = engine(*flags, stdin=BOARD_31).records[0]
            codes = []
            for store, threads in itertools.islice(
                itertools.cycle([("hash", 1), ("ranked", 2)]), 9
            ):
                more = (self.flag, "--node-limit=70000", f"--threads={threads}")
                run = engine(
                    *flags, *more, "--set", f"search.store={store}", stdin=BOARD_31, code=None
                )
                codes.append(run.code)
                if run.code != 3:
                    break
            self.assertEqual((codes[:2], codes[-1]), ([3, 3], 0))
            self.assertEqual(timeless(run.records[0]), timeless(whole))
            self.assertEqual(list(self.folder.iterdir()), [])

    @without_sanitizer
    def test_a_killed_run_resumes(self):
        command = [harness.ENGINE, "explore", "--game=tiles", self.flag, scratch_file(GOAL_2X5)]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, env=harness.ENVIRONMENT
        ) as victim:
            while victim.poll() is None and not self.has_saved(3 << 20):
                time.sleep(0.001)
            victim.kill()
        self.assertEqual(victim.returncode, -signal.SIGKILL)
        # Only a run that resumes can finish within this limit.
        record = explore(GOAL_2X5, self.flag, "--node-limit=1750000")
        self.assertEqual((record["states"], record["depth"]), (1814400, 55))

    def has_saved(self, size):
        return any(path.stat().st_size > size for path in self.folder.glob("*.checkpoint"))

    def test_damage_is_refused_by_name(self):
        path = self.stop_early()
        sound = path.read_bytes()

        def flipped(at):
            return sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :]

        places = [0, 17, 33, 50, len(sound) // 2, len(sound) - 1]
        for damaged in [b"", sound[:20], sound[:-1], *map(flipped, places)]:
            path.write_bytes(damaged)
            run = engine("explore", "--game=tiles", self.flag, stdin=GOAL_3X3, code=2)
            self.assertIn(f"{path} is damaged", run.err)
            self.assertEqual(path.read_bytes(), damaged)

    def test_a_write_that_was_cut_short_is_no_damage(self):
        path = self.stop_early()
        path.write_bytes(path.read_bytes() + b"half a layer")
        self.assertEqual(explore(GOAL_3X3, self.flag)["states"], 181440)

    def test_it_is_tied_to_the_level_and_the_settings(self):
        path = self.stop_early()
        limit = (self.flag, "--node-limit=20000")
        explore(BOARD_31, *limit, code=3)
        explore(GOAL_3X3, *limit, "--set", "tiles.goal=blank-first", code=3)
        explore(GOAL_3X3, *limit, "--set", "search.max_depth=30", code=3)
        others = set(self.folder.iterdir()) - {path}
        self.assertEqual(len(others), 3)
        others.pop().replace(path)
        run = engine("explore", "--game=tiles", self.flag, stdin=GOAL_3X3, code=2)
        self.assertIn("another level or other settings", run.err)

    def test_a_strategy_that_saves_nothing_says_so(self):
        for strategy, warns in [("dijkstra", True), ("auto", True), ("bfs", False)]:
            flags = ("--game=tiles", f"--strategy={strategy}", self.flag)
            run = engine(*flags, stdin=BOARD_31)
            self.assertEqual("saves no checkpoint" in run.err, warns)

    def test_a_folder_that_cannot_be_made_is_named(self):
        folder = scratch_file("") / "below"
        run = engine("explore", "--game=tiles", f"--checkpoint={folder}", stdin=GOAL_3X3, code=2)
        self.assertIn(str(folder.parent), run.err)
