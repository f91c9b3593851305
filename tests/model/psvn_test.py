"""The PSVN language, as people write it."""

import csv
import itertools
import unittest

from harness import DATA, SOURCE, engine, needs_data, not_about_threads, records, scratch_file

LEVELS = SOURCE / "plugins/psvn/levels"


def psvn(rules):
    return "--game=psvn", f"--rules={scratch_file(rules, 'rules.psvn')}"


def answers(rules, starts):
    return [(case.get("cost"), case.get("moves")) for case in records(*psvn(rules), stdin=starts)]


@not_about_threads
class Language(unittest.TestCase):
    def test_the_bundled_puzzles(self):
        for name, costs in [
            ("bridge", [17]),
            ("eight", [31, 2, None]),
            ("pancakes", [8, 1, 8]),
            ("triangle", [13, None]),
        ]:
            found = records("--game=psvn", f"--rules={LEVELS}/{name}.psvn", f"{LEVELS}/{name}.txt")
            self.assertEqual([case.get("cost") for case in found], costs, name)
        found = records("--game=psvn", LEVELS / "sample.txt")
        self.assertEqual([case.get("cost") for case in found], [15, 13, None])

    def test_layout_case_and_comments_do_not_matter(self):
        rules = (
            "domain T 2 a#b B ; é\r\n2\tt T\r\nA#B x =>\r\n X a#b label Go\r\ncost 7 goal b - # end"
        )
        self.assertEqual(answers(rules, "# first\n\na#B b ; second"), [(7, "Go")])

    def test_default_labels_count_rules_of_dashes(self):
        self.assertEqual(answers("1 2N - => - 1 => 2 GOAL 2", "1"), [(1, "rule_2")])

    def test_a_token_is_a_constant_only_in_its_own_domain(self):
        rules = "3 2 9 9  - 7 - => - - 7  7 - - => 1 - -  GOAL 1 - 7"
        self.assertEqual([cost for cost, _ in answers(rules, "0 7 0\n0 6 0")], [2, None])

    def test_a_variable_twice_demands_equal_values(self):
        rules = "3 3 3 2  X X - => - - 1  GOAL - - 1"
        self.assertEqual([cost for cost, _ in answers(rules, "2 2 0\n2 1 0")], [1, None])

    def test_a_star_spares_the_test_but_not_the_store(self):
        self.assertEqual(answers("2 2 2  0 *0 => *1 0  GOAL 1 0", "0 1"), [(1, "rule_1")])
        rules = "4 3 3 3 2  *X X X - => - - - 1  GOAL - - - 1"
        self.assertEqual([cost for cost, _ in answers(rules, "0 1 1 0\n1 1 0 0")], [1, None])

    def test_a_variable_only_on_the_right_takes_one_value_in_all_its_places(self):
        rules = "3 3 3 3  0 0 0 => X X Y  GOAL {}"
        self.assertEqual(answers(rules.format("2 2 1"), "0 0 0"), [(1, "rule_1")])
        self.assertEqual(answers(rules.format("2 1 1"), "0 0 0"), [(None, None)])

    def test_a_slip_in_a_goal_is_warned_of(self):
        run = engine(*psvn("2 2 2\nGOAL 1 2"), stdin="1 0")
        self.assertRegex(run.err, r'rules.psvn:2:8: warning: "2" is no value of domain 2')
        self.assertEqual(run.out.splitlines()[0], "Case 1: 0")

    def test_a_slip_on_the_right_is_warned_of(self):
        run = engine(*psvn("DOMAIN c 2 red blue 1 c\nred => bleu GOAL blue"), stdin="red")
        self.assertRegex(run.err, r'2:8: warning: "bleu" is no value of domain c.* any value')

    def test_a_slip_on_the_left_is_warned_of_and_a_plain_variable_is_not(self):
        top = "DOMAIN c 3 red green blue 3 c c 9\nX Y - => Y X -\n"
        for rule, warning in [
            ("rde - - => blue - -", '3:1: .*"rde" is no value .* did you mean "red"'),
            ("- pink - => - red -", '3:3: .*"pink" is no value of domain c'),
            ("gren X - => X gren -", '3:1: .* did you mean "green"'),
            ("blu - 1 => - - 2\nblu - 2 => - - 1", '3:1: .* did you mean "blue"'),
            ("red - 9 => blue - 9", '3:7: .*"9" is no value of domain 9'),
            ("\N{EN DASH} - 1 => \N{EN DASH} - 2", '3:1: .* did you mean "-"'),
            ("X Y 1 => - X -", None),
            ("top top - => - - 1", None),
        ]:
            with self.subTest(rule):
                err = engine(*psvn(f"{top}{rule}\nGOAL red - -"), stdin="red red 0").err
                self.assertRegex(err, f"rules.psvn:{warning}" if warning else "^$")
                self.assertLessEqual(err.count("warning"), 1)

    def test_generate_refuses_a_size_that_it_cannot_heed(self):
        rules = psvn("1 3  0 => 1  1 => 0  GOAL 1")
        self.assertEqual(engine("generate", *rules, "--min-cost=1").out, "0\n")
        for flag in "--size=4", "--parts=2":
            self.assertIn("no size and no parts", engine("generate", *rules, flag, code=2).err)
        self.assertEqual(engine("check", *rules).out.count(": ok"), 2)

    def test_awkward_labels_stay_distinct_moves(self):
        long = "x" * 40
        rules = f"1 4  0 => 1 LABEL go(a,b)  1 => 2 LABEL {long}a  2 => 3 LABEL {long}b  GOAL 3"
        moves = f"go(a_b) {long[:20]}~1 {long[:20]}~2"
        self.assertEqual(answers(rules, "0"), [(3, moves)])
        engine("verify", *psvn(rules), f"--moves={moves}", stdin="0")

    def test_faulty_rules_are_refused_with_their_place(self):
        many = f"4 {'300 ' * 4}\n- - - - => A B C D GOAL 0 0 0 0"
        for rules, message in [
            ("2 2 2\n0 => 1 1\nGOAL 1 1", "2:3: the left side of the rule ends after 1 of its 2"),
            ("2 2 2\n0 0 0 => 1 1\nGOAL 1 1", '2:5: expected "=>" after the 2 places'),
            ("2 2 2\n0 0 => 1\nGOAL 1 1", "3:1: the right side of the rule ends after 1"),
            ("2 2 2\n0 0=> 1 1\nGOAL 1 1", '2:4: "=>" needs white space'),
            ("2 2 2\n0 0 => 1\n0 1 => 1 1 GOAL 1 1", "3:5: .*rule on line 2 runs on into this"),
            ("2 2 2\n// swap\n0 1 => 1 0 GOAL 1 1", "2:1: a comment starts with # or ;"),
            ("2 2 2\n0 1 => 1 -# set\nGOAL 1 1", "2:10: a comment starts with # or ;"),
            ("2 2 2\nGOAL 1", "2:7: the goal ends after 1 of its 2"),
            ("2 2 3\nX X => 1 1 GOAL 1 1", '2:3: "X" is no value of domain 3'),
            ("1 2\n0 => 1 COST -1 GOAL 1", "2:13: .*the cost"),
            ("1 2\n0 => 1 COST 2 LABEL a GOAL 1", "2:15: a rule may have one LABEL and then"),
            ("1 tile GOAL 1", '1:3: place 1 of 1 needs a domain, and there is none named "tile"'),
            ("1 0 GOAL 1", "1:3: place 1 of 1 needs a domain of 1 to 65536"),
            ("DOMAIN t 3 a b A 1 t GOAL a", '1:16: domain t has the value "A" twice'),
            ("/* two */ 2 2 2 GOAL 1 1", "1:1: .*the number of places"),
            ("1 2\n0 => 1", "2:7: the rules end without a GOAL"),
            (many, "2:1: there are more than 262144 rules"),
        ]:
            with self.subTest(rules):
                self.assertRegex(
                    engine(*psvn(rules), stdin="0", code=2).err, f"rules.psvn:{message}"
                )

    def test_a_bad_start_is_refused_and_the_next_is_solved(self):
        run = engine(*psvn("2 2 2N 0 - => 1 - GOAL 1 -"), stdin="0\n0 0\n0 1 1\n0 1\n", code=2)
        self.assertRegex(run.err, r"1:2: the start has 1 of its 2 values")
        self.assertRegex(run.err, r'2:3: place 2 needs a number from 1 to 2, not "0"')
        self.assertRegex(run.err, r"3:5: the start has more than its 2 values")
        self.assertIn("Case 4: 1\n", run.out)

    def test_starts_without_rules_ask_for_them(self):
        self.assertIn("--rules=FILE", engine("--game=psvn", LEVELS / "eight.txt", code=2).err)

    def test_verify_takes_the_best_reading_of_shared_labels(self):
        rules = "1 5  0 => 1 LABEL a  0 => 2 LABEL a COST 5  0 => 2 LABEL a COST 2"
        rules += "  1 => 3 LABEL b  2 => 4 LABEL b  GOAL 4"
        (verdict,) = records("verify", *psvn(rules), "--moves=a b", stdin="0")
        self.assertEqual((verdict["cost"], verdict["optimal"], verdict["state"]), (3, True, "4"))
        (verdict,) = records("verify", *psvn(rules), "--moves=a b b", stdin="0", code=1)
        self.assertEqual(verdict["step"], 3)

    @needs_data
    def test_real_files_give_their_listed_distances(self):
        with (DATA / "psvn/distances.tsv").open() as table:
            rows = list(csv.DictReader(table, delimiter="\t"))
        self.assertGreaterEqual(len(rows), 48)
        for name, group in itertools.groupby(rows, lambda row: row["file"]):
            cases = list(group)
            flags = "--game=psvn", f"--rules={DATA}/psvn/{name}"
            starts = scratch_file("".join(case["start"] + "\n" for case in cases))
            solved = records(*flags, starts)
            self.assertNotIn("warnings", solved[0], name)
            found = [case.get("cost", -1) for case in solved]
            self.assertEqual(found, [int(case["cost"]) for case in cases], name)
            engine("verify", *flags, starts, scratch_file(engine(*flags, starts).out))
