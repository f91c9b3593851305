"""Config files: their layers, their forms and their mistakes."""

import re
import unittest

from harness import SOURCE, engine, records, scratch_file, scratch_folder
from maze import EASY, ENDLESS, GAME, PLUGIN, solve, solve_json


def config(text):
    return f"--config={scratch_file(text, 'a.ini')}"


def strategy(*arguments, **options):
    return solve_json(EASY, *arguments, **options)[0]["strategy"]


def user_config(text):
    folder = scratch_folder()
    (folder / "puzzle-engine").mkdir()
    (folder / "puzzle-engine/config.ini").write_text(text)
    return {"XDG_CONFIG_HOME": str(folder)}


class Layers(unittest.TestCase):
    def test_later_wins(self):
        user = user_config("[search]\nstrategy = dijkstra\n")
        file = config("[search]\nstrategy = dfs\n")
        self.assertEqual(strategy(env=user), "dijkstra")
        self.assertEqual(strategy(file, env=user), "dfs")
        self.assertEqual(strategy("--strategy=bfs", file, env=user), "bfs")
        self.assertEqual(strategy("--strategy=bfs", "--set", "search.strategy=dfs"), "dfs")

    def test_a_section_for_one_game_wins_within_its_file_only(self):
        file = config(
            "[search.maze]\nstrategy=dfs\n[search]\nstrategy=dijkstra\n[search.cave]\nstrategy=sweep"
        )
        self.assertEqual(strategy(file), "dfs")
        self.assertEqual(strategy(file, "--strategy=bfs"), "bfs")
        self.assertEqual(strategy(file, config("[search]\nstrategy=bfs")), "bfs")

    def test_a_file_can_name_the_game_and_set_its_options(self):
        file = config("[engine]\ngame = cave\n[cave]\nhorizon = 1\n")
        found = records(file, SOURCE / "tests/samples/cave.txt")
        self.assertEqual(found[0]["status"], "unsolvable")

    def test_nothing_is_read_from_the_working_directory(self):
        folder = scratch_folder()
        for name in ["default.ini", "config.ini", "config/default.ini", "puzzle-engine/config.ini"]:
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text("nonsense\n")
        self.assertEqual(strategy(cwd=folder, env={"XDG_CONFIG_HOME": "."}), "bfs")

    def test_presets_are_found_by_name(self):
        for preset in ["optimal", "quick", "low-memory"]:
            self.assertEqual(
                records("--game=tiles", f"--config={preset}", stdin="1 2\n0 3\n")[0]["cost"], 1
            )

    def test_the_users_file_may_speak_of_games_that_are_not_installed(self):
        self.assertEqual(strategy(env=user_config("[rush-hour]\ncars = 3\n")), "bfs")
        self.assertIn('"search"?', solve(EASY, env=user_config("[serach]\nties=any"), code=2).err)

    def test_default_ini_shows_every_option_with_its_default(self):
        shown, section = {}, None
        for line in (SOURCE / "config/default.ini").read_text().split("\n"):
            if found := re.fullmatch(r"\[(\w+)\]", line):
                section = found[1]
            elif found := re.fullmatch(r";(\w+) = ?(.*)", line):
                shown[f"{section}.{found[1]}"] = found[2]
        self.assertEqual(
            shown, {each["name"]: each["default"] for each in records("list", "options")}
        )


class Effect(unittest.TestCase):
    def test_a_setting_with_no_effect_is_named_with_what_ignores_it(self):
        for arguments, words in [
            (["--set=search.weight=3", "--strategy=bfs"], "search.weight has no effect with bfs"),
            (["--set=search.max_depth=3"], "search.max_depth has no effect with solve"),
            (["--set=chance.games=3"], "chance.games has no effect with a game without dice"),
            (["--seed=3"], "engine.seed has no effect with a game without dice"),
            (["--set=cave.horizon=3"], "cave.horizon has no effect with maze"),
        ]:
            with self.subTest(arguments=arguments):
                run = solve(EASY, *arguments, "--format=json")
                self.assertEqual(run.err, f"engine: warning: {words}\n")
                self.assertEqual(run.records[0]["warnings"], [run.err.strip()])

    def test_other_commands_name_theirs(self):
        explored = engine("explore", "--game=tiles", "--strategy=astar", stdin="1 2 3 0")
        self.assertIn("search.strategy has no effect with explore", explored.err)
        (made,) = records("generate", "--game=cave", "--set=chance.games=3")
        self.assertIn("chance.games has no effect", made["warnings"][0])

    def test_the_judge_does_not_search(self):
        run = engine("judge", "--game=coins", "--strategy=exact", "--", "true", code=1)
        self.assertIn("search.strategy has no effect with judge", run.err)

    def test_one_that_has_an_effect_or_stands_in_the_users_file_is_not(self):
        self.assertEqual(solve(EASY, "--set=search.ties=first", "--strategy=bfs").err, "")
        self.assertEqual(solve(EASY, env=user_config("[search]\nmax_depth=3")).err, "")

    def test_strict_keeps_the_contests_rules_unless_this_run_says_otherwise(self):
        corridor, env = "1\n2 5\nA...B\n.....\n0\n", user_config("[cave]\nhorizon=3")
        self.assertEqual(records("--game=cave", stdin=corridor, env=env)[0]["status"], "unsolvable")
        strict = records("--game=cave", "--strict", stdin=corridor, env=env)[0]
        self.assertEqual(strict["cost"], 4)
        self.assertIn("cave.horizon has no effect", strict["warnings"][0])
        told = records("--game=cave", "--strict", "--set=cave.horizon=3", stdin=corridor, env=env)
        self.assertEqual(told[0]["status"], "unsolvable")

    def test_a_point_that_may_mark_thousands_is_refused(self):
        for setting in (
            "node_limit=3.000",
            "node_limit=1.500k",
            "memory_limit=1.024M",
            "time_limit=2.500ms",
        ):
            self.assertIn("thousands", solve(EASY, f"--set=search.{setting}", code=2).err)
        for setting in "node_limit=1.5k", "node_limit=0.125k", "time_limit=2.500":
            solve(EASY, f"--set=search.{setting}")

    def test_flags_win_over_the_configs_that_compare_runs(self):
        config = scratch_file("[search]\nnode_limit = 1000", "ample.ini")
        arguments = ["compare", GAME, f"--configs={config}"]
        self.assertEqual(records(*arguments, stdin="S....G")[0]["runs"][0]["status"], "solved")
        limited = records(*arguments, "--node-limit=1", stdin="S....G", code=None)
        self.assertEqual(limited[0]["runs"][0]["status"], "limit")

    def test_compare_refuses_a_config_for_another_game(self):
        for game in "cave", "nosuch":
            config = scratch_file(f"[engine]\ngame = {game}", "other.ini")
            refusal = engine("compare", GAME, f"--configs={config}", stdin=EASY, code=2)
            self.assertIn("other.ini:2: the game is maze", refusal.err)


class Forms(unittest.TestCase):
    def test_ordinary_forms_mean_the_same(self):
        plain = "[search]\nties = any\nstrategy = dfs\n"
        for text in [
            "[search]\n  ties = any\n  strategy = dfs\n",
            "\t[ Search ]\nTIES: ANY\n\tStrategy=DFS",
            f"; {'a=b ' * 100}\n[search] # {'x' * 300}\n# c\nstrategy = dfs ; {'k = v ' * 60}\n",
            "[search]\nstrategy = \"dfs\" # c\nties = 'any'\n",
            "[search]\nstrategy\u00a0=\u00a0dfs\t \n\x1a",
            f"```ini\n{plain}```\n",
            "\ufeff" + plain.replace("\n", "\r\n"),
            plain.replace("\n", "\r"),
            plain.encode("utf-16"),
        ]:
            with self.subTest(text=text):
                self.assertEqual(strategy(config(text)), "dfs")

    def test_a_long_or_quoted_value_is_kept_whole(self):
        folders = "/x ; # y:" * 50 + str(PLUGIN.parent)
        file = config(f'[engine]\ngame = maze\nplugin_path = "{folders}"\n')
        self.assertIn("Case 1: 2", engine(file, stdin=EASY).out)

    def test_switches(self):
        for word, on in [("yes", 1), ("ON", 1), ("true", 1), ("no", 0), ("Off", 0), ("false", 0)]:
            self.assertEqual("expanded" in solve(EASY, config(f"[engine]\nstats={word}")).err, on)

    def test_sizes_are_powers_of_two(self):
        for limit, tables, status in [
            ("2M", "1MiB", 0),
            ("2 mb", "2048k", 3),
            ("0.001GiB", "2M", 3),
        ]:
            solve(EASY, f"--memory-limit={limit}", "--set", f"maze.tables={tables}", code=status)

    def test_counts_take_a_suffix_or_an_exponent(self):
        for count in ["2000", "2k", "2e3"]:
            expanded = solve_json(ENDLESS, f"--node-limit={count}", code=3)[0]["expanded"]
            self.assertTrue(1000 < expanded <= 2000, expanded)

    def test_a_repeated_key_warns_with_both_lines(self):
        run = solve(EASY, "--format=json", config("[search]\nstrategy=bfs\n\nSTRATEGY=dfs\n"))
        self.assertRegex(run.err, r'a.ini:4: warning: "strategy" was already set on line 2')
        self.assertEqual(run.records[0]["strategy"], "dfs")


class Mistakes(unittest.TestCase):
    def test_each_is_named_with_its_line(self):
        for text, words in [
            (
                "[search]\n\nstratgy = bfs",
                ':3: unknown key "stratgy" in [search]; did you mean "strategy"?',
            ),
            (f"; {'x' * 500}\n[search]\nties = frist", ':3: bad value "frist" for ties'),
            ("[search]\nties = frist\nties = any", 'did you mean "first"?'),
            ("[search]\nstrategy = astr", ':2: unknown strategy "astr"'),
            ("[serach]\nties = any", ':2: unknown section [serach]; did you mean "search"?'),
            ("[search.towr]\nties = any", 'did you mean "tower"?'),
            ("[search.tower]\ntie = any", 'did you mean "ties"?'),
            ("[cave]\nhorizn = 5", 'did you mean "horizon"?'),
            ("[maze]\npause = soon", ':2: bad value "soon" for pause: expected a time'),
            ("[engine]\nweight = 2", "it belongs in [search]"),
            ("strategy = bfs", ':1: key "strategy" stands before any section'),
            ("[search]\nmemory_limit = -1", "expected a size"),
            ("[search]\nmemory_limit = 1e30", "expected a size"),
            ("[search]\ntime_limit = nan", "expected a time"),
            ("[search]\nnode_limit = 1.5", "expected a whole number"),
            ("[search]\nnode_limit = 99999999999999999999", "expected a whole number"),
            ("[search]\nbfs", ":2:1: expected KEY = VALUE"),
            ("[search\nties = any", ":1:8: expected ']'"),
            ("[search] strategy = dfs", ":1:10: a section's name stands alone"),
            ('[search]\nstrategy = "dfs', ":2:12: this quote is never closed"),
            (f"[search]\n{'k' * 300} = 1", ":2:1: this name is too long"),
            (b"\x00\x01\x02", "binary"),
        ]:
            with self.subTest(text=text):
                run = engine(GAME, config(text), stdin=EASY, code=2)
                self.assertIn("a.ini:", run.err)
                self.assertIn(words, run.err)
                self.assertEqual(run.out, "")

    def test_an_unknown_preset_lists_the_presets(self):
        self.assertIn("low-memory, optimal, quick", solve(EASY, "--config=fast", code=2).err)

    def test_a_missing_file_or_a_folder(self):
        self.assertIn("No such file", solve(EASY, "--config=none.ini", code=2).err)
        self.assertIn("is a directory", solve(EASY, f"--config={scratch_folder()}", code=2).err)
