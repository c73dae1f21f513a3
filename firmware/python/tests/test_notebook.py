from typing import Any
from xml.etree import ElementTree

from command import DANGER, HARM

import tamiz

MARKUP = "<img src=x onerror=\"alert('1')\"> &amp;"


def view(result: tamiz.Result) -> tuple[str, ElementTree.Element]:
    """The heading's words, and the marked text."""
    heading, text = ElementTree.fromstring(result._repr_html_())
    return "".join(heading.itertext()), text


def result_with(text: str, *spans: dict[str, Any], **fields: object) -> tamiz.Result:
    whole_spans = [{"score": 0.5, "negated": False, "concept": None} | span for span in spans]
    return tamiz.Result({"text": text, "flags": {}, "urgent": False, "serious": False, "spans": whole_spans} | fields)


def test_the_spans_are_marked_and_named(engine: tamiz.Engine) -> None:
    heading, text = view(engine.screen(HARM))

    assert heading.startswith("FLAGGED ade")
    assert [piece.text for piece in text] == ["Zoloft", "drug, suspect", "nausea", "reaction"]


def test_the_heading_tells_of_danger_and_never_gives_a_missing_message_a_score(engine: tamiz.Engine) -> None:
    assert view(engine.screen(DANGER))[0].startswith("URGENT: trouble breathing")
    assert view(engine.screen("hola"))[0].endswith("below the threshold")
    assert view(engine.screen(None))[0] == "UNREADABLE: the message is missing, so nothing was screened"


def test_overlapping_spans_show_each_word_once_and_a_denied_one_says_so() -> None:
    outer, inner = {"label": "reaction", "start": 0, "end": 5}, {"label": "disease", "start": 2, "end": 3}
    _, text = view(result_with("a b c", outer, inner | {"negated": True}))

    assert [piece.text for piece in text] == ["a ", "b", "disease, denied", " c", "reaction"]


def test_markup_in_a_message_a_sign_a_label_or_a_concept_stays_text() -> None:
    span = {"label": MARKUP, "start": 0, "end": len(MARKUP), "concept": {"id": MARKUP, "name": MARKUP}}
    heading, text = view(result_with(MARKUP * 2, span, urgent=True, urgent_reasons=[MARKUP]))

    assert heading == f"URGENT: {MARKUP}"
    assert "".join(text.itertext()) == MARKUP * 3
    assert [piece.tag for piece in text] == ["mark", "sub"]
    assert text[1].get("title") == f"0.50 {MARKUP} ({MARKUP})"
