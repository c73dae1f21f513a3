"""Times a Python script that calls `screen_all` beside `tamiz screen`, each as a whole process on the same file."""

import resource
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice, product
from pathlib import Path
from statistics import median
from typing import NamedTuple

from peer import ROOT, Command, print_table, sample

ROUNDS = 7
MESSAGES = {"default": 500, "tiny": 10_000}
SCRIPT = """
import sys, tamiz
bundle, threads, file = sys.argv[1:]
tamiz.Engine(bundle).screen_all(open(file, encoding="utf-8").read().splitlines(), threads=int(threads))
"""


class Seconds(NamedTuple):
    processor: float
    elapsed: float


def clocks() -> Seconds:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Seconds(usage.ru_utime + usage.ru_stime, time.perf_counter())


def timed(command: Command) -> Seconds:
    before = clocks()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = clocks()
    return Seconds(after.processor - before.processor, after.elapsed - before.elapsed)


def compare(program: str, bundle: Path, threads: str, file: Path) -> list[str]:
    """The two take turns. Each round gives a ratio, so a machine that slows down for a while slows both."""
    script: Command = [sys.executable, "-c", SCRIPT, bundle, threads, file]
    command: Command = [program, "screen", "--model", bundle, "--threads", threads, file]
    rounds = [(timed(script), timed(command)) for _ in range(ROUNDS)]
    processor = [ours.processor / theirs.processor for ours, theirs in rounds]
    elapsed = [ours.elapsed / theirs.elapsed for ours, theirs in rounds]
    return [f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})" for ratios in (processor, elapsed)]


def main(program: str) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "messages.txt")
        for (model, count), threads in product(MESSAGES.items(), ["1", "2"]):
            file.write_text("\n".join(islice(cycle(sample()), count)), encoding="utf-8")
            rows.append(
                [model, f"{count:,}", threads, *compare(program, ROOT / f"models/{model}.tamiz", threads, file)]
            )
    print_table(["Model", "Messages", "Threads", "Processor time, Python ÷ command", "Elapsed time"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
