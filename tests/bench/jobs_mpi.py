"""Several ranks against one process: time, memory, and what a state costs to keep and to send."""

import dataclasses
import json
import os
import shutil
from collections.abc import Iterator

from jobs_search import BOARD_4X4, with_ceiling
from measure import (
    BUILD,
    SCRATCH,
    Command,
    Row,
    Run,
    Skip,
    Usage,
    Wrong,
    at_most,
    checked,
    data,
    engine,
    job,
    measure,
    run_of,
    speedup,
    stopwatch,
    written,
)

STATES_3X4 = 17_683_964
HASHED = ["--game=tiles", "--format=json", "--set", "search.store=hash"]
EXPLORE = ["explore", *HASHED, "--set", "search.max_depth=28"]
# Manhattan distance alone, so that one process and the ranks search the same states.
SOLVE = ["solve", *HASHED, "--set", "tiles.heuristic=manhattan", "--set", "tiles.goal=blank-first"]
BOARD_3X4 = "1 2 3 4\n5 6 7 8\n9 10 11 0\n"
TRIVIAL = "1 0\n2 3\n"


def mpirun(ranks: int, command: Command) -> Command:
    if not shutil.which("mpirun") or not (BUILD / "modules/.libs/network.so").exists():
        raise Skip("the engine was built without MPI")
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    return ["mpirun", "--oversubscribe", *as_root, "-n", str(ranks), *command, "--strategy=mpi"]


def peaks_of_ranks(ranks: int, command: Command) -> tuple[float, str]:
    """The largest peak of any rank, in megabytes, and the output."""
    script = f'exec {stopwatch()} {SCRATCH}/rank-$OMPI_COMM_WORLD_RANK "$@"'
    out = measure(mpirun(ranks, ["sh", "-c", script, "sh", *command]), seconds=0).out
    reports = [(SCRATCH / f"rank-{rank}").read_text() for rank in range(ranks)]
    return max(float(report.split()[2]) for report in reports) / 1024, out


def search_alone(run: Run) -> Run:
    def timed_by_the_engine() -> Usage:
        usage = run()
        return dataclasses.replace(usage, wall=json.loads(usage.out)["seconds"])

    return timed_by_the_engine


@job("mpi-speed")
def speed(_seed: int) -> Iterator[Row]:
    command = engine(*EXPLORE, written("board.txt", BOARD_3X4))
    one, two = (
        checked(
            run_of(each),
            lambda usage: json.loads(usage.out)["states"] == STATES_3X4,
            f"explore did not find {STATES_3X4} states",
        )
        for each in (command, mpirun(2, command))
    )
    whole = speedup("explore 3x4, two ranks: with mpirun's start", one, two, 1.4)
    yield with_ceiling(whole, command)
    yield speedup("explore 3x4, two ranks: the search", search_alone(one), search_alone(two), 1.4)


@job("mpi-solve")
def solve_speed(_seed: int) -> Iterator[Row]:
    command = engine("--game=sokoban", "--format=json", "--case=139", data("microban.xsb"))
    alone = [*command, "--strategy=astar"]
    one, two = run_of(alone), run_of(mpirun(2, command))
    if json.loads(one().out)["cost"] != json.loads(two().out)["cost"]:
        raise Wrong("the ranks found another cost")
    row = speedup("Microban 139, two ranks: with mpirun's start", one, two, 1.4, rounds=3)
    yield with_ceiling(row, alone)


@job("mpi-memory")
def memory(_seed: int) -> Iterator[Row]:
    fixed, _ = peaks_of_ranks(4, engine(*SOLVE, written("trivial.txt", TRIVIAL)))
    for arguments, board, alone in [(EXPLORE, BOARD_3X4, "auto"), (SOLVE, BOARD_4X4, "astar")]:
        command = engine(*arguments, written("board.txt", board))
        single = measure([*command, f"--strategy={alone}"], seconds=0).megabytes
        limit = f"--memory-limit={single * 0.6:.0f}M"
        measure([*command, f"--strategy={alone}", limit], codes=[3], seconds=0)
        peak, out = peaks_of_ranks(4, [*command, limit])
        record = json.loads(out)
        detail = (
            f"{peak - fixed:.0f} MB beyond {fixed:.0f}, against {single:.0f}; a state takes "
            f"{4 * (peak - fixed) * 2**20 / record['stored']:.1f} B and sends "
            f"{record['bytes_sent'] / record['stored']:.1f} B"
        )
        yield at_most(
            f"{arguments[0]}, a rank of four: memory",
            100 * (peak - fixed) / single,
            35,
            "%",
            detail,
        )
