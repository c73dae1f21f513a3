"""Staff's work on a store of many records, which headquarters has imported from its sites."""

import re
import shutil
from pathlib import Path

from .device import EXPORTS, Device, Server
from .inputs import messages
from .measure import Bench, Costs

AT_SITE = 1_000

#: One record in so many has been reviewed, and one in so many has a case.
REVIEWED, IN_CASE = 10, 50

PAGE = "/v1/messages?state=new&group=true"


def write_exports(bench: Bench, sites: int) -> list[Path]:
    """Each site's is a copy of one export, with a name, ids and senders of its own."""
    with Device(bench, "site", tiny=True).serving() as server:
        server.post(messages(AT_SITE))
        server.sign_in()
        for seq in range(1, AT_SITE, REVIEWED):
            server.edit(f"/v1/messages/{seq}", verdict="yes", state="closed", note="Rang the patient.")
        for seq in range(1, AT_SITE, IN_CASE):
            server.make_case(seq)
        export = server.fetch("GET", "/v1/export?format=jsonl&encrypt=false").decode()

    paths = [bench.folder / f"{site}.jsonl" for site in range(1, sites + 1)]
    for site, path in enumerate(paths, 1):
        copy = export.replace("Site 000", f"Site {site:03}").replace("+34000", f"+34{site:03}")
        path.write_text(re.sub(r"\w{8}(?=(-\w{4}){3}-\w{12})", f"{site:08}", copy), encoding="utf-8")
    return paths


def search(server: Server, words: str) -> None:
    if server.call("GET", f"/v1/messages?q={words}")["total"] == 0:
        raise SystemExit(f"error: a search for {words} found nothing")


def sign_in_and_search(server: Server) -> None:
    """The page shows the queue first, and reads the other records in steps."""
    server.sign_in()
    progress = server.call("GET", PAGE)["catalog"]
    while progress["read"] < progress["total"]:
        progress = server.call("POST", "/v1/catalog")
    search(server, "nausea")


def erase(server: Server, seq: int) -> None:
    revision = server.call("GET", f"/v1/messages/{seq}")["revision"]
    server.fetch("DELETE", f"/v1/messages/{seq}?revision={revision}&with_cases=true")


def measure(bench: Bench, count: int) -> Costs:
    exports, headquarters = write_exports(bench, count // AT_SITE), Device(bench, "headquarters", tiny=False)
    yield "`tamiz import`", headquarters.run("import", *exports)
    yield "`tamiz import` of the same files again", headquarters.run("import", *exports)
    yield "`tamiz signals`", headquarters.run("signals", "--format=csv")
    for kind in EXPORTS:
        yield f"`tamiz export --format {kind}`", headquarters.run("export", "--encrypt", f"--format={kind}")

    with headquarters.serving() as server:
        yield "The server's start", server.cost_so_far()
        yield "Sign-in to first search", server.cost_of(lambda: sign_in_and_search(server))
        yield "A later search", server.cost_of(lambda: search(server, "headache"))
        yield "A page of the queue", server.cost_of(lambda: server.call("GET", PAGE))
        yield "The overview", server.cost_of(lambda: server.call("GET", "/v1/overview"))
        yield "Counts", server.cost_of(lambda: server.call("GET", "/v1/counts"))
        yield "Signals", server.cost_of(lambda: server.call("GET", "/v1/signals"))
        yield "The list of cases", server.cost_of(lambda: server.call("GET", "/v1/cases"))
        yield "Erasing a record", server.cost_of(lambda: erase(server, 5))

    shutil.rmtree(headquarters.data / "summaries")
    with headquarters.serving() as server:
        yield "Sign-in to first search, every record new", server.cost_of(lambda: sign_in_and_search(server))
