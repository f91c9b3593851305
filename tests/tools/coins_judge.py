#!/usr/bin/env python3
"""Referee seeded games of the coin maze against a player program, over pipes.

Example: coins_judge.py --size 40 --density 0.3 --games 50 -- engine --game=coins
Prints one JSON line. Exits 1 if the player breaks the protocol, stalls or runs out of queries.
"""

import argparse
import contextlib
import json
import os
import random
import statistics
import subprocess
import sys
import threading

STEPS = {
    "N": (-1, 0),
    "S": (1, 0),
    "W": (0, -1),
    "E": (0, 1),
    "NW": (-1, -1),
    "NE": (-1, 1),
    "SW": (1, -1),
    "SE": (1, 1),
}
COINS = {"COIN1": ["SLIDE", "RAM"], "COIN2": ["PLACE", "REMOVE"]}
DICE = {"DICE1": list(STEPS)[:4], "DICE2": list(STEPS)}


class Foul(Exception):
    pass


class Board:
    def __init__(self, rng, size, density, centre):
        cells = [(r, c) for r in range(1, size + 1) for c in range(1, size + 1)]
        self.size, self.cells = size, set(cells)
        self.finish = ((size + 1) // 2,) * 2 if centre else rng.choice(cells)
        self.piece = rng.choice([cell for cell in cells if cell != self.finish])
        self.blocks = {cell for cell in cells if rng.random() < density}
        self.blocks -= {self.piece, self.finish}

    def opening(self):
        span = range(1, self.size + 1)
        rows = ["".join("#" if (r, c) in self.blocks else "." for c in span) for r in span]
        return [str(self.size), *rows, pair(self.finish)]

    def glide(self, cell, step):
        while (ahead := beside(cell, step)) in self.cells and ahead not in self.blocks:
            cell = ahead
        return cell

    def act(self, action, step):
        """Play one action; return where a rammed block stood and where it stopped, if any."""
        if action in COINS["COIN1"]:
            self.piece = self.glide(self.piece, step)
        ahead = beside(self.piece, step)
        if action == "PLACE" and ahead in self.cells:
            self.blocks.add(ahead)
        elif action == "REMOVE":
            self.blocks.discard(ahead)
        elif action == "RAM" and ahead in self.blocks:
            self.blocks.remove(ahead)
            stop = self.glide(ahead, step)
            self.blocks.add(stop)
            self.piece = beside(stop, (-step[0], -step[1]))
            return [ahead, stop]
        return []


def beside(cell, step):
    return cell[0] + step[0], cell[1] + step[1]


def pair(cell):
    return f"{cell[0]} {cell[1]}"


def dialogue(player, board, rng, options):
    def tell(*lines):
        player.stdin.write("".join(line + "\n" for line in lines))
        player.stdin.flush()

    def toss(choices):
        word = player.stdout.readline().strip()
        if word not in choices:
            raise Foul(f"expected {' or '.join(choices)}, got {word!r}")
        return rng.choice(choices[word])

    tell(*board.opening())
    for queries in range(options.max_queries + 1):
        if board.piece == board.finish:
            with contextlib.suppress(BrokenPipeError):  # a player may leave once it has won
                tell("-1 -1")
            return queries
        tell(pair(board.piece))
        action = toss(COINS)
        tell(action)
        direction = toss(DICE)
        rammed = board.act(action, STEPS[direction])
        if action == "RAM" and not rammed and options.filler:
            rammed = [(-1, -1)] * 2
        tell(direction, *map(pair, rammed))
    raise Foul(f"not won in {options.max_queries} queries")


def play(number, options):
    rng = random.Random(f"{options.seed}/{number}")
    board = Board(rng, options.size, options.density, options.centre)
    player = subprocess.Popen(
        options.player, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    alarm = threading.Timer(options.seconds, player.kill)
    alarm.start()
    try:
        queries = dialogue(player, board, rng, options)
        with contextlib.suppress(BrokenPipeError):
            player.stdin.close()
        if player.wait() != 0:
            raise Foul(f"the player ended with status {player.returncode}")
        return queries
    except (Foul, BrokenPipeError) as foul:
        late = f" (stopped after {options.seconds} s)" if alarm.finished.is_set() else ""
        sys.exit(f"game {number}: {foul}{late}")
    finally:
        alarm.cancel()
        player.kill()
        player.wait()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10)
    parser.add_argument("--density", type=float, default=0.3)
    parser.add_argument("--centre", action="store_true", help="put the finish in the middle")
    parser.add_argument(
        "--filler", action="store_true", help="print '-1 -1' twice after a RAM that hits nothing"
    )
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=12, help="wall time for one game")
    parser.add_argument("--max-queries", type=int, default=200_000)
    parser.add_argument("player", nargs="+")
    options = parser.parse_args()
    scores = [play(number, options) for number in range(1, options.games + 1)]
    used = os.times()
    print(
        json.dumps(
            {
                "games": len(scores),
                "mean": round(statistics.mean(scores), 1),
                "standard_error": round(statistics.pstdev(scores) / len(scores) ** 0.5, 1),
                "median": statistics.median(scores),
                "max": max(scores),
                "cpu_per_game": round((used.children_user + used.children_system) / len(scores), 3),
            }
        )
    )


if __name__ == "__main__":
    main()
