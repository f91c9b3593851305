"""Moves, scrambles and mazes that several of the ladder's puzzles have in common."""

import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from ladder_rules import DIRECTIONS, Cell, step

Pattern = dict[int, int]
Jump = tuple[int, int, int]  # the places of the peg, of the one that it takes, and of the hole


def burnt_stack(rng: Random, size: int) -> list[int]:
    """Sizes from 1, negative where the burnt side is up."""
    return [rng.choice((-1, 1)) * cake for cake in rng.sample(range(1, size + 1), size)]


def reversals(size: int, turned: int) -> list[dict[int, int]]:
    """The turns of a TopSpin ring, as the source of each place that takes part."""
    return [
        {(first + i) % size: (first + turned - 1 - i) % size for i in range(turned)}
        for first in range(size)
    ]


def scrambled(
    rng: Random, stickers: list[str], turns: Mapping[str, Sequence[int]], moves: int
) -> list[str]:
    for source in rng.choices(list(turns.values()), k=moves):
        stickers = [stickers[i] for i in source]
    return stickers


def disc_moves(
    slots: Sequence[tuple[int, int]], pegs: int = 4
) -> dict[str, tuple[Pattern, Pattern]]:
    """Hanoi's rules, by label. `slots` are the disc and peg of each variable."""
    place = {slot: at for at, slot in enumerate(slots)}
    moves = {}
    for disc in range(len(slots) // pegs):
        for old, new in itertools.permutations(range(pegs), 2):
            clear = {place[smaller, peg]: 0 for smaller in range(disc) for peg in (old, new)}
            here, there = place[disc, old], place[disc, new]
            moves[f"disc{disc}_{old}to{new}"] = clear | {here: 1, there: 0}, {here: 0, there: 1}
    return moves


def wander(
    rng: Random, goal: Iterable[int], neighbours: Sequence[Sequence[int]], moves: int
) -> list[int]:
    """Sliding tiles after a walk of the blank, 0, that never steps straight back."""
    board = list(goal)
    blank, previous = board.index(0), -1
    for _ in range(moves):
        other = rng.choice([place for place in neighbours[blank] if place != previous])
        board[blank], board[other] = board[other], 0
        blank, previous = other, blank
    return board


def jumps_between(cells: Sequence[Cell]) -> dict[Jump, str]:
    """The jumps of a solitaire board, each with its direction."""
    holes = {cell: place for place, cell in enumerate(cells)}
    return {
        (holes[cell], holes[step(cell, way)], holes[step(cell, way, 2)]): way
        for cell, way in itertools.product(cells, DIRECTIONS)
        if step(cell, way, 2) in holes
    }


def jump_at_random(rng: Random, board: list[int], jumps: Iterable[Jump], *, forwards: bool) -> bool:
    """Make a jump, or take one back. Returns whether there was any."""
    wanted = (1, 1, 0) if forwards else (0, 0, 1)
    legal = [(a, b, c) for a, b, c in jumps if (board[a], board[b], board[c]) == wanted]
    if legal:
        for place in rng.choice(legal):
            board[place] ^= 1
    return bool(legal)


def drawn(symbols: Mapping[Cell, str], side: int) -> list[str]:
    """The rows of a square map, with a wall wherever there is no symbol."""
    return ["".join(symbols.get((r, c), "#") for c in range(side)) for r in range(side)]


def dead_ends(ways: Mapping[Cell, Sequence[Cell]]) -> list[Cell]:
    passed = {way[-2] for way in ways.values() if len(way) > 1}
    return [cell for cell in ways if cell not in passed]


def carve(rng: Random, side: int) -> dict[Cell, list[Cell]]:
    """A maze without loops, as the way to each floor cell from the first, which is the start."""
    start = (side // 2 | 1, side // 2 | 1)
    ways, active = {start: [start]}, [start]
    while active:
        room = active[-1] if rng.random() < 0.8 else rng.choice(active)
        beyond = [(step(room, direction), step(room, direction, 2)) for direction in DIRECTIONS]
        fresh = [(a, b) for a, b in beyond if b not in ways and 0 < min(b) and max(b) < side - 1]
        if fresh:
            passage, new_room = rng.choice(fresh)
            ways[passage] = [*ways[room], passage]
            ways[new_room] = [*ways[passage], new_room]
            active.append(new_room)
        else:
            active.remove(room)
    return ways


def count_key_sets(earlier: Sequence[set[int]]) -> int:
    """How many sets of keys a player can come to hold, if key k needs the keys earlier[k]."""

    @functools.cache
    def count(left: frozenset[int]) -> int:
        if not left:
            return 1
        key = next(k for k in sorted(left) if not earlier[k] & left)
        lost = {key}
        while more := {k for k in left - lost if earlier[k] & lost}:
            lost |= more
        return count(left - {key}) + count(left - lost)

    return count(frozenset(range(len(earlier))))


def furnish(rng: Random, ways: dict[Cell, list[Cell]], count: int) -> tuple[dict[Cell, str], int]:
    """Put keys in dead ends, and doors on the ways to later keys, so that all can be had.
    Returns the letters, and the number of sets of keys that can be held."""
    places = rng.sample(dead_ends(ways), count)
    letters = {cell: chr(ord("a") + key) for key, cell in enumerate(places)}
    doors: dict[Cell, int] = {}
    for key in rng.sample(range(count - 1), count // 2):
        taken = {cell for place in places[: key + 1] for cell in ways[place]} | {*doors, *places}
        if free := [cell for cell in ways[rng.choice(places[key + 1 :])] if cell not in taken]:
            doors[rng.choice(free)] = key
    letters |= {cell: chr(ord("A") + key) for cell, key in doors.items()}
    earlier = [{doors[cell] for cell in ways[place] if cell in doors} for place in places]
    return letters, count_key_sets(earlier)
