"""Each step on long messages. Ten times the length should take about ten times as long."""

from functools import partial

from . import screening
from .device import EXPORTS, Device, Server
from .inputs import file_of, long_text, messages
from .measure import Bench, Costs

MESSAGES = 10


def for_each(server: Server, method: str, path: str) -> None:
    for seq in range(1, MESSAGES + 1):
        server.call(method, path.format(seq))


def correct_marks(server: Server) -> None:
    """Staff shorten every mark, so that none is the model's."""
    for seq in range(1, MESSAGES + 1):
        marks = server.call("GET", f"/v1/messages/{seq}")["marks"]
        spans = {mark["kind"]: [(start, max(start + 1, end - 1)) for start, end in mark["places"]] for mark in marks}
        server.edit(f"/v1/messages/{seq}", verdict="yes", spans=spans)


def make_cases(server: Server) -> None:
    for seq in range(1, MESSAGES + 1):
        server.make_case(seq)


def measure(bench: Bench, characters: int) -> Costs:
    text = long_text(characters)
    sent = [message._replace(text=text) for message in messages(MESSAGES)]
    file = file_of(bench.folder, sent)
    yield "Danger signs and negation", bench.run(bench.library, file)
    for output in ["pretty", "csv"]:
        yield f"`tamiz screen --format {output}`", screening.command(bench, file, output)

    with Device(bench, "site", tiny=True).serving() as server:
        yield "HTTP", server.cost_of(lambda: server.post(sent))
        server.sign_in()
        yield "The first search", server.cost_of(lambda: server.call("GET", "/v1/messages?q=nausea"))
        yield "Opening each", server.cost_of(lambda: for_each(server, "POST", "/v1/messages/{}/open"))
        yield "Making a case of each, with its details", server.cost_of(lambda: make_cases(server))
        yield "Correcting every mark", server.cost_of(lambda: correct_marks(server))
        yield "A search after that", server.cost_of(lambda: server.call("GET", "/v1/messages?q=nausea"))
        exports = {kind: f"/v1/export?format={kind}&encrypt=false" for kind in EXPORTS}
        for kind, path in exports.items():
            yield f"The export `{kind}`", server.cost_of(partial(server.fetch, "GET", path))
        (bench.folder / "export.jsonl").write_bytes(server.fetch("GET", exports["jsonl"]))
    yield "`tamiz import`", Device(bench, "headquarters", tiny=True).run("import", "export.jsonl")
