"""Six more puzzles of the ladder's families, in other encodings, with solvers of their own."""

import itertools
from random import Random

from ladder_rules import DIRECTIONS, Cell, Job, Part, Rules, lines, step, words
from ladder_shared import burnt_stack, drawn, jump_at_random, jumps_between, reversals, wander


def burnt(rng: Random, cases: int = 300, size: int = 15) -> Job:
    """A variable for each side of each pancake."""
    rules = Rules([2 * size] * 2 * size)
    for depth in range(1, size + 1):
        rules.permutation(f"flip{depth}", {i: 2 * depth - 1 - i for i in range(2 * depth)})
    rules.goal({i: i for i in range(2 * size)})
    stacks = [burnt_stack(rng, size) for _ in range(cases)]
    starts = [
        [2 * abs(cake) - 2 + (side ^ (cake < 0)) for cake in stack for side in (0, 1)]
        for stack in stacks
    ]
    return Job(lines(words([size, *stack]) for stack in stacks), [rules.part(starts)])


def topspin(rng: Random, cases: int = 5000, size: int = 12, turned: int = 4) -> Job:
    rules = Rules([size] * size)
    turns = reversals(size, turned)
    for first, turn in enumerate(turns):
        rules.permutation(f"turn{first}", turn)
    rules.goal({i: i for i in range(size)})
    starts = []
    for _ in range(cases):
        ring = list(range(size))
        for turn in rng.choices(turns, k=100):
            ring = [ring[turn.get(place, place)] for place in range(size)]
        starts.append(ring)
    return Job(lines(map(words, starts)), [rules.part(starts)])


def oblong(rng: Random, cases: int = 500, scramble: int = 50) -> Job:
    """A variable for each tile, whose value is its cell. Tile 0 is the blank."""
    cells = [divmod(place, 5) for place in range(15)]
    neighbours = [
        [cells.index(step(cell, way)) for way in DIRECTIONS if step(cell, way) in cells]
        for cell in cells
    ]
    rules = Rules([15] * 15)
    for tile, blank in itertools.product(range(1, 15), range(15)):
        for other in neighbours[blank]:
            rules.rule(f"slide{tile}", {0: blank, tile: other}, {0: other, tile: blank})
    rules.goal({i: i for i in range(15)})
    boards = [wander(rng, range(15), neighbours, scramble) for _ in range(cases)]
    starts = [[board.index(tile) for tile in range(15)] for board in boards]
    return Job(lines(map(words, boards)), [rules.part(starts)])


def klotski(rng: Random, cases: int = 300, scramble: int = 400) -> Job:
    """A variable for each cell, which says what part of what shape covers it."""
    shapes = {"s": [(0, 0)], "w": [(0, 0), (0, 1)], "t": [(0, 0), (1, 0)]}
    shapes["b"] = [(0, 0), (0, 1), (1, 0), (1, 1)]
    cells = [divmod(place, 4) for place in range(20)]
    parts = [f"{name}{i}" for name, shape in shapes.items() for i in range(len(shape))]
    rules = Rules(["part"] * 20, part=["_", *parts])

    def block(name: str, corner: Cell) -> dict[int, str]:
        """Empty if the block does not fit there."""
        covered = [(corner[0] + row, corner[1] + col) for row, col in shapes[name]]
        fits = all(cell in cells for cell in covered)
        return {cells.index(cell): f"{name}{i}" for i, cell in enumerate(covered) if fits}

    slides = []
    for name, corner, way in itertools.product(shapes, cells, DIRECTIONS):
        if (old := block(name, corner)) and (new := block(name, step(corner, way))):
            slides.append((dict.fromkeys(new, "_") | old, dict.fromkeys(old, "_") | new))
            rules.rule(f"{name}{cells.index(corner)}_{way}", *slides[-1])
    rules.goal(block("b", (3, 1)))

    board = dict.fromkeys(range(20), "_")
    for cell, name in zip(cells, "tb.t....tw.t.ss.s..s"):
        board |= block(name, cell) if name in shapes else {}
    boards = []
    for _ in range(cases):
        for _ in range(scramble):
            board |= rng.choice([new for old, new in slides if old.items() <= board.items()])
        boards.append(list(board.values()))
    corners = ("".join(p[0] if p.endswith("0") else "." for p in each) for each in boards)
    return Job(lines(corners), [rules.part(boards)])


def square(rng: Random, cases: int = 300, pegs: int = 17) -> Job:
    """Solitaire on six rows of six, where the last peg may stand anywhere."""
    cells = [divmod(place, 6) for place in range(36)]
    rules = Rules([2] * len(cells))
    jumps = jumps_between(cells)
    for jump in jumps:
        rules.rule(f"{jump[0]}-{jump[2]}", dict(zip(jump, (1, 1, 0))), dict(zip(jump, (0, 0, 1))))
    for last in range(len(cells)):
        rules.goal({place: int(place == last) for place in range(len(cells))})
    starts: list[list[int]] = []
    while len(starts) < cases:
        board = [1] * len(cells)
        board[rng.randrange(len(cells))] = 0
        if all(jump_at_random(rng, board, jumps, forwards=True) for _ in range(sum(board) - pegs)):
            starts.append(board)
    return Job(lines("".join(map(str, board)) for board in starts), [rules.part(starts)])


def rounds(rng: Random, cases: int = 30, side: int = 24, coins: int = 19) -> Job:
    """A round trip past every coin of an open field. Picking one up is a free move of its own."""
    native: list[str] = []
    parts: list[Part] = []
    while len(parts) < cases:
        inside = itertools.product(range(1, side - 1), repeat=2)
        floor = {(row, col) for row, col in inside if rng.random() < 0.75}
        cells = [rng.choice(sorted(floor))]
        floor.remove(cells[0])
        for cell in cells:
            near = sorted(floor & {step(cell, way) for way in DIRECTIONS})
            floor.difference_update(near)
            cells.extend(near)
        if len(cells) < len(floor) + 2 * coins:
            continue
        spots = rng.sample(cells[1:], coins)
        symbols = dict.fromkeys(cells, ".") | dict.fromkeys(spots, "$") | {cells[0]: "@"}
        native += [str(side), *drawn(symbols, side)]

        number = {cell: value for value, cell in enumerate(cells)}
        rules = Rules([len(cells)] + [2] * coins)
        for cell, way in itertools.product(cells, DIRECTIONS):
            if step(cell, way) in number:
                rules.rule(way, {0: number[cell]}, {0: number[step(cell, way)]})
        for coin, cell in enumerate(spots, 1):
            rules.rule("take", {0: number[cell], coin: 1}, {coin: 0}, cost=0)
        rules.goal(dict.fromkeys(range(coins + 1), 0))
        parts.append(rules.part([[0] + [1] * coins]))
    return Job(lines(native), parts)
