"""The columns of the two data frames, and how pandas or Polars is given them."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from operator import itemgetter
from typing import Any, NamedTuple

from tamiz import _native
from tamiz._result import Result, Span

Row = tuple[object, ...]

# With these types a missing value stays missing. In NumPy's own bool it would turn into False.
PANDAS_TYPES = {bool: "boolean", int: "int64", float: "float64", str: "string"}


class Column(NamedTuple):
    name: str
    kind: type
    cell: Callable[[Any], object]


class Cells(NamedTuple):
    name: str
    kind: type
    values: Sequence[object]


def result_columns(engine: _native.Engine) -> list[Column]:
    columns = [Column("text", str, itemgetter("text"))]
    for name in engine.flags():
        columns.append(Column(name, bool, nested("flags", name, "flagged")))
        columns.append(Column(f"{name}_score", float, nested("flags", name, "score")))
    for name in engine.classes():
        columns.append(Column(name, str, nested("classes", name, "label")))
        columns.append(Column(f"{name}_score", float, nested("classes", name, "score")))
    for name in "urgent", "serious":
        columns.append(Column(name, bool, itemgetter(name)))
        columns.append(Column(f"{name}_reasons", str, joined(f"{name}_reasons")))
    columns.append(Column("unreadable", bool, lambda result: result.get("unreadable", False)))
    columns.append(Column("unreadable_reason", str, nested("unreadable_reason")))
    for name, label, attribute in engine.span_kinds():
        columns.append(Column(name, str, words_of(is_of_kind(label, attribute))))
    columns.append(Column("denied", str, words_of(itemgetter("negated"))))
    return columns


def span_columns(engine: _native.Engine) -> list[Column]:
    kinds = {"label": str, "start": int, "end": int, "text": str, "score": float, "negated": bool}
    kinds |= {attribute: bool for _, _, attribute in engine.span_kinds() if attribute}
    columns = [Column(name, kind, nested(name)) for name, kind in kinds.items()]
    return columns + [Column(f"concept_{key}", str, nested("concept", key)) for key in ("id", "name")]


def nested(*keys: str) -> Callable[[Result | Span], object]:
    """Reads the value under these keys, or None where one is absent."""

    def cell(value: object) -> object:
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    return cell


def joined(key: str) -> Callable[[Result], str]:
    return lambda result: "; ".join(result.get(key, []))


def is_of_kind(label: str, attribute: str | None) -> Callable[[Span], bool]:
    return lambda span: span["label"] == label and not span["negated"] and (attribute is None or span[attribute])


def words_of(is_wanted: Callable[[Span], bool]) -> Callable[[Result], str]:
    return lambda result: "; ".join(span["text"] for span in result["spans"] if is_wanted(span))


def row(columns: Sequence[Column], source: Result | Span) -> Row:
    return tuple(column.cell(source) for column in columns)


class FrameMaker:
    """Makes a Polars frame for a Polars column, and for any other texts a pandas frame, with their index if any."""

    def __init__(self, texts: object) -> None:
        polars = sys.modules.get("polars")
        self.is_polars = polars is not None and isinstance(texts, polars.Series)
        # Without pandas this fails now, and not after all the texts have been screened.
        self.library = import_module("polars" if self.is_polars else "pandas")
        self.index = texts.index if not self.is_polars and isinstance(texts, self.library.Series) else None

    def of_messages(self, columns: Sequence[Column], rows: Sequence[Row]) -> object:
        return self.frame(by_column(columns, rows), self.index)

    def of_spans(self, columns: Sequence[Column], rows_by_message: Sequence[Sequence[Row]]) -> object:
        positions = [position for position, rows in enumerate(rows_by_message) for _ in rows]
        rows = [row for rows in rows_by_message for row in rows]
        index = positions if self.index is None else self.index.take(positions)
        return self.frame([Cells("row", int, positions), *by_column(columns, rows)], index)

    def frame(self, columns: Sequence[Cells], index: object) -> object:
        library = self.library
        named = dict(zip(distinct(cells.name for cells in columns), columns, strict=True))
        if self.is_polars:
            return library.DataFrame([library.Series(name, cells.values, cells.kind) for name, cells in named.items()])
        arrays = {name: library.array(cells.values, PANDAS_TYPES[cells.kind]) for name, cells in named.items()}
        return library.DataFrame(arrays, index=index)


def by_column(columns: Sequence[Column], rows: Sequence[Row]) -> list[Cells]:
    return [Cells(column.name, column.kind, [row[place] for row in rows]) for place, column in enumerate(columns)]


def distinct(names: Iterable[str]) -> Iterator[str]:
    """A site's model may have a flag and a span of one name. The later column gets an underscore after it."""
    taken = set()
    for name in names:
        while name in taken:
            name += "_"
        taken.add(name)
        yield name
