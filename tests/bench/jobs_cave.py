"""The cave, beside its reference solver."""

from collections.abc import Iterator
from pathlib import Path

from measure import (
    SOURCE,
    Row,
    Usage,
    at_least,
    at_most,
    beside,
    beside_oracle,
    engine,
    job,
    level_set,
    reference,
    run_of,
)


def solve(levels: Path, *flags: str, horizon: int = 1000, rounds: int = 7) -> tuple[Usage, Usage]:
    ours = run_of(engine("--game=cave", f"--set=cave.horizon={horizon}", *flags), levels)
    return beside_oracle(ours, run_of([reference("cave"), str(horizon)], levels), rounds)


def speed_rows(name: str, ours: Usage, peer: Usage, megabytes: int) -> Iterator[Row]:
    yield at_least(f"{name}: speed", peer.cpu / ours.cpu, 120, "x", beside(ours, peer))
    yield at_most(f"{name}: memory", ours.megabytes, megabytes, " MB")


@job("cave-contest")
def contest(seed: int) -> Iterator[Row]:
    levels = level_set("cave-contest", seed)
    yield from speed_rows("cave-contest", *solve(levels, rounds=15), 32)
    for title, switch in [("cave-contest, bfs", "on"), ("cave-contest, rules alone", "off")]:
        ours, peer = solve(levels, "--strategy=bfs", f"--set=search.extensions={switch}", rounds=3)
        yield at_most(f"{title}: time", ours.cpu / peer.cpu, 1.5, "x", beside(ours, peer))
        yield at_most(f"{title}: memory", ours.megabytes, 128, " MB")


@job("cave-large")
def large(seed: int) -> Iterator[Row]:
    levels = level_set("cave-large", seed)
    yield from speed_rows("cave-large", *solve(levels, horizon=3000, rounds=3), 256)


@job("start-up")
def start_up(_seed: int) -> Iterator[Row]:
    ours, peer = solve(SOURCE / "plugins/cave/levels/sample.txt", rounds=15)
    yield at_most("cave sample, start to exit", ours.cpu / peer.cpu, 2, "x", beside(ours, peer))
