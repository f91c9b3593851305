"""The six puzzles of the ladder. Each has a solver of the same name in tests/reference/ladder."""

import itertools
from collections.abc import Sequence
from random import Random

from ladder_rules import DIRECTIONS, Job, Part, Rules, lines, step, words
from ladder_shared import (
    carve,
    disc_moves,
    drawn,
    furnish,
    jump_at_random,
    jumps_between,
    scrambled,
    wander,
)


def pancake(rng: Random, cases: int = 2000, size: int = 30) -> Job:
    rules = Rules([size] * size)
    for depth in range(2, size + 1):
        rules.permutation(f"flip{depth}", {i: depth - 1 - i for i in range(depth)})
    rules.goal({i: i for i in range(size)})
    stacks = [rng.sample(range(size), size) for _ in range(cases)]
    return Job(lines(words([size, *stack]) for stack in stacks), [rules.part(stacks)])


def hanoi(rng: Random, cases: int = 20, discs: int = 13) -> Job:
    """Variable 4 * disc + peg is 1 if the disc is on that peg. Disc 0 is the smallest."""

    def bits(pegs: Sequence[int]) -> list[int]:
        return [int(at == peg) for at in pegs for peg in range(4)]

    rules = Rules([2] * 4 * discs)
    for label, move in disc_moves([divmod(place, 4) for place in range(4 * discs)]).items():
        rules.rule(label, *move)
    rules.goal(dict(enumerate(bits([3] * discs))))
    starts = [[rng.randrange(4) for _ in range(discs)] for _ in range(cases)]
    native = lines("".join(map(str, pegs)) for pegs in starts)
    return Job(native, [rules.part(map(bits, starts))])


def cube_turns() -> dict[str, list[int]]:
    """For each turn, the sticker that comes to each place. Worked out from the cube's geometry."""
    x, y, z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
    minus_x, minus_y, minus_z = (-1, 0, 0), (0, -1, 0), (0, 0, -1)
    frames = {  # outwards, down the face and across it
        "U": (y, z, x),
        "R": (x, minus_y, minus_z),
        "F": (z, minus_y, x),
        "D": (minus_y, minus_z, x),
        "L": (minus_x, minus_y, z),
        "B": (minus_z, minus_y, minus_x),
    }
    centres = [
        tuple(2 * o + row * d + col * a for o, d, a in zip(*frame))
        for frame in frames.values()
        for row, col in itertools.product((-1, 1), repeat=2)
    ]
    turns = {}
    for face, (axis, _, _) in frames.items():
        quarter = list(range(24))
        for place, point in enumerate(centres):
            height = sum(a * p for a, p in zip(axis, point))
            if height > 0:
                cross = [axis[i - 2] * point[i - 1] - axis[i - 1] * point[i - 2] for i in range(3)]
                quarter[place] = centres.index(tuple(c + height * a for c, a in zip(cross, axis)))
        source = quarter
        for times in (1, 2, 3):
            turns[f"{face}{times}"] = source
            source = [source[i] for i in quarter]
    return turns


def cube(rng: Random, cases: int = 400, scramble: int = 60) -> Job:
    """A variable for each sticker, whose value is the face where it belongs."""
    turns = cube_turns()
    solved = [face for face in "URFDLB" for _ in range(4)]
    rules = Rules(["colour"] * 24, colour="URFDLB")
    for label, source in turns.items():
        rules.permutation(label, dict(enumerate(source)))
    rules.goal(dict(enumerate(solved)))
    starts = [scrambled(rng, solved, turns, scramble) for _ in range(cases)]
    return Job(lines(map("".join, starts)), [rules.part(starts)])


def peg(rng: Random, cases: int = 600, pegs: int = 18) -> Job:
    """Half the cases are played back from the goal, so they can be won. The others are played on
    from the usual opening: most of those are lost, and no colouring argument shows it."""
    cells = [(r, c) for r in range(7) for c in range(7) if 2 <= r <= 4 or 2 <= c <= 4]
    rules, jumps = Rules([2] * len(cells)), jumps_between(cells)
    for (start, over, end), direction in jumps.items():
        before, after = {start: 1, over: 1, end: 0}, {start: 0, over: 0, end: 1}
        rules.rule(f"jump{start}_{direction}", before, after)
    goal = [int(cell == (3, 3)) for cell in cells]
    rules.goal(dict(enumerate(goal)))

    def play(forwards: bool) -> list[int]:
        while True:
            board = [1 - held for held in goal] if forwards else goal.copy()
            while jump_at_random(rng, board, jumps, forwards=forwards):
                if sum(board) == pegs:
                    return board

    starts = [play(forwards=case % 2 == 1) for case in range(cases)]
    return Job(lines("".join(map(str, board)) for board in starts), [rules.part(starts)])


def tiles(rng: Random, cases: int = 1000, scramble: int = 50) -> Job:
    """A variable for each cell. A start is a walk from the goal that never steps straight back."""
    cells = {divmod(place, 4): place for place in range(16)}
    rules = Rules([16] * 16)
    neighbours: list[list[int]] = [[] for _ in cells]
    for (cell, blank), direction in itertools.product(cells.items(), DIRECTIONS):
        if (other := cells.get(step(cell, direction))) is not None:
            neighbours[blank].append(other)
            rules.rule(direction, {blank: 0, other: "X"}, {blank: "X", other: 0})
    rules.goal({i: i for i in range(16)})
    starts = [wander(rng, range(16), neighbours, scramble) for _ in range(cases)]
    return Job(lines(map(words, starts)), [rules.part(starts)])


def keys(
    rng: Random, cases: int = 40, side: int = 41, count: int = 20, sets: range = range(40000, 60000)
) -> Job:
    """Variable 0 is the player's cell, and variable 1 + k is 1 once key k is held."""
    native: list[str] = []
    parts: list[Part] = []
    while len(parts) < cases:
        ways = carve(rng, side)
        tries = (furnish(rng, ways, count) for _ in range(20))
        if not (letters := next((found for found, size in tries if size in sets), None)):
            continue
        start = next(iter(ways))
        symbols = dict.fromkeys(ways, ".") | letters | {start: "@"}
        native += [f"{side} {side}", *drawn(symbols, side)]

        number = {cell: value for value, cell in enumerate(sorted(ways))}
        rules = Rules([len(number)] + [2] * count)
        for cell, direction in itertools.product(number, DIRECTIONS):
            if (target := step(cell, direction)) in number:
                left, right = {0: number[cell]}, {0: number[target]}
                if letter := letters.get(target):
                    (right if letter.islower() else left)[1 + ord(letter.lower()) - ord("a")] = 1
                rules.rule(direction, left, right)
        rules.goal({1 + key: 1 for key in range(count)})
        parts.append(rules.part([[number[start]] + [0] * count]))
    return Job(lines(native), parts)
