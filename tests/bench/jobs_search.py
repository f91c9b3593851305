"""Counting the states of the sliding puzzle, beside a program made for that and beside SPIN."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import (
    SCRATCH,
    SOURCE,
    Row,
    Skip,
    Usage,
    Wrong,
    at_least,
    at_most,
    beside,
    duration,
    engine,
    job,
    measure,
    reference,
)

STATES_3X4, DEPTH_3X4, STATES_2X5 = 17_683_964, 28, 1_814_400
HASHED_3X4 = ("--set", "search.store=hash", "--set", f"search.max_depth={DEPTH_3X4}")
SPIN_FLAGS = "-O2 -march=native -w -DSAFETY -DNOREDUCE -DNOBOUNDCHECK -DNOFAIR -DSFH -DBFS"
SECONDS = 3


def explore(rows: int, cols: int, states: int, *flags: str, threads: int = 1) -> Usage:
    cells = [*range(1, rows * cols), 0]
    board = SCRATCH / f"board-{rows}x{cols}.txt"
    board.write_text(
        "".join(" ".join(map(str, cells[r * cols : (r + 1) * cols])) + "\n" for r in range(rows))
    )
    command = engine("explore", "--game=tiles", "--format=json", *flags, board, threads=threads)
    usage = measure(command, seconds=SECONDS)
    if json.loads(usage.out)["states"] != states:
        raise Wrong(f"explore {rows}x{cols} did not find {states} states")
    return usage


def count(rows: int, cols: int, states: int, slot_bits: int, depth: int) -> Usage:
    program = reference("tiles_count", f"-DROWS={rows}", f"-DCOLS={cols}")
    usage = measure([program, str(slot_bits), str(depth)], seconds=SECONDS)
    if str(states) not in usage.out:
        raise Wrong(f"tiles_count printed {usage.out}")
    return usage


@job("explore-3x4")
def three_by_four(_seed: int) -> Iterator[Row]:
    peer = count(3, 4, STATES_3X4, 25, DEPTH_3X4)
    ours = explore(3, 4, STATES_3X4, *HASHED_3X4)
    name = "explore 3x4 to depth 28, hashed"
    yield at_most(f"{name}: time", ours.cpu / peer.cpu, 1.3, "x", beside(ours, peer))
    size = ours.megabytes * 2**20 / STATES_3X4
    yield at_most(f"{name}: a state", size, 24, " B", f"{ours.megabytes:.0f} MB")


@job("explore-2x5")
def two_by_five(_seed: int) -> Iterator[Row]:
    peer = count(2, 5, STATES_2X5, 22, 1000)
    ours = explore(2, 5, STATES_2X5)
    yield at_least(
        "explore 2x5: beside tiles_count", peer.cpu / ours.cpu, 1, "x", beside(ours, peer)
    )


@job("explore-spin")
def beside_spin(_seed: int) -> Iterator[Row]:
    if not shutil.which("spin"):
        raise Skip("spin is not installed")
    folder = Path(tempfile.mkdtemp(dir=SCRATCH))
    shutil.copy(SOURCE / "tests/reference/tiles.pml", folder)
    for step in ("spin -a tiles.pml", f"gcc {SPIN_FLAGS} pan.c -o pan"):
        subprocess.run(step.split(), cwd=folder, check=True, capture_output=True)
    peer = measure([folder / "pan", "-w22", "-n"], seconds=SECONDS)
    if f"{STATES_2X5} states, stored" not in peer.out:
        raise Wrong("SPIN found another number of states")
    ours = explore(2, 5, STATES_2X5)
    name = "explore 2x5: beside SPIN, breadth first"
    yield at_least(name, peer.cpu / ours.cpu, 10, "x", beside(ours, peer))


@job("explore-threads")
def two_threads(_seed: int) -> Iterator[Row]:
    for store, flags in (("hashed", HASHED_3X4), ("default store", HASHED_3X4[2:])):
        one, two = (explore(3, 4, STATES_3X4, *flags, threads=n) for n in (1, 2))
        detail = f"{duration(two.wall)} against {duration(one.wall)}"
        yield at_least(f"explore 3x4, {store}: two threads", one.wall / two.wall, 1.6, "x", detail)
