"""The programs that are timed, and what a piece of their work costs."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from peer import children_seconds


class Cost(NamedTuple):
    #: Processor time, in the program and in the kernel, over all threads.
    seconds: float
    #: The peak resident size.
    megabytes: float | None


Costs = Iterator[tuple[str, Cost]]


class Bench:
    """The built programs, and an empty folder to run them in."""

    def __init__(self, target: Path, folder: Path) -> None:
        self.tamiz = target / "release/tamiz"
        self.library = target / "release/library"
        self.python_package = target / "release/python"
        self.trainer = target / "debug/tamiz-trainer"
        self.folder = folder

    def run(self, *command: str | Path, output: str = "output", **variables: str) -> Cost:
        """Runs a command that must succeed. GNU time starts it, or its peak would include that of this script."""
        peak, errors = self.folder / "peak", self.folder / "errors"
        timed: list[str | Path] = ["time", "--format=%M", "--output", peak, *command]
        with (self.folder / output).open("wb") as out, errors.open("wb") as err:
            before = children_seconds()
            ended = subprocess.run(timed, cwd=self.folder, stdout=out, stderr=err, env=os.environ | variables)
            seconds = children_seconds() - before
        if ended.returncode != 0:
            raise SystemExit(f"error: {' '.join(map(str, command))} failed:\n{errors.read_text()}")
        return Cost(seconds, int(peak.read_text()) * 1024 / 1e6)
