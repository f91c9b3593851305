"""`engine compare`."""

import unittest

from graphs import GAME, Graph
from harness import engine, records, scratch_file

EDGES = [(0, 2, 10), (0, 1, 1), (1, 2, 1)]
HONEST = Graph(3, EDGES, {2}).text()


def compare(*flags, stdin=HONEST, code=0):
    return records("compare", GAME, *flags, stdin=stdin, code=code)


class Compare(unittest.TestCase):
    def test_by_default_it_runs_all_that_the_game_supports(self):
        first, second = compare(stdin=HONEST * 2)
        runs = {run["name"]: run for run in first["runs"]}
        self.assertEqual((first["agree"], second["case"]), (True, 2))
        self.assertLessEqual({"auto", "bfs", "astar", "idastar", "beam"}, set(runs))
        self.assertFalse({"sweep", "mpi"} & set(runs))
        self.assertEqual((runs["astar"]["cost"], runs["astar"]["optimal"]), (2, True))
        self.assertEqual((runs["bfs"]["cost"], runs["bfs"]["optimal"]), (10, False))
        self.assertTrue(all(run["bytes"] > 0 and run["expanded"] > 0 for run in runs.values()))

    def test_the_table(self):
        run = engine("compare", GAME, "--strategies=dijkstra,dfs", stdin=HONEST)
        rows = [line.split() for line in run.out.splitlines()]
        self.assertEqual(rows[1], ["result", "cost", "expanded", "stored", "seconds", "MB"])
        self.assertEqual(rows[2][:5], ["dijkstra", "optimal", "2", "2", "3"])
        self.assertEqual(rows[3][:5], ["dfs", "solved", "10", "1", "3"])

    def test_each_strategy_flag_adds_to_the_list(self):
        (record,) = compare("--strategy=bfs,dfs", "--strategy", "astar")
        self.assertEqual([run["name"] for run in record["runs"]], ["bfs", "dfs", "astar"])

    def test_with_dice_each_strategy_plays_the_games_that_solve_would(self):
        board = scratch_file("2\n..\n..\n2 2\n1 1\n")
        flags = ["--game=coins", board, "--set=chance.games=3"]
        (record,) = records("compare", *flags)
        means = {run["name"]: run["mean"] for run in record["runs"]}
        self.assertEqual(list(means), ["expectimax", "exact", "random"])
        for name, mean in means.items():
            self.assertEqual(mean, records(*flags, f"--strategy={name}")[0]["mean"])

    def test_a_config_brings_its_own_limits_and_game_options(self):
        blind = scratch_file("[graph]\nheuristic = off\n", "blind.ini")
        hasty = scratch_file("[search]\nnode_limit = 1\n", "hasty.ini")
        (record,) = compare("--strategies=auto", f"--configs={blind},{hasty}", code=3)
        outcomes = [(run["strategy"], run["status"]) for run in record["runs"]]
        self.assertEqual(
            outcomes, [("astar", "solved"), ("dijkstra", "solved"), ("astar", "limit")]
        )

    def test_optimal_strategies_that_disagree_fail_loudly(self):
        for estimates, claim in [({1: 50}, "none costs less than 10"), ({0: -1}, "there is none")]:
            liar = Graph(3, EDGES, {2}, estimates=estimates).text()
            run = engine("compare", GAME, "--strategies=dijkstra,astar", stdin=liar, code=1)
            self.assertIn("DISAGREEMENT", run.out)
            self.assertIn(
                f"dijkstra found a solution of cost 2, but astar says that {claim}", run.err
            )

    def test_a_chosen_strategy_that_cannot_run_is_an_error(self):
        self.assertIn(
            "sweep needs", engine("compare", GAME, "--strategies=sweep", stdin=HONEST, code=2).err
        )
        self.assertIn(
            "astar", engine("compare", GAME, "--strategies=astra", stdin=HONEST, code=2).err
        )
        self.assertIn("absent.ini", engine("compare", GAME, "--configs=absent.ini", code=2).err)
