"""`engine compare`."""

import json
import math
import signal
import subprocess
import unittest
from xml.etree import ElementTree

from graphs import GAME, Graph
from harness import (
    ENGINE,
    ENVIRONMENT,
    SOURCE,
    engine,
    heed_signals,
    records,
    scratch_file,
    scratch_folder,
)

EDGES = [(0, 2, 10), (0, 1, 1), (1, 2, 1)]
HONEST = Graph(3, EDGES, {2}).text()
EIGHT = "8 6 7 2 5 4 3 0 1\n"
TILES = ["compare", "--game=tiles", "--threads=1"]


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
        self.assertEqual(rows[1][:6], ["result", "cost", "expanded", "stored", "seconds", "MB"])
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
        (record,) = compare(f"--configs=optimal,{blind},{hasty}", code=3)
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

    def test_rows_with_other_rules_do_not_disagree(self):
        for game, vary, level, costs in [
            ("sokoban", "sokoban.metric=pushes,moves", "######\n#@ $.#\n######\n", [1, 2]),
            ("cave", "cave.horizon=1,9", "1 3\nA.B\n0\n", [None, 2]),
        ]:
            (record,) = records("compare", f"--game={game}", f"--vary={vary}", stdin=level)
            self.assertEqual([run.get("cost") for run in record["runs"]], costs)
            self.assertTrue(record["agree"])

    def test_a_chosen_strategy_that_cannot_run_is_an_error(self):
        self.assertIn(
            "sweep needs", engine("compare", GAME, "--strategies=sweep", stdin=HONEST, code=2).err
        )
        self.assertIn(
            "astar", engine("compare", GAME, "--strategies=astra", stdin=HONEST, code=2).err
        )
        self.assertIn("absent.ini", engine("compare", GAME, "--configs=absent.ini", code=2).err)


class Rows(unittest.TestCase):
    def test_strategies_configs_and_values_are_crossed(self):
        hasty = scratch_file("[search]\nnode_limit = 1\nstrategy = dfs\n", "hasty.ini")
        flags = ["--strategies=dijkstra,astar", f"--configs=optimal,{hasty}"]
        flags += ["--vary", "search.ties=first, any", "--vary=search.store=hash,auto"]
        (record,) = compare(*flags, code=3)
        self.assertEqual(
            [(run["name"], run["strategy"], run["status"]) for run in record["runs"]],
            [
                (f"{strategy} {config} search.ties={ties} search.store={store}", strategy, status)
                for strategy in ["dijkstra", "astar"]
                for config, status in [("optimal", "solved"), (hasty, "limit")]
                for ties in ["first", "any"]
                for store in ["hash", "auto"]
            ],
        )

    def test_a_varied_value_wins_and_gives_what_solve_gives(self):
        flags = ["--strategy=wastar", "--set=search.weight=9"]
        (record,) = records(*TILES, *flags, "--vary=search.weight=1,3", stdin=EIGHT)
        for run in record["runs"]:
            weight = f"--set=search.weight={run['search.weight']}"
            (alone,) = records(*TILES[1:], *flags, weight, stdin=EIGHT)
            self.assertEqual((run["cost"], run["expanded"]), (alone["cost"], alone["expanded"]))
        self.assertLess(record["runs"][0]["cost"], record["runs"][1]["cost"])

    def test_a_value_may_be_empty(self):
        (record,) = records(*TILES, "--vary=search.heuristic=,", stdin=EIGHT)
        facts = [(run["search.heuristic"], run["heuristic"]) for run in record["runs"]]
        self.assertEqual(facts, [("", "game")])

    def test_bad_rows_are_refused(self):
        many = ",".join(map(str, range(1, 18)))
        for flags, cause in [
            (["--vary=search.weight"], "SECTION.KEY=A,B"),
            (["--vary=weight=1"], "SECTION.KEY=A,B"),
            (["--vary=search.wieght=1"], "weight"),
            (["--vary=search.weight=1,heavy"], "heavy"),
            (["--vary=search.weight=1", "--vary=search.weight=2"], "twice"),
            (["--vary=engine.game=tiles"], "cannot change"),
            (["--vary=search.table_cache=a,b"], "cannot change"),
            (["--vary=search.strategy=bfs", "--strategy=dfs"], "where strategies are listed"),
            ([f"--vary=search.weight={many}", f"--vary=engine.seed={many}"], "at most 256 rows"),
            (["--plot=picture.png"], "FILE.svg"),
        ]:
            self.assertIn(cause, engine("compare", GAME, *flags, stdin=HONEST, code=2).err)

    def test_a_value_that_changes_no_row_is_reported(self):
        (record,) = compare("--strategies=bfs,astar", "--vary=search.weight=1,2")
        self.assertIn("search.weight has no effect on any row", record["warnings"][0])
        self.assertNotIn(
            "warnings", compare("--strategies=bfs,wastar", "--vary=search.weight=1")[0]
        )

    def test_a_bad_level_keeps_its_place(self):
        found = records(*TILES, "--strategy=astar", stdin=f"{EIGHT}\n1 2\n3 3\n\n{EIGHT}", code=2)
        self.assertEqual(
            [(each["case"], "runs" in each) for each in found], [(1, 1), (2, 0), (3, 1)]
        )


class Measurements(unittest.TestCase):
    def test_each_row_and_repeat_starts_cold(self):
        cache = f"--set=search.table_cache={scratch_folder()}"
        psvn = SOURCE / "plugins/psvn/levels"
        declared = ["--game=psvn", f"--rules={psvn}/eight.psvn", f"{psvn}/eight.txt", "--threads=1"]
        for strategy, flags in [("idastar", TILES[1:]), ("astar", TILES[1:]), ("auto", declared)]:
            alone = records(*flags, f"--strategy={strategy}", stdin=EIGHT * 2)
            engine(*flags, f"--strategy={strategy}", cache, stdin=EIGHT)
            rows = [f"--strategies={strategy},{strategy}", "--repeats=3", cache]
            found = records("compare", *flags, *rows, stdin=EIGHT * 2)
            self.assertEqual(
                [[run["expanded"] for run in case["runs"]] for case in found],
                [[case["expanded"]] * 2 for case in alone],
            )
            self.assertIn("table_cache has no effect", found[0]["warnings"][0])

    def test_a_run_names_its_heuristic_and_tables(self):
        flags = ["--strategies=dijkstra,astar,idastar", "--vary=tiles.heuristic=manhattan,patterns"]
        (record,) = records(*TILES, *flags, stdin=EIGHT)
        blind, _, *guided = record["runs"]
        self.assertEqual((blind["heuristic"], "first_estimate" in blind), ("none", False))
        for plain, tabled in guided[:2], guided[2:]:
            facts = plain["heuristic"], plain["first_estimate"], plain["tables"]
            self.assertEqual(facts, ("game", 21, 0))
            self.assertTrue(21 < tabled["first_estimate"] <= 31)
            self.assertTrue(tabled["tables"] > 0 < tabled["table_bytes"] < tabled["bytes"])
            self.assertTrue(0 < tabled["build_seconds"] < tabled["seconds"])

    def test_repeats_give_the_median_and_the_spread(self):
        (run,) = compare("--strategy=bfs", "--repeats=5")[0]["runs"]
        self.assertEqual(run["repeats"], 5)
        self.assertTrue(run["min_cpu_seconds"] <= run["cpu_seconds"] <= run["max_cpu_seconds"])

    def test_the_summary_follows_from_the_runs(self):
        levels = "1 2 3 4 0 6 7 5 8\n4 1 3 7 2 6 0 5 8\n2 1 3 4 5 6 7 8 0\n" + EIGHT
        flags = [*TILES, "--strategies=bfs,greedy,astar", "--node-limit=20000"]
        cases = [case["runs"] for case in records(*flags, stdin=levels, code=3)]
        summary = records(*flags, "--summary", stdin=levels, code=3)
        self.assertEqual(
            [(row["solved"], row["common"]) for row in summary], [(3, 3), (4, 3), (4, 3)]
        )
        for index, row in enumerate(summary):
            nodes = [runs[index]["expanded"] for runs in cases[:3]]
            mean = math.prod(max(1, count) for count in nodes) ** (1 / 3)
            self.assertEqual(
                (row["expanded"], row["expanded_geomean"]), (sum(nodes), round(mean, 1))
            )
            self.assertEqual(row["bytes"], max(runs[index]["bytes"] for runs in cases))
        ratios = [runs[1]["cost"] / runs[2]["cost"] for runs in cases if "cost" in runs[1]]
        self.assertGreater(max(ratios), 1)
        expected = [1, round(math.prod(ratios) ** (1 / 3), 4), 1]
        self.assertEqual([row["cost_ratio"] for row in summary], expected)
        self.assertIn("Summary of 4 levels", engine(*flags, stdin=levels, code=3).out)

    def test_the_plot_shows_every_row_and_level(self):
        picture = scratch_file("old", "plot.svg")
        config = scratch_file("[search]\nnode_limit = 1\n", "<b>&\x01.ini")
        flags = [f"--configs=optimal,{config}", "--strategy=astar", f"--plot={picture}"]
        engine(*TILES, *flags, stdin="1 2 3 4 5 6 7 0 8\n" + EIGHT * 2, code=3)
        root = ElementTree.parse(picture).getroot()
        names = [text.text for text in root.findall("{*}text")]
        self.assertEqual(names, ["astar optimal", f"astar {config}".replace("\x01", "\ufffd")])
        cactus, scatter = root.findall("{*}g")
        steps = [line.get("d").count("V") for line in cactus.findall("{*}path[@stroke-dasharray]")]
        self.assertEqual(steps, [3, 1])
        points = scatter.findall("{*}path[{*}title]")
        unsolved = [" 12.0m" in point.get("d") for point in points]
        self.assertEqual(unsolved, [False, True, True])

    def test_a_failed_comparison_leaves_the_old_plot(self):
        picture = scratch_file("old", "plot.svg")
        engine(*TILES, "--strategy=astar", f"--plot={picture}", stdin=EIGHT + "\n1 1\n", code=2)
        self.assertEqual(picture.read_text(), "old")


class Stopping(unittest.TestCase):
    def test_ctrl_c_prints_the_runs_so_far(self):
        levels = scratch_file(EIGHT + "0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1\n")
        command = [ENGINE, *TILES, "--strategies=greedy,bfs", "--format=json", levels]
        command += ["--time-limit=100s"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, env=ENVIRONMENT, preexec_fn=heed_signals
        ) as process:
            lines = [process.stdout.readline()]
            process.send_signal(signal.SIGINT)
            lines += process.stdout
        self.assertEqual(process.returncode, -signal.SIGINT)
        ends = [[run.get("limit") for run in json.loads(line)["runs"]] for line in lines]
        self.assertEqual(ends, [[None, None], [None, "interrupt"]])
