"""What the tests of the coin maze share."""

import harness

GAME = "--game=coins"
SAMPLE = harness.SOURCE / "plugins/coins/levels/sample.txt"
PLAYER = [harness.ENGINE, GAME]
RANDOM_PLAYER = [*PLAYER, "--strategy=random"]


def board(side, finish, full=False):
    """The piece is at 1,1. A full board has blocks on all cells but that and the finish."""
    span = range(1, side + 1)
    rows = [
        "".join("#" if full and (row, col) not in ((1, 1), finish) else "." for col in span)
        for row in span
    ]
    return "\n".join([str(side), *rows, f"{finish[0]} {finish[1]}", "1 1", ""])


def scaled(count):
    return max(count // 5, 2) if harness.SANITIZER else count
