"""Every ordinary form of a Sokoban file, and the place and cause for every bad one."""

import unittest

from harness import engine, records, scratch_file

GAME = "--game=sokoban"
ROWS = ["  ####", "###  #", "#  $ #", "# #.@#", "#  * #", "######"]
LEVEL = "\n".join(ROWS) + "\n"
SMALL = "#####\n#@$.#\n#####\n"
SMALL_ANSWER = "1 push, 1 move\nR\n"


def slc(*levels, head='<?xml version="1.0" encoding="ISO-8859-1"?>\n', joint="\n"):
    lines = ["<SokobanLevels>", "<Title>Set</Title>", '<LevelCollection Copyright="Us">']
    for title, rows in levels:
        lines += [f'<Level Id="{title}" Width="1" Height="99999999999">']
        lines += [f"  <L>{row}</L>" for row in rows] + ["</Level>"]
    return head + joint.join([*lines, "</LevelCollection>", "</SokobanLevels>"])


def titles(text):
    lines = engine(GAME, stdin=text).out.splitlines()[::2]
    return [line.split('"')[1] if '"' in line else None for line in lines]


class Forms(unittest.TestCase):
    def test_every_form_gives_the_same_solution(self):
        forms = {
            "dashes": LEVEL.replace(" ", "-"),
            "underscores": LEVEL.replace(" ", "_"),
            "letters": LEVEL.translate(str.maketrans("@$*", "pbB")),
            "run lengths": "2-4#|3#2-#|#2-$-#|#-#.@#|#2-*-#|6#",
            "groups and closing bars": "2-2(2#)|\n3#2(-)#|#2-$-#|\n(#-)#.@#|#2-*-#|2(3(#))|\n",
            "indented": "".join(f"    {row}\n" for row in ROWS),
            "indented by tabs": "".join(f"\t{row}\n" for row in ROWS),
            "tabs of eight": "".join(f"      {row}\n" for row in ROWS).replace(" " * 8, "\t"),
            "double spaced": LEVEL.replace("\n", "\n\n"),
            "trailing spaces": LEVEL.replace("\n", " \t\r\n"),
            "no-break spaces": LEVEL.replace(" ", "\u00a0"),
            "comments on rows": LEVEL.replace("\n", " ; a row\n"),
            "fenced": f"## Level 1\n\n```text\n{LEVEL}```\n",
            "ruled": f"### One ###\n---------\n{LEVEL}---------\n",
            "slc": slc(("1", ROWS)),
            "slc on one line": slc(("1", ROWS), head="", joint=""),
            "slc escapes": slc(("1", [r.replace("#", "&#35;") for r in ROWS])),
            "slc cdata": slc(("1", [f"<![CDATA[{row}]]>" for row in ROWS])),
            "slc long comment": slc(("1", ROWS), head=f"<!-- {'</Level> ' * 999} -->"),
        }
        (clean,) = records(GAME, stdin=LEVEL)
        self.assertEqual(clean["cost"], 1)
        for name, text in forms.items():
            with self.subTest(name):
                self.assertEqual([r["moves"] for r in records(GAME, stdin=text)], [clean["moves"]])

    def test_a_tab_inside_a_row_warns_of_the_width_taken(self):
        run = engine(GAME, stdin="########\n#\t@$.#\n########\n")
        self.assertEqual(run.out, f"Case 1: {SMALL_ANSWER}")
        self.assertRegex(run.err, r":2:2: .*every 4 columns")

    def test_titles_are_found_before_and_after(self):
        a = SMALL
        for text in [
            f"; A set\n;\n; By us\n\n; One\n\n{a}\n; Two\n\n{a}",
            f"One\n{a}Two\n{a}",
            f"{a}; One\n\n{a}; Two\n",
            f"{a}; One\n{a}; Two\n",
            f"Title: One\n{a}\nTitle: Two\nAuthor: Us\n\n{a}",
            f"A set\n\n{a}\nTitle: One\n\n{a}\nAuthor: Us\nTitle: Two\n",
            f"1\n{a}Title: One\nAuthor: Us\n\n2\n{a}Title: Two\n",
            f"1\n{a}Title: One\nTwo\n{a}",
            f"One\nAuthor: Us\n{a}Comment:\nTry\n\n{a}\nComment-End:\n\nTwo\n{a}",
            slc(("One", a.split()), ("Two", a.split())),
        ]:
            with self.subTest(text):
                self.assertEqual(titles(text), ["One", "Two"])

    def test_sok_headers_and_stored_solutions_are_not_titles(self):
        text = (
            "::::::::::::\n:: Wall: #  # ::\n::::::::::::\nDate Created: today\n\n"
            f"Collection: Ours\n\n{SMALL}\nSolution/Moves\n2(ud)R\n\n{SMALL}\nMine\nR\n\n"
            f"Third\n\n{SMALL}\nSnapshot\n[]U*\n"
        )
        self.assertEqual(titles(text), [None, None, "Third"])

    def test_latin_1_titles_become_utf_8(self):
        for text in (f"; Caf\xe9\n{SMALL}", slc(("Caf\xe9", SMALL.split()))):
            self.assertEqual(titles(text.encode("latin-1")), ["Café"])

    def test_a_long_slc_file_is_read_whole(self):
        text = slc(*((number, SMALL.split()) for number in range(300)), joint="")
        self.assertEqual(titles(text), [str(number) for number in range(300)])


def costs(text, *flags, code=0):
    return [case.get("cost") for case in records(GAME, *flags, stdin=text, code=code)]


class Boards(unittest.TestCase):
    def test_boxes_on_goals_may_be_any_part_of_the_wall(self):
        for rows in [
            ["#######", "**@$.**", "**   **", "#######"],
            ["*****", "#***#", "#@$.#", "#####"],
            ["BBBBB", "#BBB#", "#pb.#", "#BBB#", "BBBBB"],
            ["5*", "#3*#", "#@$.#", "#3*#", "5*"],
            ["7B", "7B", "BBpb.BB", "BB3-BB", "7B", "7B"],
        ]:
            board = "\n".join(rows)
            with self.subTest(board):
                cases = records(GAME, stdin=f"One\n{board}\n\nTwo\n{board}\n")
                self.assertEqual([(c["title"], c["cost"]) for c in cases], [("One", 1), ("Two", 1)])

    def test_a_title_that_could_be_boxes_stays_a_title(self):
        self.assertEqual(titles(f"1B\n{SMALL}2B\n{SMALL}"), ["1B", "2B"])
        self.assertEqual(titles(f"*****\nOne\n*****\n{SMALL}"), ["One"])

    def test_rules_and_banners_are_no_levels(self):
        rule = "#" * 20 + "\n"
        for heading in [
            rule + "\nNAME\n",
            rule + "NAME\n" + rule + "\n",
            rule + "# NAME\n" + rule + "\n",
            "#########\n#       #\n#  NAME  #\n#########\n",
            "#-------#\n\n; NAME\n\n",
            "### NAME ###\n\n",
        ]:
            text = "".join(heading.replace("NAME", name) + SMALL + "\n" for name in ("11", "Two"))
            with self.subTest(heading):
                self.assertEqual([t.strip("# ") for t in titles(text + rule)], ["11", "Two"])

    def test_a_banner_that_could_be_a_damaged_corridor_draws_a_warning(self):
        run = engine(GAME, stdin=f"#########\n# No. 1 #\n#########\n{SMALL}")
        self.assertEqual(run.out, f'Case 1: "No. 1", {SMALL_ANSWER}')
        self.assertIn(":2:1: warning: this is read as a title in a frame", run.err)

    def test_each_line_may_hold_a_level(self):
        self.assertEqual(costs("5#|#@$.#|5#\n6#|#@$-.#|6#\n5#|#@$.#|\n5#\n"), [1, 2, 1])

    def test_a_damaged_board_is_one_case_and_the_next_keeps_its_number(self):
        for board in [
            "#####\n#@$.# start here\n#####\n\n",
            "#####\n#@$.oops\n#####\n\n",
            "#####\n#@  #\n# $.# the box\n#####\n\n",
            "#####\n#qq.#\n#####\n\n",
            "5#|#@$.x#|5#\n",
            "5#|#@$.|5#\n",
            "5#|#@$.#|5# easy\n",
            "Easy: 5#|#@$.#|5#\n",
            "#####\nhere #@$.#\n#####\n\n",
        ]:
            with self.subTest(board):
                cases = records(GAME, stdin=f"{board}5#|#@$.#|5#\n", code=2)
                self.assertEqual([case["status"] for case in cases], ["error", "solved"])
        self.assertEqual(titles(f"# $5 levels\n{SMALL}"), ["$5 levels"])

    def test_a_board_with_no_wall_is_an_error_of_its_own(self):
        text = f"{SMALL}\n-----\n-@$.-\n-----\n\n{SMALL}"
        cases = records(GAME, stdin=text, code=2)
        self.assertEqual([case["status"] for case in cases], ["solved", "error", "solved"])
        self.assertNotIn("title", cases[2])

    def test_other_walls_are_named_as_the_fault(self):
        for wall in "X%\u2588":
            done = engine(GAME, stdin=SMALL.replace("#", wall), code=2)
            self.assertIn(f":2:1: unknown character '{wall}'; a wall is #", done.err)

    def test_a_piece_out_of_reach_is_pointed_out(self):
        done = engine(GAME, stdin="######  $ .\n#@$ .#\n######\n")
        self.assertEqual(done.out, "Case 1: unsolvable\n")
        self.assertRegex(done.err, ":1:9: .*this box is out of the player's reach")
        self.assertEqual(engine(GAME, stdin="#####  *\n#@$.#\n#####\n").err, "")

    def test_comments_are_not_moves_and_notes_are_not_titles(self):
        a = SMALL
        self.assertEqual(titles(f"; L\n{a}\nSolution\nR\nOptimizer: by hand\n\n{a}"), ["L", None])
        self.assertEqual(titles(f"{a}Difficulty: 3\n\nLull\n{a}"), [None, "Lull"])
        self.assertEqual(titles(f"Set: A\n{a}\n{a}Level 2: B\n"), ["Set: A", "Level 2: B"])
        self.assertEqual(titles(f"1\n{a}Title: One\nSolution\nR\nTwo\n{a}"), ["One", "Two"])


class Circular(unittest.TestCase):
    LEVEL = "######\n#    #\n# *  #\n#@ * #\n#    #\n######\n"
    ON = "--set=sokoban.circular=on"

    def test_a_level_that_starts_solved_gets_a_hint(self):
        done = engine(GAME, stdin=self.LEVEL)
        self.assertIn("0 pushes", done.out)
        self.assertIn("sokoban.circular=on", done.err)

    def test_every_optimal_strategy_makes_it_push(self):
        for metric in ("pushes", "moves"):
            flags = [self.ON, f"--set=sokoban.metric={metric}"]
            (plain,) = costs(self.LEVEL, *flags, "--set=search.extensions=off")
            self.assertEqual(plain, 2 if metric == "pushes" else 7)
            for strategy in ("auto", "astar", "idastar", "dijkstra"):
                self.assertEqual(costs(self.LEVEL, *flags, f"--strategy={strategy}"), [plain])
        self.assertEqual(costs(SMALL + "\n####\n#@*#\n####\n", self.ON), [1, None])

    def test_verify_agrees(self):
        (case,) = records(GAME, self.ON, stdin=self.LEVEL)
        done = engine("verify", GAME, self.ON, f"--moves={case['moves']}", stdin=self.LEVEL)
        self.assertEqual(done.out, "Case 1: valid, cost 2, optimal\n")
        engine("verify", GAME, self.ON, "--moves=u", stdin=self.LEVEL, code=1)


class Solutions(unittest.TestCase):
    HALL = "########\n#@ $  .#\n########\n"

    def verdicts(self, text, code=0):
        cases = records("verify", GAME, stdin=text, code=code)
        return [(case["case"], case["valid"]) for case in cases]

    def test_an_answer_may_be_wrapped_or_have_run_lengths(self):
        levels = scratch_file(f"{self.HALL}\n{SMALL}")
        for moves in ("rR\nRR", "r3R", "r\n\n  2R\nR", "rrrr"):
            answers = f"Case 1: 3 pushes, 4 moves\n{moves}\nCase 2: {SMALL_ANSWER}"
            done = engine("verify", GAME, levels, "--answers=-", stdin=answers)
            self.assertEqual((done.out.count("right"), done.err), (2, ""))

    def test_each_stored_solution_gets_a_verdict(self):
        text = (
            f"One\n{self.HALL}Title: Hall\n\nSolution/Moves\nrR\nRR\nOptimizer: me\n\n"
            f"Snapshot\nrR*\n\nMine\nr3R\n\nTwo\n{SMALL}\nThree\n{SMALL}Solution: R\n"
        )
        self.assertEqual(self.verdicts(text), [(1, True), (1, True), (3, True)])

    def test_a_wrong_or_damaged_solution_is_invalid(self):
        for moves in ("rRR", "rRRxR", "rRRR\nlllRRx"):
            text = f"{self.HALL}\nSolution\n{moves}\n\n{SMALL}R\n"
            self.assertEqual(self.verdicts(text, code=1), [(1, False), (2, True)])

    def test_a_file_with_no_solution_is_a_mistake(self):
        self.assertIn("levels that hold solutions", engine("verify", GAME, stdin=SMALL, code=2).err)

    def test_solutions_are_added_and_all_else_is_kept(self):
        dead = "#####\n#@.$#\n#####\n"
        text = (
            f"; A set\n\nOne\n{self.HALL}Author: Us\n\nTwo\n{dead}\n{SMALL}\nTitle: 3\n\nThe end\n"
        )
        written = engine(GAME, "--with-levels", stdin=text).out
        self.assertEqual(
            written,
            text.replace("Us\n", "Us\n\nSolution\nrRRR\n") + "\nSolution\nR\n\n",
        )
        self.assertEqual(self.verdicts(written), [(1, True), (3, True)])
        self.assertEqual(engine(GAME, "--with-levels", stdin=written).out, written)

    def test_xml_becomes_text(self):
        written = engine(GAME, "--with-levels", stdin=slc(("One", SMALL.split()))).out
        self.assertEqual(written, f"{SMALL}Title: One\n\nSolution\nR\n\n")

    def test_a_level_at_a_limit_is_kept(self):
        hard = "#######\n#@    #\n# $$$ #\n#     #\n# ... #\n#######\n"
        done = engine(GAME, "--with-levels", "--node-limit=1", stdin=hard, code=3)
        self.assertEqual(done.out, hard + "\n")


class BadFiles(unittest.TestCase):
    def assert_refused(self, text, place, cause, *flags):
        with self.subTest(cause):
            self.assertRegex(engine(GAME, *flags, stdin=text, code=2).err, f":{place}: .*{cause}")

    def test_bad_levels(self):
        for text, place, cause in [
            ("#####\n# $.#\n#####", "1:1", "no player"),
            ("#####\n#@$.#\n#  @#\n#####", "3:4", "second player; the first is on line 2"),
            ("#####\n#@$.#\n# x #\n#####", "3:3", "unknown character 'x'"),
            ("#####\n#@$.#\n#box#\n#####", "3:3", "unknown character 'o'"),
            ("#####\n#pbx#\n#####", "2:4", "unknown character 'x'"),
            ("#####\n#@$.#\n# é #\n#####", "3:3", "unknown character 'é'"),
            ("######\n#@$$.#\n######", "2:4", "2 boxes but 1 goal"),
            ("######\n#@$..#\n######", "2:5", "1 box but 2 goals"),
            ("#####\n#@$.#\n## ##", "3:3", "not closed"),
            ("#####\n#@$.#\n#  ", "3:1", "not closed"),
            ("####\n#@$.\t#\n####", "2:5", "width of this tab"),
        ]:
            self.assert_refused(text, place, cause)

    def test_bad_run_lengths(self):
        for text, place, cause in [
            ("5#|#@$.#|" + "9" * 30 + "#", "1:10", "from 1 to 250"),
            ("5#|#@$.#|0#", "1:10", "from 1 to 250"),
            ("5#|#@$.#|5", "1:10", "nothing to repeat"),
            ("#250(250(250(#)))", "1:14", "at most 250 columns"),
            ("#250(250(250(#|)))", "1:14", "at most 250 rows"),
            ("##250(250(250(250())))", "1:18", "empty group"),
            ("#" + "(" * 9999 + "#", "1:10", "at most 8 deep"),
            ("5#|#2(@$.#", "1:6", "never closed"),
            ("5#|#@)$.#", "1:6", "closes no group"),
            ("50#|#@47-#|30(#48$#|)50#", "1:18", "at most 1000 boxes"),
            ("###\n" * 9999, "251:1", "at most 250 rows"),
        ]:
            self.assert_refused(text, place, cause)

    def test_bad_slc(self):
        good = slc(("1", SMALL.split()))
        entities = '<!DOCTYPE a [<!ENTITY b "bb"><!ENTITY c "&b;&b;">]>\n'
        for text, place, cause in [
            (good.replace("@", "x"), "7:7", "unknown character"),
            (good.replace(".#</L>", ".#</M>"), "7:13", "mismatched tag"),
            (good[: good.index("</Level>")], "9:1", "ends before"),
            (slc(("1", [])), "5:1", "no player"),
            (slc(("1", ["&c;"]), head=entities), "1:13", "entities"),
            ('<?xml version="1.0"?>\n<html/>', "2:1", "not an SLC"),
            ("<SokobanLevels>" + "<a>" * 9999, "1:61", "nested too deeply"),
            ("<SokobanLevels>" + "text " * 200000, "1:1", "within 512 KB"),
        ]:
            self.assert_refused(text, place, cause)

    def test_reading_goes_on_after_a_bad_level(self):
        good = SMALL.split()
        for bad in (["#####", "# $.#", "#####"], ["#####", "#@$.#"], ["#####", "#@?.#", "#####"]):
            plain = "\n\n".join("\n".join(rows) for rows in (good, bad, good))
            for text in (plain, slc(("a", good), ("b", bad), ("c", good))):
                statuses = [answer["status"] for answer in records(GAME, stdin=text, code=2)]
                self.assertEqual(statuses, ["solved", "error", "solved"], text)

    def test_strict_makes_no_repairs(self):
        self.assertEqual(engine(GAME, "--strict", stdin=SMALL).out, f"Case 1: {SMALL_ANSWER}")
        self.assert_refused("########\n#\t@$.#\n########\n", "2:2", "tab", "--strict")
        self.assert_refused(SMALL.replace("\n", "\n\n"), "1:1", "no player", "--strict")
        self.assert_refused("###\n#@#\n###\n", "1:1", "no box", "--strict")
