#!/usr/bin/env python3
"""Write a seeded set of cave or tower levels to standard output.

Usage: levels.py SET [SEED]     (run it bare for the list of sets)
"""

import random
import sys

STEPS = [(-1, 0), (1, 0), (0, -1), (0, 1)]
COLOURS = ["Red", "Blue", "Yellow"]


def scatter(rng, rows, cols, share, wall):
    return [[wall if rng.random() < share else "." for _ in range(cols)] for _ in range(rows)]


def floor_cells(grid):
    return [(r, c) for r, row in enumerate(grid) for c, what in enumerate(row) if what == "."]


def carve_maze(rng, rows, cols, loops, wall):
    grid = [[wall] * cols for _ in range(rows)]
    grid[0][0], trail = ".", [(0, 0)]
    while trail:
        r, c = trail[-1]
        ways = [
            (dr, dc)
            for dr, dc in STEPS
            if 0 <= r + 2 * dr < rows
            and 0 <= c + 2 * dc < cols
            and grid[r + 2 * dr][c + 2 * dc] == wall
        ]
        if not ways:
            trail.pop()
            continue
        dr, dc = rng.choice(ways)
        grid[r + dr][c + dc] = grid[r + 2 * dr][c + 2 * dc] = "."
        trail.append((r + 2 * dr, c + 2 * dc))
    for _ in range(loops):
        grid[rng.randrange(rows)][rng.randrange(cols)] = "."
    return grid


def cave_text(grid, start, goal, monsters):
    grid[start[0]][start[1]], grid[goal[0]][goal[1]] = "A", "B"
    lines = [f"{len(grid)} {len(grid[0])}", *map("".join, grid), str(len(monsters))]
    return "\n".join(lines + [f"{r + 1} {c + 1} {d}" for r, c, d in monsters]) + "\n"


def patrols(rng, cells, count):
    return [(*rng.choice(cells), rng.randint(1, 4)) for _ in range(count)]


def cave_small(rng):
    rows, cols = rng.randint(2, 12), rng.randint(2, 12)
    grid = scatter(rng, rows, cols, rng.choice([0, 0.1, 0.25]), "*")
    start, goal = rng.sample([(r, c) for r in range(rows) for c in range(cols)], 2)
    grid[start[0]][start[1]] = grid[goal[0]][goal[1]] = "."
    count = rng.randint(0, 1 + rows * cols // 14)
    return cave_text(grid, start, goal, patrols(rng, floor_cells(grid), count))


def away_from_start(grid):
    return [(r, c) for r, c in floor_cells(grid) if r + c > 8]


def cave_open(rng, side, count):
    grid = scatter(rng, side, side, rng.uniform(0.02, 0.2), "*")
    monsters = patrols(rng, away_from_start(grid), count)
    return cave_text(grid, (0, 0), (side - 1, side - 1), monsters)


def cave_maze(rng, side, count):
    grid = carve_maze(rng, side, side, side * side // rng.choice([8, 25, 100]), "*")
    last = (side - 1) // 2 * 2
    monsters = patrols(rng, away_from_start(grid), rng.randint(count // 25, count // 3))
    return cave_text(grid, (0, 0), (last, last), monsters)


def cave_switchback(rng, side, count):
    """Wide lanes that wind down the cave, so that the way out is long."""
    grid = scatter(rng, side, side, 0, "*")
    for lane, r in enumerate(range(6, side - 2, 7)):
        grid[r] = ["*"] * (side - 6) + ["."] * 6
        if lane % 2:
            grid[r].reverse()
    monsters = patrols(rng, away_from_start(grid), rng.randint(count // 4, count // 2))
    return cave_text(grid, (0, 0), (side - 1, side // 2), monsters)


def cave_guarded(rng, side, count):
    """A hall, then a narrow passage that guards cross: it opens seldom, or never."""
    grid = scatter(rng, side, side, 0.03, "*")
    passage, top = rng.randrange(10, side - 10), side - 16
    guards = []
    for r in range(top, side):
        grid[r] = ["*"] * side
        grid[r][passage] = "."
    for r in rng.sample(range(top + 2, side - 3, 2), rng.randint(4, 6)):
        lane = range(passage - rng.randint(1, 5), passage + rng.randint(1, 5) + 1)
        for c in lane:
            grid[r][c] = "."
        guards += [(r, rng.choice(lane), rng.randint(3, 4)) for _ in range(rng.randint(1, 2))]
    hall = [(r, c) for r, c in away_from_start(grid) if r < top - 3]
    return cave_text(
        grid, (0, 0), (side - 1, passage), guards + patrols(rng, hall, count - len(guards))
    )


def tower_text(rng, grid, health, placed):
    rng.shuffle(placed)
    lines = []
    for index, ((r, c), description) in enumerate(placed):
        grid[r][c] = chr(ord("A") + index)
        lines.append(f"{grid[r][c]} {description}")
    return "\n".join([f"{len(grid)} {len(grid[0])} {health}", *map("".join, grid), *lines]) + "\n"


def any_element(rng):
    kind = rng.choice(["Monster", "Monster", "Herb", "Key", "Door"])
    return f"{kind} {rng.choice(COLOURS[:2]) if kind in ('Key', 'Door') else rng.randint(1, 9)}"


def tower_random(rng, grid, count):
    cells = floor_cells(grid)
    if len(cells) < 2:
        grid[0][:2] = ".."
        cells = floor_cells(grid)
    hero, princess, *rest = rng.sample(cells, min(len(cells), count + 2))
    grid[hero[0]][hero[1]], grid[princess[0]][princess[1]] = "@", "*"
    return tower_text(rng, grid, rng.randint(1, 12), [(cell, any_element(rng)) for cell in rest])


def tower_small(rng):
    rows, cols = rng.randint(3, 7), rng.randint(3, 7)
    return tower_random(
        rng, scatter(rng, rows, cols, rng.choice([0, 0.2, 0.35]), "#"), rng.randint(0, 12)
    )


def tower_maze(rng, side, count):
    return tower_random(rng, carve_maze(rng, side, side, side, "#"), count)


def tower_gauntlet(rng, side, count):
    """The princess is behind a row of guards whose price is most of the floor, or just more."""
    grid = scatter(rng, side, side, rng.uniform(0, 0.15), "#")
    length, health = rng.randint(2, 3), rng.randint(1, 9)
    grid[0][: length + 2] = "*" + "#" * length + "."
    grid[1][: length + 2] = "#" * (length + 1) + "."
    hero, *cells = rng.sample(floor_cells(grid), count - length + 1)
    grid[hero[0]][hero[1]] = "@"
    guards = [f"Door {rng.choice(COLOURS)}" for _ in range(length - 1)]
    loot = [guard.replace("Door", "Key") for guard in guards]
    loot += [f"Monster {rng.randint(1, 5)}" for _ in range(rng.randint(0, 2))]
    herbs = [rng.randint(1, 20) for _ in cells[len(loot) :]]
    loot += [f"Herb {herb}" for herb in herbs]
    spare = rng.choice([0, 1, 1, sum(herbs) // 8 + 1, sum(herbs) // 3 + 1])
    guards.append(f"Monster {health + sum(herbs) - spare}")
    rng.shuffle(guards)
    placed = [((0, 1 + i), guard) for i, guard in enumerate(guards)] + list(zip(cells, loot))
    return tower_text(rng, grid, health, placed)


def caves(levels):
    return f"{len(levels)}\n" + "".join(levels)


def cave_mix(rng, cases, side, count):
    kinds = [cave_open, cave_maze, cave_switchback, cave_guarded, cave_guarded]
    return caves([kinds[i % 5](rng, side, count) for i in range(cases)])


def tower_mix(rng, cases, side, count):
    kinds = [tower_gauntlet, tower_gauntlet, tower_gauntlet, tower_maze]
    return "".join(kinds[i % 4](rng, side, count) for i in range(cases))


SETS = {
    "cave-small": lambda rng: caves([cave_small(rng) for _ in range(3000)]),
    "cave-contest": lambda rng: cave_mix(rng, 90, 50, 50),
    "cave-large": lambda rng: cave_mix(rng, 5, 200, 600),
    "tower-small": lambda rng: "".join(tower_small(rng) for _ in range(3000)),
    "tower-contest": lambda rng: tower_mix(rng, 200, 12, 12),
    "tower-large": lambda rng: tower_mix(rng, 8, 20, 18),
    "tower-huge": lambda rng: tower_mix(rng, 8, 32, 26),
}

if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or sys.argv[1] not in SETS:
        sys.exit(f"{__doc__}Sets: {', '.join(SETS)}")
    seed = int(sys.argv[2]) if len(sys.argv) == 3 else 1
    sys.stdout.write(SETS[sys.argv[1]](random.Random(seed)))
