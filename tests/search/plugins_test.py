"""Strategies and heuristics that are plugins: the starters, faulty ones, and their settings."""

import functools
import random
import re
import shutil
import unittest

import conformance_test
import graphs
from harness import (
    BUILD,
    SOURCE,
    engine,
    records,
    run,
    scratch_file,
    scratch_folder,
    without_sanitizer,
)

EIGHT = "8 6 7\n2 5 4\n3 0 1\n"  # costs 31
SMALL = "4 1 3\n0 2 5\n"  # costs 4, among 360 states
LEVELS = SOURCE / "plugins/psvn/levels"
DECLARED = ("--game=psvn", f"--rules={LEVELS}/eight.psvn")


def build(source):
    plugin = scratch_folder() / f"{source.stem}.so"
    run("cc", "-O1", "-shared", "-fPIC", f"-I{SOURCE}/include", "-o", plugin, source)
    return plugin


@functools.cache
def starter_source(kind):
    folder = scratch_folder()
    engine("new", f"--kind={kind}", f"my{kind}", cwd=folder)
    return folder / f"my{kind}/my{kind}.c"


@functools.cache
def starter(kind):
    source = starter_source(kind)
    run("make", "-C", source.parent)
    return source.with_suffix(".so")


@functools.cache
def edited(kind, old, new):
    text = starter_source(kind).read_text()
    assert old in text
    return build(scratch_file(text.replace(old, new), "edited.c"))


@functools.cache
def fixture(name):
    return build(SOURCE / f"tests/search/{name}.c")


def tiles(*arguments, board=EIGHT, **options):
    return engine(*arguments, "--game=tiles", "--format=json", scratch_file(board), **options)


class StrategyPlugins(unittest.TestCase):
    def test_the_starter_agrees_with_an_oracle_on_random_graphs(self):
        oracle = conformance_test.RandomGraphs()
        variants = [(starter("strategy"), (f"search.ties={ties}",)) for ties in ("first", "any")]
        oracle.check(graphs.random_graphs(11, 120, 24), lambda _: variants)
        oracle.check(graphs.random_graphs(12, 60, 16, costs=[0, 0, 1, 3]), lambda _: variants)

    def test_the_starter_is_short_and_agrees_with_auto_on_the_games(self):
        self.assertLess(len(starter_source("strategy").read_text().splitlines()), 100)
        for game, text, setting in conformance_test.game_files()[:5]:
            flags = (f"--game={game}", "--set", setting, scratch_file(text))
            ours, theirs = (
                [(each["status"], each.get("cost"), each.get("optimal")) for each in answers]
                for answers in (
                    records(*flags, f"--strategy={name}", code=None)
                    for name in (starter("strategy"), "auto")
                )
            )
            self.assertTrue(ours)
            self.assertEqual(ours, theirs, game)

    def test_options_come_from_the_config_and_a_name_from_the_plugin_path(self):
        folder = scratch_folder()
        shutil.copy(starter("strategy"), folder)
        config = f"[engine]\nplugin_path = {folder}\n[search]\nstrategy = mystrategy\n"
        (plain,) = tiles(f"--config={scratch_file(config, 'a.ini')}").records
        self.assertEqual((plain["strategy"], plain["cost"]), ("mystrategy", 31))
        self.assertTrue(plain["optimal"])

        config += "[strategy.mystrategy]\nweight = 4\n[strategy.other]\ndepth = 2\n"
        (hasty,) = tiles(f"--config={scratch_file(config, 'b.ini')}").records
        self.assertFalse(hasty["optimal"])
        self.assertLess(hasty["expanded"], plain["expanded"])

        misspelt = scratch_file(config + "[strategy]\nwieght = 2\n", "c.ini")
        self.assertRegex(tiles(f"--config={misspelt}", code=2).err, r'c\.ini:10: .*"weight"')

    def test_installed_plugins_are_listed_by_their_kind(self):
        folder = scratch_folder()
        for kind in "strategy", "heuristic":
            shutil.copy(starter(kind), folder)
        path = f"--set=engine.plugin_path={folder}"
        kinds = {row["name"]: row["kind"] for row in records("list", path)}
        self.assertEqual(
            [kinds[name] for name in ("mystrategy", "myheuristic", "strategy.mystrategy.weight")],
            ["strategy", "heuristic", "option"],
        )
        self.assertRegex(engine(path, code=2).err, "the games are cave, coins, mota, psvn")

    def test_limits_unwind_it_and_keep_its_bound(self):
        mine = f"--strategy={starter('strategy')}"
        (stopped,) = tiles(mine, "--node-limit=100", code=3).records
        self.assertEqual((stopped["limit"], stopped["expanded"]), ("nodes", 100))
        self.assertTrue(21 <= stopped["lower_bound"] < 31)
        (capped,) = tiles(mine, "--set", "search.max_cost=30", code=3).records
        self.assertEqual((capped["limit"], capped["lower_bound"]), ("cost", 31))

    def test_batches_give_the_first_path_on_any_threads_and_unwind_at_a_limit(self):
        board = conformance_test.shuffled_board(random.Random(1), 3, 4, 400)
        flags = ("--set", "search.ties=first", "--set", "tiles.heuristic=manhattan")
        (truth,) = tiles(*flags, "--strategy=astar", board=board).records
        flags += (f"--strategy={starter('strategy')}",)
        (alone,), (shared,) = (tiles(*flags, f"--threads={n}", board=board).records for n in (1, 3))
        self.assertTrue(30_000 < alone["expanded"] < 1.2 * truth["expanded"])
        self.assertEqual((shared["moves"], shared["expanded"]), (truth["moves"], alone["expanded"]))
        hard = "15 14 8 12 10 11 9 13 2 6 5 1 3 7 4 0\n"
        flags += ("--set", "tiles.goal=blank-first", "--threads=3", "--memory-limit=8M")
        self.assertEqual(tiles(*flags, board=hard, code=3).records[0]["limit"], "memory")

    def test_a_search_without_nodes(self):
        (record,) = tiles(f"--strategy={fixture('deepening')}", board=SMALL).records
        self.assertEqual((record["cost"], record["optimal"], record["stored"]), (4, True, 1))

    def test_faults_are_blamed_on_the_strategy(self):
        for fault, words in [
            ("offers_less", "strategy deepening offers moves that are not a solution"),
            ("offers_nothing", "but offers nothing"),
            ("strays", "names a node that does not exist"),
            ("overclaims", "or strategy deepening rules out any solution below 4"),
        ]:
            flags = (f"--strategy={fixture('deepening')}", "--set", f"strategy.fault={fault}")
            failed = tiles(*flags, board="1 2 3\n4 0 5\n", code=4)
            self.assertIn(words, failed.err + failed.out)

    def test_the_wrong_kind_of_plugin_and_a_taken_name_are_refused(self):
        wrong = tiles(f"--strategy={starter('heuristic')}", code=2)
        self.assertIn("is a heuristic, not a strategy", wrong.err)
        taken = edited("strategy", '"mystrategy"', '"mpi"')
        self.assertIn("built-in", tiles(f"--strategy={taken}", code=4).err)
        self.assertIn("no such file", tiles("--strategy=./absent.so", code=4).err)

    def test_compare_varies_its_options(self):
        flags = (f"--strategies=astar,{starter('strategy')}", "--vary", "strategy.weight=1,4")
        runs = tiles("compare", *flags).records[0]["runs"]
        self.assertEqual([each["optimal"] for each in runs], [True, True, True, False])


class HeuristicPlugins(unittest.TestCase):
    def test_the_starter_searches_as_the_game_s_manhattan_distance_does(self):
        for strategy in "astar", "idastar", "greedy", "bidirectional", "mpi", starter("strategy"):
            flags = [f"--strategy={strategy}", "--threads=1", "--set", "tiles.goal=snail"]
            own = ["--set", "tiles.heuristic=manhattan", "--set", "search.in_place=off"]
            board = "5 6 7\n4 0 8\n3 2 1\n"
            (theirs,) = tiles(*flags, *own, board=board).records
            loaded = f"search.heuristic={starter('heuristic')}"
            (ours,) = tiles(*flags, "--set", loaded, board=board).records
            for key in "moves", "expanded", "optimal":
                self.assertEqual(ours[key], theirs[key], strategy)

    def test_it_sees_the_variables_of_declared_rules(self):
        flags = (*DECLARED, "--case=1", "--set", "search.ties=any", LEVELS / "eight.txt")
        (blind,) = records(*flags, "--strategy=dijkstra")
        (guided,) = records(*flags, "--set", f"search.heuristic={fixture('unsolved_variables')}")
        self.assertEqual((guided["strategy"], guided["cost"]), ("astar", blind["cost"]))
        self.assertLess(guided["expanded"], blind["expanded"])

    def test_games_that_it_cannot_see_are_refused(self):
        unseen = tiles("--set", f"search.heuristic={fixture('unsolved_variables')}", code=2)
        self.assertIn("heuristic unsolved sees variables, and tiles does not", unseen.err)
        loaded = f"search.heuristic={starter('heuristic')}"
        refused = engine("--game=sokoban", "--set", loaded, stdin="#####\n#@$.#\n#####\n", code=2)
        self.assertIn("needs one goal", refused.err)
        self.assertIn("unknown heuristic", tiles("--set", "search.heuristic=absent", code=2).err)

    def test_an_overestimate_on_the_solution_is_blamed_on_it(self):
        doubled = edited("heuristic", "(pz_cost)distance", "2 * (pz_cost)distance")
        self.assertIn("myheuristic", tiles("--set", f"search.heuristic={doubled}", code=4).err)

    def test_compare_names_it(self):
        flags = ("--strategies=astar", "--vary", f"search.heuristic={starter('heuristic')}")
        (row,) = tiles("compare", *flags).records[0]["runs"]
        self.assertEqual((row["heuristic"], row["first_estimate"]), ("myheuristic", 21))


class Checking(unittest.TestCase):
    def check(self, *flags, code):
        return engine("check", "--game=tiles", *flags, scratch_file(SMALL), code=code).out

    def test_the_starters_pass(self):
        for kind in "strategy", "heuristic":
            level = f"LEVELS={scratch_file(SMALL)}"
            made = run("make", "-sC", starter(kind).parent, "check", "GAME=tiles", level)
            self.assertIn(kind, made.out)
            self.assertNotIn("no effect", made.err)

    def test_a_false_optimal_is_found(self):
        hasty = edited(
            "strategy", "pz_offer_goal(host, id);", "pz_offer_goal(host, id), pz_prove(host, key);"
        )
        flags = (f"--strategy={hasty}", "--set", "strategy.weight=4")
        self.assertRegex(self.check(*flags, code=1), r"calls \d+ optimal from this state")

    def test_a_false_unsolvable_and_a_crash_are_found(self):
        flags = (f"--strategy={fixture('deepening')}", "--set")
        self.assertIn("unsolvable, but", self.check(*flags, "strategy.fault=denies", code=1))
        self.assertIn("strategy.run", self.check(*flags, "strategy.fault=crashes", code=1))

    def test_an_overestimate_is_found(self):
        doubled = edited("heuristic", "(pz_cost)distance", "2 * (pz_cost)distance")
        report = self.check("--set", f"search.heuristic={doubled}", code=1)
        self.assertRegex(report, r"(?s)search\.heuristic's estimate.*admissible")


class CoreRulesAlone(unittest.TestCase):
    OFF = ("--set", "search.extensions=off")

    def test_solve_and_verify_are_not_misled_by_a_wrong_heuristic(self):
        graph = graphs.Graph(3, [(0, 1, 1), (1, 2, 1), (0, 2, 5)], {2}, estimates={1: -1})
        level = scratch_file(graphs.file_of([graph]))
        for flags, cost in ((), 5), (self.OFF, 2):
            self.assertEqual(records(graphs.GAME, *flags, level)[0]["cost"], cost)
            (verdict,) = records("verify", graphs.GAME, *flags, "--moves=2", level, code=None)
            self.assertEqual(verdict["optimal"], cost == 5)

    def test_it_turns_a_loaded_heuristic_off(self):
        loaded = f"search.heuristic={starter('heuristic')}"
        done = tiles(*self.OFF, "--set", loaded, board=SMALL)
        self.assertEqual(done.records[0]["strategy"], "bfs")
        self.assertIn("search.heuristic has no effect", done.err)


@without_sanitizer
class Library(unittest.TestCase):
    def test_a_program_names_both_as_settings(self):
        source = (SOURCE / "examples/embed.c").read_text()
        loading = re.search(r"pz_engine_load_game\((\w+), [^,]+, ([^)]+)\)", source)
        calls = loading[0] + "".join(
            f' && pz_engine_set({loading[1]}, "search.{kind}", "{starter(kind)}", {loading[2]})'
            for kind in ("strategy", "heuristic")
        )
        edited_source = scratch_file(source.replace(loading[0], f"({calls})"), "embed.c")
        program, folder = edited_source.with_suffix(""), BUILD / ".libs"
        flags = (f"-I{SOURCE}/include", f"-L{folder}", f"-Wl,-rpath,{folder}", "-lpuzzle-engine")
        run("cc", "-o", program, edited_source, *flags)
        self.assertEqual(run(program, "tiles", scratch_file(EIGHT)).out, "31\n")
        refused = run(program, "sokoban", scratch_file("#####\n#@$.#\n#####\n"), code=None)
        self.assertIn("myheuristic needs one goal", refused.err)
