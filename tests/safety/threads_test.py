"""More threads change no answer, and never solve less."""

import resource
import unittest

from harness import SOURCE, engine, records, without_sanitizer

TOWERS = SOURCE / "plugins/tower/levels/sample.txt"
GOAL_4X4 = " ".join(map(str, [*range(1, 16), 0]))


def limited(kind, megabytes):
    return lambda: resource.setrlimit(kind, (megabytes << 20, megabytes << 20))


class Threads(unittest.TestCase):
    def test_the_workbench_prints_the_same_on_several(self):
        for command in [
            ("generate", "--size=5x5", "--parts=3", "--min-cost=10", "--count=4"),
            ("analyze", TOWERS),
            ("replay", TOWERS),
        ]:
            one, several = (engine(*command, "--game=tower", f"--threads={n}").out for n in (1, 3))
            self.assertEqual(one, several, command)

    @without_sanitizer
    def test_their_stacks_leave_room_for_the_search(self):
        command = ("explore", "--game=tiles", "--set=search.max_depth=20", "--threads=64")
        for kind in resource.RLIMIT_AS, resource.RLIMIT_DATA:
            [counted] = records(*command, stdin=GOAL_4X4, preexec_fn=limited(kind, 200))
            self.assertEqual(counted["states"], 3_418_020)

    @without_sanitizer
    def test_a_memory_limit_above_the_address_space_stores_no_less(self):
        command = ("--game=tiles", "--strategy=astar", "--set=tiles.heuristic=manhattan")
        options = {"stdin": "0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1", "code": 3}
        stored = [
            records(*command, "--memory-limit=1G", preexec_fn=limit, **options)[0]["stored"]
            for limit in (limited(resource.RLIMIT_AS, megabytes) for megabytes in (117, 130))
        ]
        # Threads stop a few states apart.
        self.assertLess(stored[0], stored[1] * 1.01)
