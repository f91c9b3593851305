"""The conformance suite's levels and judges, on one to four ranks and over both transports."""

import random
import unittest

from harness import SANITIZER, records, scratch_file
from launch import LOOPBACK_TCP, SHARED_MEMORY, needs_mpi, on_ranks, sets

# isort: split
import conformance_test as suite
import graphs

LAYOUTS = [(1, SHARED_MEMORY)] + [
    (ranks, transport) for ranks in (2, 3, 4) for transport in (SHARED_MEMORY, LOOPBACK_TCP)
]
if SANITIZER:
    LAYOUTS = [(3, SHARED_MEMORY)]


@needs_mpi
class Ranks(unittest.TestCase):
    def test_random_graphs_agree_with_the_oracle(self):
        cases = graphs.random_graphs(1, 60, 24) + graphs.random_graphs(
            3, 10, 16, costs=[0, 0, 1, 3]
        )
        cases += [
            graphs.random_graph(random.Random(4), 1500, costs, dead_ends_known=0)
            for costs in [[1], [1, 40, 90]]
        ]
        path = scratch_file(graphs.file_of(cases))
        for number, (ranks, transport) in enumerate(LAYOUTS):
            for ties in ["first", "any"]:
                settings = [f"search.ties={ties}", f"graph.state_size={[8, 3, 20][number % 3]}"]
                found = on_ranks(
                    ranks, graphs.GAME, path, *sets(*settings), transport=transport
                ).records
                self.assertEqual(len(found), len(cases))
                for graph, record in zip(cases, found):
                    with self.subTest(
                        ranks=ranks, transport=transport, settings=settings, got=record
                    ):
                        suite.RandomGraphs.judge(self, graph, record, "mpi", settings)

    def test_a_long_search_agrees_with_the_oracle(self):
        graph = graphs.layered_graph(random.Random(5), [1, 2, 3], depth=24)
        level = scratch_file(graphs.file_of([graph]))
        for ranks, ties in (2, "search.ties=first"), (3, "search.ties=any"):
            (record,) = on_ranks(ranks, graphs.GAME, level, *sets(ties)).records
            suite.RandomGraphs.judge(self, graph, record, "mpi", [ties])
        stopped = on_ranks(3, graphs.GAME, level, "--node-limit=3001", code=3).records[0]
        self.assertEqual((stopped["limit"], stopped["expanded"]), ("nodes", 3001))

    def test_every_game_gives_the_first_path_of_one_process(self):
        for number, (name, text, option) in enumerate(suite.game_files()):
            arguments = [f"--game={name}", *sets(option, "search.ties=first")]
            truths = records(*arguments, "--strategy=dijkstra", stdin=text)
            for ranks, transport in LAYOUTS[number % 2 :: 2] or LAYOUTS:
                found = on_ranks(ranks, *arguments, stdin=text, transport=transport).records
                self.assertEqual(len(found), len(truths))
                for record, truth in zip(found, truths):
                    with self.subTest(game=name, ranks=ranks, transport=transport, got=record):
                        self.assertEqual(
                            (record["strategy"], record["status"]), ("mpi", truth["status"])
                        )
                        suite.BundledGames.judge(self, record, truth, compare_moves=True)

    def test_pattern_databases_and_dominance_spare_nodes(self):
        # A ladder of dead ends, whose first rung dominates all the others.
        rungs = range(2, 60)
        edges = [(0, 1, 99), (0, 2, 1), *((rung, rung + 1, 1) for rung in rungs)]
        ladder = graphs.Graph(61, edges, {1}, groups={rung: (0, 99) for rung in rungs})
        board = "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15\n"
        for key, arguments, text in [
            ("dominance", [graphs.GAME], graphs.file_of([ladder])),
            ("patterns", ["--game=tiles", *sets("tiles.goal=blank-first")], board),
        ]:
            on, off = (
                on_ranks(2, *arguments, *sets(f"search.{key}={use}"), stdin=text).records[0]
                for use in ("on", "off")
            )
            self.assertEqual(on["cost"], off["cost"])
            self.assertLess(on["expanded"], off["expanded"] / 1.5, key)

    def test_explore_counts_the_layers_of_one_process(self):
        boards = "1 2 3\n4 5 6\n7 8 0\n\n1 2\n3 0\n"
        for number, (ranks, transport) in enumerate(LAYOUTS):
            settings = sets(
                f"search.store={['hash', 'auto'][number % 2]}",
                f"search.max_depth={[-1, -1, 20][number % 3]}",
            )
            arguments = ["explore", "--game=tiles", *settings]
            found = on_ranks(ranks, *arguments, stdin=boards, transport=transport).records
            self.assertEqual(
                [(each["layers"], each["complete"]) for each in found],
                [(each["layers"], each["complete"]) for each in records(*arguments, stdin=boards)],
            )
