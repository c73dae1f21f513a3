"""Times the Python package's `screen_all` beside `tamiz screen`. Each loads the model and screens the same texts."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from itertools import cycle, islice, product
from pathlib import Path
from statistics import median
from typing import NamedTuple

from peer import ROOT, Command, print_table, sample

import tamiz

ROUNDS = 5
MESSAGES = {"default": 400, "tiny": 10_000}


class Seconds(NamedTuple):
    processor: float
    elapsed: float


def clocks() -> Seconds:
    now = os.times()
    return Seconds(now.user + now.system + now.children_user + now.children_system, now.elapsed)


def timed(work: Callable[[], object]) -> Seconds:
    before = clocks()
    work()
    after = clocks()
    return Seconds(after.processor - before.processor, after.elapsed - before.elapsed)


def compare(program: str, bundle: Path, texts: list[str], threads: int) -> list[str]:
    """The two take turns. Each round gives a ratio, so a machine that slows down for a while slows both."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        print(*texts, sep="\n", file=file, flush=True)
        command: Command = [program, "screen", "--model", bundle, "--threads", str(threads), file.name]
        rounds = [
            (
                timed(lambda: tamiz.Engine(bundle).screen_all(texts, threads=threads)),
                timed(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True)),
            )
            for _ in range(ROUNDS)
        ]
    processor = [ours.processor / theirs.processor for ours, theirs in rounds]
    elapsed = [ours.elapsed / theirs.elapsed for ours, theirs in rounds]
    return [f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})" for ratios in (processor, elapsed)]


def main(program: str) -> None:
    rows = []
    for (model, count), threads in product(MESSAGES.items(), [1, 2]):
        texts = list(islice(cycle(sample()), count))
        ratios = compare(program, ROOT / f"models/{model}.tamiz", texts, threads)
        rows.append([model, f"{count:,}", str(threads), *ratios])
    print_table(["Model", "Messages", "Threads", "Processor time, Python ÷ command", "Elapsed time"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
