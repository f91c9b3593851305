"""Levels for the graph game, and a plain oracle for them."""

import heapq
import math
import random
import unittest
from dataclasses import dataclass, field
from functools import cached_property

from harness import BUILD, SANITIZER

GAME = f"--game={BUILD}/tests/search/.libs/graph.so"
KEEP_ALL, KEEP_FIRST, KEEP_ONE = 1, 2, 4

starts_no_threads = unittest.skipIf(
    "thread" in SANITIZER, "runs under AddressSanitizer and in the plain build only"
)


@dataclass
class Graph:
    size: int
    edges: list  # (from, to, cost), in move order
    goals: set
    start: int = 0
    estimates: dict = field(default_factory=dict)  # -1 is a dead end
    groups: dict = field(default_factory=dict)  # vertex: (group, rank)
    keeps: dict = field(default_factory=dict)  # by the number of the edge

    @cached_property
    def exits(self):
        exits = [[] for _ in range(self.size)]
        for number, (source, target, cost) in enumerate(self.edges):
            exits[source].append((number, target, cost))
        return exits

    @cached_property
    def left(self):
        """The cost from each vertex to a goal."""
        entries = [[] for _ in range(self.size)]
        for source, target, cost in self.edges:
            entries[target].append((source, cost))
        left, queue = [math.inf] * self.size, [(0, goal) for goal in sorted(self.goals)]
        while queue:
            cost, vertex = heapq.heappop(queue)
            if left[vertex] == math.inf:
                left[vertex] = cost
                for source, step in entries[vertex]:
                    heapq.heappush(queue, (cost + step, source))
        return left

    @property
    def optimum(self):
        return self.left[self.start]

    def best_exits(self, vertex):
        left = self.left
        return [(n, to) for n, to, cost in self.exits[vertex] if cost + left[to] == left[vertex]]

    def first_path(self):
        """As the engine writes it. No edge may be free."""
        vertex, moves = self.start, []
        while vertex not in self.goals:
            number, vertex = self.best_exits(vertex)[0]
            moves.append(str(number))
        return " ".join(moves)

    def cost_of(self, moves):
        """What the moves cost, or None if they are not a solution."""
        vertex, total = self.start, 0
        for name in moves.split():
            source, target, cost = self.edges[int(name)]
            if source != vertex:
                return None
            vertex, total = target, total + cost
        return total if vertex in self.goals else None

    def layers(self):
        sizes, layer, seen = [], {self.start}, {self.start}
        while layer:
            sizes.append(len(layer))
            layer = {to for vertex in layer for _, to, _ in self.exits[vertex]} - seen
            seen |= layer
        return sizes

    def text(self):
        lines = [f"{self.size} {len(self.edges)} {self.start}"]
        for vertex in range(self.size):
            group, rank = self.groups.get(vertex, (self.size + vertex, 0))
            goal, estimate = int(vertex in self.goals), self.estimates.get(vertex, 0)
            lines.append(f"{goal} {estimate} {group} {rank}")
        for number, (source, target, cost) in enumerate(self.edges):
            lines.append(f"{source} {target} {cost} {self.keeps.get(number, 7)}")
        return "\n".join(lines) + "\n"


def add_estimates(graph, rng, dead_ends_known):
    """Admissible, and seldom consistent."""
    exactness = rng.choice([0, 0.3, 0.7, 1])
    for vertex, left in enumerate(graph.left):
        if left == math.inf:
            graph.estimates[vertex] = -1 if rng.random() < dead_ends_known else rng.randrange(9)
        else:
            graph.estimates[vertex] = left if rng.random() < exactness else rng.randint(0, left)


def add_dominance(graph, rng):
    groups = rng.choice([1, 3, graph.size])
    for vertex, left in enumerate(graph.left):
        graph.groups[vertex] = (rng.randrange(groups), min(left, 2**62))


def add_pruning(graph, rng):
    for vertex in range(graph.size):
        solvable = graph.left[vertex] < math.inf
        best = [number for number, _ in graph.best_exits(vertex)] if solvable else []
        chosen = rng.choice(best) if best else None
        for number, _, _ in graph.exits[vertex]:
            keep = rng.randrange(8) | rng.randrange(8)
            if number in best:
                keep |= KEEP_ALL | KEEP_FIRST * (number == best[0]) | KEEP_ONE * (number == chosen)
            graph.keeps[number] = keep


COSTS = [[1], [1], [1, 2], [1, 2, 3, 5, 8], [3, 70, 200], [10**15, 2 * 10**15, 10**15 + 1]]


def random_graph(rng, size, costs=None, dead_ends_known=0.5):
    """Cycles, loops, parallel edges, many ties; sometimes no goal, or the start as one."""
    costs = costs or rng.choice(COSTS)
    reach = rng.choice([3, 6, size])
    edges = []
    for _ in range(int(size * rng.uniform(1.5, 4))):
        source = rng.randrange(size)
        edges.append((source, (source + rng.randint(-1, reach)) % size, rng.choice(costs)))
    goals = {rng.randrange(size // 2, size) for _ in range(rng.choice([0, 1, 1, 1, 1, 2, 3]))}
    graph = Graph(size, edges, goals | ({0} if rng.random() < 0.02 else set()))
    add_estimates(graph, rng, dead_ends_known)
    add_dominance(graph, rng)
    if 0 not in costs:
        add_pruning(graph, rng)
    return graph


def random_graphs(seed, count, largest, **options):
    rng = random.Random(seed)
    return [random_graph(rng, rng.randint(1, largest), **options) for _ in range(count)]


def file_of(graphs):
    return "".join(graph.text() for graph in graphs)


def layered_graph(rng, costs, width=1000, depth=34, goals=30):
    """So wide that a search from either end is long. Its estimates are weak and inconsistent."""
    size = width * depth
    edges = [(0, to, rng.choice(costs)) for to in range(1, 200)]
    for vertex in range(1, size - width):
        ahead = vertex - vertex % width + width
        targets = [rng.randrange(max(ahead - 2 * width, 1), ahead)]
        targets += [rng.randrange(ahead, ahead + width) for _ in range(2)]
        edges += [(vertex, to, rng.choice(costs)) for to in targets]
    graph = Graph(size, edges, set(rng.sample(range(size - width - goals, size), goals)))
    for vertex, left in enumerate(graph.left):
        graph.estimates[vertex] = rng.randint(0, min(left, 2))
        graph.groups[vertex] = (rng.randrange(size), min(left, 2**62))
    return graph
