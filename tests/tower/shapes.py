"""Seeded levels of shapes that levels.py does not make, with little health and few keys to spare.

Usage: shapes.py COUNT SIDE ELEMENTS SEED [SHAPE]
"""

import random
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tools"))

from levels import COLOURS, STEPS, carve_maze, floor_cells, scatter, tower_text  # noqa: E402


def furnish(rng, grid, count, narrows, share=0.45):
    """Make about `share` of the elements obstacles, on `narrows` first, and the rest loot."""
    narrows = [(r, c) for r, c in narrows if grid[r][c] == "."]
    rng.shuffle(narrows)
    others = [cell for cell in floor_cells(grid) if cell not in narrows]
    rng.shuffle(others)
    free = narrows + others
    for symbol in "@*":
        if not any(symbol in row for row in grid):
            r, c = free.pop()
            grid[r][c] = symbol
    count = min(count, len(free))
    colours = COLOURS[: rng.randint(1, 3)]
    doors = rng.choice([0, 0.3, 0.6, 1])
    obstacles = round(count * share * rng.uniform(0.5, 1.3))
    locks = [rng.choice(colours) for _ in range(obstacles) if rng.random() < doors]
    keys = [colour for colour in locks if rng.random() < 0.8][: count - obstacles]
    herbs = [rng.randint(1, 12) for _ in range(count - obstacles - len(keys))]
    health = rng.randint(1, 9)
    monsters = obstacles - len(locks)
    strongest = max(1, (health + sum(herbs)) * rng.choice([1, 2, 3]) // max(monsters, 2))
    barriers = [f"Door {colour}" for colour in locks]
    barriers += [f"Monster {rng.randint(1, strongest)}" for _ in range(monsters)]
    rng.shuffle(barriers)
    loot = [f"Key {colour}" for colour in keys] + [f"Herb {herb}" for herb in herbs]
    return tower_text(rng, grid, health, [*zip(free, barriers), *zip(reversed(free), loot)])


def field(rng, side, count):
    """Open ground, on which many walks are equally short."""
    grid = scatter(rng, side, side, 0, "#")
    return furnish(rng, grid, count, [])


def rooms(rng, side, count):
    """Rooms whose doorways are guarded."""
    grid = scatter(rng, side, side, 0, "#")
    lines = list(range(side // 3, side - 1, max(2, side // 3 + rng.randint(0, 1))))
    spans = list(zip([0] + [line + 1 for line in lines], [*lines, side]))
    doorways = []
    for line in lines:
        for other in range(side):
            grid[line][other] = grid[other][line] = "#"
        for start, end in spans:
            doorways += [(line, rng.randrange(start, end)), (rng.randrange(start, end), line)]
    doorways = [cell for cell in doorways if rng.random() < 0.8]
    for r, c in doorways:
        grid[r][c] = "."
    return furnish(rng, grid, count, doorways)


def warren(rng, side, count):
    """A maze with few loops, and the princess across it from the hero."""
    grid = carve_maze(rng, side, side, rng.randint(0, side // 2), "#")
    last = (side - 1) // 2 * 2
    grid[0][0], grid[last][last] = "@", "*"
    return furnish(rng, grid, count, [])


def keep(rng, side, count):
    """The princess has a guard on every side, so that no one of them has to be passed."""
    grid = scatter(rng, side, side, rng.uniform(0, 0.2), "#")
    r, c = rng.randrange(1, side - 1), rng.randrange(1, side - 1)
    grid[r][c] = "*"
    gates = [(r + dr, c + dc) for dr, dc in STEPS]
    return furnish(rng, grid, count, gates, share=4.5 / max(count, 6))


def vault(rng, side, count):
    """The princess's key lies behind a monster that costs most of the herbs."""
    grid = scatter(rng, side, side, rng.uniform(0, 0.1), "#")
    grid[0][:3], grid[1][:3], grid[-1][-3:], grid[-2][-3:] = "*#.", "##.", ".##", ".##"
    hero, *cells = rng.sample(floor_cells(grid), min(len(floor_cells(grid)), max(count - 2, 2)))
    grid[hero[0]][hero[1]] = "@"
    herbs = [rng.randint(1, 20) for _ in cells]
    placed = [(cell, f"Herb {herb}") for cell, herb in zip(cells, herbs)]
    placed += [((0, 1), "Door Red"), ((side - 1, side - 1), "Key Red")]
    placed.append(((side - 1, side - 2), f"Monster {rng.randint(sum(herbs) // 2, sum(herbs) + 1)}"))
    return tower_text(rng, grid, 1, placed)


def with_guard(rng, grid, count, doorways, strongest):
    """Monsters, on `doorways` or anywhere, share the herbs with a guard who wants nearly all."""
    grid[0][:3], grid[1][:3] = "*#.", "##."
    hero, *cells = rng.sample(floor_cells(grid), min(len(floor_cells(grid)), count - len(doorways)))
    grid[hero[0]][hero[1]] = "@"
    lairs = doorways or cells[: rng.randint(1, 1 + len(cells) // 2)]
    herbs = {cell: rng.randint(1, 20) for cell in cells if cell not in lairs}
    placed = [(cell, f"Herb {herb}") for cell, herb in herbs.items()]
    placed += [(cell, f"Monster {rng.randint(1, strongest)}") for cell in lairs]
    guard = max(1, sum(herbs.values()) - rng.randint(0, 2 * strongest))
    return tower_text(rng, grid, 5, [*placed, ((0, 1), f"Monster {guard}")])


def thicket(rng, side, count):
    """Many weak monsters, each of which can be walked around."""
    return with_guard(rng, scatter(rng, side, side, rng.uniform(0, 0.3), "#"), count, [], 5)


def halves(rng, side, count):
    """A wall with three guarded doorways, and herbs on both sides."""
    grid = scatter(rng, side, side, 0.05, "#")
    grid[side // 2] = ["#"] * side
    doorways = [(side // 2, c) for c in rng.sample(range(side), 3)]
    return with_guard(rng, grid, max(count, 5), doorways, 2 * count)


def strip(rng, side, count):
    """One or two rows, so that nearly every step is onto an element."""
    grid = scatter(rng, rng.randint(1, 2), count + rng.randint(2, side), 0, "#")
    return furnish(rng, grid, count, [], share=0.3)


SHAPES = [field, rooms, warren, keep, vault, thicket, halves, strip]


def mixed(cases, side, count, seed, shapes=SHAPES):
    rng = random.Random(seed)
    return "".join(shapes[case % len(shapes)](rng, side, count) for case in range(cases))


if __name__ == "__main__":
    chosen = [shape for shape in SHAPES if shape.__name__ in sys.argv[5:]] or SHAPES
    sys.stdout.write(mixed(*map(int, sys.argv[1:5]), chosen))
