"""The coin maze: strength under tests/tools/coins_judge.py, and exact values."""

import json
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import (
    SCRATCH,
    TOOLS,
    Row,
    Wrong,
    at_most,
    duration,
    engine,
    job,
    measure_once,
    stopwatch,
)

GAME = "--game=coins"


@dataclass(frozen=True)
class Trial:
    side: int
    density: float
    target: int
    games: int  # enough for a standard error under 5% of the mean
    centre: bool = False

    @property
    def name(self) -> str:
        return f"coins-{self.side}-{'empty' if self.centre else self.density}"


TRIALS = [
    Trial(5, 0.3, 23, 1000),
    Trial(10, 0.3, 50, 600),
    Trial(20, 0.3, 90, 400),
    Trial(40, 0.1, 200, 320),
    Trial(40, 0.3, 145, 280),
    Trial(40, 0.9, 280, 200),
    Trial(40, 0.0, 4000, 130, centre=True),
]

# Side, finish, whether the board is full, and the expected queries from 1,1.
EXACT = [
    (3, 2, False, 26.6392),
    (3, 2, True, 8.0),
    (3, 3, False, 6.0),
    (3, 3, True, 23.9102),
    (4, 2, False, 39.6821),
    (4, 4, False, 6.0),
    (4, 4, True, 44.1520),
]
GAMES_BESIDE_EXACT = 3000


def strength(trial: Trial, seed: int) -> Iterator[Row]:
    log = SCRATCH / f"{trial.name}.log"
    # Each game's stopwatch writes its line to the judge's standard error.
    with log.open("a") as errors:
        done = subprocess.run(
            [
                *(sys.executable, TOOLS / "coins_judge.py", f"--size={trial.side}"),
                *(f"--density={trial.density}", f"--games={trial.games}", f"--seed={seed}"),
                *(["--centre"] if trial.centre else []),
                *("--", "sh", "-c", '"$@" && cat "$2" >&2', "sh"),
                *(stopwatch(), SCRATCH / "game", *engine(GAME)),
            ],
            stdout=subprocess.PIPE,
            stderr=errors,
            env={**os.environ, "XDG_CONFIG_HOME": str(SCRATCH)},
            check=False,
        )
    if done.returncode != 0:
        raise Wrong(log.read_text().splitlines()[-1])
    score = json.loads(done.stdout)
    lines = [line for line in log.read_text().splitlines() if line[0].isdigit()]
    cpu, wall, kilobytes = zip(*(map(float, line.split()) for line in lines), strict=True)

    detail = f"± {score['standard_error']} in {trial.games} games, worst {score['max']}"
    yield at_most(f"{trial.name}: mean queries", score["mean"], trial.target, "", detail)
    yield at_most(
        f"{trial.name}: standard error", 100 * score["standard_error"] / score["mean"], 5, "%"
    )
    yield at_most(f"{trial.name}: mean CPU", statistics.mean(cpu), 3, " s")
    yield at_most(f"{trial.name}: longest game", max(wall), 12, " s")
    yield at_most(f"{trial.name}: memory", max(kilobytes) / 1024, 256, " MB")


def register(trial: Trial) -> None:
    job(trial.name)(lambda seed: strength(trial, seed))


for each in TRIALS:
    register(each)


def board(side: int, finish: int, full: bool) -> Path:
    span = range(1, side + 1)
    free = ((1, 1), (finish, finish))
    rows = ["".join("#" if full and (r, c) not in free else "." for c in span) for r in span]
    path = SCRATCH / "coins-board.txt"
    path.write_text("\n".join([str(side), *rows, f"{finish} {finish}", "1 1", ""]))
    return path


def solve(path: Path, *flags: str) -> tuple[dict[str, Any], str]:
    usage = measure_once(engine(GAME, path, "--format=json", *flags), None, (0,))
    return json.loads(usage.out), f"{duration(usage.cpu)}, {usage.megabytes:.0f} MB"


def title(side: int, finish: int, full: bool) -> str:
    return f"coins {side}x{side} {'full' if full else 'empty'}, finish {finish},{finish}"


@job("coins-exact")
def exact(_seed: int) -> Iterator[Row]:
    for side, finish, full, known in EXACT:
        result, cost = solve(board(side, finish, full), "--strategy=exact")
        value = result["expected"]
        name = f"{title(side, finish, full)}: exact"
        yield Row(name, f"{value:.4f}", f"{known:.4f}", abs(value - known) <= 0.001, cost)


@job("coins-beside-exact")
def beside_exact(seed: int) -> Iterator[Row]:
    for side, finish, full, known in EXACT:
        if side == 4:
            flags = (f"--seed={seed}", f"--set=chance.games={GAMES_BESIDE_EXACT}")
            result, _ = solve(board(side, finish, full), *flags)
            excess = 100 * (result["mean"] / known - 1)
            detail = f"{result['mean']:.2f} ± {result['standard_error']:.2f} against {known}"
            yield at_most(f"{title(side, finish, full)}: over exact", excess, 5, "%", detail)
