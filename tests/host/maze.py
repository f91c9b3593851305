"""The test plugin of this folder, and levels for it."""

from harness import BUILD, engine, records

PLUGIN = BUILD / "tests/host/.libs/maze.so"
GAME = f"--game={PLUGIN}"

EASY = "S.G\n"
EASY_ANSWER = "Case {}: 2\nRR\n"
WALLED_OFF = "S#G\n"
# Its states never run out, and its goal cannot be reached.
ENDLESS = "S..#G\n.8.##\n...##\n"


def levels(*texts):
    return "\n".join(texts)


def solve(text, *arguments, **options):
    return engine(GAME, *arguments, stdin=text, **options)


def solve_json(text, *arguments, **options):
    return records(GAME, *arguments, stdin=text, **options)
