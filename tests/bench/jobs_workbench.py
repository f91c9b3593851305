"""Generating levels on one core. The reference solvers confirm what was asked for."""

import re
from collections.abc import Iterator

from measure import SCRATCH, Row, Wrong, at_most, engine, job, measure, reference

COUNT = 10
SECONDS = 30


def generate(seed: int, *flags: str) -> tuple[str, float]:
    usage = measure(engine("generate", f"--count={COUNT}", f"--seed={seed}", *flags))
    return usage.out, usage.cpu


def costs(game: str, levels: str) -> list[int]:
    path = SCRATCH / "generated.txt"
    path.write_text(levels)
    measure(engine(f"--game={game}", "--strict", path), seconds=0)
    answers = measure([reference(game)], path, seconds=0).out
    found = [int(cost) for cost in re.findall(r"Case \d+:\s(\d+)", answers)]
    if len(found) != COUNT:
        raise Wrong(f"the reference solves {len(found)} of the {COUNT} generated levels")
    return found


@job("generate-tower")
def towers(seed: int) -> Iterator[Row]:
    levels, cpu = generate(seed, "--game=tower", "--size=12x12", "--parts=12", "--min-cost=150")
    least = min(costs("tower", levels))
    if least < 150:
        raise Wrong(f"a generated tower needs only {least} steps")
    yield at_most("generate: 10 towers of 150 steps", cpu, SECONDS, " s")


@job("generate-cave")
def caves(seed: int) -> Iterator[Row]:
    levels, cpu = generate(seed, "--game=cave", "--size=20x20", "--min-factor=2")
    bare = re.sub(r"\n\d+\n(\d+ \d+ \d\n)+", "\n0\n", levels)
    pairs = zip(costs("cave", levels), costs("cave", bare), strict=True)
    least = min(guarded / empty for guarded, empty in pairs)
    if least < 2:
        raise Wrong(f"the monsters of a generated cave multiply its time by only {least:.2f}")
    yield at_most("generate: 10 caves whose monsters double the time", cpu, SECONDS, " s")
