"""Measures the chosen groups of features, and prints one table."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from peer import print_table

from . import intake, lengths, page, records, screening, trainer
from .measure import Bench, Cost, Costs


class Group(NamedTuple):
    measure: Callable[[Bench, int], Costs]
    small: int
    large: int
    unit: str


GROUPS = {
    "files": Group(screening.files, 100, 5_000, "messages, tiny bundle"),
    "libraries": Group(screening.libraries, 100, 5_000, "messages, tiny bundle"),
    "intake": Group(intake.each_channel, 100, 2_000, "messages, tiny bundle"),
    "default": Group(intake.beside_screening, 20, 1_000, "messages, default bundle"),
    "records": Group(records.measure, records.AT_SITE, 100_000, "records"),
    "lengths": Group(lengths.measure, 9_900, 99_000, f"characters in each of {lengths.MESSAGES} messages, tiny bundle"),
    "page": Group(page.measure, 9_900, 99_000, "characters in a record"),
    "trainer": Group(trainer.measure, 100, 1_000, "rows"),
}

HEADER = ["Feature", "Small: processor time", "Memory", "Large: processor time", "Memory", "Large ÷ small"]


def cells(cost: Cost) -> list[str]:
    milliseconds = 1000 * cost.seconds
    time = f"{cost.seconds:.2f} s" if cost.seconds >= 1 else f"{milliseconds:.{0 if milliseconds >= 10 else 1}f} ms"
    return [time, "" if cost.megabytes is None else f"{cost.megabytes:.0f} MB"]


def rows(group: Group, target: Path, rounds: int) -> list[list[str]]:
    def one_round(size: int) -> dict[str, Cost]:
        with tempfile.TemporaryDirectory() as folder:
            return dict(group.measure(Bench(target, Path(folder)), size))

    def costs(size: int) -> dict[str, Cost]:
        runs = [one_round(size) for _ in range(rounds)]
        return {feature: min((run[feature] for run in runs), key=lambda cost: cost.seconds) for feature in runs[0]}

    small, large = costs(group.small), costs(group.large)
    heading = f"**{group.small:,} and {group.large:,} {group.unit}**"
    return [[heading, *[""] * (len(HEADER) - 1)]] + [
        [feature, *cells(small[feature]), *cells(cost), f"{cost.seconds / small[feature].seconds:.1f}"]
        for feature, cost in large.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="features", description=__doc__)
    parser.add_argument("target", type=Path, help="Cargo's folder of builds")
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS), help="the groups to measure")
    parser.add_argument("--rounds", type=int, default=1, help="how often each time is taken; the best counts")
    arguments = parser.parse_args()
    table = []
    for name in arguments.only:
        print(f"measuring {name}", file=sys.stderr)
        table += rows(GROUPS[name], arguments.target.resolve(), arguments.rounds)
    print_table(HEADER, table)


if __name__ == "__main__":
    main()
