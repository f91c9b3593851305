"""The engine, given only the rules in PSVN, against solvers that were written for one puzzle."""

import json
import math
import signal
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random

import ladder_others as others
import ladder_puzzles as rungs
import ladder_relatives as relatives
from ladder_rules import Job, Part, disguised, lines
from measure import (
    SOURCE,
    Row,
    Usage,
    Wrong,
    at_most,
    beside,
    engine,
    in_turns,
    job,
    measure,
    measure_once,
    reference,
    written,
)

Puzzle = Callable[[Random], Job]

LADDER: list[Puzzle] = [rungs.pancake, rungs.hanoi, rungs.cube, rungs.peg, rungs.tiles, rungs.keys]
RELATIVES: list[Puzzle] = [
    relatives.burnt,
    relatives.topspin,
    relatives.oblong,
    relatives.klotski,
    relatives.square,
    relatives.rounds,
]
OTHERS: list[Puzzle] = [
    others.tall,
    others.scorched,
    others.skewb,
    others.spin,
    others.scattered,
    others.eleven,
    others.wrap,
    others.crates,
    others.diamond,
    others.spares,
    others.dots,
    others.salesman,
]

OUT_OF_TIME = 128 + signal.SIGXCPU  # the exit status at the kernel's limit of CPU time


def proved_cost(line: str) -> int:
    answer = json.loads(line)
    if answer["status"] != "unsolvable" and not answer.get("optimal"):
        raise Wrong(f"no proved answer: {line}")
    return int(answer.get("cost", -1))


def run_engine(part: Part, seconds: float) -> Usage:
    """The engine's own time limit is by the clock and for each case, so the kernel keeps ours."""
    rules, starts = written("rules.psvn", part.rules), written("starts.txt", lines(part.starts))
    flags = ("--game=psvn", "--format=json", "--memory-limit=2G", f"--rules={rules}")
    command = engine(*flags, starts)
    if math.isinf(seconds):
        return measure_once(command, None, (0,))
    limited = ["prlimit", f"--cpu={int(seconds)}:", "--core=0", *command]
    return measure_once(limited, None, (0, OUT_OF_TIME))


def solve(parts: Sequence[Part], seconds: float) -> Usage:
    """One process for each file of rules, until the time runs out. The output is the costs so far,
    as the solvers print them."""
    runs: list[Usage] = []
    costs: list[int] = []
    for part in parts:
        left = seconds - sum(run.cpu for run in runs)
        if left < 1:  # the kernel's limit is in whole seconds
            break
        runs.append(run_engine(part, left))
        *answers, _unfinished = runs[-1].out.split("\n")
        costs += map(proved_cost, answers)
        if len(answers) != len(part.starts):
            if runs[-1].cpu < int(left) / 2:  # under load, the limit can strike a little early
                raise Wrong(f"{len(answers)} answers to {len(part.starts)} cases, with time left")
            break
    return Usage(
        cpu=sum(run.cpu for run in runs),
        wall=sum(run.wall for run in runs),
        megabytes=max(run.megabytes for run in runs),
        out=lines(map(str, costs)),
    )


def race(puzzle: Puzzle, seed: int, disguise: bool, seconds: float) -> tuple[Usage, Usage]:
    name = puzzle.__name__
    rng = Random(f"{name} {seed}")
    cases = puzzle(rng)
    parts = [disguised(rng, part) for part in cases.parts] if disguise else cases.parts
    solver, native = reference(f"ladder/{name}"), written("native.txt", cases.native)
    ours, peer = in_turns(
        lambda: solve(parts, seconds), lambda: measure_once([solver], native, (0,)), rounds=1
    )
    if not peer.out.startswith(ours.out):
        raise Wrong(f"{name}: the costs differ from the reference's")
    return ours, peer


def compared(name: str, ours: Usage, peer: Usage) -> Row:
    """A puzzle that ran out of time does not fail by itself: it weighs on the mean."""
    row = at_most(name, ours.cpu / peer.cpu, 1, "x", beside(ours, peer))
    if ours.out == peer.out:
        return row
    answered, cases = ours.out.count("\n"), peer.out.count("\n")
    detail = f"{row.detail}; out of time, with {answered} of {cases} cases answered"
    return replace(row, figure=f">{row.figure}", passed=True, detail=detail)


def climb(
    title: str,
    puzzles: Sequence[Puzzle],
    seed: int,
    goal: float,
    *,
    disguise: bool,
    seconds: float = math.inf,
) -> Iterator[Row]:
    """`seconds` is the engine's CPU time for each puzzle."""
    ratios = []
    for puzzle in puzzles:
        ours, peer = race(puzzle, seed, disguise, seconds)
        ratios.append(ours.cpu / peer.cpu)
        yield compared(f"{title}, {puzzle.__name__}: time against its solver", ours, peer)
    yield at_most(f"{title}: geometric mean", statistics.geometric_mean(ratios), goal, "x")


@job("ladder-six")
def ladder(seed: int) -> Iterator[Row]:
    return climb("Ladder", LADDER, seed, 0.33, disguise=False)


@job("ladder-disguised")
def ladder_in_disguise(seed: int) -> Iterator[Row]:
    return climb("Disguised", LADDER, seed, 0.6, disguise=True)


@job("ladder-relatives")
def ladder_relatives(seed: int) -> Iterator[Row]:
    return climb("Relatives", RELATIVES, seed, 0.6, disguise=True)


@job("ladder-others")
def ladder_others(seed: int) -> Iterator[Row]:
    return climb("Others", OTHERS, seed, 0.6, disguise=False, seconds=30)


@job("ladder-trivial")
def trivial_case(_seed: int) -> Iterator[Row]:
    rules = SOURCE / "plugins/psvn/levels/eight.psvn"
    start = written("easy.txt", "1 2 3 4 _ 6 7 5 8\n")
    usage = measure(engine("--game=psvn", f"--rules={rules}", start))
    if not usage.out.startswith("Case 1: 2\n"):
        raise Wrong("two moves solve it")
    yield at_most("A trivial case of declared rules", usage.cpu * 1000, 20, " ms")
