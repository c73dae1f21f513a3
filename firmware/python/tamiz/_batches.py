"""Screens many texts on several threads, a batch to each call of the engine."""

import json
import operator
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from tamiz import _native
from tamiz._result import Result

T = TypeVar("T")

# Enough that taking the GIL between batches costs nothing, and so little that Ctrl-C is soon obeyed.
BATCH_CHARACTERS = 2000
# What a text costs beyond its length, in characters.
TEXT_OVERHEAD = 20
# A small job is cut finer, so that its threads finish together.
BATCHES_PER_THREAD = 64
MAX_THREADS = 256


def screen(
    engine: _native.Engine, texts: Sequence[str | None], threads: int | None, keep: Callable[[Result], T]
) -> list[T]:
    """Gives what `keep` makes of each result, in the texts' order."""
    threads = thread_count(threads)
    batches = list(split(texts, threads))
    pending = iter(batches)
    kept: dict[int, T] = {}

    def work() -> None:
        for batch in pending:
            findings = json.loads(engine.screen(texts[batch.start : batch.stop]))
            for position, found in zip(batch, findings, strict=True):
                kept[position] = keep(Result(id=str(position + 1), text=texts[position], **found))

    if threads == 1 or len(batches) <= 1:
        work()
    else:
        with ThreadPoolExecutor(threads, thread_name_prefix="tamiz") as pool:
            try:
                finish([pool.submit(work) for _ in range(threads)])
            finally:
                # After Ctrl-C this empties `pending`, so each thread ends with the batch that it has.
                batches.clear()
    return [kept[position] for position in range(len(texts))]


def finish(workers: list[Future[None]]) -> None:
    """Waits in short spells. Once Polars has been imported, Ctrl-C does not end a wait that has no time limit."""
    while wait(workers, timeout=0.1).not_done:
        pass
    for worker in workers:
        worker.result()


def thread_count(asked: int | None) -> int:
    if asked is None:
        return _native.cores()
    if not 1 <= operator.index(asked) <= MAX_THREADS:
        raise ValueError(f"threads must be from 1 to {MAX_THREADS}, or None for one on each core, not {asked}")
    return asked


def split(texts: Sequence[str | None], threads: int) -> Iterator[range]:
    costs = [len(text or "") + TEXT_OVERHEAD for text in texts]
    budget = min(BATCH_CHARACTERS, sum(costs) // (threads * BATCHES_PER_THREAD))
    start, spent = 0, 0
    for end, cost in enumerate(costs, 1):
        spent += cost
        if spent >= budget or end == len(costs):
            yield range(start, end)
            start, spent = end, 0
