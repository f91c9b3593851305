"""Writing a puzzle as PSVN, beside the same cases for a solver written by hand."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

Cell = tuple[int, int]


@dataclass(frozen=True)
class Part:
    """One run of the engine: a rules file and its start states."""

    rules: str
    starts: list[str]


@dataclass(frozen=True)
class Job:
    """The same cases in the same order: as the baseline reads them, and as PSVN."""

    native: str
    parts: list[Part]


def joined(jobs: Sequence[Job]) -> Job:
    return Job("".join(job.native for job in jobs), [part for job in jobs for part in job.parts])


def words(values: Iterable[object]) -> str:
    return " ".join(map(str, values))


def lines(texts: Iterable[str]) -> str:
    return "".join(f"{text}\n" for text in texts)


class Rules:
    """A PSVN file. Patterns map places to symbols, and every other place gets a dash."""

    def __init__(self, domains: Sequence[object], **named: Sequence[str]) -> None:
        self.size = len(domains)
        self.rows = [f"DOMAIN {name} {len(vals)} {words(vals)}" for name, vals in named.items()]
        self.rows += [str(self.size), words(domains)]

    def pattern(self, symbols: Mapping[int, object]) -> str:
        return words(symbols.get(place, "-") for place in range(self.size))

    def rule(
        self, label: str, left: Mapping[int, object], right: Mapping[int, object], cost: int = 1
    ) -> None:
        self.rows.append(f"{self.pattern(left)} => {self.pattern(right)} LABEL {label} COST {cost}")

    def permutation(self, label: str, source: Mapping[int, int]) -> None:
        """Add a rule by which each place takes the value that was at source[place]."""
        moved = {place: origin for place, origin in source.items() if place != origin}
        left = {place: f"X{place}" for place in moved}
        self.rule(label, left, {place: f"X{origin}" for place, origin in moved.items()})

    def goal(self, symbols: Mapping[int, object]) -> None:
        self.rows.append(f"GOAL {self.pattern(symbols)}")

    def part(self, starts: Iterable[Iterable[object]]) -> Part:
        return Part(lines(self.rows), [words(start) for start in starts])


DIRECTIONS = {"up": (-1, 0), "left": (0, -1), "right": (0, 1), "down": (1, 0)}


def step(cell: Cell, direction: str, times: int = 1) -> Cell:
    rows, cols = DIRECTIONS[direction]
    return cell[0] + rows * times, cell[1] + cols * times


def disguised(rng: Random, part: Part) -> Part:
    """The same puzzle with its places and rules in another order, and its numbers renamed."""
    rows = part.rules.splitlines()
    top = sum(row.startswith("DOMAIN") for row in rows) + 2
    domains = rows[top - 1].split()
    size = len(domains)
    order = rng.sample(range(size), size)
    names = {
        domain: dict(zip(map(str, range(int(domain))), rng.sample(range(int(domain)), int(domain))))
        for domain in sorted(set(domains))
        if domain.isdigit()
    }

    def side(tokens: Sequence[str]) -> str:
        return words(names.get(domains[i], {}).get(tokens[i], tokens[i]) for i in order)

    def rewritten(row: str) -> str:
        tokens = row.split()
        if tokens[0] == "GOAL":
            return f"GOAL {side(tokens[1:])}"
        return f"{side(tokens)} => {side(tokens[size + 1 :])} {words(tokens[2 * size + 1 :])}"

    body = [rewritten(row) for row in rng.sample(rows[top:], len(rows) - top)]
    rules = lines([*rows[: top - 1], words(domains[i] for i in order), *body])
    return Part(rules, [side(start.split()) for start in part.starts])
