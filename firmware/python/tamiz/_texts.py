"""Turns what a caller passes into texts that the engine can read, with None for each missing one."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from numbers import Real

SURROGATE = re.compile("[\ud800-\udfff]")


def read_text(value: object) -> str | None:
    if isinstance(value, str):
        # One character stands for one, so offsets still fit the caller's text.
        return SURROGATE.sub("\ufffd", value)
    if is_missing(value):
        return None
    raise TypeError(f"a message must be a str, not {type(value).__name__}; {advice(value)}")


def read_texts(values: Iterable[object]) -> list[str | None]:
    """Reads them all before any is screened, so that a mistake costs no waiting."""
    check_is_column(values)
    if hasattr(values, "to_pylist"):
        # Iterating over an Arrow array gives Arrow's own scalars.
        values = values.to_pylist()
    texts: list[str | None] = []
    for position, value in enumerate(values):
        try:
            texts.append(read_text(value))
        except TypeError as error:
            raise TypeError(f"at position {position}: {error}") from None
    return texts


def check_is_column(values: object) -> None:
    """Refuses what would be iterated over as something else: letters, bytes, or the names of columns."""
    kind = type(values).__name__
    if isinstance(values, str | bytes | bytearray | os.PathLike):
        raise TypeError(f"expected many messages, not one {kind}; pass a list or a column, or give one to screen()")
    if isinstance(values, Mapping):
        raise TypeError(f"expected many messages, not a {kind}; pass its values(), or the column that has the messages")
    if hasattr(type(values), "columns"):
        raise TypeError(f'expected one column, not a whole {kind}; pass the messages alone, as in table["text"]')


def is_missing(value: object) -> bool:
    if value is None or (isinstance(value, Real) and value != value):
        return True
    # Unless the caller has imported pandas, no value can have come from it.
    pandas = sys.modules.get("pandas")
    return pandas is not None and (value is pandas.NA or value is pandas.NaT)


def advice(value: object) -> str:
    if isinstance(value, bytes | bytearray):
        return "decode it first"
    if isinstance(value, Iterable):
        return "screen() takes one message, and the other calls take a flat list or a column of them"
    return 'if this is the right column, convert it: astype("string") in pandas, or cast(str) in Polars'
