import csv
import io

import command
import pandas as pd
import polars as pl
import pytest
from command import DANGER, HARM, MESSAGES, TINY

import tamiz
from tamiz._frames import distinct


def as_in_csv(cell: object) -> str:
    return str(cell).lower() if isinstance(cell, bool) else str(cell or "")


def test_each_column_has_what_the_commands_table_has_under_that_name(engine: tamiz.Engine) -> None:
    # Python 3.10 reads no CSV that has a NUL.
    texts = [text.replace("\0", "") for text in MESSAGES]
    table = list(csv.DictReader(io.StringIO(command.run(texts, "--model", TINY, "--format", "csv"), newline="")))
    frame = engine.screen_frame(pl.Series(texts))

    assert {"ade", "ade_score", "urgent", "serious", "unreadable", "drug+suspect", "denied"} < set(frame.columns)
    for name in frame.columns:
        if name.endswith("_score"):
            assert frame[name].to_list() == pytest.approx([float(row[name]) for row in table], abs=6e-5)
        else:
            assert [as_in_csv(cell) for cell in frame[name]] == [row[name] for row in table], name


def test_pandas_and_polars_get_the_same_frames(engine: tamiz.Engine) -> None:
    texts = [*MESSAGES[-8:], None]
    for frame_of in engine.screen_frame, engine.span_frame:
        assert pl.from_pandas(frame_of(texts)).equals(frame_of(pl.Series(texts)))


def test_the_frame_of_spans_has_each_span_with_its_messages_position(engine: tamiz.Engine) -> None:
    expected = []
    for row, result in enumerate(engine.screen_all(MESSAGES)):
        for span in result["spans"]:
            concept = span.pop("concept") or {}
            named = {"concept_id": concept.get("id"), "concept_name": concept.get("name")}
            expected.append({"row": row, "suspect": None} | span | named)

    assert engine.span_frame(pl.Series(MESSAGES)).to_dicts() == expected


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([30, 20, 10], name="report"),
        pd.Index(["a", "b", "b"]),
        pd.MultiIndex.from_tuples([("norte", 1), ("norte", 2), ("sur", 1)]),
    ],
)
def test_a_filtered_columns_index_is_kept(engine: tamiz.Engine, index: pd.Index) -> None:
    texts = pd.Series(["left out", "hola", HARM], index).iloc[1:]

    results, spans = engine.screen_frame(texts), engine.span_frame(texts)

    pd.testing.assert_index_equal(results.index, texts.index)
    assert list(results["text"]) == ["hola", HARM]
    pd.testing.assert_index_equal(spans.index, index[[2, 2]])
    assert list(spans["text"]) == ["Zoloft", "nausea"]


def test_spans_of_a_list_join_its_results_by_index(engine: tamiz.Engine) -> None:
    texts = ["hola", HARM]
    joined = engine.span_frame(texts).join(engine.screen_frame(texts)["text"].rename("message"))
    assert list(joined["message"]) == [HARM, HARM]


def test_a_missing_message_is_neither_flagged_nor_unflagged(engine: tamiz.Engine) -> None:
    frame = engine.screen_frame(pd.Series([HARM, None, "hola", DANGER]))

    assert list(frame[~frame["ade"]]["text"])[0] == "hola"
    assert list(frame["ade"].isna()) == list(frame["ade_score"].isna()) == [False, True, False, False]
    assert list(frame["unreadable"]) == [False, True, False, False]


@pytest.mark.parametrize("texts", [[], [None]])
def test_an_empty_column_gives_the_usual_columns_and_types(engine: tamiz.Engine, texts: list[None]) -> None:
    for frame_of in engine.screen_frame, engine.span_frame:
        assert dict(frame_of(pd.Series(texts)).dtypes) == dict(frame_of([HARM]).dtypes)
        assert frame_of(pl.Series(texts)).schema == frame_of(pl.Series([HARM])).schema


def test_a_column_does_not_replace_another_of_its_name() -> None:
    assert list(distinct(["text", "drug", "drug", "drug_"])) == ["text", "drug", "drug_", "drug__"]
