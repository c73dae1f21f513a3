"""Runs Tamiz and other runtimes alike: as a process that answers each line with a line of JSON."""

import json
import os
import re
import resource
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
DEFAULT_BUNDLE = ROOT / "models/default.tamiz"
TINY_BUNDLE = ROOT / "models/tiny.tamiz"

Command = Sequence[str | Path]


def sample() -> list[str]:
    """The model-written messages that `tamiz bench` uses."""
    return (ROOT / "firmware/src/cli/bench/messages.txt").read_text(encoding="utf-8").splitlines()


def as_line(text: str) -> str:
    return json.dumps({"text": text}) + "\n"


def screen(tamiz: Command, *options: str | Path) -> Command:
    return [*tamiz, "screen", "--input-format", "jsonl", "--threads", "1", *options]


def children_seconds() -> float:
    """The user and system time of all the commands that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def processor_seconds(command: Command) -> float:
    """Runs a command, and gives its user and system time."""
    before = children_seconds()
    subprocess.run(command, check=True)
    return children_seconds() - before


def peak_megabytes(process: int) -> float:
    """Read while the process lives: the peak that `wait4` reports would include that of this script."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * 1024 / 1e6


def prepare(peers: Path, bundle: Path, texts: list[str], folder: Path) -> list[str]:
    """Fills `folder` as `peers prepare` does, and gives the line of inputs for each text."""
    (folder / "messages.jsonl").write_text("".join(map(as_line, texts)))
    subprocess.run([peers, "prepare", bundle, folder / "messages.jsonl", folder], check=True)
    return (folder / "inputs.jsonl").read_text().splitlines(keepends=True)


class Peer:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stdout
        self.process, self.input, self.output = process, process.stdin, process.stdout

    def ask(self, line: str) -> dict[str, Any]:
        self.input.write(line)
        self.input.flush()
        return json.loads(self.answer())

    def answer(self) -> str:
        if line := self.output.readline():
            return line
        raise SystemExit(f"error: no answer from {self.process.args!r}")

    def peak_megabytes(self) -> float:
        return peak_megabytes(self.process.pid)


@contextmanager
def running(command: Command, **variables: str) -> Iterator[Peer]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8", env=os.environ | variables) as process:
        yield Peer(process)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)
