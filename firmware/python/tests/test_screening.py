import json
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import command
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from command import DANGER, HARM, MESSAGES, SITE_DANGER, SITE_SIGNS, TINY

import tamiz


def test_the_built_in_model_gives_the_commands_lines_with_their_keys_in_order() -> None:
    assert json.dumps(tamiz.Engine().screen_all(MESSAGES)) == json.dumps(command.screen(MESSAGES))


def test_one_message_gives_the_commands_line(engine: tamiz.Engine) -> None:
    assert [engine.screen(HARM)] == command.screen([HARM], "--model", TINY)


def test_the_number_of_threads_changes_no_result(engine: tamiz.Engine) -> None:
    assert engine.screen_all(MESSAGES, threads=7) == engine.screen_all(MESSAGES, threads=1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_sites_signs_and_recall_act_as_in_the_command(tmp_path: Path, encoding: str) -> None:
    signs = tmp_path / "signs.txt"
    signs.write_text(SITE_SIGNS, encoding=encoding)
    texts = [SITE_DANGER, *MESSAGES]

    results = tamiz.Engine(str(TINY), danger_signs=signs, recall=0.95).screen_all(texts)

    assert results[0]["urgent_reasons"] == ["mordedura de araña"]
    assert results == command.screen(texts, "--model", TINY, "--danger-signs", signs, "--recall", "0.95")


@pytest.mark.parametrize(
    "container",
    [
        tuple,
        iter,
        lambda texts: dict(enumerate(texts)).values(),
        lambda texts: np.array(texts, dtype=object),
        pd.Series,
        pd.Index,
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: pd.Series(texts, index=["columns", "b", "c"], dtype="string"),
        pl.Series,
        lambda texts: pl.Series(texts, dtype=pl.Categorical),
        pa.array,
        lambda texts: pa.chunked_array([texts]),
    ],
)
def test_any_iterable_gives_what_a_list_gives(engine: tamiz.Engine, container: Callable[[Any], Any]) -> None:
    texts = [HARM, None, DANGER]
    assert engine.screen_all(container(texts)) == engine.screen_all(texts)


def test_numpys_strings_come_back_as_plain_ones(engine: tamiz.Engine) -> None:
    [result] = engine.screen_all(np.array([HARM]))
    assert result == engine.screen(HARM)
    assert type(result["text"]) is str


def test_no_texts_give_no_results(engine: tamiz.Engine) -> None:
    assert engine.screen_all([]) == []


@pytest.mark.parametrize("missing", [None, float("nan"), np.float32("nan"), pd.NA, pd.NaT])
def test_a_missing_value_keeps_its_place_and_has_no_score(engine: tamiz.Engine, missing: str | None) -> None:
    before, result, after = engine.screen_all([HARM, missing, DANGER])

    assert (before["text"], after["text"], after["id"]) == (HARM, DANGER, "3")
    assert (result["text"], result["flags"], result["unreadable"]) == (None, {}, True)
    assert "missing" in result["unreadable_reason"]
    assert engine.screen(missing) == result | {"id": "1"}


def test_a_text_over_the_limit_is_searched_for_signs_and_stops_no_other(engine: tamiz.Engine) -> None:
    texts = [HARM, "bien " * 20_000 + DANGER, HARM]
    expected = command.screen(texts, "--model", TINY)
    expected[1]["unreadable_reason"] = expected[1]["unreadable_reason"].removeprefix("stdin:2: ")

    results = engine.screen_all(texts)

    assert results == expected
    assert (results[1]["urgent"], results[1]["unreadable"], results[1]["flags"]) == (True, True, {})


def test_half_an_emoji_is_replaced_and_offsets_still_fit_the_original(engine: tamiz.Engine) -> None:
    text = f"\ud83d 😷 {HARM} \udc00"
    result = engine.screen(text)

    assert [result] == command.screen([text], "--model", TINY)
    assert [text[span["start"] : span["end"]] for span in result["spans"]] == ["Zoloft", "nausea"]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (HARM, "not one str"),
        (HARM.encode(), "not one bytes"),
        (Path("messages.csv"), "not one PosixPath"),
        ({"m1": HARM}, r"values\(\)"),
        (pd.DataFrame({"text": [HARM]}), "not a whole DataFrame"),
        (pl.DataFrame({"text": [HARM]}), "not a whole DataFrame"),
        (pa.table({"text": [HARM]}), "not a whole Table"),
        ([HARM, 500], "position 1: a message must be a str, not int.*astype"),
        (pd.Series([np.nan, 1.5]), "position 1: .* not float"),
        ([False], "not bool"),
        ([HARM.encode()], "decode it"),
        (np.array([[HARM]]), "a flat list"),
        (None, "not iterable"),
    ],
)
def test_what_is_not_a_column_of_texts_is_refused_with_advice(
    engine: tamiz.Engine, texts: list[str], message: str
) -> None:
    with pytest.raises(TypeError, match=message):
        engine.screen_all(texts)


@pytest.mark.parametrize("texts", [[HARM], pd.Series([HARM])])
def test_many_texts_are_refused_where_one_is_expected(engine: tamiz.Engine, texts: str) -> None:
    with pytest.raises(TypeError, match="takes one message"):
        engine.screen(texts)


@pytest.mark.parametrize("threads", [0, -1, 257])
def test_an_impossible_number_of_threads_is_refused(engine: tamiz.Engine, threads: int) -> None:
    with pytest.raises(ValueError, match="from 1 to 256"):
        engine.screen_all([HARM], threads=threads)


@pytest.mark.parametrize("recall", [0, 95, float("nan")])
def test_a_recall_that_is_not_a_share_is_refused(recall: float) -> None:
    with pytest.raises(ValueError, match="such as 0.95"):
        tamiz.Engine(TINY, recall=recall)


@pytest.mark.parametrize("option", ["model", "danger_signs", "terms"])
def test_a_file_that_cannot_be_opened_raises_pythons_own_error(tmp_path: Path, option: str) -> None:
    absent: dict[str, Any] = {option: tmp_path / "absent"}
    folder: dict[str, Any] = {option: tmp_path}
    with pytest.raises(FileNotFoundError, match="absent"):
        tamiz.Engine(**absent)
    with pytest.raises(IsADirectoryError):
        tamiz.Engine(**folder)


@pytest.mark.parametrize("length", [0, 100, 3_000_000])
def test_a_bundle_that_is_cut_short_is_a_value_error_that_names_it(tmp_path: Path, length: int) -> None:
    (tmp_path / "site.tamiz").write_bytes(TINY.read_bytes()[:length])
    with pytest.raises(ValueError, match="site.tamiz"):
        tamiz.Engine(tmp_path / "site.tamiz")


def test_a_mistake_in_the_signs_is_a_value_error_that_names_its_line(tmp_path: Path) -> None:
    (tmp_path / "signs.txt").write_text("[bite]\n@unknown + bite\n")
    with pytest.raises(ValueError, match="signs.txt:2"):
        tamiz.Engine(TINY, danger_signs=tmp_path / "signs.txt")


def test_a_sites_terms_give_the_commands_results_also_after_pickling(tmp_path: Path) -> None:
    terms, texts = tmp_path / "terms.txt", ["la chiquita me da tos"]
    terms.write_text("[drug: isoniazid]\nla chiquita\n", encoding="utf-16")
    results = pickle.loads(pickle.dumps(tamiz.Engine(TINY, terms=terms))).screen_all(texts)
    assert results[0]["spans"][0]["concept"]["id"] == "DB00951"
    assert results == command.screen(texts, "--model", TINY, "--terms", terms)

    terms.write_text("la chiquita\n")
    with pytest.raises(ValueError, match="terms:1"):
        tamiz.Engine(TINY, terms=terms)
