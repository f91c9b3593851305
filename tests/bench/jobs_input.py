"""How time and memory follow the size of the input, and how well the limits hold."""

import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import TOOLS, Row, Wrong, at_most, duration, engine, job, measure, written

HARD_BOARD = "0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1\n"
MEMORY_STRATEGIES = ["auto", "bfs", "dijkstra", "astar", "idastar", "bidirectional", "dfs"]


def mixed_levels(game: str, seed: int, cases: int, side: int, parts: int) -> Path:
    script = (
        "import levels, random;"
        f"print(levels.{game}_mix(random.Random({seed}), {cases}, {side}, {parts}), end='')"
    )
    text = subprocess.check_output([sys.executable, "-B", "-c", script], cwd=TOOLS, text=True)
    return written(f"{game}-{cases}-{side}.txt", text)


@job("input-growth")
def growth(seed: int) -> Iterator[Row]:
    """Ten times the area has some three times the path, so a sweep does thirty times the work."""
    for game, cases, side, parts in [("cave", 90, 50, 50), ("tower", 200, 12, 12)]:
        usual = measure(engine(f"--game={game}", mixed_levels(game, seed, cases, side, parts)))
        for label, file, most in [
            ("ten times the cases", mixed_levels(game, seed, 10 * cases, side, parts), 12),
            (
                "ten times the area",
                mixed_levels(game, seed, cases, round(side * 10**0.5), parts),
                32,
            ),
        ]:
            larger = measure(engine(f"--game={game}", file))
            detail = (
                f"{duration(larger.cpu)} and {larger.megabytes:.1f} MB against "
                f"{duration(usual.cpu)} and {usual.megabytes:.1f} MB"
            )
            yield at_most(f"{game}, {label}: time", larger.cpu / usual.cpu, most, "x", detail)


@job("input-refusal")
def refusal(seed: int) -> Iterator[Row]:
    noise = "".join(random.Random(seed).choices("abc \n", k=1 << 20)) * 20
    files = [
        ("cave", "999999999\n999999999 999999999\n"),
        ("cave", "1\n1024 1024\n" + "." * (20 << 20)),
        ("tower", "999999999 999999999 1\n"),
        ("coins", "999999999\n"),
        ("tiles", "1 " * (10 << 20)),
        ("sokoban", "999999999#|#@$.#|999(999(999#))\n"),
        ("sokoban", noise),
        ("sokoban", "a\n" * (10 << 20)),
    ]
    usages = [
        measure(engine(f"--game={game}", written("claim.txt", text)), codes=[2], seconds=0)
        for game, text in files
    ]
    yield at_most("refusing input past a limit: time", max(each.wall for each in usages), 1, " s")
    yield at_most(
        "refusing input past a limit: memory", max(each.megabytes for each in usages), 64, " MB"
    )


@job("limits")
def limits(_seed: int) -> Iterator[Row]:
    board = written("hard.txt", HARD_BOARD)
    late, over = {}, {}
    for strategy in MEMORY_STRATEGIES:
        command = engine("--game=tiles", board, f"--strategy={strategy}", "--time-limit=2s")
        timed = measure(command, codes=[0, 3], seconds=0)
        bounded = measure([*command, "--memory-limit=100M"], codes=[0, 3], seconds=0)
        if strategy != "dfs" and "limit" not in timed.out:
            raise Wrong(f"{strategy} did not reach the time limit")
        late[strategy], over[strategy] = timed.wall - 2, bounded.megabytes
    for name, figures, most, unit in [
        ("--time-limit=2s: overrun", late, 0.2, " s"),
        ("--memory-limit=100M: peak", over, 126, " MB"),
    ]:
        worst = max(figures, key=figures.__getitem__)
        yield at_most(name, figures[worst], most, unit, f"the worst is {worst}")
