"""The games' rules, written again from their pages, and the plainest analysis of any of them.

A model has `start`, `is_goal(state)`, `moves(state)`, which yields (name, cost, next state) in move
order, and perhaps `lesser()`, which lists the models that lack one part.
"""

import functools
import itertools
from dataclasses import dataclass, replace

from harness import BUILD

STAMPS = f"--game={BUILD}/tests/workbench/.libs/stamps.so"
CORE_ONLY = f"--game={BUILD}/tests/host/.libs/maze.so"

UP, DOWN, LEFT, RIGHT, STAY = (-1, 0), (1, 0), (0, -1), (0, 1), (0, 0)


def step(cell, way, times=1):
    return cell[0] + way[0] * times, cell[1] + way[1] * times


def cells(rows, symbols):
    return [(r, c) for r, row in enumerate(rows) for c, what in enumerate(row) if what in symbols]


def each_left_out(items):
    return [items[:i] + items[i + 1 :] for i in range(len(items))]


@dataclass
class Cave:
    rows: list
    monsters: list
    horizon: int

    @classmethod
    def parse(cls, text, horizon):
        lines = text.splitlines()
        height = int(lines[0].split()[0])
        monsters = [tuple(map(int, line.split())) for line in lines[height + 2 :]]
        return cls(lines[1 : height + 1], monsters, horizon)

    def __post_init__(self):
        self.open = set(cells(self.rows, ".AB"))
        self.start, self.exit = (cells(self.rows, "A")[0], 0), cells(self.rows, "B")[0]
        patrol = [((r - 1, c - 1), [UP, DOWN, LEFT, RIGHT][d - 1]) for r, c, d in self.monsters]
        self.seen = []
        for _ in range(self.horizon + 1):
            self.seen.append(
                {
                    step(step(at, way, ahead), way[::-1], aside)
                    for at, way in patrol
                    for ahead in range(3)
                    for aside in range(-ahead, ahead + 1)
                }
            )
            patrol = [
                (step(at, way), way) if step(at, way) in self.open else (at, (-way[0], -way[1]))
                for at, way in patrol
            ]

    def is_goal(self, state):
        return state[0] == self.exit

    def moves(self, state):
        at, second = state
        if second < self.horizon and self.start[0] not in self.seen[0]:
            for name, way in zip("^v<>.", [UP, DOWN, LEFT, RIGHT, STAY], strict=True):
                if step(at, way) in self.open and step(at, way) not in self.seen[second + 1]:
                    yield name, 1, (step(at, way), second + 1)

    def lesser(self):
        return [replace(self, monsters=rest) for rest in each_left_out(self.monsters)]


@dataclass
class Tower:
    rows: list
    health: int
    elements: list

    @classmethod
    def parse(cls, text):
        lines = text.splitlines()
        height, _, health = map(int, lines[0].split())
        return cls(lines[1 : height + 1], health, [line.split() for line in lines[height + 1 :]])

    def __post_init__(self):
        self.open = set(cells(self.rows, set("".join(self.rows)) - {"#"}))
        self.at = {cells(self.rows, letter)[0]: rest for letter, *rest in self.elements}
        self.start = cells(self.rows, "@")[0], frozenset()

    def is_goal(self, state):
        return self.rows[state[0][0]][state[0][1]] == "*"

    def survives(self, gone):
        met = [self.at[cell] for cell in gone]
        signs = {"Herb": 1, "Monster": -1}
        health = self.health + sum(signs[kind] * int(what) for kind, what in met if kind in signs)
        doors = [what for kind, what in met if kind == "Door"]
        return health > 0 and all(doors.count(door) <= met.count(["Key", door]) for door in doors)

    def moves(self, state):
        for name, way in zip("^<v>", [UP, LEFT, DOWN, RIGHT], strict=True):
            to = step(state[0], way)
            gone = state[1] | ({to} & self.at.keys())
            if to in self.open and (gone == state[1] or self.survives(gone)):
                yield name, 1, (to, gone)

    def lesser(self):
        return [replace(self, elements=rest) for rest in each_left_out(self.elements)]


@dataclass
class Sokoban:
    """By moves, or with `pushes` by whole pushes, each named for its direction."""

    rows: list
    pushes: bool = False

    def __post_init__(self):
        self.walls, self.goals = set(cells(self.rows, "#")), set(cells(self.rows, ".*+"))
        self.start = cells(self.rows, "@+")[0], frozenset(cells(self.rows, "$*"))

    def is_goal(self, state):
        return state[1] == self.goals

    def steps(self, state):
        at, boxes = state
        for name, way in zip("udlr", [UP, DOWN, LEFT, RIGHT], strict=True):
            to, beyond = step(at, way), step(at, way, 2)
            if to not in boxes and to not in self.walls:
                yield name, 1, (to, boxes)
            elif to in boxes and beyond not in boxes and beyond not in self.walls:
                yield name.upper(), 1, (to, boxes - {to} | {beyond})

    def moves(self, state):
        if not self.pushes:
            yield from self.steps(state)
            return
        region = [state]
        for place in region:
            for name, cost, after in self.steps(place):
                if name.isupper():
                    yield name, cost, after
                elif after not in region:
                    region.append(after)


@dataclass
class Tiles:
    width: int
    start: tuple

    def is_goal(self, state):
        return state == (*range(1, len(state)), 0)

    def moves(self, state):
        blank = state.index(0)
        for name, way in zip("ULRD", [UP, LEFT, RIGHT, DOWN], strict=True):
            row, col = step(divmod(blank, self.width), way)
            if 0 <= row < len(state) // self.width and 0 <= col < self.width:
                tile = state[row * self.width + col]
                yield name, 1, tuple({0: tile, tile: 0}.get(each, each) for each in state)

    def text(self):
        rows = [self.start[i : i + self.width] for i in range(0, len(self.start), self.width)]
        return "".join(" ".join(map(str, row)) + "\n" for row in rows)


@dataclass
class Stamps:
    start: int
    kinds: list

    def is_goal(self, owed):
        return owed == 0

    def moves(self, owed):
        for number, (value, price) in enumerate(self.kinds, 1):
            if value <= owed:
                yield f"kind{number} ", price, owed - value

    def text(self):
        return " ".join(map(str, [self.start, len(self.kinds), *sum(self.kinds, ())])) + "\n"

    def lesser(self):
        return [replace(self, kinds=rest) for rest in each_left_out(self.kinds)]


class Truth:
    """Every state of a model, with the cost left from it, found by relaxing until nothing moves."""

    def __init__(self, model):
        self.model, self.edges, self.layers = model, {}, []
        layer = [model.start]
        while layer:
            self.layers.append(layer)
            self.edges.update({state: list(model.moves(state)) for state in layer})
            layer = {to for state in layer for *_, to in self.edges[state] if to not in self.edges}

        self.left = {state: 0 for state in self.edges if model.is_goal(state)}
        changed = True
        while changed:
            changed = False
            for state, edges in reversed(self.edges.items()):
                for _, cost, to in edges:
                    if to in self.left and cost + self.left[to] < self.left.get(state, 1e99):
                        self.left[state], changed = cost + self.left[to], True
        self.cost = self.left.get(model.start)
        self.ways = functools.cache(self.count_ways)

    def best_moves(self, state):
        for name, cost, to in self.edges[state]:
            if to in self.left and cost + self.left[to] == self.left[state]:
                yield name, to

    def count_ways(self, state):
        if self.model.is_goal(state):
            return 1
        return sum(self.ways(to) for _, to in self.best_moves(state))

    def paths(self, state):
        if self.model.is_goal(state):
            yield ""
        for name, to in self.best_moves(state):
            yield from (name + rest for rest in self.paths(to))

    def solutions(self):
        first = itertools.islice(self.paths(self.model.start), 5)
        return {
            "status": "unsolvable" if self.cost is None else "solved",
            "cost": self.cost,
            "optimal_solutions": str(self.ways(self.model.start)),
            "solutions": [path.strip() for path in first],
        }

    def states(self):
        return {
            "states": len(self.edges),
            "dead_ends": len(self.edges) - len(self.left),
            "layers": [len(layer) for layer in self.layers],
            "dead_layers": [len(set(layer) - self.left.keys()) for layer in self.layers],
        }

    def effect(self, cost):
        if cost == self.cost:
            return "no_change"
        if None in (cost, self.cost):
            return "unsolvable" if cost is None else "solvable"
        return "shorter" if cost < self.cost else "longer"

    def parts(self):
        costs = [Truth(lesser).cost for lesser in self.model.lesser()]
        return [(self.effect(cost), cost) for cost in costs]
