"""Sliding tiles: Korf's boards, idastar against a solver written by hand, and threads."""

import functools
import json
from collections.abc import Iterator
from pathlib import Path

from measure import (
    Row,
    Run,
    Usage,
    at_most,
    beside,
    checked,
    data,
    engine,
    in_turns,
    job,
    reference,
    run_of,
    speedup,
    written,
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
    return written(f"korf-{len(numbers)}.txt", "".join(korf()[n][1] + "\n" for n in numbers))


def solve(numbers: tuple[int, ...], *flags: str, threads: int = 1) -> Run:
    def is_right(usage: Usage) -> bool:
        cases = map(json.loads, usage.out.splitlines())
        return [case["cost"] for case in cases if case["optimal"]] == [
            korf()[n][0] for n in numbers
        ]

    arguments = ("--game=tiles", "--set=tiles.goal=blank-first", "--format=json", *flags)
    run = run_of(engine(*arguments, board_file(numbers), threads=threads))
    return checked(run, is_right, "a board was not solved at its published length")


def beside_peer(ours: Run) -> tuple[Usage, Usage]:
    return in_turns(ours, run_of([reference("tiles_ida")], board_file(PEER_BOARDS)), rounds=3)


@job("tiles-korf")
def korf_100(_seed: int) -> Iterator[Row]:
    ours, peer = beside_peer(solve(ALL))
    name = "Korf's 100, time against tiles_ida.c on four"
    yield at_most(name, ours.cpu / peer.cpu, 15, "x", beside(ours, peer))
    yield at_most("Korf's 100, memory", ours.megabytes, 512, " MB")


@job("tiles-manhattan")
def manhattan(_seed: int) -> Iterator[Row]:
    ours, peer = beside_peer(
        solve(PEER_BOARDS, "--strategy=idastar", "--set=tiles.heuristic=manhattan")
    )
    name = "Manhattan idastar, time against tiles_ida.c"
    yield at_most(name, ours.cpu / peer.cpu, 1.5, "x", beside(ours, peer))


@job("tiles-threads")
def threads(_seed: int) -> Iterator[Row]:
    for name, numbers, target in [("Korf's 100", ALL, 1.8), ("Korf's board 88", HARD_BOARD, 1.6)]:
        yield speedup(f"{name}: two threads", solve(numbers), solve(numbers, threads=2), target)
