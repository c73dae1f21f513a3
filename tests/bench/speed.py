"""Prints, as Markdown, Tamiz's speed beside other runtimes, and then its footprint."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import footprint
import onnx
import onnxruntime
import ort_int8
from peer import (
    DEFAULT_BUNDLE,
    ROOT,
    TINY_BUNDLE,
    Command,
    as_line,
    prepare,
    print_table,
    processor_seconds,
    running,
    sample,
    screen,
)

TEST_SETS = ["psytar.test", "socialdisner.test"]

# Runtimes take turns, so that all meet the same noise. A turn is long enough for its weights to stay in the cache.
TURN = 100


@dataclass
class Runtime:
    name: str
    command: Command
    lines: list[str]
    variables: dict[str, str] = field(default_factory=dict)
    # A slow runtime gets only each Nth message.
    every: int = 1
    # The best time for each message, by its index.
    micros: dict[int, float] = field(default_factory=dict)


def load_sets(folder: Path) -> dict[str, list[str]]:
    paths = {name: folder / f"{name}.jsonl" for name in TEST_SETS}
    if not all(path.exists() for path in paths.values()):
        print(f"{folder} lacks the test sets, so the committed sample is used", file=sys.stderr)
        return {"sample": sample() * 21}
    return {name: [json.loads(line)["text"] for line in path.read_bytes().splitlines()] for name, path in paths.items()}


def runtimes(target_dir: Path, texts: list[str], folder: Path) -> list[Runtime]:
    """Tamiz comes first."""
    tamiz, peers, graph = target_dir / "release/tamiz", target_dir / "release/peers", folder / "model.onnx"
    messages, inputs = list(map(as_line, texts)), prepare(peers, DEFAULT_BUNDLE, texts, folder)
    timed, ort = screen([tamiz], "--timing"), [sys.executable, str(ROOT / "tests/bench/ort_peer.py")]
    found = [Runtime("**Tamiz**", timed, messages), Runtime("ONNX Runtime, same graph", [*ort, graph], inputs)]
    for form, path in ort_int8.forms(folder / "float.onnx").items():
        found.append(Runtime(f"ONNX Runtime, {form}", [*ort, path], inputs))
    # rten cannot read protobuf's packed lists, which a bundle may have and ONNX's own writer leaves out.
    onnx.save(onnx.load(graph), folder / "unpacked.onnx")
    rten = [target_dir / "rten/release/rten-peer", folder / "unpacked.onnx"]
    found.append(Runtime("rten, same graph", rten, inputs, {"RTEN_NUM_THREADS": "1"}, every=5))
    found.append(Runtime("Stock tract, same graph", [peers, "tract", graph], inputs, every=25))
    found.append(Runtime("Tamiz, tiny bundle", [*timed, "--model", TINY_BUNDLE], messages))
    return found


@contextmanager
def on_one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    yield
    os.sched_setaffinity(0, cores)


def race(entrants: list[Runtime], rounds: int) -> list[int]:
    """Fills in each runtime's times, and gives each message's tokens."""
    count = len(entrants[0].lines)
    tokens = [0] * count
    with on_one_core(), ExitStack() as stack:
        peers = [stack.enter_context(running(runtime.command, **runtime.variables)) for runtime in entrants]
        for runtime, peer in zip(entrants, peers, strict=True):
            peer.ask(runtime.lines[0])
        for first in [*range(0, count, TURN)] * rounds:
            for runtime, peer in zip(entrants, peers, strict=True):
                for index in range(first, min(first + TURN, count), runtime.every):
                    answer = peer.ask(runtime.lines[index])
                    runtime.micros[index] = min(answer["micros"], runtime.micros.get(index, float("inf")))
                    if runtime is entrants[0]:
                        tokens[index] = answer["tokens"]
    return tokens


def whole_process_micros(tamiz: Path, texts: list[str], folder: Path, rounds: int) -> float:
    """The processor time for each message when the command screens a file of them, from its start to its exit."""
    (folder / "set.jsonl").write_text("".join(map(as_line, texts)))
    command = screen([tamiz], folder / "set.jsonl", "--output", folder / "results.jsonl")
    with on_one_core():
        return min(1e6 * processor_seconds(command) for _ in range(rounds)) / len(texts)


def print_times(entrants: list[Runtime], sets: dict[str, list[str]], tokens: list[int], whole: list[float]) -> None:
    header, rows, start = ["Runtime"], [[runtime.name] for runtime in entrants], 0
    whole_row = ["**`tamiz screen`, the whole process**, and its ratio to ONNX Runtime's best form"]
    for (name, texts), whole_micros in zip(sets.items(), whole, strict=True):
        members = range(start, start := start + len(texts))
        mean_tokens = sum(tokens[index] for index in members) / len(texts)
        header += [f"{name} ({len(texts):,} messages of {mean_tokens:.0f} tokens), ms", "Tamiz ÷ this"]
        best_ort = float("inf")
        for runtime, row in zip(entrants, rows, strict=True):
            timed = [index for index in members if index in runtime.micros]
            ours, theirs = (sum(side.micros[index] for index in timed) / len(timed) for side in (entrants[0], runtime))
            row += [f"{theirs / 1000:.2f}", f"{ours / theirs:.2f}"]
            if runtime.name.startswith("ONNX Runtime"):
                best_ort = min(best_ort, theirs)
        whole_row += [f"{whole_micros / 1000:.2f}", f"{whole_micros / best_ort:.2f}"]
    print_table(header, [*rows, whole_row])


def print_setting(tamiz: Path) -> None:
    report = json.loads(subprocess.check_output([tamiz, "bench", "--seconds", "0", "--json"]))
    names = re.findall(r"^[Mm]odel(?: name)?\s*: (\D.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    processor = names[0] if names else report["architecture"]
    print(
        f"Model `{report['model']}` on {len(os.sched_getaffinity(0))} cores of {processor}, "
        f"with the `{report['kernels']}` kernels; ONNX Runtime {onnxruntime.__version__}.\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target_dir", type=Path)
    parser.add_argument("--eval", type=Path, required=True, help="the folder of the test sets")
    parser.add_argument("--rounds", type=int, default=2, help="how often each time is taken; the best counts")
    parser.add_argument("--many", type=int, default=100_000, help="the messages in the long run for peak memory")
    args = parser.parse_args()

    tamiz, sets = args.target_dir / "release/tamiz", load_sets(args.eval)
    texts = [text for texts in sets.values() for text in texts]
    print_setting(tamiz)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        entrants = runtimes(args.target_dir, texts, folder)
        tokens = race(entrants, args.rounds)
        whole = [whole_process_micros(tamiz, texts, folder, args.rounds) for texts in sets.values()]
        print_times(entrants, sets, tokens, whole)
        rows = [
            footprint.two_threads("a file", tamiz, folder / "messages.jsonl", args.rounds),
            footprint.one_long_message(tamiz, texts, folder, args.rounds),
            footprint.memory("default", tamiz, texts, args.many),
            footprint.memory("tiny", tamiz, texts, args.many, "--model", TINY_BUNDLE),
            footprint.start_up(tamiz, folder / "model.onnx"),
            *footprint.ten_times_longer(tamiz, texts),
            footprint.program_size(tamiz),
            footprint.bundle_size("Default", DEFAULT_BUNDLE),
            footprint.bundle_size("Tiny", TINY_BUNDLE),
        ]
    print_table(["Measure", "Result"], rows)


if __name__ == "__main__":
    main()
