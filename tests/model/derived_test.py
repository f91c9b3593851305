"""What is derived from puzzles of some size, in disguise, and how the program behaves round it."""

import itertools
import sys
import unittest
from random import Random

from harness import (
    SOURCE,
    engine,
    not_about_threads,
    records,
    reference,
    run,
    scratch_file,
    scratch_folder,
    without_sanitizer,
)

sys.path.append(str(SOURCE / "tests/bench"))

import ladder_others as others
import ladder_puzzles as rungs
import ladder_relatives as relatives
from ladder_rules import Rules, disguised, lines
from ladder_shared import disc_moves, scrambled

EIGHT = "--game=psvn", f"--rules={SOURCE}/plugins/psvn/levels/eight.psvn"
HARDEST = "8 6 7 2 5 4 3 _ 1\n"


def case_of(puzzle, **size):
    """The engine's arguments for a disguised puzzle, and its cases as its own solver reads them."""
    rng = Random(puzzle.__name__)
    job = puzzle(rng, **size)
    (part,) = (disguised(rng, part) for part in job.parts)
    rules, starts = scratch_file(part.rules, "rules.psvn"), scratch_file(lines(part.starts))
    return ("--game=psvn", f"--rules={rules}", starts), job.native


def costs(found):
    assert all(case["status"] == "unsolvable" or case["optimal"] for case in found)
    return [case.get("cost", -1) for case in found]


@not_about_threads
class Derivations(unittest.TestCase):
    def check(self, puzzle, size, *evidence):
        arguments, native = case_of(puzzle, **size)
        ours = engine(*arguments, "--threads=1", "--stats", "--format=json")
        for words in evidence:
            self.assertRegex(ours.err, words)
        theirs = run(reference(f"ladder/{puzzle.__name__}"), stdin=native)
        self.assertEqual(costs(ours.records), list(map(int, theirs.out.split())))

    def test_pancakes_have_gaps(self):
        self.check(rungs.pancake, {"cases": 20}, "at most 1 of 30 pairs")

    def test_burnt_pancakes_have_gaps(self):
        self.check(relatives.burnt, {"cases": 9, "size": 11}, "at most 1 of 22 pairs")

    def test_faces_that_look_alike_are_told_apart_by_the_sizes(self):
        self.check(others.scorched, {"cases": 9, "size": 11}, "at most 1 of 22 pairs")

    def test_a_player_among_the_cells_gets_walks_and_tours_for_each_start(self):
        size = {"cases": 4, "side": 13, "count": 14}
        self.check(others.dots, size, "derived avatar", "narrowing", "14 things for 1 walker")

    @without_sanitizer
    def test_a_larger_perimeter_is_foreseen_to_beat_weak_gaps(self):
        size = {"cases": 200, "scramble": 11}
        self.check(others.spin, size, r"bidirectional had \d+% of the work and finished 1\d\d")

    def test_flags_for_pegs_are_merged_and_the_spare_pegs_are_alike(self):
        self.check(rungs.hanoi, {"discs": 8}, "8 variables do the work of 32", "up to 6")

    def test_solitaire_is_graded(self):
        self.check(rungs.peg, {"cases": 40, "pegs": 15}, "derived grading", "up to 8")

    @without_sanitizer
    def test_tiles_have_additive_patterns_in_either_encoding(self):
        self.check(rungs.tiles, {"cases": 20, "scramble": 44}, "the sum of .* tokens .* 2 mirror")
        self.check(
            relatives.oblong, {"cases": 20, "scramble": 44}, "derived dual", "derived dispatch"
        )

    def test_a_cube_of_stickers_has_all_its_symmetries(self):
        self.check(rungs.cube, {"cases": 3}, "up to 48")

    def test_walks_are_joined(self):
        self.check(rungs.keys, {"cases": 1}, "between 20 stops", "20 things for 1 walker")

    def test_starts_in_one_region_need_no_search(self):
        self.check(relatives.klotski, {"cases": 20, "scramble": 20}, "regions: .* answered 1")

    def test_parity_refutes_a_board_too_large_to_search(self):
        (part,) = rungs.tiles(Random(1), cases=1).parts
        rules = scratch_file(part.rules, "rules.psvn")
        start = "0 2 1 3 4 5 6 7 8 9 10 11 12 13 14 15"
        (case,) = records("--game=psvn", f"--rules={rules}", "--node-limit=1000000", stdin=start)
        self.assertEqual(case["status"], "unsolvable")

    def test_patterns_are_not_asked_about_images_that_lack_their_tokens(self):
        flags = "--set=psvn.derive_after=30", "--set=psvn.derive_method=astar", "--threads=1"
        level = SOURCE / "tests/model/foreign_tile.psvn"
        plain = records("--game=psvn", "--set=search.extensions=off", level)
        self.assertEqual(costs(records("--game=psvn", *flags, level)), costs(plain))
        self.assertIn(22, costs(plain))

    def test_a_small_case_derives_nothing_and_nor_do_the_core_rules(self):
        self.assertNotIn("derived", engine(*EIGHT, "--stats", stdin="1 2 3 4 _ 6 7 5 8").err)
        self.assertIn("derived", engine(*EIGHT, "--stats", stdin=HARDEST).err)
        plain = engine(*EIGHT, "--stats", "--set=search.extensions=off", stdin=HARDEST)
        self.assertNotIn("derived", plain.err)

    def test_the_table_cache_is_used_and_a_damaged_file_is_not(self):
        arguments, _ = case_of(rungs.tiles, cases=20, scramble=46)
        folder = scratch_folder()
        flags = f"--set=search.table_cache={folder}", "--set=psvn.derive_method=idastar"

        def solve():
            done = engine(*arguments, *flags, "--threads=1", "--stats", "--format=json")
            return costs(done.records), "from the cache" in done.err, "damaged" in done.err

        wanted, *remarks = solve()
        self.assertEqual(remarks, [False, False])
        self.assertEqual(solve(), (wanted, True, False))
        for table in folder.iterdir():
            content = table.read_bytes()
            table.write_bytes(content[:100] + b"\x7f" * (len(content) - 100))
        self.assertEqual(solve(), (wanted, False, True))

    def test_limits_give_a_true_lower_bound(self):
        for limit, name in [("--node-limit=3000", "nodes"), ("--set=search.max_cost=30", "cost")]:
            (case,) = records(*EIGHT, limit, stdin=HARDEST, code=3)
            self.assertEqual(case["limit"], name)
            self.assertIn(case["lower_bound"], range(10, 32))

    def test_little_memory_changes_no_answer(self):
        arguments, _ = case_of(rungs.hanoi, cases=4, discs=9)
        wanted = costs(records(*arguments))
        for limit in ("600K", "1M", "2M", "4M"):
            found = records(*arguments, f"--memory-limit={limit}", "--node-limit=300000", code=None)
            for case, cost in zip(found, wanted, strict=True):
                self.assertIn(case["status"], ("solved", "limit"))
                self.assertLessEqual(case.get("cost") or case["lower_bound"], cost)
                self.assertGreaterEqual(case.get("cost", cost), cost)


@not_about_threads
class AgainstTheCoreRules(unittest.TestCase):
    """Sizes that the random models of the soundness test do not reach."""

    def check(self, rules, starts, *evidence, flags=()):
        part = disguised(Random(1), rules.part(starts))
        game = "--game=psvn", f"--rules={scratch_file(part.rules, 'rules.psvn')}", "--threads=1"
        ours = engine(*game, *flags, "--stats", "--format=json", stdin=lines(part.starts))
        for words in evidence:
            self.assertRegex(ours.err, words)
        plain = records(*game, "--set=search.extensions=off", stdin=lines(part.starts))
        self.assertEqual(costs(ours.records), costs(plain))

    def check_sorting(self, moves, goal, evidence):
        rules = Rules([len(goal)] * len(goal))
        for number, move in enumerate(moves):
            rules.permutation(f"m{number}", move)
        rules.goal(dict(enumerate(goal)))
        starts = [Random(seed).sample(goal, len(goal)) for seed in range(4)]
        for vectors in ("on", "off"):
            flags = "--set=psvn.derive_method=gaps", f"--set=engine.vectors={vectors}"
            self.check(rules, starts, evidence, flags=(*flags, "--set=psvn.derive_after=0"))

    def test_tiles_with_a_row_and_a_column_each_become_the_usual_puzzle(self):
        rules = Rules([3] * 18)
        for tile, axis, old, new in itertools.product(range(1, 9), (0, 1), range(3), range(3)):
            if abs(old - new) == 1:
                same = {1 - axis: "X", 2 * tile + 1 - axis: "X"}
                moved = axis, 2 * tile + axis
                before, after = dict(zip(moved, (old, new))), dict(zip(moved, (new, old)))
                rules.rule(f"slide{tile}", same | before, after)
        rules.goal(dict(enumerate(digit for cell in range(9) for digit in divmod(cell, 3))))
        boards = (Random(seed).sample(range(9), 9) for seed in range(4))
        starts = [[digit for cell in board for digit in divmod(cell, 3)] for board in boards]
        self.check(rules, starts, "merges 18 variables into 9", "derived dual")

    def test_a_robot_that_turns_and_unlocks_gets_tours(self):
        """Keys lie along a ring, and each is behind a gate that the key before it unlocks."""
        cells, keys = 60, 5
        sites, gates = [7, 49, 19, 38, 29], {45: 0, 15: 1, 35: 2, 25: 3}
        rules, opened = Rules([cells, 2] + [2] * 2 * keys), 2 + keys
        for heading, step in enumerate((1, -1)):
            rules.rule("turn", {1: heading}, {1: 1 - heading})
            for cell in range(cells):
                here, ahead = {0: cell, 1: heading}, (cell + step) % cells
                gate = {opened + gates[ahead]: 1} if ahead in gates else {}
                taken = {2 + sites.index(ahead): 1} if ahead in sites else {}
                rules.rule("go", here | gate, {0: ahead} | taken)
                if gate:
                    rules.rule("unlock", here | {2 + gates[ahead]: 1}, gate)
        rules.goal(dict.fromkeys(range(2, opened), 1))
        starts = [[cell, 0] + [0] * 2 * keys for cell in (0, 55, 30)]
        evidence = "merges 2 variables into 1", "derived walks", "5 things for 1 walker"
        self.check(rules, starts, *evidence, flags=["--set=psvn.derive_after=0"])

    def test_depths_beyond_a_byte_are_kept_by_rank(self):
        rules = Rules([2] * 30)
        for label, move in disc_moves([divmod(place, 3) for place in range(30)], pegs=3).items():
            rules.rule(label, *move)

        def flags(pegs):
            return [int(at == peg) for at in pegs for peg in range(3)]

        rules.goal(dict(enumerate(flags([2] * 10))))
        starts = [flags(Random(seed).choices(range(3), k=10)) for seed in range(30)]
        self.check(
            rules, starts, r"by rank, (all that can be|with all that cost less than [3-9]\d\d)"
        )

    def test_a_way_that_needs_one_of_two_things_does_not_replace_a_longer_one(self):
        """From place 1 to 2 either thing may be picked up in passing, but only with the other."""
        rules = Rules([20, 2, 2, 2, 2])
        rules.rule("both", {0: 1, 1: 1, 2: 1}, {0: 2})
        rules.rule("first", {0: 1, 1: 0, 2: 1}, {0: 2, 1: 1})
        rules.rule("second", {0: 1, 1: 1, 2: 0}, {0: 2, 2: 1})
        for here, there in [(0, 1), (2, 3), *itertools.pairwise([1, *range(4, 20), 2])]:
            rules.rule("go", {0: here}, {0: there})
        rules.rule("begin", {0: 0, 3: 0}, {3: 1})
        rules.rule("end", {0: 3, 3: 1, 4: 0}, {4: 1})
        rules.goal({4: 1})
        flags = [
            f"--set=psvn.derive_{key}" for key in ("after=0", "implications=off", "product=off")
        ]
        self.check(rules, [[0] * 5], "derived walks", flags=flags)

    def test_a_partial_goal_is_filled_with_the_pieces_of_the_start(self):
        rules = Rules([12] * 12)
        for first in range(9):
            rules.permutation(f"turn{first}", {first + i: first + (i + 1) % 4 for i in range(4)})
        rules.goal({0: 0, 1: 1, 2: 2, 3: 3, 4: 4})
        starts = [Random(seed).sample(range(12), 12) for seed in range(3)]
        evidence = "72 values do the work of 144", "derived multiset", "shortened [1-3]"
        self.check(rules, starts, *evidence, flags=["--set=psvn.derive_method=bidirectional"])

    def test_a_cube_whose_goal_names_no_colour_is_solved_any_way_up(self):
        turns = {name: turn for name, turn in rungs.cube_turns().items() if name[0] in "UR"}
        rules = Rules([6] * 24)
        for name, turn in turns.items():
            rules.permutation(name, dict(enumerate(turn)))
        rules.goal({place: f"F{place // 4}" for place in range(24)})
        rng = Random(1)
        schemes = [rng.sample(range(6), 6) for _ in range(7)] * 2
        solved = ([colours[place // 4] for place in range(24)] for colours in schemes)
        starts = [scrambled(rng, cube, turns, 40) for cube in solved]
        self.check(rules, starts, "derived multiset", "reverse: .* shortened 2 searches")

    def test_the_search_back_keeps_to_states_that_can_be_reached(self):
        """Hanoi by the top disc of each peg, and what each disc lies on."""
        discs = base = 7
        rules = Rules([discs + 1] * (3 + discs))
        for a, b in itertools.permutations(range(3), 2):
            for disc, lower in itertools.combinations(range(discs + 1), 2):
                before, after = (
                    {a: disc, b: lower, 3 + disc: "X"},
                    {a: "X", b: disc, 3 + disc: lower},
                )
                rules.rule(f"{disc}:{a}-{b}", before, after)
        pile = list(range(1, discs + 1))
        rules.goal(dict(enumerate([base, base, 0, *pile])))
        flags = "--set=psvn.derive_after=0", "--set=psvn.derive_method=bidirectional"
        starts = [[0, base, base, *pile]] * 3
        self.check(rules, starts, r"keeps \d{3,4} states", flags=flags)

    def test_a_symmetry_that_moves_no_state_of_the_puzzle_is_left_out(self):
        """Each wheel can be turned together with its colours, but only the swap is of use."""
        rules = Rules([14] * 14)
        for first in (0, 7):
            rules.permutation(f"turn{first}", {first + i: first + (i + 1) % 7 for i in range(7)})
        rules.goal({i: i for i in range(14)})
        starts = [[3, 4, 5, 6, 0, 1, 2, 8, 9, 10, 11, 12, 13, 7]]
        self.check(rules, starts, "for up to 2\n", flags=["--set=psvn.derive_after=0"])

    def test_kinds_that_never_change_are_compared_once(self):
        """Any two tiles of one kind may be taken, for the distance between them."""
        count = 40
        rules = Rules([16] * count + [2] * count)
        for a, b in itertools.combinations(range(count), 2):
            present = {count + a: 1, count + b: 1} | dict.fromkeys(range(count, count + a), 0)
            taken = {count + a: 0, count + b: 0}
            rules.rule(f"take{a}_{b}", {a: "X", b: "X"} | present, taken, b - a)
        rules.goal(dict.fromkeys(range(count, 2 * count), 0))
        kinds = [Random(seed).sample([*range(10)] * 4, count) for seed in range(3)]
        starts = [row + [1] * count for row in kinds]
        self.check(rules, starts, "120 values do the work", flags=["--set=psvn.derive_after=0"])

    def test_reversals_have_a_gap_at_each_end(self):
        ends = itertools.combinations(range(7), 2)
        moves = [{i: a + b - i for i in range(a, b + 1)} for a, b in ends]
        self.check_sorting(moves, list(range(7)), "at most 2 of 8 pairs")

    def test_pancakes_of_equal_sizes_have_gaps(self):
        flips = [{i: depth - i for i in range(depth + 1)} for depth in range(1, 10)]
        for goal in [0, 0, 0, 1, 1, 1, 2, 2, 3, 3], [0, 1, 0, 1, 0, 2, 2, 1, 0, 2]:
            self.check_sorting(flips, goal, "at most 1 of 10 pairs")

    def test_many_moves_on_pieces_that_are_alike_have_gaps(self):
        cuts = itertools.combinations(range(11), 3)
        moves = [dict(enumerate([*range(b, c), *range(a, b)], a)) for a, b, c in cuts]
        self.check_sorting(moves, [0, 0, 0, 0, 1, 1, 1, 2, 2, 3], "at most 3 of 11 pairs")

    def test_a_blank_that_is_named_by_row_and_column_is_found(self):
        rules = Rules([9] * 9 + [3, 3])
        for old, new in itertools.permutations(range(9), 2):
            if abs(old // 3 - new // 3) + abs(old % 3 - new % 3) == 1:
                before, after = (dict(enumerate(divmod(cell, 3), 9)) for cell in (old, new))
                rules.rule(f"to{new}", before | {new: "X"}, after | {old: "X", new: 0})
        rules.goal(dict(enumerate(range(9))))
        boards = [Random(seed).sample(range(9), 9) for seed in range(4)]
        starts = [[*board, *divmod(board.index(0), 3)] for board in boards]
        self.check(rules, [*starts, [*boards[0], 0, 0]], "derived product", "drops 1 variables")

    def test_a_deal_in_the_start_gets_a_derivation_of_its_own(self):
        ranks, cards = 13, 36
        rules = Rules([ranks + 1] * (1 + cards))
        for card, rank, by in itertools.product(range(cards), range(ranks), (1, -1, 2)):
            cover = {2 + card: 0} if card % 6 < 5 else {}
            top = {0: 1 + (rank + by) % ranks, 1 + card: 1 + rank}
            rules.rule(f"take{card}", top | cover, {0: 1 + rank, 1 + card: 0})
        rules.goal(dict.fromkeys(range(1, 1 + cards), 0))
        deals = [Random(seed).choices(range(1, 1 + ranks), k=1 + cards) for seed in range(6)]
        self.check(rules, deals, "narrowing: 8. values", flags=["--set=psvn.derive_after=0"])

    @without_sanitizer
    def test_idastar_takes_memory_in_step_with_its_depth(self):
        arguments, _ = case_of(rungs.tiles, cases=3, scramble=70)
        flags = "--set=psvn.derive_method=idastar", "--memory-limit=3M", "--threads=1"
        found = records(*arguments, *flags)
        self.assertGreater(max(case["generated"] for case in found), 1_000_000)
        self.assertEqual(costs(found), costs(records(*arguments)))


class Threads(unittest.TestCase):
    def test_cases_on_threads_share_what_is_derived(self):
        for puzzle, size in [
            (rungs.hanoi, {"discs": 8}),
            (rungs.peg, {"cases": 30, "pegs": 14}),
            (rungs.tiles, {"cases": 20, "scramble": 34}),
            (relatives.klotski, {"cases": 8, "scramble": 20}),
        ]:
            arguments, _ = case_of(puzzle, **size)
            alone, together = (records(*arguments, f"--threads={count}") for count in (1, 4))
            self.assertEqual(costs(alone), costs(together), puzzle.__name__)


@not_about_threads
class Commands(unittest.TestCase):
    START = "4 1 3 7 2 6 _ 5 8\n"

    def test_the_general_strategies_agree(self):
        for strategy in ("bfs", "dijkstra", "astar", "idastar", "bidirectional", "anytime"):
            (case,) = records(*EIGHT, f"--strategy={strategy}", stdin=self.START)
            self.assertEqual((case["cost"], case["optimal"]), (6, True), strategy)

    def test_explore_counts_the_states(self):
        self.assertEqual(records("explore", *EIGHT, stdin=self.START)[0]["states"], 181440)

    def test_generated_starts_can_be_solved(self):
        starts = engine("generate", *EIGHT, "--count=5").out
        self.assertEqual([case["status"] for case in records(*EIGHT, stdin=starts)], ["solved"] * 5)
