"""Screening by the command, the Rust library and the Python package. Each figure is a whole process's."""

import sys
from pathlib import Path

from peer import TINY_BUNDLE

from .inputs import FORMATS, file_of, messages
from .measure import Bench, Cost, Costs

PYTHON_PROGRAM = """
import sys, tamiz
engine = tamiz.Engine(sys.argv[1])
texts = open(sys.argv[2], encoding="utf-8").read().splitlines()
"""

PYTHON_CALLS = {
    "`screen`": "[engine.screen(text) for text in texts]",
    "`screen_all`": "engine.screen_all(texts, threads=1)",
    "`screen_all` on two threads": "engine.screen_all(texts, threads=2)",
    "`screen_frame`, with loading pandas": "engine.screen_frame(texts, threads=1)",
}


def command(bench: Bench, file: Path, output: str = "jsonl", threads: int = 1, bundle: Path = TINY_BUNDLE) -> Cost:
    return bench.run(bench.tamiz, "screen", file, "--model", bundle, f"--format={output}", f"--threads={threads}")


def python(bench: Bench, file: Path, call: str, bundle: Path = TINY_BUNDLE) -> Cost:
    program = PYTHON_PROGRAM + PYTHON_CALLS[call]
    return bench.run(sys.executable, "-c", program, bundle, file, PYTHONPATH=str(bench.python_package))


def files(bench: Bench, count: int) -> Costs:
    written = {kind: file_of(bench.folder, messages(count), kind) for kind in FORMATS}
    for kind, file in written.items():
        yield f"`tamiz screen`, from {kind} to JSON Lines", command(bench, file)
    for name, output in [("CSV", "csv"), ("xlsx", "xlsx"), ("`pretty`", "pretty")]:
        yield f"`tamiz screen`, from text lines to {name}", command(bench, written["text lines"], output)
    yield "`tamiz screen` on two threads", command(bench, written["text lines"], threads=2)


def libraries(bench: Bench, count: int) -> Costs:
    file = file_of(bench.folder, messages(count))
    yield "Rust's `Engine::screen`", bench.run(bench.library, file, "--model", TINY_BUNDLE)
    for call in PYTHON_CALLS:
        yield f"Python's {call}", python(bench, file, call)
