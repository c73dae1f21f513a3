"""The engine, as Python's callers see it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from tamiz import _batches, _frames, _native
from tamiz._result import Result
from tamiz._texts import read_text, read_texts

if TYPE_CHECKING:
    import pandas
    import polars


class Engine:
    """A loaded model. Load it once: threads can share it, and it can be pickled for other processes and machines.

    Args:
        model: A bundle's file, in place of the built-in model.
        danger_signs: A file of a site's own danger signs, to look for beside the built-in ones.
        terms: A file of a site's own brands and words, to mark and link beside the terminology's.
        recall: Use the thresholds that caught this share of true messages on the dev set, such as 0.95.

    Raises:
        OSError: A file cannot be read. FileNotFoundError is one such.
        ValueError: The bundle is damaged or too new, a site's file has a mistake, or no threshold has that recall.
    """

    __module__ = "tamiz"

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        danger_signs: str | os.PathLike[str] | None = None,
        terms: str | os.PathLike[str] | None = None,
        recall: float | None = None,
    ) -> None:
        if recall is not None and not 0 < recall <= 1:
            raise ValueError(f"recall must be a share above 0 and up to 1, such as 0.95, not {recall}")
        self._model = None if model is None else readable(model)
        self._signs = None if danger_signs is None else _native.read_danger_signs(readable(danger_signs))
        self._terms = None if terms is None else _native.read_terms(readable(terms))
        self._recall = recall
        self._native = _native.Engine(self._model, self._signs, self._terms, recall)

    def screen(self, text: str | None) -> Result:
        """Screens one message, and gives the dict that `tamiz screen` writes for it.

        A missing value (None, NaN, pandas.NA or NaT) and a text of over 100,000 characters get a result that is
        `unreadable` and has no flags. Any other value that is not a str raises TypeError.
        """
        return _batches.screen(self._native, [read_text(text)], 1, lambda result: result)[0]

    def screen_all(self, texts: Iterable[str | None], *, threads: int | None = None) -> list[Result]:
        """Gives one result for each message, in their order, as `screen` does. Their ids count from "1".

        Args:
            texts: Any iterable of messages, such as a list, a generator, or a column of pandas or Polars.
            threads: How many to screen at once, by default one on each core. The results are the same.
        """
        return _batches.screen(self._native, read_texts(texts), threads, lambda result: result)

    @overload
    def screen_frame(self, texts: polars.Series, *, threads: int | None = None) -> polars.DataFrame: ...
    @overload
    def screen_frame(self, texts: Iterable[str | None], *, threads: int | None = None) -> pandas.DataFrame: ...
    def screen_frame(self, texts: Iterable[str | None], *, threads: int | None = None) -> Any:
        """Like `screen_all`, but gives a data frame with a row for each message.

        A Polars column gives a Polars frame. All else gives a pandas frame, which keeps a pandas column's index. The
        flags and scores of a message that was not screened are missing values.
        """
        maker, columns = _frames.FrameMaker(texts), _frames.result_columns(self._native)
        rows = _batches.screen(self._native, read_texts(texts), threads, lambda result: _frames.row(columns, result))
        return maker.of_messages(columns, rows)

    @overload
    def span_frame(self, texts: polars.Series, *, threads: int | None = None) -> polars.DataFrame: ...
    @overload
    def span_frame(self, texts: Iterable[str | None], *, threads: int | None = None) -> pandas.DataFrame: ...
    def span_frame(self, texts: Iterable[str | None], *, threads: int | None = None) -> Any:
        """Like `screen_frame`, but with a row for each span. Leave out those that are `negated` before you count.

        The column `row` is the position of the span's message, from 0. In pandas a span also has its message's index.
        """
        maker, columns = _frames.FrameMaker(texts), _frames.span_columns(self._native)

        def span_rows(result: Result) -> list[_frames.Row]:
            return [_frames.row(columns, span) for span in result["spans"]]

        return maker.of_spans(columns, _batches.screen(self._native, read_texts(texts), threads, span_rows))

    def __getstate__(self) -> dict[str, Any]:
        """A site's bundle, danger signs and terms travel whole, since another machine may not have their files."""
        bundle = None if self._model is None else self._native.bundle()
        return self.__dict__ | {"_native": bundle}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._native = load_unpickled(state["_native"], self._signs, self._terms, self._recall)

    def __repr__(self) -> str:
        return f"<tamiz.Engine with {'the built-in model' if self._model is None else self._model}>"


# A pool or a cluster sends the engine again with each task, and loading it takes as long as several messages.
@lru_cache(maxsize=2)
def load_unpickled(bundle: bytes | None, signs: str | None, terms: str | None, recall: float | None) -> _native.Engine:
    return _native.Engine(bundle, signs, terms, recall)


def readable(name: str | os.PathLike[str]) -> Path:
    """Opens the file once here, so that a failure is Python's own exception, with its `errno` and `filename`."""
    path = Path(name).expanduser()
    path.open("rb").close()
    return path
