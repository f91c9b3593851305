"""Searches long enough for supersteps: right, and the same on any number of threads."""

import random
import unittest

import conformance_test as suite
import graphs
from harness import DATA, SANITIZER, needs_data, records, scratch_file, without_sanitizer

COURSE = ("status", "cost", "moves", "optimal", "lower_bound", "expanded", "generated", "stored")
FIRST_SUPERSTEP = 8 * 1024  # nodes expanded


def sets(*settings):
    return [word for setting in settings for word in ("--set", setting)]


THREADS = (1, 3) if SANITIZER else (1, 2, 3)  # these make 1, 2 and 8 partitions
SPLIT = ("graph.ranking=off", "search.dominance=off")  # else the graph game is left whole


class SameCourse(unittest.TestCase):
    def on_any_threads(self, *arguments, code=0):
        """The record of one case."""
        (alone,), *others = (records(*arguments, f"--threads={n}", code=code) for n in THREADS)
        self.assertGreater(alone["expanded"], 1.25 * FIRST_SUPERSTEP, arguments)
        for (shared,) in others:
            for key in COURSE:
                self.assertEqual(shared.get(key), alone.get(key), (key, arguments))
        return alone

    def agrees_with_the_oracle(self, graph, runs):
        level = scratch_file(graphs.file_of([graph]))
        for strategy, *settings in runs:
            record = self.on_any_threads(
                graphs.GAME, level, f"--strategy={strategy}", *sets(*settings)
            )
            suite.RandomGraphs.judge(self, graph, record, strategy, settings)
        return level

    def test_random_graphs_agree_with_the_oracle(self):
        rng = random.Random(1)
        for costs in [[2, 3], [0, 1, 1, 1, 1, 1]][: 1 if SANITIZER else 2]:
            graph = graphs.layered_graph(rng, costs)
            runs = [
                ("astar", "search.ties=first", *SPLIT),
                ("astar", "search.ties=any", "graph.state_size=20", *SPLIT),
                ("dijkstra", "search.ties=first"),
                ("bidirectional", "search.ties=first", "graph.state_size=3"),
            ]
            level = self.agrees_with_the_oracle(graph, runs[:: 3 if SANITIZER else 1])
        for strategy in () if SANITIZER else ("astar", "bidirectional"):
            capped = sets(f"search.max_cost={graph.optimum - 1}", *SPLIT)
            record = self.on_any_threads(
                graphs.GAME, level, f"--strategy={strategy}", *capped, code=3
            )
            self.assertEqual((record["limit"], record["lower_bound"]), ("cost", graph.optimum))

    @without_sanitizer
    def test_of_two_equal_moves_any_threads_take_the_same(self):
        graph = graphs.layered_graph(random.Random(6), [1], depth=20)
        twice = graphs.Graph(graph.size, graph.edges + graph.edges[:199], graph.goals)
        self.agrees_with_the_oracle(twice, [("astar", "search.ties=any", *SPLIT)])

    @without_sanitizer
    def test_goals_that_are_listed_as_the_search_goes(self):
        graph = graphs.layered_graph(random.Random(2), [1], width=2500, depth=20, goals=14_000)
        self.agrees_with_the_oracle(graph, [("bidirectional", "search.ties=first")])

    @without_sanitizer
    def test_no_goal(self):
        graph = graphs.layered_graph(random.Random(3), [1], depth=16, goals=0)
        self.agrees_with_the_oracle(graph, [("dijkstra", *SPLIT)])

    @without_sanitizer
    def test_boards_get_the_first_path_of_idastar(self):
        for strategy, seed in ("astar", 1), ("astar", 8), ("bidirectional", 6):
            board = scratch_file(suite.shuffled_board(random.Random(seed), 3, 4, 400))
            flags = ("--game=tiles", board, *sets("search.ties=first", "tiles.heuristic=manhattan"))
            record = self.on_any_threads(*flags, f"--strategy={strategy}")
            self.assertEqual(record["moves"], records(*flags, "--strategy=idastar")[0]["moves"])

    @needs_data
    def test_sokoban_meets_the_table(self):
        table = dict(
            line.split() for line in (DATA / "microban_pushes.tsv").read_text().splitlines()
        )
        flags = ("--game=sokoban", DATA / "microban.xsb", "--case=111")
        for strategy in ["auto", "astar"][: 1 if SANITIZER else 2]:
            record = self.on_any_threads(*flags, f"--strategy={strategy}")
            self.assertEqual(record["cost"], int(table["111"]))

    def test_limits_hold_in_the_middle_of_a_superstep(self):
        board = scratch_file("15 14 8 12 10 11 9 13 2 6 5 1 3 7 4 0\n")
        flags = ("--game=tiles", board, "--threads=3")
        flags += (*sets("tiles.goal=blank-first", "tiles.heuristic=manhattan"),)
        for strategy in "astar", "dijkstra", "bidirectional":
            for limit, name in ("--node-limit=70001", "nodes"), ("--memory-limit=8M", "memory"):
                (record,) = records(*flags, f"--strategy={strategy}", limit, code=3)
                self.assertEqual(record["limit"], name)
                self.assertTrue(0 < record["lower_bound"] <= 80)
                if name == "nodes":
                    self.assertEqual(record["expanded"], 70001)


class Anytime(unittest.TestCase):
    def solve(self, *arguments, **options):
        return records(*arguments, "--strategy=anytime", "--threads=3", **options)

    def test_it_ends_with_the_proof_and_the_first_path(self):
        rng = random.Random(4)
        boards = scratch_file("\n".join(suite.shuffled_board(rng, 3, 4, 400) for _ in range(3)))
        flags = ("--game=tiles", boards, *sets("search.ties=first", "search.patterns=off"))
        for number, truth in enumerate(records(*flags, "--strategy=idastar"), 1):
            (record,) = self.solve(*flags, f"--case={number}")
            self.assertEqual((record["optimal"], record["moves"]), (True, truth["moves"]))

    @without_sanitizer
    def test_it_proves_that_there_is_no_solution(self):
        graph = graphs.layered_graph(random.Random(5), [1], depth=12, goals=0)
        graph.estimates.clear()
        (record,) = self.solve(graphs.GAME, scratch_file(graphs.file_of([graph])))
        self.assertEqual(record["status"], "unsolvable")

    def test_a_time_limit_stops_every_thread(self):
        board = "1 18 12 23 4 20 19 9 10 0 7 15 6 13 8 5 3 16 14 2 24 21 22 17 11\n"
        limit = f"--time-limit={2 if SANITIZER else 0.3}s"
        (record,) = self.solve("--game=tiles", limit, stdin=board)
        self.assertEqual((record["status"], record["optimal"]), ("solved", False))
        self.assertLess(record["lower_bound"], record["cost"])

    @needs_data
    def test_the_first_solution_stops_every_thread(self):
        for case in 2, 3, 7:
            flags = ("--game=sokoban", DATA / "xsokoban.xsb", f"--case={case}")
            (record,) = self.solve(*flags, *sets("search.stop_at=first"))
            self.assertEqual(record["status"], "solved")
