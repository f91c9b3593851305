"""The tower game beside tests/reference/tower.c."""

import json
from collections.abc import Iterator

from measure import (
    Row,
    Run,
    Usage,
    Wrong,
    at_least,
    at_most,
    beside,
    beside_oracle,
    engine,
    job,
    level_set,
    measure,
    measure_once,
    reference,
    run_of,
)

GAME = "--game=tower"
LIMIT_REACHED = 3


def peer(name: str, seed: int) -> Run:
    return run_of([reference("tower")], level_set(name, seed))


def solve(name: str, seed: int, *flags: str, rounds: int) -> tuple[Usage, Usage]:
    ours = run_of(engine(GAME, level_set(name, seed), *flags))
    return beside_oracle(ours, peer(name, seed), rounds)


def speed_rows(title: str, ours: Usage, other: Usage, times: int, megabytes: int) -> Iterator[Row]:
    yield at_least(f"{title}: speed", other.cpu / ours.cpu, times, "x", beside(ours, other))
    yield at_most(f"{title}: memory", ours.megabytes, megabytes, " MB")


@job("tower-contest")
def contest(seed: int) -> Iterator[Row]:
    name = "tower-contest"
    yield from speed_rows(name, *solve(name, seed, rounds=15), 40, 64)
    yield from speed_rows(
        f"{name}, sweep", *solve(name, seed, "--strategy=sweep", rounds=7), 20, 64
    )
    for title, switch in [(f"{name}, bfs", "on"), (f"{name}, rules alone", "off")]:
        flags = ("--strategy=bfs", f"--set=search.extensions={switch}")
        ours, other = solve(name, seed, *flags, rounds=3)
        yield at_most(f"{title}: time", ours.cpu / other.cpu, 1.5, "x", beside(ours, other))
        yield at_most(f"{title}: memory", ours.megabytes, 128, " MB")


@job("tower-large")
def large(seed: int) -> Iterator[Row]:
    name = "tower-large"
    yield from speed_rows(name, *solve(name, seed, rounds=3), 50, 256)
    yield from speed_rows(
        f"{name}, sweep", *solve(name, seed, "--strategy=sweep", rounds=1), 5, 256
    )


def records(usage: Usage) -> list[dict[str, object]]:
    return [json.loads(line) for line in usage.out.splitlines()]


def replay(seed: int, answer: dict[str, object]) -> None:
    command = engine(
        "verify",
        GAME,
        level_set("tower-huge", seed),
        "--format=json",
        f"--case={answer['case']}",
        f"--moves={answer['moves']}",
    )
    [verdict] = records(measure_once(command, None, (0,)))
    if verdict["cost"] != answer["cost"]:
        raise Wrong(f"case {answer['case']} of tower-huge replays at another cost")


def confirmed_by(strategy: str, seed: int, answers: list[dict[str, object]]) -> int:
    """The number of cases that `strategy` finishes. It must agree on each."""
    flags = [f"--strategy={strategy}", "--format=json", "--time-limit=3s", "--memory-limit=2G"]
    command = engine(GAME, level_set("tower-huge", seed), *flags)
    seconds = records(measure_once(command, None, (0, LIMIT_REACHED)))
    finished = [pair for pair in zip(answers, seconds, strict=True) if pair[1]["status"] != "limit"]
    for first, second in finished:
        if any(first.get(field) != second.get(field) for field in ("status", "moves")):
            raise Wrong(f"{strategy} disagrees on case {first['case']} of tower-huge")
    return len(finished)


@job("tower-huge")
def huge(seed: int) -> Iterator[Row]:
    usage = measure(engine(GAME, level_set("tower-huge", seed), "--format=json"))
    answers = records(usage)
    for answer in answers:
        if answer["status"] == "solved":
            replay(seed, answer)
    proved = sum(
        answer["status"] == "unsolvable" or answer["optimal"] is True for answer in answers
    )
    checks = [f"{name} confirms {confirmed_by(name, seed, answers)}" for name in ("idastar", "bfs")]
    yield at_least("tower-huge: cases proved", proved, 8, "", ", ".join(checks))
    other = peer("tower-large", seed)()
    title = "tower-huge: time, against tower-large"
    yield at_most(title, usage.cpu / other.cpu, 10, "x", beside(usage, other))
    yield at_most("tower-huge: memory", usage.megabytes, 2048, " MB")
