"""The result for one message, and how a notebook shows it."""

from collections.abc import Iterator
from html import escape
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal, overload

from tamiz import _native

Span = dict[str, Any]

# They are translucent, to suit a dark theme too. None is green, which would read as "all is well".
COLOURS = {"reaction": "#ef444455", "drug": "#06b6d455", "disease": "#d946ef55"}
OTHER_COLOUR = "#3b82f655"
ALARM = "background:#b91c1c;color:#fff;font-weight:bold"
WARNING = "background:#fde047;color:#000;font-weight:bold"
OTHER_LANGUAGE = "the model cannot read this language or script, so a person must"


class Result(dict[str, Any]):
    """A dict with the keys of a line that `tamiz screen` writes. A notebook shows it as marked text.

    Every result has `id`, `text`, `flags`, `urgent`, `serious` and `spans`. Where they apply, it also has `classes`,
    `urgent_reasons`, `serious_reasons`, `unreadable` and `unreadable_reason`. The `flags` of a message that was
    missing or could not be screened are empty.
    """

    __slots__ = ()
    __module__ = "tamiz"

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, key: Literal["urgent", "serious", "unreadable"], /) -> bool: ...
        @overload
        def __getitem__(self, key: Literal["urgent_reasons", "serious_reasons"], /) -> list[str]: ...
        @overload
        def __getitem__(self, key: Literal["spans"], /) -> list[Span]: ...
        @overload
        def __getitem__(self, key: str, /) -> Any: ...  # noqa: ANN401 (a model's flags and classes are its own)
        def __getitem__(self, key: str, /) -> Any: ...

    def _repr_html_(self) -> str:
        badges = (f'<span style="padding:0 .3em;{style}">{escape(words)}</span>' for words, style in verdicts(self))
        heading, text = " ".join(badges), "".join(marked(self["text"] or "", self["spans"]))
        # The classes keep a notebook from typesetting the words between two dollar signs as a formula.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="line-height:1.8">'
            f'<div>{heading}</div><div style="white-space:pre-wrap">{text}</div></div>'
        )


def verdicts(result: Result) -> Iterator[tuple[str, str]]:
    """What was found, each with its style. It never says that anything is well."""
    if result["urgent"]:
        yield "URGENT: " + ", ".join(result["urgent_reasons"]), ALARM
    if result["serious"]:
        yield "SERIOUS: " + ", ".join(result["serious_reasons"]), ALARM
    if result.get("unreadable"):
        yield "UNREADABLE: " + result.get("unreadable_reason", OTHER_LANGUAGE), WARNING
    leading = _native.leading_flag(list(result["flags"]))
    for name, flag in result["flags"].items():
        if flag["flagged"] and _native.stands_alone(name):
            yield f"FLAGGED {name} {flag['score']:.2f}", WARNING
        elif name == leading and not flag["flagged"] and not result.get("unreadable"):
            yield f"{name} {flag['score']:.2f}, below the threshold", ""


def marked(text: str, spans: list[Span]) -> Iterator[str]:
    """The text's pieces as HTML, with a tag after each span. Of overlapping spans, the last gives the colour."""
    edges = sorted({0, len(text), *(span[edge] for span in spans for edge in ("start", "end"))})
    for start, end in pairwise(edges):
        covering = [span for span in spans if span["start"] <= start < span["end"]]
        words = escape(text[start:end])
        yield f'<mark style="{style(covering[-1])}">{words}</mark>' if covering else words
        yield from (tag(span) for span in covering if span["end"] == end)


def style(span: Span) -> str:
    colour = COLOURS.get(span["label"], OTHER_COLOUR)
    return f"color:inherit;background:{colour}" + (";text-decoration:line-through" if span["negated"] else "")


def tag(span: Span) -> str:
    attributes = ["denied" if name == "negated" else name for name, value in span.items() if value is True]
    concept = span["concept"]
    details = f"{span['score']:.2f}" + (f" {concept['name']} ({concept['id']})" if concept else "")
    names = ", ".join([span["label"], *attributes])
    return f'<sub title="{escape(details)}" style="padding:0 .2em">{escape(names)}</sub>'
