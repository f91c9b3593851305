"""Twelve puzzles that were written, with their solvers, without a look at the engine."""

import itertools
import math
from collections.abc import Sequence
from random import Random

from ladder_rules import DIRECTIONS, Cell, Job, Rules, joined, lines, step, words
from ladder_shared import (
    burnt_stack,
    carve,
    dead_ends,
    disc_moves,
    drawn,
    furnish,
    jump_at_random,
    jumps_between,
    reversals,
    scrambled,
    wander,
)


def tall(rng: Random, cases: int = 150, size: int = 42) -> Job:
    """Pancakes, with the places, the names of the sizes and the rules each in no order."""
    place, name = rng.sample(range(size), size), rng.sample(range(size), size)
    rules = Rules([size] * size)
    for number, depth in enumerate(rng.sample(range(2, size + 1), size - 1)):
        rules.permutation(f"m{number}", {place[i]: place[depth - 1 - i] for i in range(depth)})
    rules.goal(dict(zip(place, name)))
    stacks = [rng.sample(range(size), size) for _ in range(cases)]
    starts = [[name[stack[place.index(at)]] for at in range(size)] for stack in stacks]
    return Job(lines(words([size, *stack]) for stack in stacks), [rules.part(starts)])


def scorched(rng: Random, cases: int = 1200, size: int = 13) -> Job:
    """Burnt pancakes. First come the sizes, and then the upper and lower face of each pancake."""
    faces = ["golden", "burnt"]
    rules = Rules([f"{size}N"] * size + ["face"] * 2 * size, face=faces)
    for depth in range(1, size + 1):
        turned = {size + i: size + 2 * depth - 1 - i for i in range(2 * depth)}
        rules.permutation(f"flip{depth}", {i: depth - 1 - i for i in range(depth)} | turned)

    def state(stack: Sequence[int]) -> list[object]:
        shown = [face for cake in stack for face in (faces if cake > 0 else faces[::-1])]
        return [*(abs(cake) for cake in stack), *shown]

    rules.goal(dict(enumerate(state(range(1, size + 1)))))
    stacks = [burnt_stack(rng, size) for _ in range(cases)]
    return Job(lines(words([size, *stack]) for stack in stacks), [rules.part(map(state, stacks))])


def skewb_turns() -> dict[str, list[int]]:
    """For each turn, the sticker that comes to each place. A face is a centre and four corners."""
    points: list[tuple[int, ...]] = []
    for axis in [(0, 1, 0), (1, 0, 0), (0, 0, 1), (0, -1, 0), (-1, 0, 0), (0, 0, -1)]:
        points.append(tuple(3 * a for a in axis))
        points += itertools.product(*([3 * a] if a else [-2, 2] for a in axis))
    turns = {}
    for number, signs in enumerate(itertools.product((-1, 1), repeat=3)):
        for by in (1, 2):
            source = list(range(30))
            for place, point in enumerate(points):
                if sum(seen := [s * p for s, p in zip(signs, point)]) > 0:
                    source[place] = points.index(tuple(signs[i] * seen[i - by] for i in range(3)))
            turns[f"corner{number}_{by}"] = source
    return turns


def skewb(rng: Random, cases: int = 600, scramble: int = 60) -> Job:
    """The Skewb as 30 stickers, face by face. Half the cube turns about any corner, either way."""
    colours, turns = "URFDLB", skewb_turns()
    solved = [face for face in colours for _ in range(5)]
    rules = Rules(["colour"] * 30, colour=colours)
    for label, source in turns.items():
        rules.permutation(label, dict(enumerate(source)))
    rules.goal(dict(enumerate(solved)))
    starts = [scrambled(rng, solved, turns, scramble) for _ in range(cases)]
    cubes = [[colours.index(face) for face in start] for start in starts]
    return Job(lines(map(words, [*turns.values(), *cubes])), [rules.part(starts)])


def spin(rng: Random, cases: int = 100, scramble: int = 13) -> Job:
    """TopSpin with 16 tokens: any four neighbours reverse. The sorted ring may begin anywhere."""
    rules, turns = Rules(["16N"] * 16), reversals(16, 4)
    for first, turn in enumerate(turns):
        rules.permutation(f"turn{first}", turn)
    for first in range(16):
        rules.goal({(first + i) % 16: i + 1 for i in range(16)})
    starts = []
    for _ in range(cases):
        shift = rng.randrange(16)
        ring = [(shift + i) % 16 + 1 for i in range(16)]
        last: dict[int, int] = {}
        for _ in range(scramble):
            last = rng.choice([turn for turn in turns if turn != last])
            ring = [ring[last.get(place, place)] for place in range(16)]
        starts.append(ring)
    return Job(lines(map(words, starts)), [rules.part(starts)])


def scattered(rng: Random, cases: int = 20, discs: int = 13) -> Job:
    """Hanoi on four pegs, to a random position, with a bit for each disc and peg in no order."""
    slots = rng.sample(list(itertools.product(range(discs), range(4))), 4 * discs)
    moves = list(disc_moves(slots).values())
    rules = Rules([2] * len(slots))
    for number, move in enumerate(rng.sample(moves, len(moves))):
        rules.rule(f"m{number}", *move)
    positions = [[rng.randrange(4) for _ in range(discs)] for _ in range(1 + cases)]
    goal, *starts = ([int(pegs[disc] == peg) for disc, peg in slots] for pegs in positions)
    rules.goal(dict(enumerate(goal)))
    return Job(lines("".join(map(str, pegs)) for pegs in positions), [rules.part(starts)])


def eleven(rng: Random, cases: int = 300, scramble: int = 500) -> Job:
    """The 11-puzzle on three rows of four, well mixed. Tiles are letters, and the blank is last."""
    names, goal = ["blank", *"abcdefghijk"], [*range(1, 12), 0]
    cells = {divmod(place, 4): place for place in range(12)}
    rules = Rules(["tile"] * 12, tile=names)
    neighbours: list[list[int]] = [[] for _ in cells]
    for way, (cell, place) in itertools.product(DIRECTIONS, cells.items()):
        if (other := cells.get(step(cell, way))) is not None:
            neighbours[place].append(other)
            rules.rule(way, {place: "X", other: "blank"}, {place: "blank", other: "X"})
    rules.goal({place: names[tile] for place, tile in enumerate(goal)})
    boards = [wander(rng, goal, neighbours, scramble + case % 2) for case in range(cases)]
    starts = [[names[tile] for tile in board] for board in boards]
    return Job(lines(map(words, boards)), [rules.part(starts)])


def wrap(rng: Random, cases: int = 4000, scramble: int = 200) -> Job:
    """The 15-puzzle on a torus: a tile that leaves by one edge comes in by the opposite one."""
    rules, goal = Rules([16] * 16), [*range(1, 16), 0]
    neighbours: list[list[int]] = [[] for _ in goal]
    for place, way in itertools.product(range(16), DIRECTIONS):
        row, col = step(divmod(place, 4), way)
        other = row % 4 * 4 + col % 4
        neighbours[place].append(other)
        rules.rule(way, {place: 0, other: "X"}, {place: "X", other: 0})
    rules.goal(dict(enumerate(goal)))
    boards = [wander(rng, goal, neighbours, scramble) for _ in range(cases)]
    return Job(lines(map(words, boards)), [rules.part(boards)])


def reach(floor: set[Cell], start: Cell) -> list[Cell]:
    found = [start]
    for cell in found:
        near = (step(cell, way) for way in DIRECTIONS)
        found += [other for other in near if other in floor and other not in found]
    return found


def pulled(
    rng: Random, floor: set[Cell], man: Cell, boxes: set[Cell], pulls: int
) -> tuple[Cell, set[Cell]]:
    """The man and the boxes after random pulls, which pushes can undo."""
    for _ in range(pulls):
        free = floor - boxes
        if legal := [
            (cell, way)
            for cell, way in itertools.product(reach(free, man), DIRECTIONS)
            if step(cell, way) in boxes and step(cell, way, -1) in free
        ]:
            cell, way = rng.choice(legal)
            man, boxes = step(cell, way, -1), boxes - {step(cell, way)} | {cell}
    return man, boxes


def room(cells: Sequence[Cell], targets: Sequence[Cell], man: Cell, boxes: set[Cell]) -> Job:
    place = {cell: at for at, cell in enumerate(cells)}
    rules = Rules(["cell"] * len(cells), cell=["floor", "box", "man"])
    for (cell, here), way in itertools.product(place.items(), DIRECTIONS):
        if (ahead := place.get(step(cell, way))) is None:
            continue
        moved = {here: "floor", ahead: "man"}
        rules.rule(way, {here: "man", ahead: "floor"}, moved)
        if (beyond := place.get(step(cell, way, 2))) is not None:
            before = {here: "man", ahead: "box", beyond: "floor"}
            rules.rule(f"push_{way}", before, moved | {beyond: "box"})
    rules.goal({place[cell]: "box" for cell in targets})
    start = dict.fromkeys(cells, "floor") | dict.fromkeys(boxes, "box") | {man: "man"}
    masks = [sum(1 << 8 * r + c for r, c in group) for group in (cells, targets, boxes)]
    return Job(lines([words([*masks, 8 * man[0] + man[1]])]), [rules.part([start.values()])])


def crates(rng: Random, cases: int = 25, side: int = 7, count: int = 7, pulls: int = 60) -> Job:
    """Sokoban in the fewest steps, with a variable for each floor cell."""
    square = list(itertools.product(range(side), range(side)))
    rooms: list[Job] = []
    while len(rooms) < cases:
        cells = sorted(rng.sample(square, len(square) * 5 // 6))
        man, *targets = rng.sample(cells, count + 1)
        if len(reach(set(cells), man)) == len(cells):
            man, boxes = pulled(rng, set(cells), man, set(targets), pulls)
            if len(boxes.intersection(targets)) <= 1:
                rooms.append(room(cells, targets, man, boxes))
    return joined(rooms)


def diamond(rng: Random, cases: int = 300, pegs: int = 18) -> Job:
    """Solitaire on the diamond of 41 holes, to finish in the centre. All cases are played back from
    the goal; half of them go five jumps too far, and are then played on at random."""
    cells = [(r, c) for r in range(9) for c in range(9) if abs(r - 4) + abs(c - 4) <= 4]
    names, jumps = ["hole", "peg"], jumps_between(cells)
    rules = Rules(["spot"] * len(cells), spot=names)
    for (start, over, end), way in jumps.items():
        before = {start: "peg", over: "peg", end: "hole"}
        rules.rule(f"{way}{start}", before, {start: "hole", over: "hole", end: "peg"})
    goal = [int(cell == (4, 4)) for cell in cells]
    rules.goal({place: names[held] for place, held in enumerate(goal)})

    def play(extra: int) -> list[int]:
        while True:
            board = goal.copy()
            turns = [False] * (pegs - 1 + extra) + [True] * extra
            if all(jump_at_random(rng, board, jumps, forwards=turn) for turn in turns):
                return board

    boards = [play(extra=case % 2 * 5) for case in range(cases)]
    starts = [[names[held] for held in board] for board in boards]
    return Job(lines("".join(map(str, board)) for board in boards), [rules.part(starts)])


def maze_with_spares(rng: Random, side: int, count: int) -> Job:
    ways = carve(rng, side)
    start = next(iter(ways))
    letters, _ = furnish(rng, ways, count)
    ends = [cell for cell in dead_ends(ways) if cell not in letters]
    letters |= {cell: chr(ord("a") + key) for key, cell in enumerate(rng.sample(ends, count))}
    symbols = dict.fromkeys(ways, ".") | letters | {start: "@"}

    number = {cell: value for value, cell in enumerate(sorted(ways))}
    rules = Rules([2] * count + [len(number)])
    for cell, way in itertools.product(number, DIRECTIONS):
        if (target := step(cell, way)) in number:
            door = {ord(symbols[target]) - ord("A"): 1} if symbols[target].isupper() else {}
            rules.rule(way, door | {count: number[cell]}, {count: number[target]})
    for cell, letter in letters.items():
        if letter.islower():
            key = ord(letter) - ord("a")
            rules.rule(f"take_{letter}", {key: 0, count: number[cell]}, {key: 1})
    rules.goal(dict.fromkeys(range(count), 1))
    native = lines([f"{side} {count}", *drawn(symbols, side)])
    return Job(native, [rules.part([[0] * count + [number[start]]])])


def spares(rng: Random, cases: int = 30, side: int = 37, count: int = 16) -> Job:
    """A maze with doors and two keys of each colour. Get one of each; taking it is a move of its
    own. There is a variable for each colour, and the last is the player's cell."""
    return joined([maze_with_spares(rng, side, count) for _ in range(cases)])


def dots(rng: Random, cases: int = 150, side: int = 17, count: int = 24) -> Job:
    """Pac-Man without ghosts: eat every dot of a maze with loops. There is a variable for each
    cell, and one maze for all the cases."""
    ways, inside = carve(rng, side), range(1, side - 1)
    walls = [(r, c) for r in inside for c in inside if (r + c) % 2 and (r, c) not in ways]
    cells = sorted([*ways, *rng.sample(walls, len(walls) // 4)])
    place = {cell: at for at, cell in enumerate(cells)}
    rules, edges = Rules(["cell"] * len(cells), cell=["empty", "dot", "man"]), []
    for (cell, at), way in itertools.product(place.items(), DIRECTIONS):
        if (to := place.get(step(cell, way))) is not None:
            edges.append(f"{at} {to}")
            rules.rule(way, {at: "man"}, {at: "empty", to: "man"})
    clear = dict.fromkeys(place.values(), "empty")
    for at in clear:
        rules.goal(clear | {at: "man"})
    layouts = [rng.sample(range(len(cells)), count + 1) for _ in range(cases)]
    starts = [clear | dict.fromkeys(rest, "dot") | {man: "man"} for *rest, man in layouts]
    native = [words([len(cells), len(edges), count]), *edges, *map(words, layouts)]
    return Job(lines(native), [rules.part(start.values() for start in starts)])


def round_trip(rng: Random, towns: int) -> Job:
    points = rng.sample(list(itertools.product(range(100), repeat=2)), towns)
    length = [[round(math.dist(a, b)) for b in points] for a in points]
    rules = Rules([towns] + [2] * towns)
    for a, b in itertools.permutations(range(towns), 2):
        rules.rule(f"go{a}_{b}", {0: a, 1 + b: 0}, {0: b, 1 + b: 1}, length[a][b])
    rules.goal(dict(enumerate([0] + [1] * towns)))
    return Job(lines([str(towns), *map(words, length)]), [rules.part([[0] * (1 + towns)])])


def salesman(rng: Random, cases: int = 25, towns: int = 20) -> Job:
    """The shortest round trip through points of a square. Variable 0 is the salesman's town, and
    variable 1 + t is 1 once he has arrived in town t. He begins and ends in town 0."""
    return joined([round_trip(rng, towns) for _ in range(cases)])
