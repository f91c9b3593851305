"""Print speed and memory beside their targets, as ratios to peers measured in the same run.

Exits 1 if a target is missed or an answer is wrong.
"""

import argparse
import importlib
import sys
from pathlib import Path

from measure import JOBS, Row, Skip, Wrong


def show(row: Row) -> None:
    verdict = "ok" if row.met else "MISSED"
    print(
        f"{row.name:<52} {row.figure:>11} {row.target:>12}  {verdict:<6}  {row.detail}", flush=True
    )


def run_job(name: str, seed: int) -> bool:
    met = True
    try:
        for row in JOBS[name](seed):
            show(row)
            met &= row.met
    except Skip as reason:
        print(f"{name:<52} skipped: {reason}", flush=True)
    except Wrong as fault:
        print(f"{name:<52} WRONG: {fault}", flush=True)
        return False
    return met


def main() -> int:
    for module in sorted(Path(__file__).parent.glob("jobs_*.py")):
        importlib.import_module(module.stem)
    parser = argparse.ArgumentParser(
        prog="./dev bench", description=__doc__, epilog="Jobs: " + ", ".join(JOBS)
    )
    parser.add_argument("--seed", type=int, default=1, help="for generated levels and games")
    parser.add_argument("job", nargs="*", help="run only the jobs whose names start with this")
    options = parser.parse_args()
    chosen = [name for name in JOBS if name.startswith(tuple(options.job) or "")]
    if not chosen:
        parser.error("no such job; there are " + ", ".join(JOBS))
    print(f"{'Job':<52} {'Measured':>11} {'Target':>12}")
    outcomes = [run_job(name, options.seed) for name in chosen]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
