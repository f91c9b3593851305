"""Blind search of sliding puzzles, beside programs made for that and beside SPIN."""

import dataclasses
import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import (
    BUILD,
    SCRATCH,
    SOURCE,
    Command,
    Row,
    Run,
    Skip,
    Wrong,
    at_least,
    at_most,
    beside,
    checked,
    compiled,
    data,
    duration,
    engine,
    in_turns,
    job,
    measure,
    reference,
    run_of,
    speedup,
    written,
)

STATES_3X4, DEPTH_3X4, STATES_2X5 = 17_683_964, 28, 1_814_400
HASHED_3X4 = ("--set", "search.store=hash", "--set", f"search.max_depth={DEPTH_3X4}")
BOARD_4X4 = "13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6\n"
SPIN_FLAGS = "-O2 -march=native -w -DSAFETY -DNOREDUCE -DNOBOUNDCHECK -DNOFAIR -DSFH -DBFS"


def with_ceiling(row: Row, alone: Command) -> Row:
    """Adds to a row of speed-up what two independent runs of the one-thread command gain."""
    twice = ["sh", "-c", '"$@" & "$@" && wait $!', "sh", *alone]
    one, two = in_turns(run_of(alone), run_of(twice), "wall", rounds=3)
    ceiling = 2 * one.wall / two.wall
    return dataclasses.replace(row, detail=f"{row.detail}; two processes gain {ceiling:.2f}x")


def explore_command(rows: int, cols: int, *flags: str, threads: int = 1) -> Command:
    cells = [*range(1, rows * cols), 0]
    board = SCRATCH / f"board-{rows}x{cols}.txt"
    board.write_text(
        "".join(" ".join(map(str, cells[r * cols : (r + 1) * cols])) + "\n" for r in range(rows))
    )
    return engine("explore", "--game=tiles", "--format=json", *flags, board, threads=threads)


def explore(rows: int, cols: int, states: int, *flags: str, threads: int = 1) -> Run:
    command = explore_command(rows, cols, *flags, threads=threads)
    fault = f"explore {rows}x{cols} did not find {states} states"
    return checked(run_of(command), lambda usage: json.loads(usage.out)["states"] == states, fault)


def count(rows: int, cols: int, states: int, slot_bits: int, depth: int) -> Run:
    program = reference("tiles_count", f"-DROWS={rows}", f"-DCOLS={cols}")
    run = run_of([program, str(slot_bits), str(depth)])
    return checked(run, lambda usage: str(states) in usage.out, "tiles_count miscounted")


@job("explore-3x4")
def three_by_four(_seed: int) -> Iterator[Row]:
    ours, peer = in_turns(
        explore(3, 4, STATES_3X4, *HASHED_3X4), count(3, 4, STATES_3X4, 25, DEPTH_3X4)
    )
    name = "explore 3x4 to depth 28, hashed"
    yield at_most(f"{name}: time", ours.cpu / peer.cpu, 1.3, "x", beside(ours, peer))
    size = ours.megabytes * 2**20 / STATES_3X4
    yield at_most(f"{name}: a state", size, 24, " B", f"{ours.megabytes:.0f} MB")


@job("explore-2x5")
def two_by_five(_seed: int) -> Iterator[Row]:
    ours, peer = in_turns(explore(2, 5, STATES_2X5), count(2, 5, STATES_2X5, 22, 1000))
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
    ours, peer = in_turns(
        explore(2, 5, STATES_2X5), run_of([folder / "pan", "-w22", "-n"]), rounds=3
    )
    if f"{STATES_2X5} states, stored" not in peer.out:
        raise Wrong("SPIN found another number of states")
    name = "explore 2x5: beside SPIN, breadth first"
    yield at_least(name, peer.cpu / ours.cpu, 10, "x", beside(ours, peer))


@job("explore-threads")
def two_threads(_seed: int) -> Iterator[Row]:
    for store, flags in (("hashed", HASHED_3X4), ("default store", HASHED_3X4[2:])):
        one, two = (explore(3, 4, STATES_3X4, *flags, threads=n) for n in (1, 2))
        row = speedup(f"explore 3x4, {store}: two threads", one, two, 1.6)
        yield with_ceiling(row, explore_command(3, 4, *flags))


@job("best-first-threads")
def best_first_threads(_seed: int) -> Iterator[Row]:
    table = dict(map(str.split, data("microban_pushes.tsv").read_text().splitlines()))
    for strategy, level in (("auto", "144"), ("astar", "139")):
        flags = ("--game=sokoban", "--format=json", f"--strategy={strategy}", f"--case={level}")
        commands = [engine(*flags, data("microban.xsb"), threads=n) for n in (1, 2)]
        one, two = (run_of(command) for command in commands)
        answers = [json.loads(run().out) for run in (one, two)]
        if answers[0]["moves"] != answers[1]["moves"] or not answers[1]["optimal"]:
            raise Wrong(f"level {level} has another answer on two threads")
        if str(answers[1]["cost"]) != table.get(level, str(answers[1]["cost"])):
            raise Wrong(f"level {level} is at odds with the table")
        row = speedup(f"Microban {level}, {strategy}: two threads", one, two, 1.6, rounds=5)
        yield with_ceiling(row, commands[0])
    tiles = ("--game=tiles", "--format=json", "--strategy=astar", "--set", "tiles.goal=blank-first")
    board = written("board-4x4.txt", BOARD_4X4)
    commands = [engine(*tiles, "--set", "search.patterns=off", board, threads=n) for n in (1, 2)]
    one, two = (run_of(command) for command in commands)
    yield with_ceiling(speedup("15-puzzle, astar: two threads", one, two, 1.5), commands[0])


@job("anytime-threads")
def anytime_threads(_seed: int) -> Iterator[Row]:
    """One level at a time, so that both cores work on it."""
    flags = ("--game=sokoban", "--format=json", "--strategy=anytime", data("microban.xsb"))
    walls = [0.0, 0.0]
    for level in 93, 99, 111, 112, 123, 139:
        for threads in 1, 2:
            usage = measure(engine(*flags, f"--case={level}", threads=threads), seconds=0)
            if not json.loads(usage.out)["optimal"]:
                raise Wrong(f"level {level} got no proof")
            walls[threads - 1] += usage.wall
    detail = f"{duration(walls[1])} against {duration(walls[0])}"
    name = "six hard Microban levels, anytime to its end: two threads"
    yield at_least(name, walls[0] / walls[1], 1.3, "x", detail)


@job("strategy-plugin")
def strategy_plugin(_seed: int) -> Iterator[Row]:
    folder = Path(tempfile.mkdtemp(dir=SCRATCH))
    new: Command = [BUILD / "bin/engine", "new", "--kind=strategy", "mine"]
    subprocess.run(new, cwd=folder, check=True, capture_output=True)
    subprocess.run(["make"], cwd=folder / "mine", check=True, capture_output=True)
    board = written("board-4x4.txt", BOARD_4X4)
    flags = ["--game=tiles", "--format=json", "--set", "tiles.goal=blank-first"]
    flags += ["--set", "search.patterns=off", "--set", "search.ties=any"]
    ours, peer = in_turns(
        run_of(engine(*flags, f"--strategy={folder}/mine/mine.so", board)),
        run_of(engine(*flags, "--strategy=astar", board)),
    )
    if json.loads(ours.out)["cost"] != json.loads(peer.out)["cost"]:
        raise Wrong("the plugin found another cost")
    name = "A* as a plugin: time, against the built-in"
    yield at_most(name, ours.cpu / peer.cpu, 1.2, "x", beside(ours, peer))


@job("free-moves")
def free_moves(_seed: int) -> Iterator[Row]:
    plugin = compiled(
        SOURCE / "tests/search/free_tiles.c", "-shared", "-fPIC", f"-I{SOURCE}/include"
    )
    board = written("free-tiles.txt", "0 5 3 2 1 9 4 8 7 6\n")
    ours, peer = in_turns(
        run_of(engine(f"--game={plugin}", "--format=json"), board),
        run_of([reference("free_tiles")], board),
    )
    if json.loads(ours.out)["cost"] != int(peer.out):
        raise Wrong("the deque found another cost")
    name = "costs of 0 and 1: time, against a deque"
    yield at_most(name, ours.cpu / peer.cpu, 1.5, "x", beside(ours, peer))
