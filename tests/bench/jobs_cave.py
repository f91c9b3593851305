"""The cave, beside its reference solver."""

from collections.abc import Iterator
from pathlib import Path

from measure import (
    SOURCE,
    Row,
    Usage,
    Wrong,
    at_least,
    at_most,
    beside,
    engine,
    job,
    level_set,
    measure,
    reference,
)


def solve(levels: Path, peer: Usage, *flags: str) -> Usage:
    ours = measure(engine("--game=cave", *flags), levels)
    if ours.out != peer.out:
        raise Wrong(f"the answers to {levels.name} differ from the reference's")
    return ours


def speed_rows(name: str, ours: Usage, peer: Usage, megabytes: int) -> Iterator[Row]:
    yield at_least(f"{name}: speed", peer.cpu / ours.cpu, 120, "x", beside(ours, peer))
    yield at_most(f"{name}: memory", ours.megabytes, megabytes, " MB")


@job("cave-contest")
def contest(seed: int) -> Iterator[Row]:
    levels = level_set("cave-contest", seed)
    peer = measure([reference("cave")], levels)
    yield from speed_rows("cave-contest", solve(levels, peer), peer, 32)
    plain = solve(levels, peer, "--strategy=bfs")
    yield at_most("cave-contest, bfs: time", plain.cpu / peer.cpu, 5, "x", beside(plain, peer))
    yield at_most("cave-contest, bfs: memory", plain.megabytes, 128, " MB")


@job("cave-large")
def large(seed: int) -> Iterator[Row]:
    levels = level_set("cave-large", seed)
    peer = measure([reference("cave"), "3000"], levels)
    yield from speed_rows(
        "cave-large", solve(levels, peer, "--set", "cave.horizon=3000"), peer, 256
    )


@job("start-up")
def start_up(_seed: int) -> Iterator[Row]:
    sample = SOURCE / "plugins/cave/levels/sample.txt"
    peer = measure([reference("cave")], sample)
    ours = solve(sample, peer)
    yield at_most("cave sample, start to exit", ours.cpu / peer.cpu, 2, "x", beside(ours, peer))
