"""How Tamiz starts, scales and fits. Each measure is a row of what it is and its result."""

import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ort_peer import session
from peer import DEFAULT_BUNDLE, Peer, as_line, running, screen

Row = tuple[str, str]

FEW = 1000
STARTS = 9
LENGTHS = [100, 1000, 10_000]
LONGEST = 10 * LENGTHS[-1]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def prose(texts: list[str]) -> str:
    """Running text of the longest length."""
    joined = " ".join(texts)
    return (joined * (1 + LONGEST // len(joined)))[:LONGEST]


def two_threads(what: str, tamiz: Path, messages: Path, rounds: int) -> Row:
    outputs = set()

    def run(threads: int) -> None:
        outputs.add(subprocess.check_output([tamiz, "screen", messages, "--threads", str(threads)]))

    times = [[seconds(partial(run, threads)) for threads in (1, 2)] for _ in range(rounds + 1)]
    if len(outputs) != 1:
        raise SystemExit("error: two threads give other results than one")
    one, two = map(min, zip(*times, strict=True))
    return f"Two threads on {what}, over one", f"{one / two:.2f} times as fast, same output"


def one_long_message(tamiz: Path, texts: list[str], folder: Path, rounds: int) -> Row:
    (folder / "long.jsonl").write_text(as_line(prose(texts)))
    return two_threads(f"one message of {LONGEST:,} characters", tamiz, folder / "long.jsonl", rounds)


def memory(model: str, tamiz: Path, texts: list[str], many: int, *options: str | Path) -> Row:
    """After whole messages from all over the sets come their words, one to a message, which take less time."""
    few = [texts[index * len(texts) // FEW] for index in range(FEW)]
    words = " ".join(texts).split()

    def send_words(peer: Peer) -> None:
        peer.input.writelines(as_line(words[index % len(words)]) for index in range(FEW, many))
        peer.input.flush()

    with running(screen([tamiz], *options)) as peer:
        for text in few:
            peer.ask(as_line(text))
        early = peer.peak_megabytes()
        threading.Thread(target=send_words, args=[peer], daemon=True).start()
        for _ in range(FEW, many):
            peer.answer()
        result = f"{early:.1f} MB after {FEW:,} messages, {peer.peak_megabytes():.1f} MB after {many:,}"
    return f"Peak resident memory on one thread, {model} model", result


def start_up(tamiz: Path, graph: Path) -> Row:
    run = partial(subprocess.check_output, [tamiz, "screen", "--text", "Zoloft gives me nausea"])
    times = [(seconds(run), seconds(partial(session, graph))) for _ in range(STARTS)]
    ours, theirs = (1000 * statistics.median(side) for side in zip(*times, strict=True))
    result = f"{ours:.0f} ms; an ONNX Runtime session takes {theirs:.0f} ms"
    return "Process start to first result", result


def ten_times_longer(tamiz: Path, texts: list[str]) -> Iterator[Row]:
    """Cuts running text into messages of each length, and compares ten of them with the one that they make up."""
    text = prose(texts)
    with running(screen([tamiz], "--timing")) as peer:

        def micros(length: int, total: int) -> float:
            parts = [as_line(text[start : start + length]) for start in range(0, total, length)]
            return statistics.mean(min(peer.ask(part)["micros"] for _ in range(2)) for part in parts)

        for length in LENGTHS:
            total = max(10 * length, 20_000)
            ratio = micros(10 * length, total) / micros(length, total)
            yield (f"A message of {10 * length:,} characters, over one of {length:,}", f"{ratio:.1f} times the time")


def program_size(tamiz: Path) -> Row:
    size = tamiz.stat().st_size - DEFAULT_BUNDLE.stat().st_size
    return "Stripped program, less its bundle", f"{size / 1e6:.1f} MB"


def bundle_size(name: str, bundle: Path) -> Row:
    return f"{name} bundle", f"{bundle.stat().st_size / 1e6:.1f} MB"
