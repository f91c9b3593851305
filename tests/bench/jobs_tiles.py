"""Sliding tiles: Korf's boards, idastar against a solver written by hand, and threads."""

import functools
import json
from collections.abc import Iterator
from pathlib import Path

from measure import (
    SCRATCH,
    Row,
    Usage,
    Wrong,
    at_least,
    at_most,
    beside,
    data,
    duration,
    engine,
    job,
    measure,
    reference,
)

ALL = tuple(range(1, 101))
PEER_BOARDS = (2, 4, 5, 6)
HARD_BOARD = (88,)


@functools.cache
def korf() -> dict[int, tuple[int, str]]:
    """The optimal length and the tiles of each board."""
    rows = (line.split("\t") for line in data("korf100.tsv").read_text().splitlines()[1:])
    return {int(number): (int(length), tiles) for number, length, tiles in rows}


def board_file(numbers: tuple[int, ...]) -> Path:
    path = SCRATCH / "korf.txt"
    path.write_text("".join(korf()[number][1] + "\n" for number in numbers))
    return path


@functools.cache
def solve(numbers: tuple[int, ...], *flags: str, threads: int = 1) -> Usage:
    arguments = ("--game=tiles", "--set=tiles.goal=blank-first", "--format=json", *flags)
    usage = measure(engine(*arguments, board_file(numbers), threads=threads), seconds=4)
    cases = [json.loads(line) for line in usage.out.splitlines()]
    found = [case["cost"] for case in cases if case["optimal"]]
    if found != [korf()[number][0] for number in numbers]:
        raise Wrong("a board was not solved at its published length")
    return usage


@functools.cache
def peer() -> Usage:
    return measure([reference("tiles_ida")], stdin=board_file(PEER_BOARDS), seconds=4)


def speedup(name: str, numbers: tuple[int, ...], target: float) -> Row:
    one, two = solve(numbers), solve(numbers, threads=2)
    detail = f"{duration(two.wall)} against {duration(one.wall)}"
    return at_least(name, one.wall / two.wall, target, "x", detail)


@job("tiles-korf")
def korf_100(_seed: int) -> Iterator[Row]:
    ours = solve(ALL)
    yield at_most(
        "Korf's 100, time against tiles_ida.c on four",
        ours.cpu / peer().cpu,
        15,
        "x",
        beside(ours, peer()),
    )
    yield at_most("Korf's 100, memory", ours.megabytes, 512, " MB")


@job("tiles-manhattan")
def manhattan(_seed: int) -> Iterator[Row]:
    ours = solve(PEER_BOARDS, "--strategy=idastar", "--set=tiles.heuristic=manhattan")
    yield at_most(
        "Manhattan idastar, time against tiles_ida.c",
        ours.cpu / peer().cpu,
        1.5,
        "x",
        beside(ours, peer()),
    )


@job("tiles-threads")
def threads(_seed: int) -> Iterator[Row]:
    yield speedup("Korf's 100, two threads against one", ALL, 1.8)
    yield speedup("Korf's board 88, two threads against one", HARD_BOARD, 1.6)
