"""The rules and both sides of the protocol, held against tests/tools/coins_judge.py."""

import importlib
import json
import random
import subprocess
import sys
import unittest

import harness
from boards import GAME, PLAYER, RANDOM_PLAYER, scaled

coins_judge = importlib.import_module("coins_judge")  # harness has put it on the path

OPENING = "3\n...\n..#\n...\n2 2\n1 1\n"


def judge_lines(board, moves, filler):
    """What coins_judge.py says in a game of these moves, after the piece's first position."""
    for action, direction in zip(moves[1::4], moves[3::4], strict=True):
        rammed = board.act(action, coins_judge.STEPS[direction])
        if action == "RAM" and not rammed and filler:
            rammed = [(-1, -1)] * 2
        piece = (-1, -1) if board.piece == board.finish else board.piece
        yield from (action, direction, *map(coins_judge.pair, [*rammed, piece]))


class Rules(unittest.TestCase):
    def test_random_transcripts_agree_with_the_reference_judge(self):
        for seed in range(scaled(30)):
            rng = random.Random(seed)
            board = coins_judge.Board(rng, rng.randint(2, 9), rng.random(), centre=False)
            opening = [*board.opening(), coins_judge.pair(board.piece)]
            level, transcript = harness.scratch_file("\n".join(opening)), harness.scratch_file("")
            flags = [
                f"--seed={seed}",
                f"--set=coins.filler={seed % 2}",
                f"--transcript={transcript}",
            ]
            harness.engine("judge", GAME, level, "--games=1", *flags, "--", *RANDOM_PLAYER)

            lines = transcript.read_text().splitlines()[1:]
            moves = [line[2:] for line in lines if line[2].isalpha()]
            said = [line[2:] for line in lines if line.startswith("< ")]
            self.assertEqual(said, [*opening, *judge_lines(board, moves, seed % 2)], f"seed {seed}")
            self.assertEqual(board.piece, board.finish)


class Player(unittest.TestCase):
    def test_it_wins_under_the_reference_judge_with_and_without_filler(self):
        scores = []
        for filler in ([], ["--filler"]):
            flags = ["--size=4", "--density=0.2", "--games=2", "--seconds=100", *filler]
            run = harness.run(
                sys.executable, harness.TOOLS / "coins_judge.py", *flags, "--", *PLAYER
            )
            scores.append(json.loads(run.out)["mean"])
        self.assertEqual(*scores)

    def converse(self, replies, close=False):
        """Each RAM gets the next reply, with where that leaves the piece. COIN2 changes nothing."""
        with subprocess.Popen(
            RANDOM_PLAYER,
            env=harness.ENVIRONMENT,
            text=True,
            bufsize=1,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as player:
            player.stdin.write(OPENING)
            replies, piece = list(replies), "1 1"
            while word := player.stdout.readline().strip():
                if word == "COIN2":
                    player.stdin.write("REMOVE\n")
                    if player.stdout.readline():
                        player.stdin.write(f"N\n{piece}\n")
                elif word == "COIN1":
                    player.stdin.write("RAM\n")
                else:
                    reply, piece = replies.pop(0)
                    player.stdin.write(reply)
                    if close and not replies:
                        player.stdin.close()
                        break
            return player.wait(timeout=60), player.stderr.read()

    def test_any_numbers_may_serve_as_filler(self):
        for filler in ("", "-1 -1\n-1 -1\n", "0 0\n0 0\n", "1 3\n1 3\n", "1 1\n2 2\n"):
            replies = [(f"E\n{filler}1 3\n", "1 3"), ("S\n2 3\n9 9\n1 3\n", "")]
            code, error = self.converse(replies)
            self.assertEqual(code, 2)
            self.assertIn("where the block stopped as 9 9, but by the rules it is 3 3", error)

    def test_an_impossible_position_is_refused_while_the_pipe_stays_open(self):
        for replies in (
            [("E\n1 3\n", "1 3"), ("S\n2 3\n3 3\n1 1\n", "")],
            [("E\n1 2\n", "1 3")],
            [("E\n-1 -1\n", "1 3")],
        ):
            code, error = self.converse(replies)
            self.assertEqual(code, 2)
            self.assertRegex(error, r":\d+:1: .*the judge gives the piece's position as")

    def test_a_judge_that_closes_the_pipe_gets_an_error(self):
        code, error = self.converse([("E\n", "")], close=True)
        self.assertEqual(code, 2)
        self.assertIn("the judge's output ended before the piece's position", error)
        self.assertIn("before the action", harness.run(*PLAYER, stdin=OPENING, code=2).err)
        self.assertIn("ends before", harness.run(*PLAYER, stdin=OPENING[:10], code=2).err)

    def test_a_side_that_the_coin_lacks_is_refused(self):
        error = harness.run(*PLAYER, stdin=OPENING + "JUMP\n", code=2).err
        self.assertRegex(error, r':7:1: .*expected the action \(\w+ or \w+\), but found "JUMP"')

    def test_a_game_that_is_won_at_once_needs_no_word(self):
        self.assertEqual(harness.run(*PLAYER, stdin="2\n..\n..\n2 2\n-1 -1\n").out, "")
